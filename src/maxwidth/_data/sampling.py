"""Rows that were labelled by chance, each with a sampling weight: 1 over that chance."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError, Way, real
from maxwidth._base.wording import counted
from maxwidth._data.data import Data
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source

# A table has the unlabelled rows too if it has at least this share of those that its labelled ones stand for.
_WHOLE = 0.7


def source_of(data: Data, sampling_weight: Any, max_weight: Any, saved_weight: float | None = None) -> Source:
    """The data's feature, with these arguments of `fit` if they were given.

    `saved_weight` is the greatest of an earlier sample. It serves unless these rows show their own, or a greater one.
    """
    if sampling_weight is None:
        if max_weight is not None:
            raise InputError("max_weight needs sampling_weight.")
        return data.source(data.feature)
    if is_plain(sampling_weight):
        return data.source(data.feature)
    refuse_beside_sampling(**data.roles.amounts, by=data.roles.by)
    rows, places, [weights], labelled = data.beside({"sampling_weight": sampling_weight})
    own = weights[places]
    check_weights(weights, lacking=int(np.isnan(own).sum()))
    greatest = _greatest(weights, own, labelled, max_weight, saved_weight)
    roles = {
        **rows.info.roles,
        **({"sampling_weight": data.name(sampling_weight)} if np.ndim(sampling_weight) == 0 else {}),
    }
    info = replace(rows.info, missing=labelled - len(own), max_weight=greatest, roles=roles)
    return ArraySource(replace(rows, weights=own / greatest, info=info))


def is_plain(sampling_weight: Any) -> bool:
    """The number 1 says that every row had the same chance of a label."""
    return isinstance(sampling_weight, Real) and sampling_weight == 1


def has_the_rest(unlabelled: float, passed_over: float) -> bool:
    """Whether a table has the rows that were not labelled. A labelled row stands for its weight less 1 of those."""
    return bool(unlabelled > 0 and unlabelled >= _WHOLE * passed_over)


def refuse_beside_sampling(**others: Any) -> None:
    for name, given in others.items():
        if given is not None:
            raise InputError(
                f"sampling_weight does not go with {name}=. Its bounds are for single rows of one population, each "
                "labelled by its own chance."
            )


def check_weights(weights: Array, lacking: int) -> None:
    """`lacking` is how many labelled rows have none."""
    if lacking:
        raise InputError(
            f"sampling_weight is missing in {counted(lacking, 'labelled row')}. Each needs its own."
        )
    if never := int(((weights == 0) | (weights == np.inf)).sum()):
        raise InputError(
            f"sampling_weight is 0 or infinite in {counted(never, 'row')}. Rows with no chance of being labelled could "
            "be anything, so there can be no guarantee. Label some of them, or leave that part of the population out."
        )
    if (weights < 1 - 1e-9).any():
        raise InputError(
            f"sampling_weight is 1 over a row's chance of being labelled, so it is at least 1; got "
            f"{np.nanmin(weights):g}. If these are the chances, give 1 over each."
        )


def _greatest(
    weights: Array, labelled_weights: Array, labelled: int, max_weight: Any, saved_weight: float | None
) -> float:
    """The greatest among the labelled rows will not do, since the heaviest rows are the least likely to be there."""
    seen = float(np.nanmax(weights))
    if max_weight is not None:
        if (stated := real("max_weight", max_weight)) < seen:
            raise InputError(f"max_weight is {stated:g}, but a row has the sampling weight {seen:g}.")
        return stated
    # If every weight is 1, no row was passed over, and a blank label is only a missing one.
    is_whole = seen > 1 and has_the_rest(len(weights) - labelled, (labelled_weights - 1).sum())
    if is_whole and not np.isnan(weights).any():
        return seen
    if saved_weight and saved_weight >= seen:
        return saved_weight
    raise ChoiceError(
        "The bounds need the greatest sampling weight that any row of the population could have, and these rows "
        "do not show it. Give the unlabelled rows too, each with its weight.",
        Way(f"Or, if it is {seen:g} as here", "max_weight", seen),
    )
