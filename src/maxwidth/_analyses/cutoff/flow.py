"""The flow of rows from the data to the rule's calls, as STARD asks for it: as a table, and as a diagram."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from matplotlib.axes import Axes

from maxwidth._analyses.cutoff.summary import class_names
from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import isolated, shortened
from maxwidth._evidence.certificate import Certificate
from maxwidth._show.drawing import INK, SQUARE, axes_or_new
from maxwidth._show.lettering import LONGEST_TEXT, lettered
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    from maxwidth._analyses.cutoff.result import Fit


class Stage(NamedTuple):
    name: str
    rows: int
    classes: tuple[int, int] | None = None  # (negative, positive), where they are known

    @classmethod
    def of(cls, name: str, negatives: int, positives: int) -> Stage:
        return cls(name, negatives + positives, (negatives, positives))


class Flow(NamedTuple):
    """Each of the `steps` is a stage, and then what leaves the flow after it."""

    steps: list[tuple[Stage, list[Stage]]]
    calls: list[Stage]
    labels: tuple[Any, Any]


def fit_flow(result: Fit) -> Flow:
    found, labels = result.certificate, result.rule.labels
    calls = [(str(labels[1]), found.fp, found.tp), (str(labels[0]), found.tn, found.fn)]
    return flow_of(result._tally, result._unmeasured, found, labels, calls)


def flow_of(
    tally: Tally,
    unmeasured: tuple[int, int],
    found: Certificate,
    labels: tuple[Any, Any],
    calls: Sequence[tuple[str, int, int]],
) -> Flow:
    """Each of the `calls` comes with its negative and its positive rows."""
    analysed = Stage.of("analysed", *tally.class_rows)
    steps = []
    if found.missing:
        no_value = Stage.of("left out: no value", *unmeasured)
        rest = Stage(
            "left out: no label" + ("" if no_value.rows else " or no value"), found.missing - no_value.rows
        )
        steps.append(
            (
                Stage("in the data", analysed.rows + found.missing),
                [one for one in (rest, no_value) if one.rows],
            )
        )
    if found.rows < analysed.rows:
        held_out = found.fp + found.tn, found.tp + found.fn
        chose = (every - held for every, held in zip(tally.class_rows, held_out, strict=True))
        steps += [
            (analysed, [Stage.of("used to choose the rule", *chose)]),
            (Stage.of("held out", *held_out), []),
        ]
    else:
        steps.append((analysed if found.missing else analysed._replace(name="analysed; none left out"), []))
    return Flow(steps, [Stage.of(f"called {call}", *classes) for call, *classes in calls], labels)


def flow_table(flow: Flow) -> TextTable:
    stages = [*(one for stage, leaving in flow.steps for one in (stage, *leaving)), *flow.calls]
    rows = [
        [
            one.name,
            f"{one.rows:,}",
            *([f"{count:,}" for count in one.classes[::-1]] if one.classes else ["", ""]),
        ]
        for one in stages
    ]
    return TextTable([["", "rows", *map(str, flow.labels[::-1])], *rows], "<>>>", "The flow of rows")


def size_of_flow(flow: Flow) -> tuple[float, float]:
    """Long labels make taller boxes."""
    lines = max(len(list(_lines(call, flow.labels, 56 // len(flow.calls)))) for call in flow.calls)
    return SQUARE[0], max(1.2, 0.3 * lines) * (len(flow.steps) + 1)


def plot_flow(flow: Flow, ax: Axes | None) -> Axes:
    ax, levels = axes_or_new(ax, size_of_flow(flow)), len(flow.steps) + 1
    ax.set(xlim=(0, 1), ylim=(levels - 0.5, -0.5))
    ax.set_axis_off()
    middle = 0.3 if any(leaving for _, leaving in flow.steps) else 0.5

    def box(x: float, y: float, *stages: Stage, width: int = 28) -> Any:
        lines = [lettered(line) for stage in stages for line in _lines(stage, flow.labels, width)]
        frame = {"boxstyle": "square,pad=0.5", "facecolor": "white", "edgecolor": INK, "linewidth": 0.8}
        families = list(dict.fromkeys(family for _, own in lines for family in own))
        text = "\n".join(isolated(line) for line, _ in lines)
        return ax.text(
            x, y, text, ha="center", va="center", size=9, family=families, parse_math=False, bbox=frame
        )

    def arrow(start: Any, end: Any) -> None:
        """From the foot of a box, or from a point, to the top of a box or to its side."""
        from_box = not isinstance(start, tuple)
        ax.annotate(
            "",
            (0.5, 1) if from_box else (0, 0.5),
            (0.5, 0) if from_box else start,
            end.get_bbox_patch(),
            start.get_bbox_patch() if from_box else "data",
            {"arrowstyle": "-|>", "color": INK, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0},
        ).set_in_layout(False)

    boxes = [box(middle, level, stage) for level, (stage, _) in enumerate(flow.steps)]
    for pair in pairwise(boxes):
        arrow(*pair)
    for level, (_, leaving) in enumerate(flow.steps):
        if leaving:
            arrow((middle, level + 0.5), box(0.78, level + 0.5, *leaving))
    for place, call in enumerate(flow.calls):
        arrow(boxes[-1], box((place + 0.5) / len(flow.calls), levels - 1, call, width=56 // len(flow.calls)))
    return ax


def _lines(stage: Stage, labels: tuple[Any, Any], width: int) -> Iterator[str]:
    texts = [f"{stage.rows:,} {stage.name}"]
    if stage.classes:
        pairs = zip(stage.classes[::-1], class_names(labels)[::-1], strict=True)
        both = [f"{count:,} {name}" for count, name in pairs]
        texts += [", ".join(both)] if len(", ".join(both)) <= width else both
    for text in texts:
        yield from textwrap.wrap(shortened(text, LONGEST_TEXT), width)
