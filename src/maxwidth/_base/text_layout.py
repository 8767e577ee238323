"""Plain-text tables and paragraphs."""

import textwrap
from collections.abc import Iterable, Sequence

from maxwidth._base.wording import printable

WIDTH = 100


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    """Indented columns. `align` has "<" or ">" for each of them."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = (
        "   ".join(f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True))
        for row in rows
    )
    return "\n".join(f"  {line}".rstrip() for line in lines)


def paragraph(text: str, first: str = "") -> str:
    """Wrapped text, which hangs under the prefix `first`. No number or name is split."""
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def notes(notices: Iterable[str]) -> str:
    return "\n".join(paragraph(notice, "Note: ") for notice in notices)


def blocks(*parts: str) -> str:
    return printable("\n\n".join(part for part in parts if part), keep="\n")
