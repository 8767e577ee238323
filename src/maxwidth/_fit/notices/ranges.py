"""Say when a range was asked for and a limit of it was lost, what cost it, and how to keep it."""

from typing import Any

from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.learning import learn
from maxwidth._fit.options import Options
from maxwidth._fit.targeting import attempt_on, rows_to_add
from maxwidth._learners.targets import ChosenRule
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._tally.tally import Tally


def lost_limit_notice(rule: Rule, tally: Tally, scale: Scale, options: Options) -> str | None:
    cuts = len(segments_of(rule).keys)
    if options.max_cuts != 2 or cuts == 2 or 0 in tally.class_rows:
        return None

    def range_with(**changes: Any) -> Rule | None:
        segments = learn(tally, scale, options.but(**changes))
        return rule_of(segments, rule.labels, rule.feature) if len(segments.keys) == 2 else None

    lost = "both limits of the range" if cuts == 0 else "one limit of the range"
    if cuts:
        open_end = "low" if _keeps_upper_limit(rule, options) else "high"
        lost += f", so a value is {rule.labels[rule.starts_positive == (open_end == 'low')]} however {open_end} it is"
    balanced = {"objective": "youden", "cost_ratio": 1.0}
    if options.targets and (ranged := range_with() or range_with(**balanced)):
        needed = _rows_for_both(tally, scale, options)
        return f"The target cost {lost}. Without it the rule could be: {ranged}. {needed}"
    if options.direction is None or (options.targets and not cuts):
        return None
    no_margin = {"margin": Margin()}
    by_margin = bool(options.margin and range_with(**no_margin))
    cause = f"{'The margin cost' if by_margin else 'These rows do not support'} {lost}."
    ways: dict[str, dict[str, Any]] = {
        "use objective='youden', in which both classes weigh the same. That gives": balanced,
        "use a smaller margin. With none the rule would be": no_margin,
        "use method='min-error'. That gives": {"method": "min-error"},
    }
    for way, changes in ways.items():
        if ranged := range_with(**changes):
            return f"{cause} To keep both, {way}: {ranged}."
    return f"{cause} If you know both limits, write them as a rule and certify that."


def _keeps_upper_limit(rule: Rule, options: Options) -> bool:
    """With no direction stated, the range is taken to hold the negatives."""
    return rule.starts_positive == (options.direction == "inside")


def _rows_for_both(tally: Tally, scale: Scale, options: Options) -> str:
    attempt = attempt_on(tally, scale, options)

    def keeping_both(times: float) -> ChosenRule | None:
        choice = attempt(options.targets, times)
        return choice if choice is not None and len(choice.segments.keys) == 2 else None

    if (found := rows_to_add(keeping_both, tally.rows)) is None:
        return "More rows like these would not keep both limits; a lower target may."
    more, _ = found
    return f"Keeping both limits would take about {more:,} more rows like these, or a lower target."
