"""The columns by which a watch weighs its rows: sampling weights, or costs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError, Way, real
from maxwidth._columns.costs import COSTS, check_costs, columns_among
from maxwidth._data.sampling import check_weights, is_plain
from maxwidth._evidence.saved import Evidence
from maxwidth._sources.calls import Amounts


def amounts_for(evidence: Evidence, given: Mapping[str, Any], labelled: bool) -> Amounts | None:
    """`given` has the arguments of `watch`."""
    for role in ("sampling_weight", *COSTS):
        if np.ndim(given[role]):
            raise InputError(f"{role} must be the name of a column here, and not an array.")
    is_weighted = given["sampling_weight"] is not None or evidence.terms.get("max_weight")
    if given["max_weight"] is not None and not is_weighted:
        raise InputError("max_weight needs sampling_weight.")
    if "cost" in evidence.whole and evidence.whole["cost"]["bound"] is not None:
        if is_weighted and not is_plain(given["sampling_weight"]):
            raise InputError(
                "A cost takes no sampling_weight. Give the costs of all the rows, or of a plain sample."
            )
        return _of_costs(evidence, given)
    if any(given[role] is not None for role in COSTS):
        raise InputError("The rule promised no cost. Give the result of least_cost with a cap.")
    saved, column = evidence.terms.get("max_weight"), given["sampling_weight"]
    if is_plain(column) or not labelled or (column is None and not saved):
        return None
    if (column := evidence.roles.get("sampling_weight") if column is None else column) is None:
        raise ChoiceError(
            "The rule was certified on rows with sampling weights, and these name none.",
            Way("If these were labelled by unequal chances too", "sampling_weight", ...),
            Way("If they are a plain random sample", "sampling_weight", 1),
        )
    if (most := saved if given["max_weight"] is None else given["max_weight"]) is None:
        raise InputError("sampling_weight needs max_weight here: the greatest that any row could have.")
    if given["counts"] is not None or given["cluster"] is not None:
        raise InputError("sampling_weight does not go with counts= or cluster=.")
    return Amounts({"sampling_weight": column}, partial(_masses, real("max_weight", most)))


def _masses(most: float, columns: Mapping[str, Array], call: Array, truth: Array) -> dict[str, Array]:
    weights = columns["sampling_weight"]
    check_weights(weights, lacking=int(np.isnan(weights[truth >= 0]).sum()))
    if (weights > most).any():
        raise InputError(
            f"A row has the sampling weight {np.nanmax(weights):g}, above the max_weight of {most:g}."
        )
    return {
        "mass": np.where(truth >= 0, weights / most, 0.0),
        "passed_over": np.where(truth >= 0, weights - 1, 0.0),
    }


def _of_costs(evidence: Evidence, given: Mapping[str, Any]) -> Amounts:
    """A saved column that the rows lack, or a cost that came as an array, has not arrived yet."""
    costs = {role: evidence.roles.get(role, np.nan) if given[role] is None else given[role] for role in COSTS}
    columns = columns_among(costs)
    optional = [role for role in columns if given[role] is None]
    return Amounts(columns, partial(_losses, costs, evidence.whole["cap"]), optional)


def _losses(
    costs: Mapping[str, Any], cap: float, columns: Mapping[str, Array], call: Array, truth: Array
) -> dict[str, Array]:
    """A row counts only if both its costs are known, lest that depend on its call."""
    each = {role: np.nan if role in columns_among(costs) else cost for role, cost in costs.items()} | dict(
        columns
    )
    for role, cost in each.items():
        check_costs(role, cost, cap)
    priced = ~np.isnan(each["if_flagged"] + each["if_cleared"] + 0 * call) & (call >= 0)
    losses = np.where(call > 0, each["if_flagged"], each["if_cleared"]) / cap
    return {"priced": priced * 1.0, "loss": np.where(priced, losses, 0.0)}
