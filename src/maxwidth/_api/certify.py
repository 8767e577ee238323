"""The public function that judges a given rule, of any kind."""

from functools import partial
from typing import Any

from maxwidth._api.decisions import Grades, GroupFit, Limits
from maxwidth._api.given_rows import frame_of, labelled_rows, rows_by_group
from maxwidth._api.panels import PanelFit, certify_on_frame
from maxwidth._api.results import Fit, GreyZone
from maxwidth._base.errors import InputError, switch
from maxwidth._columns.labels import match_classes
from maxwidth._fit.certifying import certify_source, terms_of_choice
from maxwidth._fit.options import options_among, read_options
from maxwidth._rules.bands import Bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import segments_of
from maxwidth._rules.panel import Panel
from maxwidth._studies.grades import boundary_classes, certify_bands
from maxwidth._studies.group_rule import certify_group_rule
from maxwidth._tally.rows import ChooseClasses


def certify(
    rule: Any,
    x: Any,
    y: Any = None,
    *,
    feature: Any = None,
    label: Any = None,
    held_out: bool = False,
    margin: Any = 0.0,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    confidence: float = 0.95,
    prevalence: float | None = None,
    cluster: Any = None,
    direction: str | None = None,
    max_cuts: int | None = None,
    searched: int | None = None,
    joint: bool = False,
) -> Any:
    """The guarantee for any rule, however it was chosen.

    If the rows are drawn independently from the population on which the rule will be used, each bound is
    true with probability at least `confidence`. That holds even for a rule chosen by eye from these rows.

    If these rows also chose the column, as in `screen`, it holds only with `searched` set to the number of columns.
    A rule does not keep the margin that it was fitted with, so give `margin` again.

    Parameters
    ----------
    rule
        A rule of any kind, or a result that has one. A `Fit` brings its own `direction`, `max_cuts` and `searched`.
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
    margin, counts, sample_weight, confidence, prevalence, cluster
        As in `fit`.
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
    given, held_out = options_among(locals()), switch("held_out", held_out)
    earlier = rule.certificate.to_dict() if isinstance(rule, Fit | PanelFit) else {}
    rule = rule.rule if isinstance(rule, Fit | GreyZone | Grades | Limits | GroupFit | PanelFit) else rule
    if isinstance(rule, Panel):
        if label is None or any(one is not None for one in (y, feature, sample_weight)) or joint:
            raise InputError(
                "A panel is certified on a data frame, with label=. It takes no y, feature, weights or joint."
            )
        return certify_on_frame(
            rule,
            x,
            {"y": label, "counts": counts, "cluster": cluster},
            pos_label,
            given,
            searched,
            held_out,
            earlier.get("searched") or 1,
        )
    terms = terms_of_choice(read_options(False, **given), searched, earlier, held_out)
    amounts = {"counts": counts, "sample_weight": sample_weight, "cluster": cluster}
    if switch("joint", joint) and not isinstance(rule, GroupRule):
        raise InputError("joint is only for a rule that has a cut for each group.")
    if isinstance(rule, Bands):
        rows = labelled_rows(x, y, feature, label, rule, **amounts)
        return Grades._of(
            certify_bands(rule, lambda place: rows(_classes_at(rule, place, pos_label)), terms, held_out)
        )
    if isinstance(rule, GroupRule):
        if y is not None or label is None:
            raise InputError("A rule with a cut for each group is certified on a data frame, with label=.")
        choose = partial(match_classes, labels=rule.labels, pos_label=pos_label)
        columns = rule.feature if feature is None else feature, label, rule.missing_codes
        groups = rows_by_group(frame_of(x), rule.by, choose, *columns, **amounts)
        return GroupFit._of(certify_group_rule(rule, *groups, terms, held_out, joint))
    segments, choose = segments_of(rule), partial(match_classes, labels=rule.labels, pos_label=pos_label)
    return certify_source(
        segments, labelled_rows(x, y, feature, label, rule, **amounts)(choose), terms, held_out=held_out
    )


def _classes_at(rule: Bands, place: int, pos_label: Any) -> ChooseClasses:
    if rule._two_classes:
        return partial(match_classes, labels=rule._two_classes, pos_label=pos_label)
    if pos_label is not None:
        raise InputError("pos_label is for two classes. The rows must have the labels of the rule's order.")
    return partial(boundary_classes, rule.order, place)
