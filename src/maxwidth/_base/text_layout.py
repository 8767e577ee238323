"""Plain-text tables and paragraphs."""

import textwrap
from collections.abc import Iterable, Sequence

from maxwidth._base.wording import printable

WIDTH = 100


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Indented columns. `align` has "<" or ">" for each of them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{side}{width}" for side, width in zip(align, widths, strict=True)]
    return "\n".join(("  " + "   ".join(map(format, row, formats))).rstrip() for row in rows)


def paragraph(text: str, first: str = "") -> str:
    """Wrapped text, which hangs under the prefix `first`. No number or name is split."""
    hanging = " " * len(first)
    wrapper = textwrap.TextWrapper(WIDTH, first, hanging, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(text)


def notes(notices: Iterable[str]) -> str:
    return "\n".join(paragraph(notice, "Note: ") for notice in notices)


def blocks(*parts: str) -> str:
    """Join the parts that are not empty, with a blank line between them."""
    return printable("\n\n".join(part for part in parts if part), keep="\n")
