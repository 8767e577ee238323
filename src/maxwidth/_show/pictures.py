"""Draw a plot into a file, or into a page."""

import base64
import io
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from maxwidth._base.rows_are import in_users_words
from maxwidth._base.threads import LIBRARY_SETTINGS
from maxwidth._base.wording import printable
from maxwidth._show.drawing import WIDE
from maxwidth._show.lettering import lettered, svg_with_text

Draw: TypeAlias = Callable[[Axes], Any]

IN_PRINT, ON_A_SCREEN = 300, 150  # dots an inch
_LINE = 0.17  # inches


class Picture(NamedTuple):
    """A plot as an address that holds its own data, with words for those who cannot see it."""

    address: str
    words: str
    axes: Axes

    @property
    def inches(self) -> float:
        """Its width."""
        return float(self.axes.figure.bbox.width / self.axes.figure.dpi)

    def place(self, x: Any, y: Any) -> list[list[float]]:
        """Per cent from the left and from the top, for some points. One beyond the axes is put on their edge."""
        box = self.axes.bbox
        pixels = np.clip(self.axes.transData.transform(np.column_stack([x, y])), box.min, box.max)
        across, up = (pixels / self.axes.figure.bbox.size).T
        return np.round(100 * np.column_stack([across, 1 - up]), 3).tolist()


def save_plot(
    draw: Draw, file: BinaryIO, kind: str, size: tuple[float, float] = WIDE, dpi: int = IN_PRINT
) -> Axes:
    """Draw on a figure of its own, so that no window opens and pyplot's state is left alone."""
    figure = Figure(figsize=size, layout="constrained")
    with LIBRARY_SETTINGS, svg_with_text() if kind == "svg" else nullcontext():
        draw(ax := figure.subplots())
        figure.set_figheight(size[1] + _LINE * sum(map(_further_lines, figure.axes)))
        figure.savefig(file, format=kind, dpi=dpi)
    return ax


def _further_lines(ax: Axes) -> int:
    """Those that long names have added above and below the axes, and to the legend."""
    legend = ax.get_legend()
    entries = [one.get_text() for one in legend.get_texts()] if legend else []
    ticks = max((one.label1.get_text().count("\n") for one in ax.xaxis.majorTicks), default=0)
    return ticks + sum(text.count("\n") for text in (ax.get_title("left"), ax.get_xlabel(), *entries))


def picture(
    draw: Draw, size: tuple[float, float], words: str, names: str = "", dpi: int = IN_PRINT
) -> Picture:
    """Where no font here has the `names` that the plot shows, the reader's browser may have one.

    Only the text is then left to the browser. Curves as vectors could be read back.
    """
    names, file = printable(names), io.BytesIO()
    if lettered(names)[0] == in_users_words(names):
        ax, kind = save_plot(draw, pixels := io.BytesIO(), "tiff", size, dpi), "png"
        _in_few_colours(pixels).save(file, "png", dpi=(dpi, dpi))
    else:
        ax, kind = save_plot(partial(_as_pixels, draw), file, "svg", size, dpi), "svg+xml"
    return Picture(f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}", words, ax)


def _in_few_colours(pixels: BinaryIO) -> Image.Image:
    """A plot looks the same in 256 colours, and takes half the room."""
    with Image.open(pixels) as image:
        return image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def _as_pixels(draw: Draw, ax: Axes) -> None:
    draw(ax)
    for one in ax.figure.axes:
        for artist in (*one.lines, *one.patches, *one.collections):
            artist.set_rasterized(True)
