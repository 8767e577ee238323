"""The answer to a further question, such as how a rule does in each group, in each form that it is given in."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from maxwidth._base.text_layout import Part

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Plot(NamedTuple):
    """`draw` takes the axes, or None for new ones. `words` are for those who cannot see the picture.

    A plot that could show a single row has a `blurred` form, which a report draws.
    """

    draw: Callable[["Axes | None"], "Axes"]
    size: tuple[float, float]
    words: str
    blurred: Callable[["Axes | None"], "Axes"] | None = None


class Section(NamedTuple):
    """`data` joins the JSON, and `methods` and `findings` join the report's two paragraphs."""

    heading: str
    parts: Sequence[Part]
    data: Mapping[str, Any] | None = None
    methods: str = ""
    findings: str = ""
    plots: Mapping[str, Plot] = MappingProxyType({})  # by their names for --plot-kind
