"""Notices that set a rule beside the one that other options would have given."""

from collections.abc import Iterator
from typing import Any

from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import Counts, count_on_tally
from maxwidth._fit.learning import learn
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._tally.tally import Tally

# A margin nearly always moves a cut past a few rows. It is mentioned if it changes either figure by this much.
_MOVED = 0.05
IF_BOTH_MATTER = "if both classes should weigh the same, use objective='youden'"


def alternative_notices(rule: Rule, tally: Tally, scale: Scale, options: Options) -> Iterator[Notice]:
    cuts = len(segments_of(rule).keys)
    if 0 in tally.class_rows or options.max_cuts in (None, 0):
        return

    def refit(**changes: Any) -> Rule:
        return rule_of(learn(tally, scale, options.but(**changes)), rule.labels, rule.feature)

    def count(other: Rule) -> Counts:
        return count_on_tally(segments_of(other), scale, Margin(), tally)

    def offer(other: Rule) -> str:
        return f"{other}. That has {_observed_text(other, tally, scale, options)}."

    if options.targets:
        if options.target_test and (name := options.target_test.predictive):
            plain = refit()
            theirs = count(plain)
            ours = count(rule)
            if theirs.fp <= ours.fp and theirs.fn <= ours.fn and theirs != ours:
                yield Notice(
                    "better_without_target",
                    f"A target for {name} takes the last cut that passes its test. Without a target the rule does "
                    f"better on these rows: {offer(plain)} Fit without the target, and see if the limit on the {name} "
                    "is high enough.",
                )
        return
    if cuts == 0:
        finding = "No cut does better than giving every row the same label"
        if options.direction:
            finding += f", in the direction {options.direction!r}"
        finding += "." if options.cost_ratio == 1 else ", at these costs."
        balanced = None if options.objective == "youden" else refit(objective="youden", cost_ratio=1.0)
        if balanced is not None and len(balanced.cuts):
            yield Notice(
                "no_cut",
                f"{finding} Try another measurement or, {IF_BOTH_MATTER}, which gives: {offer(balanced)}",
            )
        else:
            yield Notice("no_cut", f"{finding} Get more rows, or try another measurement.")
    if cuts >= 2 and not options.direction:
        shape = "is a range" if cuts == 2 else f"has {cuts} cuts"
        yield Notice(
            "several_cuts",
            f"The rule {shape}. Held to one cut it would be: {offer(refit(max_cuts=1))} "
            "If that is good enough, or only one cut makes sense, set max_cuts=1.",
        )
    elif options.max_cuts == 1:
        ranged = refit(method="auto", max_cuts=2, direction=None)
        if len(segments_of(ranged).keys) == 2:
            how = f"direction={ranged.direction!r}" if options.direction else "max_cuts=2"
            yield Notice(
                "range_fits_better",
                f"A range fits clearly better than one cut: {offer(ranged)} If a range makes sense, set {how}.",
            )
    if options.margin:
        plain = refit(margin=Margin())
        own = rule if tally.exact else refit()
        before, after = _rates(count(plain)), _rates(count(own))
        if len(plain.cuts) != len(own.cuts) or any(
            abs(before[name] - after[name]) >= _MOVED for name in before
        ):
            yield Notice(
                "margin_moved_cuts",
                f"The margin moved the cuts. Without it the rule would be: {offer(plain)} "
                "Keep the margin if future readings can be that far off; if not, lower it.",
            )


def _rates(counts: Counts) -> dict[str, float]:
    return {"sensitivity": counts.tp / counts.positives, "specificity": counts.tn / counts.negatives}


def _observed_text(rule: Rule, tally: Tally, scale: Scale, options: Options) -> str:
    counts = count_on_tally(segments_of(rule), scale, Margin(), tally)
    about = "" if tally.exact else "about "
    return (
        f"sensitivity {about}{percent(counts.tp / counts.positives)}, "
        f"specificity {about}{percent(counts.tn / counts.negatives)} and "
        f"error {about}{percent(FIGURES['error'].at(counts.worst, options.prevalence))}"
    )
