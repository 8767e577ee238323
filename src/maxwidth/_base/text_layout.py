"""The parts of a summary, and how a terminal shows them. A page shows the same parts, with real tables."""

import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len

from maxwidth._base.notice import Notice
from maxwidth._base.rows_are import in_users_words
from maxwidth._base.wording import printable

WIDTH = 100


class TextTable(NamedTuple):
    """The header comes first. `align` has "<" or ">" for each column. Only a page shows the `caption`.

    A table that leaves out some figures can give them `all`: for a terminal or, with True, for a page.
    """

    rows: Sequence[Sequence[str]]
    align: str
    caption: str = ""
    all: Callable[[bool], "TextTable"] | None = None


class Lines(NamedTuple):
    """Text that is not wrapped, such as a rule."""

    lines: str


class Notes(NamedTuple):
    notices: Sequence[Notice]


# Plain text is a paragraph.
Part: TypeAlias = str | Lines | TextTable | Notes


def with_all_figures(parts: Iterable[Part]) -> list[Part]:
    return [part.all(False) if isinstance(part, TextTable) and part.all else part for part in parts]


def as_text(parts: Iterable[Part]) -> str:
    return blocks(*map(_part_text, parts))


def _part_text(part: Part) -> str:
    match part:
        case TextTable(rows, align):
            return table([list(map(in_users_words, row)) for row in rows], align) if len(rows) > 1 else ""
        case Notes(notices):
            return "\n".join(paragraph(notice, "Note: ") for notice in notices)
        case Lines(lines):
            return in_users_words(lines)
    return paragraph(in_users_words(part))


def table(rows: Sequence[Sequence[str]], align: str) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(("  " + "   ".join(map(_padded, row, align, widths))).rstrip() for row in rows)


def _padded(cell: str, side: str, width: int) -> str:
    """A terminal gives two places to a Chinese character, and none to an accent."""
    spaces = " " * (width - cell_len(cell))
    return cell + spaces if side == "<" else spaces + cell


def paragraph(text: str, first: str = "") -> str:
    """Wrapped text, which hangs under the prefix `first`. No number or name is split."""
    hanging = " " * len(first)
    wrapper = textwrap.TextWrapper(WIDTH, first, hanging, break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(text)


def blocks(*parts: str) -> str:
    """Join the parts that are not empty, with a blank line between them."""
    return printable("\n\n".join(part for part in parts if part), keep="\n")
