"""Notices that set a rule beside the one that other options would have given."""

from collections.abc import Iterator
from typing import Any

from maxwidth._base.percent import percent
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.counts import Counts, count_on_tally, same_calls
from maxwidth._fit.learning import learn
from maxwidth._fit.notices.ranges import lost_limit_notice
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._tally.tally import Tally

LOW_FIGURE = 0.6


def alternative_notices(
    rule: Rule, certificate: Certificate, tally: Tally, scale: Scale, options: Options
) -> Iterator[str]:
    if lost := lost_limit_notice(rule, tally, scale, options):
        yield lost
    elif options.targets and not len(rule.cuts):
        yield f"No cut that meets the target beats calling every row {rule.labels[rule.starts_positive]}."
    if 0 in tally.class_rows or options.max_cuts in (None, 0):
        return

    def refit(**changes: Any) -> Rule:
        return rule_of(learn(tally, scale, options.but(**changes)), rule.labels, rule.feature)

    def count(other: Rule) -> Counts:
        return count_on_tally(segments_of(other), scale, Margin(), tally)

    def figures(other: Rule) -> str:
        return observed_text(other, tally, scale, options)

    if options.targets:
        if options.target_test and options.target_test.predictive:
            plain = refit()
            if (
                count(plain).fp <= count(rule).fp
                and count(plain).fn <= count(rule).fn
                and count(plain) != count(rule)
            ):
                yield (
                    f"A target for {options.target_test.predictive} takes the last cut that passes its test. Without "
                    f"a target the rule does better on these rows: {plain}. That has {figures(plain)}."
                )
        return
    cuts = len(segments_of(rule).keys)
    if cuts == 0 and options.direction and len(segments_of(free := refit(direction=None)).keys):
        yield f"No cut helps in the direction {options.direction!r}. Without that the rule would be: {free}."
    elif cuts == 0:
        yield "No cut does better than giving every row the same label."
    observed = (
        (certificate.sensitivity.observed, "Sensitivity"),
        (certificate.specificity.observed, "Specificity"),
    )
    lowest, name = min((value, name) for value, name in observed if value is not None)
    # A screening gives this advice itself, since another column may be the one to take.
    if lowest < LOW_FIGURE and options.searches == 1 and options.objective != "youden":
        balanced = refit(objective="youden", cost_ratio=1.0)
        offer = (
            f"The objective youden, in which both classes weigh the same, gives: {balanced}. "
            f"That has {figures(balanced)}."
        )
        same = count(balanced) == count(rule)
        yield f"{name} is only {percent(lowest)}. {'The objective youden does no better.' if same else offer}"
    if cuts >= 2:
        single = refit(max_cuts=1, direction=None)
        shape = "is a range" if cuts == 2 else f"has {cuts} cuts"
        yield f"The rule {shape}. Held to one cut it would be: {single}. That has {figures(single)}."
    elif (
        options.max_cuts == 1
        and len(segments_of(ranged := refit(method="auto", max_cuts=2, direction=None)).keys) == 2
    ):
        yield f"A range fits clearly better than one cut: {ranged}. That has {figures(ranged)}."
    if options.margin and not lost:
        plain = refit(margin=Margin())
        if not same_calls(plain, rule if tally.exact else refit(), tally, scale):
            yield f"The margin moved the cuts. Without it the rule would be: {plain}."


def observed_text(rule: Rule, tally: Tally, scale: Scale, options: Options) -> str:
    counts, about = count_on_tally(segments_of(rule), scale, Margin(), tally), "" if tally.exact else "about "
    return (
        f"sensitivity {about}{percent(counts.tp / counts.positives)}, "
        f"specificity {about}{percent(counts.tn / counts.negatives)} and "
        f"error {about}{percent(FIGURES['error'].at(counts.worst, options.prevalence))}"
    )
