"""A result in each form that it is shown in, for those that need no page of their own design."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from maxwidth._base.text_layout import Lines, Part
from maxwidth._show.section import Plot, Section

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_RIDGES = 24


class Presentation(NamedTuple):
    """The summary is the `title`, the `rows` and the `parts`. The report adds the rest."""

    title: str
    rows: str
    parts: Sequence[Part]
    plots: Mapping[str, Plot]  # by their names for --plot-kind
    methods: str
    findings: str
    call: str  # in Python
    details: Sequence[Section] = ()
    seed: int = 0
    checklist: Sequence[str] = ()  # further lines of the title
    broken: Sequence[str] = ()  # on saved promises that fail, which come before all else

    @property
    def summary(self) -> list[Part]:
        return [*self.broken, Lines("\n".join([self.title, *self.checklist, self.rows])), *self.parts]


def drawn_by(
    module: str, function: str, *arguments: Any, **options: Any
) -> Callable[["Axes | None"], "Axes"]:
    """A function of a module here that needs matplotlib, which a summary should not wait for."""
    return lambda ax: getattr(import_module(f"maxwidth.{module}"), function)(*arguments, ax, **options)


def rows_plot(module: str, function: str, rows: Any, size: tuple[float, float], words: str) -> Plot:
    """A plot of the rows themselves. Its function takes `blur`."""
    return Plot(drawn_by(module, function, rows), size, words, drawn_by(module, function, rows, blur=True))


def size_for(ridges: int) -> tuple[float, float]:
    """In inches, for a plot of so many sets of rows."""
    return 8, max(3.2, 1.5 + 0.55 * min(ridges, MOST_RIDGES))
