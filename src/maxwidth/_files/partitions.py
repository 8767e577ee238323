"""The rows of each group of a table, fetched for many groups in one scan."""

from itertools import accumulate

import polars as pl

from maxwidth._files.opening import LARGE_ROWS
from maxwidth._files.table.table import Table

_ROWS_AT_ONCE = 4 * LARGE_ROWS


class Partitions:
    """`frame` has a whole number in its column "group". It is quickest to ask for the groups in their order."""

    def __init__(self, table: Table, frame: pl.LazyFrame) -> None:
        self._table = table
        self._frame = frame
        self._held = dict[tuple[int], pl.DataFrame]()
        self.sizes: dict[int, int] = dict(table.collect(frame.group_by("group").len().sort("group")).rows())

    def rows_of(self, group: int) -> pl.DataFrame | pl.LazyFrame:
        if self.sizes[group] > LARGE_ROWS:
            return self._frame.filter(group=group).drop("group")
        if (group,) not in self._held:
            later = [one for one, size in self.sizes.items() if one >= group and size <= LARGE_ROWS]
            totals = accumulate(map(self.sizes.__getitem__, later))
            wanted = [one for one, total in zip(later, totals, strict=True) if total <= _ROWS_AT_ONCE]
            rows = self._table.collect(self._frame.filter(pl.col("group").is_in(wanted)))
            self._held = rows.partition_by("group", as_dict=True, include_key=False)
        return self._held[group,]
