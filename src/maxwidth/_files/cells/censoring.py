"""Handle censored readings, such as <0.01 and >1000, which lie beyond an instrument's range.

Each is given a value just beyond its limit. That is harmless while all the cuts lie inside the range, since a rule
then makes the same call whatever the true value is. A rule with a cut beyond a limit is refused.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._columns.scale import Scale
from maxwidth._files.table.table import Table
from maxwidth._rules.cuts import Rule, rule_of, segments_of
from maxwidth._rules.segments import Segments

_SIDES = ["<", "<=", "≤"], [">", ">=", "≥"]
_TOWARDS = {"<": -math.inf, ">": math.inf}


@dataclass(frozen=True, eq=False)
class Censoring:
    """Which rows of a column lie `below` or `above` the range, and the innermost value that each side has."""

    table: Table
    index: int
    values: pl.Expr
    below: pl.Expr
    above: pl.Expr
    rows: tuple[int, int]
    inner: tuple[float | None, float | None]

    @classmethod
    def of(cls, table: Table, index: int, limits: pl.Expr, mark: pl.Expr) -> "Censoring":
        """Put each reading on the next float beyond its limit, or on the limit if its mark includes that."""
        marked = table.frame.select(limit=limits, mark=mark).drop_nulls()
        found = table.collect(marked.group_by("limit", "mark").len())
        towards = found["mark"].replace_strict(_TOWARDS, default=found["limit"], return_dtype=pl.Float64)
        found = found.with_columns(value=np.nextafter(found["limit"].to_numpy(), towards.to_numpy()))
        values = limits
        for sign in _TOWARDS:
            moved = found.filter(mark=sign)
            beyond = limits.replace(moved["limit"], moved["value"])
            values = pl.when(mark == sign).then(beyond).otherwise(values)
        below, above = (mark.is_in(marks) & limits.is_not_null() for marks in _SIDES)
        low, high = (found.filter(pl.col("mark").is_in(marks)) for marks in _SIDES)
        rows = int(low["len"].sum()), int(high["len"].sum())
        inner = max(low["value"], default=None), min(high["value"], default=None)
        return cls(table, index, values, below=below, above=above, rows=rows, inner=inner)

    def notice(self) -> Notice:
        sides = zip(self.rows, ("below", "above"), strict=True)
        rows = " and ".join(f"{counted(count, 'reading')} {side}" for count, side in sides if count)
        return Notice(
            "censored", f"The file has {rows} the instrument's range. Each counts as just beyond its limit."
        )

    def settled(self, rule: Rule) -> Rule:
        """Write a learned cut between "<0.01" and 0.01 as "at least 0.01", which makes the same calls."""
        self.check(segments_of(rule))
        segments = segments_of(rule)
        low = self.inner[0]
        if low is None or not len(segments.keys) or segments.keys[0] != low:
            return rule
        keys, equal_above = segments.keys.copy(), segments.equal_above.copy()
        keys[0], equal_above[0] = math.nextafter(low, math.inf), not equal_above[0]
        if segments.equal_above[0] or keys[0] in keys[1:]:
            return rule
        return rule_of(
            replace(segments, keys=keys, equal_above=equal_above),
            rule.labels,
            rule.feature,
            rule._coding,
        )

    def check_ranks(self) -> None:
        """Refuse to rank the rows if an exact reading lies beyond a limit too, so that its place is not known."""
        low, high = self.inner
        exact = ~(self.below | self.above).fill_null(False)
        beyond = exact & ~self.values.is_between(
            -math.inf if low is None else low, math.inf if high is None else high
        )
        if self.table.survey(beyond=beyond.any())["beyond"]:
            problem = "which lies beyond the limit of other readings, so their order is not known."
            raise self.table.bad_cell(self.index, beyond, problem)

    def check(self, segments: Segments) -> None:
        """Refuse a rule unless every such reading lies beyond all its cuts, where its exact value is no matter."""
        edges = segments.cut_edges(Scale())
        low, high = self.inner
        if len(edges) and low is not None and low > edges[0]:
            cut = segments.keys[0]
            unknown = self.below & (self.values > edges[0])
        elif len(edges) and high is not None and high <= edges[-1]:
            cut = segments.keys[-1]
            unknown = self.above & (self.values <= edges[-1])
        else:
            return
        raise self.table.bad_cell(
            self.index,
            unknown,
            f"and the cut at {segments.scale.text(cut)} lies beyond that limit, so the reading could be on either "
            "side of it. Only a measurement with a wider range could tell.",
        )
