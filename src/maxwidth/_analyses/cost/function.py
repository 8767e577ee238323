"""The public function `least_cost`."""

from collections.abc import Mapping
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.cost.fitting import Request, choose_cut, judge_cost
from maxwidth._analyses.cost.result import LeastCost
from maxwidth._base.errors import InputError, choice, positive_number, share, switch
from maxwidth._columns.costs import COSTS
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import unlabelled_data
from maxwidth._data.roles import Roles
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import read_options
from maxwidth._rules.cuts import Rule

_TO_CERTIFY = {
    *COSTS,
    "cap",
    "feature",
    "held_out",
    "cluster",
    "confidence",
    "missing",
    "real",
    "independent",
}


@analysis
def least_cost(
    x: Any,
    if_flagged: Any,
    if_cleared: Any,
    *,
    cap: float | None = None,
    max_cost: float | None = None,
    feature: Any = None,
    direction: str | None = None,
    holdout: float = 0.5,
    cluster: Any = None,
    confidence: float = 0.95,
    seed: int = 0,
    missing: Any = None,
    real: Any = None,
    independent: bool = False,
) -> LeastCost:
    """Find the cut with the least mean cost, where each row costs one amount if it is flagged and another if not.

    With a `cap`, and rows that are drawn independently from the population on which the rule will be used, the bound on
    the mean cost is true with probability at least `confidence`.

    Parameters
    ----------
    x, feature
        The measurement, such as a model's score; or any table that `fit_table` takes, and the name of that column. The
        rows are read into memory.
    if_flagged, if_cleared
        What each row would cost under each action, 0 or more: an array, the name of a column, or one number for all.
    cap
        The most that any one row could cost, known beforehand. Without it there can be no bound, so all the rows choose
        the cut, and its cost on them is a little too low.
    max_cost
        In place of the cheapest cut, take the one that flags fewest rows while this mean cost is guaranteed.
    holdout
        With a cap, the share of the rows that is kept from the choice, to bound the cost on.
    direction
        "higher" if only higher values may be flagged, or "lower".
    cluster, confidence, seed, missing, real, independent
        As in `fit_table`. The cost is then the mean over the clusters of each one's mean.

    Examples
    --------
    >>> found = least_cost([0.1, 0.2, 0.8, 0.9], if_flagged=5, if_cleared=[0, 0, 80, 200])
    >>> print(found.rule)
    1 when x > 0.5, otherwise 0
    >>> found.cost.observed, found.if_all_cleared
    (2.5, 70.0)
    """
    cap, max_cost = (
        None if one is None else positive_number(name, one)
        for name, one in (("cap", cap), ("max_cost", max_cost))
    )
    if max_cost is not None and cap is None:
        raise InputError("max_cost needs a cap: the most that any one row could cost.")
    options = read_options(
        False,
        method="min-error",
        direction=None if direction is None else choice("direction", direction, ("higher", "lower")),
        holdout=share("holdout", holdout) if cap else None,
        confidence=confidence,
        seed=seed,
    )
    data = unlabelled_data(x, Roles.among(locals()), Declarations.among(locals()))
    return choose_cut(
        data, Request({"if_flagged": if_flagged, "if_cleared": if_cleared}, cap, options, max_cost)
    )


def by_its_cost(evidence: Evidence, x: Any, given: Mapping[str, Any]) -> LeastCost:
    """`given` are the other arguments of `certify`, but for those that have their defaults."""
    rule, saved = evidence.rule, evidence.roles
    if not isinstance(rule, Rule):
        raise InputError(
            f"Costs are for a yes/no rule on one column, and this one is of the kind {rule.kind!r}."
        )
    for name in given.keys() - _TO_CERTIFY:
        raise InputError(f"A rule that is judged by its cost takes no {name}.")
    costs = {role: given.get(role, saved.get(role)) for role in COSTS}
    for role in (role for role, cost in costs.items() if cost is None):
        raise InputError(f"Say what each row costs with {role}=.")
    is_table = "feature" in given or any(isinstance(cost, str) for cost in costs.values())
    features = rule._columns(given.get("feature")) if is_table else []
    roles = Roles(features=features, cluster=given.get("cluster"), evidence=evidence)
    data = unlabelled_data(x, roles, evidence.declared(Declarations.among(given), None))
    cap = given.get("cap", evidence.whole.get("cap"))
    options = read_options(False, confidence=given.get("confidence", evidence.terms.get("confidence", 0.95)))
    asked = Request(costs, None if cap is None else positive_number("cap", cap), options)
    return judge_cost(rule, evidence.whole, data, asked, switch("held_out", given.get("held_out", False)))
