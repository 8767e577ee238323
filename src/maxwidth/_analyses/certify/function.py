"""The public function that judges a given rule, of any kind."""

from functools import partial
from typing import Any

from maxwidth._analyses.cutoff.steps import evaluate
from maxwidth._analyses.grades.boundaries import certify_saved_bands
from maxwidth._analyses.groups.fitting import certify_group_rule
from maxwidth._analyses.panel.function import certify_on_frame
from maxwidth._api.decisions import Grades, GroupFit
from maxwidth._api.given_rows import (
    at_boundary,
    checked_frame,
    frame_of,
    labelled_rows,
    name_of,
    rows_by_group,
    yes_or_no,
)
from maxwidth._base.errors import InputError, switch
from maxwidth._columns.declarations import Declarations
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.certifying import terms_of_choice
from maxwidth._fit.options import options_among, read_options
from maxwidth._rules.bands import Bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.panel import Panel
from maxwidth._tally.rows import ChooseClasses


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
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
) -> Any:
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
        The measurement and the labels. Or `x` is any data frame that `fit_table` takes, and `y` is left out.
    feature, label
        With a data frame, the names of its columns; `counts`, `sample_weight` and `cluster` are names too. The
        feature is by default the rule's.
    held_out
        Say True only if these rows played no part in choosing the rule. The bounds are then tighter.
    pos_label
        The positive label, if the rows' labels are not the rule's.
    direction, max_cuts
        What was fixed before these rows were seen. The limits spend nothing on the rules that this ruled out.
    searched
        How many columns were tried on these rows, of which the rule's was picked. For a `Panel` it is by default all
        the frame's other columns.
    margin, counts, sample_weight, confidence, prevalence, cluster, missing, real, negative, independent
        As in `fit_table`.
    by_group
        As in `load`.
    joint
        As in `fit_by`, for a `GroupRule`.

    Returns
    -------
    Certificate
        For a `Rule` or a `Panel`. `Bands` give `Grades`, with a certificate for each boundary, and a `GroupRule` gives
        a `GroupFit`, with one for each group.

    Examples
    --------
    >>> from maxwidth import Rule
    >>> rule = Rule.where(at_least=126)
    >>> found = certify(rule, [110, 126, 140], [0, 1, 1], counts=[60, 10, 19], held_out=True)
    >>> round(found.sensitivity.bound, 3)
    0.902

    The rule found all 29 positives, so with 95% confidence it finds at least 90% of future ones.
    """
    evidence, held_out = Evidence.of(rule, by_group), switch("held_out", held_out)
    given, declared = evidence.options(options_among(locals())), Declarations.among(locals())
    rule, names = evidence.rule, []
    if y is None and (label is not None or evidence.roles.get("label")):
        names = list(frame_of(x).kinds())
        label, counts = evidence.column("label", label, names), evidence.column("counts", counts, names)
    cluster = evidence.cluster(cluster, names, declared.independent)
    column = name_of(y) if label is None else label
    declared = evidence.declared(declared, column)
    amounts = {"counts": counts, "sample_weight": sample_weight, "cluster": cluster}
    joint = evidence.joint if joint is None else switch("joint", joint)
    if joint and not isinstance(rule, GroupRule):
        raise InputError("joint is only for a rule that has a cut for each group.")

    if isinstance(rule, Panel):
        if label is None or any(one is not None for one in (y, feature, sample_weight)):
            raise InputError(
                "A panel is certified on a data frame, with label=. It takes no y, feature or weights."
            )
        table = checked_frame(
            x, declared, label, amounts, [one for one in names if str(one) in rule.features]
        )
        roles, choose = (
            {"y": label, "counts": counts, "cluster": cluster},
            yes_or_no(declared, label, pos_label, rule.labels),
        )
        return certify_on_frame(evidence, table, roles, choose, given, searched, held_out)
    terms = terms_of_choice(read_options(False, **given), searched, evidence, held_out)
    if isinstance(rule, GroupRule):
        if y is not None or label is None:
            raise InputError("A rule with a cut for each group is certified on a data frame, with label=.")
        feature = rule.feature if feature is None else feature
        table = checked_frame(x, declared, label, amounts, [feature], rule.by)
        choose = yes_or_no(declared, label, pos_label, rule.labels)
        groups = rows_by_group(
            table, rule.by, rule._coding, choose, feature, label, rule.pooled._coding, **amounts
        )
        return GroupFit._of(certify_group_rule(evidence, *groups, terms, held_out, joint))
    rows = labelled_rows(x, y, feature, label, declared, rule, **amounts)
    if isinstance(rule, Bands):
        classes_at = partial(_classes_at, rule, declared, column, pos_label)
        return Grades._of(
            certify_saved_bands(evidence, lambda place: rows(classes_at(place)), terms, held_out)
        )
    source = rows(yes_or_no(declared, column, pos_label, rule.labels))
    return evidence.judged(evaluate(rule, source, terms, held_out).certificate)


def _classes_at(
    rule: Bands, declared: Declarations, column: Any, pos_label: Any, place: int
) -> ChooseClasses:
    if rule._two_classes:
        return yes_or_no(declared, column, pos_label, rule._two_classes)
    if pos_label is not None:
        raise InputError("pos_label is for two classes. The rows must have the labels of the rule's order.")
    return at_boundary(declared, column, rule.order, place)
