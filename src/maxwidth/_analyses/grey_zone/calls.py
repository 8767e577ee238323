"""The three calls of a grey zone, in counts and in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from maxwidth._rules.bands import UNDECIDED
from maxwidth._rules.cuts import Rule
from maxwidth._rules.text import condition_text

if TYPE_CHECKING:
    from maxwidth._analyses.grey_zone.result import GreyZone
    from maxwidth._fit.options import Options

END_TARGETS = (("sensitivity", "npv"), ("specificity", "ppv"))


def end_targets(options: Options | None) -> list[str]:
    """The figure that each cut answers for, first that which rules out."""
    return [other if options and other in options.targets else usual for usual, other in END_TARGETS]


def zone_calls(grey: GreyZone) -> list[tuple[str, int, int]]:
    """Each call, with its negative and its positive rows."""
    out, into, (negative, positive) = grey.rule_out_certificate, grey.rule_in_certificate, grey.rule_in.labels
    between = UNDECIDED, out.fp - into.fp, out.tp - into.tp
    return [(str(negative), out.tn, out.fn), between, (str(positive), into.fp, into.tp)]


def zone_conditions(grey: GreyZone) -> list[str]:
    def side(rule: Rule, above: bool) -> str:
        if len(rule.cuts):
            return condition_text(rule._conditions, rule.labels[above != rule.starts_positive])
        return "never"

    higher = grey.direction == "higher"
    between = "never" if grey.rule_in == grey.rule_out else "otherwise"
    return [side(grey.rule_out, not higher), between, side(grey.rule_in, higher)]
