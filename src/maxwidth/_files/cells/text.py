"""What the readers of numbers, times and durations share."""

from dataclasses import dataclass

import polars as pl

from maxwidth._base.notice import Notice
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._files.cells.censoring import Censoring
from maxwidth._files.table.reading import words_for_missing
from maxwidth._files.table.table import Table, key

DECLARE = "If it stands for a missing value, declare it with missing=."


@dataclass(frozen=True, eq=False)
class Measurement:
    """`values` converts a column, every cell of which has been checked."""

    values: pl.Expr
    censoring: Censoring | None = None
    decimal_comma: bool = False
    coding: Coding = PLAIN  # with no codes. With levels, the values are their places.

    @property
    def notices(self) -> tuple[Notice, ...]:
        return (self.censoring.notice(),) if self.censoring else ()


def cell_text(table: Table, index: int, only: pl.Expr | None = None) -> pl.Expr:
    """A cell in lower case with no spaces around it, or null if it is missing or fails the test `only`."""
    cell = pl.col(key(index)) if only is None else pl.when(only).then(pl.col(key(index)))
    text = cell.cast(pl.String).str.strip_chars().str.to_lowercase()
    return pl.when(~text.is_in(words_for_missing(table.codes(index)))).then(text)


def nanoseconds(digits: pl.Expr) -> pl.Expr:
    """The digits after the point of a number of seconds."""
    return digits.fill_null("").str.pad_end(9, "0").cast(pl.Int64)
