"""What the plots share: colours, titles and legends, and an axis for any type of measurement."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from maxwidth._base.compiled import Array
from maxwidth._base.wording import printable
from maxwidth._columns.durations import NANOSECONDS, SPELLINGS
from maxwidth._columns.scale import Scale
from maxwidth._show.lettering import wrapped
from maxwidth._tally.tally import Tally

# Blue and orange, which colour-blind readers can tell apart.
NEGATIVE, POSITIVE, INK = "#0072b2", "#d55e00", "#222222"

WIDE, SQUARE = (8, 4), (4.6, 4.2)  # in inches

_LETTERS_AN_INCH = 11
_DATES = -719_000 * NANOSECONDS["D"], 2_932_000 * NANOSECONDS["D"]


def axes_or_new(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def label(ax: Axes, title: str, x: str, y: str, tally: Tally | None) -> None:
    room = _letters_across(ax)
    ax.set_title("", loc="left", fontsize=11).set(**wrapped(printable(title), room))
    coarse = "" if tally is None or tally.exact else f"\n(drawn from {len(tally):,} coarse cells)"
    ax.xaxis.label.set(**wrapped(printable(x) + coarse, room))
    ax.yaxis.label.set(**wrapped(printable(y), 45))


def legend(ax: Axes, entries: list[tuple[Any, str]], width: int = 48, **options: Any) -> None:
    handles = [handle for handle, _ in entries]
    shown = ax.legend(handles, [" "] * len(entries), fontsize=9, framealpha=0.85, **options)
    room = min(_letters_across(ax), width)
    for text, (_, name) in zip(shown.get_texts(), entries, strict=True):
        text.set(**wrapped(printable(name), room))


def name_ticks(axis: Axis, names: Sequence[str], width: int, **style: Any) -> None:
    """A tick at 0, 1, 2 and so on for each name."""
    texts = [wrapped(printable(name), width) for name in names]
    families = list(dict.fromkeys(family for one in texts for family in one["fontfamily"])) or None
    axis.set_ticks(
        range(len(names)), [one["text"] for one in texts], fontfamily=families, parse_math=False, **style
    )


def height_of_names(names: Iterable[str], width: int) -> float:
    """In inches, of the tallest among the ticks' names, with room around it."""
    return 0.22 + 0.17 * max(
        (wrapped(printable(name), width)["text"].count("\n") + 1 for name in names), default=1
    )


def _letters_across(ax: Axes) -> int:
    return max(round(_LETTERS_AN_INCH * ax.bbox.width / ax.figure.dpi), 36)


def duration_unit(nanoseconds: float) -> tuple[int, str]:
    """The size and name of a unit in which a duration is a handy number."""
    unit = next((unit for unit, size in NANOSECONDS.items() if nanoseconds >= 3 * size), "ns")
    return NANOSECONDS[unit], SPELLINGS[unit][0]


class Ruler:
    """Converts keys to positions on an axis.

    Dates become matplotlib's days. Integers or times that a float would blur are drawn as offsets from the least,
    and `name`, the axis's title, says so.
    """

    def __init__(self, tally: Tally, scale: Scale, name: str) -> None:
        self.scale = scale
        self.name = name
        self.dates = False
        self.origin = 0
        self.shift = 0.0
        self.unit = 1.0
        if scale.is_float:
            return
        first = int(tally.low[0])
        span = (int(tally.high[-1]) - int(tally.low[0])) * scale.tick
        # matplotlib's dates end at the years 1 and 9999, which the margins of a plot must not pass.
        start = first * scale.tick
        drawable = _DATES[0] < start - span // 4 and start + span * 5 // 4 < _DATES[1]
        self.origin = first
        self.dates = scale.is_datetime and span >= NANOSECONDS["s"] and drawable
        size, unit = (NANOSECONDS["D"], "") if self.dates else duration_unit(span) if scale.unit else (1, "")
        self.unit = size
        if self.dates or (scale.unit and not scale.is_datetime):
            self.shift = start / size
        else:
            self.name = f"{name} − {scale.text(first)}"
        self.name += f" ({unit})" if unit else ""

    def positions(self, keys: Array) -> Array:
        if self.scale.is_float:
            return np.clip(keys, -1e300, 1e300)
        return (keys.astype(object) - self.origin).astype(float) * self.scale.tick / self.unit + self.shift

    def place(self, amount: Fraction) -> float:
        """The position of an exact amount, which need not be a key."""
        if self.scale.is_float:
            return float(np.clip(float(amount), -1e300, 1e300))
        return float(amount - self.scale.amount(self.origin)) / self.unit + self.shift
