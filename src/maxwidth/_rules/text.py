"""A rule as a sentence, such as "malignant when perimeter > 106.1, otherwise benign"."""

import math
from typing import Any

from maxwidth._base.wording import printable
from maxwidth._columns.durations import duration_texts
from maxwidth._rules.conditions import Conditions, Switch
from maxwidth._rules.segments import Segments

_MOST_SHOWN = 6


def rule_text(rule: Conditions | Switch) -> str:
    if isinstance(rule, Switch):
        cases = [f"{group_text(rule.by, name)}: {rule_text(own)}" for name, own in rule.cases.items()]
        if len(cases) > _MOST_SHOWN:
            cases[_MOST_SHOWN:] = [f"{len(cases) - _MOST_SHOWN:,} more groups have their own"]
        rest = f"{'any other' if cases else 'any'} {rule.by}: {rule_text(rule.otherwise)}"
        return printable("; ".join([*cases, rest]))
    if not len(rule.cuts.keys):
        return printable(f"always {rule.outcomes[0]}")
    named = (label for label in rule.labels[1:] if label in rule.outcomes)
    clauses = (f"{label} when {condition_text(rule, label)}, " for label in named)
    return printable(f"{''.join(clauses)}otherwise {rule.labels[0]}")


def group_text(by: str, name: Any) -> str:
    return f"no {by}" if name is None else f"{by} {name}"


def condition_text(rule: Conditions, label: Any) -> str:
    """Say where a rule with at least one cut gives this label."""
    places = [place for place, outcome in enumerate(rule.outcomes) if outcome == label]
    text = " or ".join(segment_text(rule.cuts, place, rule.feature or "x") for place in places[:_MOST_SHOWN])
    return text + (f" or in {len(places) - _MOST_SHOWN:,} more ranges" if len(places) > _MOST_SHOWN else "")


def segment_text(cuts: Segments, place: int, name: str) -> str:
    upper = ""
    if place < len(cuts.keys):
        upper = f" {'<' if cuts.equal_above[place] else '<='} {_cut_text(cuts, place)}"
    if not place:
        return f"{name}{upper}"
    cut = _cut_text(cuts, place - 1)
    equal = "=" if cuts.equal_above[place - 1] else ""
    return f"{cut} <{equal} {name}{upper}" if upper else f"{name} >{equal} {cut}"


def _cut_text(cuts: Segments, place: int) -> str:
    if cuts.scale.unit and not cuts.scale.is_datetime:
        return duration_texts(list(map(int, cuts.amounts())))[place]
    return cuts.scale.text(cuts.keys[place])


def whole_number_text(rule: Conditions, label: Any) -> str:
    """Which whole numbers get this label, such as "2 or more". It is empty if the rule's sentence says as much."""
    pairs = list(zip(rule.cuts.amounts(), rule.cuts.equal_above.tolist(), strict=True))
    # The last whole number below each cut.
    lasts = [math.ceil(cut) - 1 if above else math.floor(cut) for cut, above in pairs]
    included = (above == (rule.outcomes[place + 1] == label) for place, (_, above) in enumerate(pairs))
    if len(pairs) not in (1, 2) or (all(included) and all(cut.denominator == 1 for cut, _ in pairs)):
        return ""
    if rule.outcomes[0] == label:
        return " or ".join([f"{lasts[0]} or less", *(f"at {last + 1} or more" for last in lasts[1:])])
    if len(lasts) == 1:
        return f"{lasts[0] + 1} or more"
    first, last = lasts[0] + 1, lasts[1]
    return f"{first} to {last}" if first < last else str(first) if first == last else ""
