"""Rows with a cost for either action, and the cost of a rule on them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import stdtrit

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, real
from maxwidth._base.wording import counted
from maxwidth._bounds.betting import Masses
from maxwidth._columns.costs import check_costs, columns_among
from maxwidth._data.data import Data
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.figure import Figure
from maxwidth._rules.segments import Segments
from maxwidth._sources.arrays import ArraySource
from maxwidth._tally.clusters import dense_ranks
from maxwidth._tally.rows import Rows

# A row that costs the same either way still has a place in the tally, with this part of the heaviest weight.
_INDIFFERENT = 2.0**-30


@dataclass(frozen=True)
class Priced:
    """A row is positive if it is cheaper to flag. Each cost is an array, or one number for them all."""

    rows: Rows
    if_flagged: Any
    if_cleared: Any

    @classmethod
    def of(cls, data: Data, costs: Mapping[str, Any], cap: float | None) -> "Priced":
        if not (columns := columns_among(costs)):
            raise InputError(
                "Both costs are single numbers, so one action is best for every row. Give one as a column."
            )
        rows, places, others, _ = data.beside(columns)
        each = {role: real(role, cost) for role, cost in costs.items() if role not in columns}
        read: dict[str, Any] = each | {
            role: cells[places] for role, cells in zip(columns, others, strict=True)
        }
        for role, cost in read.items():
            check_costs(role, cost, cap)
            if np.isnan(np.min(cost)):
                raise InputError(
                    f"{role} is missing in {counted(int(np.isnan(cost).sum()), 'row')}. To leave those out could hide "
                    "the dearest. Fill them in, with 0 for no cost, or drop them."
                )
        assert rows.deck is not None
        in_table: dict[str, Any] = each | dict(zip(columns, others, strict=True))
        deck = replace(rows.deck, positive=in_table["if_flagged"] < in_table["if_cleared"])
        return cls(replace(rows, positive=deck.positive[places], deck=deck), **read)

    def among(self, chosen: Array) -> "Priced":
        places = np.flatnonzero(chosen)
        costs = (one[places] if np.ndim(one) else one for one in (self.if_flagged, self.if_cleared))
        rows = self.rows.among(places)
        if rows.clusters is not None:
            rows = replace(rows, clusters=dense_ranks(rows.clusters))
        return Priced(rows, *costs)

    def to_learn_from(self) -> tuple[ArraySource, float]:
        """The least cost is the least error, when a row weighs what the wrong action adds. Also a weight's worth."""
        weights, clusters = np.abs(self.if_flagged - self.if_cleared), self.rows.clusters
        if clusters is not None:
            weights /= np.bincount(clusters)[clusters]
        worth = float(weights.max()) or 1.0
        weights = np.maximum(weights / worth, _INDIFFERENT, out=weights)
        units = len(weights) if clusters is None else clusters.max() + 1
        return ArraySource(replace(self.rows, weights=weights, clusters=None)), worth / units

    def of_units(self, values: Any) -> Array:
        """A value of each row or, in clusters, each cluster's mean."""
        values, clusters = np.broadcast_to(values, len(self.rows.keys)), self.rows.clusters
        return values if clusters is None else np.bincount(clusters, values) / np.bincount(clusters)

    def costs(self, rule: Segments) -> Array:
        """Of each unit."""
        flagged = np.full(len(self.rows.keys), rule.starts_positive)
        edges = rule.cut_edges(self.rows.info.scale)
        flagged ^= (len(rule.keys) - len(edges)) % 2 == 1
        for edge in edges:
            flagged ^= self.rows.keys > edge
        return self.of_units(np.where(flagged, self.if_flagged, self.if_cleared))

    def bound(self, rule: Segments, cap: float, delta: float) -> float:
        return cap * Masses.of_losses(self.costs(rule) / cap).limit(math.log(delta))

    def figure(self, rule: Segments, cap: float | None, delta: float, held_out: bool) -> Figure:
        """The usual interval is Student's, which a few large costs make too short."""
        costs = self.costs(rule)
        mean, usual = float(costs.mean()), None
        if len(costs) > 1:
            reach = float(-stdtrit(len(costs) - 1, delta / 2) * costs.std(ddof=1)) / math.sqrt(len(costs))
            usual = max(mean - reach, 0.0), mean + reach
        if cap is None or not held_out:
            return Figure(mean, mean, None, HeldOut.name if held_out else Search.name, None, usual)
        masses, half = Masses.of_losses(costs / cap), math.log(delta / 2)
        interval = cap * (1 - masses.opposite.limit(half)), cap * masses.limit(half)
        return Figure(mean, mean, cap * masses.limit(math.log(delta)), HeldOut.name, interval, usual)
