"""`Page`: all that is shown of a result. A terminal, a notebook and the report each draw it in their own way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from maxwidth._base.notice import Notice
from maxwidth._base.text_layout import Lines, Notes, Part

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from maxwidth._show.report import Front


class Plot(NamedTuple):
    """`draw` takes the axes, or None for new ones. `size` is in inches, and `words` are for those who cannot see it.

    A plot that could show a single row has a `blurred` form, which a report draws.
    """

    draw: Callable[["Axes | None"], "Axes"]
    size: tuple[float, float]
    words: str = ""
    blurred: Callable[["Axes | None"], "Axes"] | None = None

    @classmethod
    def of_rows(
        cls, draw: Callable[..., "Axes"], result: Any, size: tuple[float, float], words: str
    ) -> "Plot":
        """From a function of the result and the axes, which also takes `blur`."""
        return cls(partial(draw, result), size, words, partial(draw, result, blur=True))


# Gives the plots by their kinds. It is a function, so that printing a result does not wait for Matplotlib.
Plots: TypeAlias = Callable[[], Mapping[str, Plot]]


class Section(NamedTuple):
    """The answer to a further question. Its `methods` and `findings` join the page's two paragraphs."""

    heading: str
    parts: Sequence[Part]
    methods: str = ""
    findings: str = ""
    plots: Plots = dict


@dataclass(frozen=True, kw_only=True)
class Page:
    title: str
    checklist: Sequence[str] = ()  # further lines of the title
    rows: str = ""  # a line on the rows that were used
    head: Sequence[Part] | None = None  # what to print for those three, if a terminal needs other words
    broken: Sequence[str] = ()  # on promises that fail, which come before all else
    parts: Sequence[Part]
    plots: Plots
    methods: str  # a paragraph for a paper
    findings: str  # and one for its results
    before: Sequence[Section] = ()
    after: Sequence[Section] = ()
    details: Sequence[Section] = ()  # which only the report has
    front: Callable[[], "Front"] | None = None  # the report's own layout of the parts and the plots
    seed: int = 0

    def summary(self) -> list[Part]:
        """What is printed."""
        head = self.head
        if head is None:
            head = [Lines("\n".join([self.title, *self.checklist, self.rows]))]
        return [
            *(part for section in self.before for part in section.parts),
            *self.broken,
            *head,
            *self.parts,
            *(part for section in self.after for part in section.parts),
        ]

    def every_plot(self) -> dict[str, Plot]:
        """The page's own come first."""
        plots = dict(self.plots())
        for section in (*self.before, *self.after):
            plots.update(section.plots())
        return plots


def reworded(parts: Sequence[Part], reword: Callable[[Notice], str]) -> list[Part]:
    """With each notice in other words."""
    return [
        Notes([Notice(one.code, reword(one)) for one in part.notices]) if isinstance(part, Notes) else part
        for part in parts
    ]
