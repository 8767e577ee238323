"""A lazy frame as a source. Its engine does the counting, in at most five scans for a fit.

One is the survey, up to three split cells, and one counts the final rule if its edges lie inside cells. Where
they cannot, that scan is spare, and makes up for a count of each value that met too many.
"""

from contextlib import nullcontext
from typing import Any, NoReturn

import narwhals as nw
import numpy as np

from maxwidth._base.compiled import Array, identical
from maxwidth._base.progress import ScanDisplay
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.keys import LARGEST_FLOAT, Key
from maxwidth._columns.margin import Margin
from maxwidth._columns.series import plain
from maxwidth._rules.prediction import lazy_sum
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.clusters import ClusterCounts, row_kind
from maxwidth._sources.engines.cells import as_whole
from maxwidth._sources.engines.clusters import check_names, count_by_cluster, with_cluster_weights
from maxwidth._sources.engines.grouping import Groups, amounts, collected, ends, grouped
from maxwidth._sources.engines.numbers import Lazy
from maxwidth._sources.engines.pieces import Piece, bins_of, even_pieces, tight_pieces
from maxwidth._sources.engines.sampling import sampled, seed_for
from maxwidth._sources.engines.survey import survey
from maxwidth._sources.source import Source, changed_table
from maxwidth._tally.clusters import numbered_by_content, read_clusters
from maxwidth._tally.rows import ChooseClasses, Rows, check_not_both, chosen_once, read_rows
from maxwidth._tally.tally import MOST_CELLS, EdgeTotals, Tally

# A table of up to this many rows has each value counted where a fit asks for that, and is cheap to scan finely.
SMALL_TABLE = 2_000_000
# The groups that a count of each value may bring back otherwise: a fit's cells, for each class.
MOST_VALUES = 2 * MOST_CELLS
MOST_BINS = MOST_CELLS
# The bins for all the rows of a large table. With more, the engine's counters would not stay in cache.
FIRST_BINS = 4096

_MOST_SCANS = 5
_CHECKED_EDGES = 16


class EngineSource:
    def __init__(
        self,
        frame: Lazy,
        names: dict[str, str],
        choose: ChooseClasses,
        display: ScanDisplay = nullcontext,
        coding: Coding = PLAIN,
    ):
        """The arguments are those of `survey`."""
        if "cluster" in names:
            check_not_both(names.get("sample_weight"), names["cluster"])
            check_names(frame, names, display)
        choose = chosen_once(choose)
        self._given = (frame, names, choose)
        self._survey = survey(frame, names, choose, display, coding)
        self._frame, self._offset, self.info, self._surveyed, self._lines, surveys, _ = self._survey
        self._coding = coding
        self._display = display
        self._scans_left = 0
        self._spare = False
        self._splitting_scans = _MOST_SCANS - 1 - surveys
        # The distinct values met so far, or None once they are known to be more than a fit keeps.
        self._few: Array | None = self._surveyed.low

    @property
    def clusters(self) -> "EngineSource | None":
        return self if "cluster" in self._given[1] else None

    def weighed(self, by_class: bool) -> "EngineSource":
        frame, names, choose = self._given
        names = {role: name for role, name in names.items() if role != "cluster"}
        names["sample_weight"] = "weight"
        weighed = with_cluster_weights(frame, self._survey, by_class)
        return EngineSource(weighed, names, choose, self._display, self._coding)

    def count(self, rule: Segments, margin: Margin) -> ClusterCounts:
        def passed(keys: Array) -> nw.Expr:
            each = (as_whole(nw.col("x") > self._value(key)) for key in keys.tolist())
            return lazy_sum([nw.col("positive") * 0, *each])

        kind = row_kind(rule, rule.edges(self.info.scale, margin), nw.col("positive"), passed, as_whole)
        found = count_by_cluster(self._frame, kind, self._display)
        return found if found.times @ found.counts.rows == self._surveyed.rows else _changed()

    def in_memory(self) -> Rows | None:
        if self._lines > SMALL_TABLE:
            return None
        columns = {name: nw.col(name) for name in ("cluster", "x", "positive")}
        groups = grouped(self._frame, columns, self._display, self._lines)
        assert groups is not None
        keys = self._keys(groups, "x")
        positive = _integers(groups, "positive") > 0
        counts = amounts(groups)[0]
        clusters = numbered_by_content(read_clusters(groups["cluster"], len(keys)), keys, positive, counts)
        return Rows(keys, positive, counts, weights=None, info=self.info, clusters=clusters)

    def apart(self, share: float, seed: int) -> tuple[Source, Source] | None:
        frame, _, choose = self._given
        is_small = self._lines + self.info.missing <= SMALL_TABLE
        if is_small or (self._lines <= SMALL_TABLE and self._has_counts):
            lines: dict[str, Any] = collected(frame, self._display).to_dict()
            whole = ArraySource(read_rows(choose=choose, coding=self._coding, **lines))
            whole.info = self.info
            return whole.apart(share, seed)
        first = frame.with_columns(y=self._survey.is_positive).select("x", "y")
        seed = seed_for(seed, first, self._surveyed.count[-1] + self.info.unmeasured, self._display)
        if self.clusters:
            return self._parts(share, seed)
        if self._has_counts:  # a line that stands for several rows cannot be dealt out as they would be
            return None
        # Rows are drawn by their place. If that varies between scans, the parts overlap and do not add up.
        tally = self.tally(exact=False, recount=False)
        parts = self._parts(share, seed)
        step = len(tally) // _CHECKED_EDGES + 1
        edges = tally.high[step - 1 : -1 : step]
        seen, unseen = (part.totals_at(edges).rows for part in parts)
        return parts if identical(seen + unseen, tally.rows_up_to(edges)) else _changed()

    @property
    def _has_counts(self) -> bool:
        return "counts" in self._given[1]

    def _parts(self, share: float, seed: int) -> tuple["EngineSource", "EngineSource"]:
        frame, names, choose = self._given
        seen, unseen = (
            EngineSource(sampled(frame, share, seed, others), names, choose, self._display, self._coding)
            for others in (True, False)
        )
        seen.info = unseen.info = self.info
        rows = seen._surveyed.count[-1] + unseen._surveyed.count[-1]
        return (seen, unseen) if identical(rows, self._surveyed.count[-1]) else _changed()

    def tally(self, *, exact: bool, recount: bool) -> Tally:
        self._spare = not recount
        tally = self._surveyed
        self._scans_left = self._splitting_scans
        if tally.exact:
            return tally
        if self._lines <= (SMALL_TABLE if exact else MOST_VALUES):
            return self._by_value(tally, tally.coarse, self._lines) or _changed()
        thorough = exact or self._lines <= SMALL_TABLE
        tally = self._by_bin(tally, tally.coarse, MOST_BINS if thorough else FIRST_BINS)
        if thorough and not tally.exact and self._few is not None:
            most = self._lines if self._lines <= SMALL_TABLE else MOST_VALUES
            return self._by_value(tally, tally.coarse, most) or tally
        return tally

    def refine(self, tally: Tally, wanted: Array, urgent: Array) -> Tally | None:
        many = self._few is None
        if self._scans_left == 1 and not many:  # the last chance to get the rule of memory on few values
            finer = self._by_value(tally, wanted, MOST_VALUES)
            if finer or not self._spare:
                return finer
            self._scans_left = 1
            many = True
        is_costly = self._lines > SMALL_TABLE and _rows_around(tally, wanted) > tally.rows / 8
        if is_costly and (many or urgent.any()):
            wanted = urgent
        if not self._scans_left or not wanted.any():
            return None
        if _rows_around(tally, wanted) <= MOST_VALUES:
            return self._by_value(tally, wanted, MOST_VALUES)
        hardly_finer = many and wanted.sum() > MOST_BINS / 2
        return None if hardly_finer else self._by_bin(tally, wanted, MOST_BINS)

    def totals_at(self, edges: Array) -> EdgeTotals:
        whole = Piece(self._surveyed.low[0].item(), self._surveyed.high[-1].item(), 1.0)
        passed = [(nw.col("x") > self._value(edge)).cast(nw.Int32) * 2 for edge in edges.tolist()]
        groups = self._scan([whole], {"slot": lazy_sum([nw.col("positive"), *passed])}, 2 * len(edges) + 2)
        assert groups is not None
        between = (
            np.bincount(_integers(groups, "slot"), one, 2 * len(edges) + 2) for one in amounts(groups)[:2]
        )
        totals = EdgeTotals(edges, *(one.reshape(-1, 2).cumsum(axis=0) for one in between))
        return totals if identical(totals.rows[-1], self._surveyed.count[-1]) else _changed()

    def _by_value(self, tally: Tally, wanted: Array, most: int) -> Tally | None:
        """Count each value of the wanted cells, unless that makes more than `most` groups."""
        self._scans_left -= 1
        pieces = tight_pieces(tally, wanted)
        groups = self._scan(pieces, {"x": nw.col("x"), "positive": nw.col("positive")}, most)
        if groups is None:
            self._few = None
            return None
        keys = self._keys(groups, "x")
        return self._spliced(tally, pieces, keys, keys, _integers(groups, "positive"), *amounts(groups))

    def _by_bin(self, tally: Tally, wanted: Array, bins: int) -> Tally:
        self._scans_left -= 1
        pieces = even_pieces(tally, wanted)
        x = nw.col("x")
        place = None
        first = 0
        for piece, count in zip(pieces, bins_of(pieces, bins), strict=True):
            scale = min(count / (piece.high - piece.low), LARGEST_FLOAT)
            # Integers are subtracted before the cast, which would round away the digits in which they differ.
            own = (x - self._value(piece.low)).cast(nw.Float64) * scale + float(first)
            place = own if place is None else nw.when(x >= self._value(piece.low)).then(own).otherwise(place)
            first += count + 1
        assert place is not None
        slot = place.floor().cast(nw.Int32) * 2 + nw.col("positive")
        groups = self._scan(pieces, {"slot": slot}, 2 * first, **ends())
        assert groups is not None
        low, high = self._keys(groups, "low"), self._keys(groups, "high")
        return self._spliced(tally, pieces, low, high, _integers(groups, "slot") % 2, *amounts(groups))

    def _scan(
        self, pieces: list[Piece], keys: dict[str, nw.Expr], most: int, **more: nw.Expr
    ) -> Groups | None:
        def within(low: Key, high: Key) -> nw.Expr:
            return (nw.col("x") >= self._value(low)) & (nw.col("x") <= self._value(high))

        frame = self._frame.filter(within(pieces[0].low, pieces[-1].high))
        if len(pieces) > 1:
            in_each = (within(piece.low, piece.high) for piece in pieces)
            frame = frame.filter(nw.any_horizontal(in_each, ignore_nulls=False))
        return grouped(frame, keys, self._display, most, **more)

    def _spliced(self, tally: Tally, pieces: list[Piece], low: Array, high: Array, *rest: Array) -> Tally:
        if self._few is not None:
            met = np.unique(np.concatenate([self._few, low, high]))
            self._few = met if len(met) <= MOST_CELLS else None
        if not len(low):
            _changed()
        finer = tally.refined(_covered(tally, pieces), Tally.of_groups(low, high, *rest))
        return finer if identical(finer.count[-1], tally.count[-1]) else _changed()

    def _value(self, key: Key) -> Key:
        """A key as the engine holds it."""
        return key + self._offset

    def _keys(self, groups: Groups, name: str) -> Array:
        values = plain(groups[name], name).values
        return self.info.scale.as_keys(values - np.uint64(self._offset) if self._offset else values)


def _covered(tally: Tally, pieces: list[Piece]) -> Array:
    low, high, _ = zip(*pieces, strict=True)
    return tally.overlapping(np.array(low), np.array(high))


def _rows_around(tally: Tally, wanted: Array) -> float:
    return tally.sizes()[_covered(tally, tight_pieces(tally, wanted))].sum()


def _integers(groups: Groups, name: str) -> Array:
    return groups[name].to_numpy().astype(np.int64)


def _changed() -> NoReturn:
    raise changed_table()
