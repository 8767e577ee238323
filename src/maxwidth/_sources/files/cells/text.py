"""What the readers of numbers, times and durations share."""

from dataclasses import dataclass

import polars as pl

from maxwidth._columns.levels import levels_notices
from maxwidth._sources.files.cells.censoring import Censoring
from maxwidth._sources.files.table.table import Table, key

DECLARE = "If it stands for a missing value, declare it with --missing."
PER_CENT = (
    "The column is written in per cent, so the cuts are too: 12% was read as 12. A spreadsheet holds such a cell "
    "as 0.12, so multiply it by 100 before the rule is applied."
)


@dataclass(frozen=True, eq=False)
class Measurement:
    """`values` converts a column, every cell of which has been checked."""

    values: pl.Expr
    censoring: Censoring | None = None
    decimal_comma: bool = False
    per_cent: bool = False  # whether a sign was dropped, so that 12% is 12
    levels: tuple[str, ...] = ()  # of an ordered category, whose values are their places

    @property
    def notices(self) -> tuple[str, ...]:
        return *([self.censoring.notice()] if self.censoring else []), *levels_notices(self.levels)


def cell_text(table: Table, index: int, only: pl.Expr | None = None) -> pl.Expr:
    """A cell in lower case with no spaces around it, or null if it is missing or fails the test `only`."""
    cell = pl.col(key(index)) if only is None else pl.when(only).then(pl.col(key(index)))
    text = cell.cast(pl.String).str.strip_chars().str.to_lowercase()
    return pl.when(~text.is_in(table.reading.missing_words)).then(text)


def nanoseconds(digits: pl.Expr) -> pl.Expr:
    """The digits after the point of a number of seconds."""
    return digits.fill_null("").str.pad_end(9, "0").cast(pl.Int64)
