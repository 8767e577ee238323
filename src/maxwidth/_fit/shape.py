"""Keep the shape that a rule should have: a range where the rows need one, and a direction that was stated."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import bdtrc

from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.learning import learn
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import in_units, targets_text
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.segments import Segments
from maxwidth._tally.tally import Tally

# How seldom chance may put so much of a class into a tail, if that tail is to need a cut.
_BY_CHANCE = 1e-3


def needed_range(tally: Tally, scale: Scale, options: Options) -> str | None:
    """Whether the positives lie "inside" or "outside" a range, if one class clearly lies in both tails."""
    if 0 in tally.class_rows:
        return None
    tally = tally.compact()
    plain = options.but(method="auto", objective="youden", cost_ratio=1.0, max_cuts=2, margin=Margin())
    found = learn(tally, scale, plain)
    if len(found.keys) < 2:
        return None
    if not all(_clear_tails(found, tally, scale, options)):
        return None
    return "outside" if found.starts_positive else "inside"


def _clear_tails(rule: Segments, tally: Tally, scale: Scale, options: Options) -> Iterator[bool]:
    """For the rows below the first cut, and those above the last, whether their call suits them beyond chance."""
    *up_to, every = in_units(tally, options).rows_up_to(rule.cut_edges(scale))
    first = int(rule.starts_positive)
    for tail, call in ((up_to[0], first), (every - up_to[-1], (first + len(up_to)) % 2)):
        chance = bdtrc(np.ceil(tail[call]) - 1, int(np.ceil(tail.sum())), every[call] / every.sum())
        yield bool(chance <= _BY_CHANCE)


def with_range(options: Options, where: str) -> Options:
    return replace(options, read_shape=where, max_cuts=options.fixed_cuts or 2)


def lost_shape(rule: Rule, tally: Tally, scale: Scale, options: Options) -> str | None:
    """Why a rule is not of the shape that was asked for, if it is not."""
    cuts = len(segments_of(rule).keys)
    if 0 in tally.class_rows:
        return None

    def refit(**changes: Any) -> Rule:
        return rule_of(learn(tally, scale, options.but(**changes)), rule.labels, rule.feature)

    if options.targets and not cuts:
        finding = (
            f"No cut that has {targets_text(options.targets)} beats calling every row "
            f"{rule.labels[rule.starts_positive]}"
        )
        ways = "Check the direction, lower the target" if options.direction else "Lower the target"
        if not options.observed_targets:
            finding += ", among those that these rows can guarantee"
            ways += ", get more rows"
        return f"{finding}. {ways}, or try another measurement."
    if options.kept_range and cuts < 2:
        lost = f"A rule with the positives {options.kept_range} a range cannot keep both its limits"
        if options.margin and len((ranged := refit(margin=Margin())).cuts) == 2:
            return f"{lost} with a margin of {options.margin}. Use a smaller one. With none it would be: {ranged}."
        return (
            f"{lost}, since on these rows none does better than: {rule}. If one cut will do, leave out the direction. "
            "If you know both limits, write them as a rule and certify that."
        )
    # In a screening, such a column simply ranks last.
    if options.direction and not cuts and options.searches == 1 and len((free := refit(direction=None)).cuts):
        # The best rule on the rows would turn round to gain one row, which says nothing against the direction.
        is_exact = options.learner.best_on_rows
        if not is_exact or any(_clear_tails(segments_of(free), tally, scale, options)):
            return (
                f"No cut helps in the direction {options.direction!r}. Without that the rule would be: {free}. "
                "Check the direction, and which label is positive."
            )
    return None
