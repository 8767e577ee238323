"""A rule as a sentence."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from maxwidth._values.errors import printable
from maxwidth._values.rule import Rule, segments_of
from maxwidth._values.segments import Segments

_MOST_SHOWN = 6


class Stretch(NamedTuple):
    """A positive segment, by the indexes of the cuts at its ends. None is an open end."""

    start: int | None
    stop: int | None


def positive_stretches(segments: Segments) -> Iterator[Stretch]:
    cuts = len(segments.keys)
    for index in range(0 if segments.starts_positive else 1, cuts + 1, 2):
        yield Stretch(index - 1 if index else None, index if index < cuts else None)


def rule_text(rule: Rule) -> str:
    """Such as "malignant when perimeter > 106.1, otherwise benign"."""
    if not len(rule.cuts):
        return printable(f"always {rule.labels[rule.starts_positive]}")
    return printable(f"{rule.labels[1]} when {positive_condition(rule)}, otherwise {rule.labels[0]}")


def segment_labels(rule: Rule) -> list[Any]:
    return [rule.labels[(rule.starts_positive + index) % 2] for index in range(len(rule.cuts) + 1)]


def positive_condition(rule: Rule) -> str:
    """Where a rule with at least one cut is positive."""
    segments = segments_of(rule)
    stretches = list(positive_stretches(segments))
    text = " or ".join(
        _condition(segments, stretch, rule.feature or "x") for stretch in stretches[:_MOST_SHOWN]
    )
    return text + (
        f" or in {len(stretches) - _MOST_SHOWN:,} more ranges" if len(stretches) > _MOST_SHOWN else ""
    )


def _condition(segments: Segments, stretch: Stretch, name: str) -> str:
    start, stop = stretch
    upper = ""
    if stop is not None:
        upper = f" {'<' if segments.equal_above[stop] else '<='} {segments.scale.text(segments.keys[stop])}"
    if start is None:
        return f"{name}{upper}"
    cut, equal = segments.scale.text(segments.keys[start]), "=" if segments.equal_above[start] else ""
    return f"{name} >{equal} {cut}" if stop is None else f"{cut} <{equal} {name}{upper}"
