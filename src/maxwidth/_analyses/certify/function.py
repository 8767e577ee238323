"""The public function `certify`."""

from dataclasses import replace
from typing import Any

from maxwidth._analyses.abstain.result import Abstention
from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.call import analysis
from maxwidth._analyses.certify.development import with_development
from maxwidth._analyses.certify.kinds import BY_KIND, Request, as_an_abstention
from maxwidth._analyses.certify.result import Validation
from maxwidth._analyses.cost.function import by_its_cost
from maxwidth._analyses.cost.result import LeastCost
from maxwidth._analyses.grades.result import Grades
from maxwidth._analyses.groups.result import GroupFit
from maxwidth._analyses.limits.given import certify_limits
from maxwidth._analyses.limits.result import Limits
from maxwidth._analyses.survival.function import certify_survival
from maxwidth._analyses.survival.result import SurvivalFit
from maxwidth._base.errors import InputError, switch
from maxwidth._columns.costs import COSTS
from maxwidth._columns.declarations import Declarations
from maxwidth._data.array_data import name_of
from maxwidth._data.roles import Roles
from maxwidth._evidence.partial_auc import read_part
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import options_among, read_margins
from maxwidth._rules.cuts import Rule

_OF_COSTS = {*COSTS, "cap"}
_OF_SURVIVAL = {"time", "event", "censored", "horizon", "adjust"}


@analysis
def certify(
    rule: Any,
    x: Any,
    y: Any = None,
    *,
    feature: Any = None,
    label: Any = None,
    held_out: bool = False,
    margin: Any = None,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    confidence: float | None = None,
    prevalence: float | None = None,
    cluster: Any = None,
    direction: str | None = None,
    max_cuts: int | None = None,
    searched: int | None = None,
    joint: bool | None = None,
    by_group: bool | None = None,
    group_column: Any = None,
    by: Any = None,
    partial_specificity: tuple[float, float] | None = None,
    partial_sensitivity: tuple[float, float] | None = None,
    time: Any = None,
    event: Any = None,
    censored: Any = None,
    horizon: Any = None,
    adjust: Any = None,
    sampling_weight: Any = None,
    max_weight: float | None = None,
    if_flagged: Any = None,
    if_cleared: Any = None,
    cap: float | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
) -> Validation | Grades | GroupFit | RiskBands | SurvivalFit | Abstention | LeastCost | Limits:
    """The guarantee for any rule, however it was chosen.

    If the rows are drawn independently from the population on which the rule will be used, each bound is
    true with probability at least `confidence`. That holds even for a rule chosen by eye from these rows.

    If these rows also chose the column, as in `screen`, it holds only with `searched` set to the number of columns.

    A result, or a saved one, brings its terms: the margin, the prevalence, the confidence, the direction, the search,
    and the columns of labels, counts and clusters. Each holds unless it is given again. A rule that was not loaded
    brings none. If these rows show that a saved promise fails, the certificate says so first, and keeps that in
    `broken`.

    Parameters
    ----------
    rule
        A rule of any kind, a result that has one, or the path of a saved one.
    x, y
        The measurement and the labels. Or `x` is any table that `fit_table` takes, and `y` is left out.
    feature, label
        With a table, the names of its columns; `counts`, `sample_weight` and `cluster` are names too. The
        feature is by default the rule's.
    held_out
        Say True only if these rows played no part in choosing the rule. The bounds are then tighter. A `Score` has
        none otherwise.
    pos_label
        The positive label, if the rows' labels are not the rule's.
    direction, max_cuts
        What was fixed before these rows were seen. The limits spend nothing on the rules that this ruled out.
    searched
        How many columns were tried on these rows, of which the rule's was picked. For a `Panel` it is by default all
        the table's other columns.
    margin, counts, sample_weight, confidence, prevalence, cluster, missing, real, negative, independent
        As in `fit_table`.
    by_group
        As in `load`.
    joint, group_column
        For a `GroupRule`: `joint` is as in `fit_by`, and `group_column` names the groups if the rule's name does not.
    by, partial_specificity, partial_sensitivity
        For a `Rule`: also certify it in each group of this column, and give the partial AUC over this range.
    time, event, censored, horizon, adjust
        For a `Rule`, in place of a label: judge it on a time to an event, as in `fit_survival`. The result of that
        brings its columns, those to adjust for, and its horizon.
    sampling_weight, max_weight
        For a `Rule`, as in `fit`. One that was fitted with them needs them, or else 1 if these rows are a plain sample.
    if_flagged, if_cleared, cap
        For a `Rule`, in place of a label: judge it by its cost, as in `least_cost`. The result of that brings them.

    Returns
    -------
    Validation
        The certificate of a `Rule`, a `Panel` or a `Score`. A `GroupRule` gives a `GroupFit`, with one for each group.
        `Bands` give `Grades`, with one for each boundary or, if the labels are those of a yes/no outcome and not the
        bands' names, `RiskBands`. A time to an event gives a `SurvivalFit`, and the results of `abstain` and
        `least_cost` give their like. So do those of `limits`, on good rows with no labels.

    Examples
    --------
    >>> from maxwidth import Rule
    >>> rule = Rule.where(at_least=126)
    >>> found = certify(rule, [110, 126, 140], [0, 1, 1], counts=[60, 10, 19], held_out=True)
    >>> round(found.sensitivity.bound, 3)
    0.902

    The rule found all 29 positives, so with 95% confidence it finds at least 90% of future ones.
    """
    stated = {name: value for name, value in locals().items() if value is not None and value is not False}
    evidence = Evidence.of(rule, False if by is not None and by_group is None else by_group)
    others = {name: stated[name] for name in stated.keys() - {"rule", "x"}}
    is_unlabelled = label is None and y is None
    if stated.keys() & _OF_SURVIVAL or (evidence.survival and is_unlabelled):
        return with_development(certify_survival(evidence, x, others), evidence)
    if stated.keys() & _OF_COSTS or ("cost" in evidence.whole and is_unlabelled):
        return with_development(by_its_cost(evidence, x, others), evidence)
    if evidence.limits() and is_unlabelled:
        return with_development(certify_limits(evidence, x, others), evidence)
    if "accepted" in evidence.whole and pos_label is None:
        pos_label = evidence.roles.get("right")
    given = evidence.options(options_among(locals()))
    declared = Declarations.among(locals())
    options, margins = read_margins(False, given)
    roles = Roles.among(locals())
    if y is None:
        label = evidence.roles.get("label") if label is None else label
        columns = evidence.rule._columns(feature, group_column)
        roles = replace(
            roles, label=label, features=columns, by=by if evidence.rule._by is None else columns[1]
        )
    request = Request(
        x=x,
        y=y,
        roles=roles,
        declared=evidence.declared(declared, name_of(y) if label is None else label),
        evidence=evidence,
        options=options,
        margins=margins,
        searched=searched,
        held_out=switch("held_out", held_out),
        joint=evidence.joint if joint is None else switch("joint", joint),
        part=read_part(partial_specificity, partial_sensitivity),
        sampling_weight=sampling_weight,
        max_weight=max_weight,
    )
    if request.joint and evidence.rule._by is None:
        raise InputError("joint=True is only for a rule that has a cut for each group.")
    if (by is not None or request.part) and evidence.rule.kind != Rule.kind:
        raise InputError(
            f"by= and a partial AUC are for a plain yes/no rule, and this one is of the kind {evidence.rule.kind!r}."
        )
    if (sampling_weight is not None or max_weight is not None) and evidence.rule.kind != Rule.kind:
        raise InputError("sampling_weight is for a plain yes/no rule on one column.")
    if "accepted" in evidence.whole:
        return with_development(as_an_abstention(request), evidence)
    return with_development(BY_KIND[evidence.rule.kind](evidence.rule, request), evidence)
