"""Draw a plot into a file, or into a page."""

import base64
import io
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from maxwidth._base.threads import LIBRARY_SETTINGS
from maxwidth._base.wording import printable
from maxwidth._show.drawing import SQUARE, WIDE
from maxwidth._show.lettering import lettered, svg_with_text

Draw: TypeAlias = Callable[[Axes], Any]


class Picture(NamedTuple):
    """A plot as an address that holds its own data, with words for those who cannot see it."""

    address: str
    words: str
    axes: Axes

    @property
    def is_small(self) -> bool:
        """Whether it was drawn for half of a page's width, so that its letters would be huge across all of it."""
        return self.axes.figure.bbox.width / self.axes.figure.dpi <= SQUARE[0] + 0.01

    def place(self, x: Any, y: Any) -> list[list[float]]:
        """Per cent from the left and from the top, for some points. One beyond the axes is put on their edge."""
        box = self.axes.bbox
        pixels = np.clip(self.axes.transData.transform(np.column_stack([x, y])), box.min, box.max)
        across, up = (pixels / self.axes.figure.bbox.size).T
        return np.round(100 * np.column_stack([across, 1 - up]), 3).tolist()


def save_plot(
    draw: Draw, file: BinaryIO, kind: str, size: tuple[float, float] = WIDE, dpi: int = 300
) -> Axes:
    """Draw on a figure of its own, so that no window opens and pyplot's state is left alone."""
    figure = Figure(figsize=size, layout="constrained")
    with LIBRARY_SETTINGS, svg_with_text() if kind == "svg" else nullcontext():
        draw(ax := figure.subplots())
        figure.savefig(file, format=kind, dpi=dpi)
    return ax


def picture(draw: Draw, size: tuple[float, float], words: str, names: str = "") -> Picture:
    """Where no font here has the `names` that the plot shows, the reader's browser may have one."""
    names, file = printable(names), io.BytesIO()
    kind = "png" if lettered(names)[0] == names else "svg"
    ax = save_plot(draw, file, kind, size, 150)
    data = base64.b64encode(file.getvalue()).decode()
    return Picture(f"data:image/{'svg+xml' if kind == 'svg' else kind};base64,{data}", words, ax)
