"""Checked rows: a measurement, its labels and their counts or weights, with the missing ones left out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.threads import in_parts
from maxwidth._columns.coded import read_coded
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import EXACT_INTEGERS, Column, read_column
from maxwidth._columns.labels import Classes, LabelColumn, read_labels
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import check_same_index
from maxwidth._rules.cuts import Rule, rule_of
from maxwidth._rules.segments import Segments
from maxwidth._tally.clusters import dense_ranks, numbered_by_content, read_clusters
from maxwidth._tally.dealing import Deck
from maxwidth._tally.labelling import UnevenLabels, uneven_labels

ChooseClasses: TypeAlias = Callable[[Sequence[Any]], Classes]

# In place of the labels, for rows that are all of one class.
UNLABELLED = object()
# Beside a heaviest weight of 1, lighter ones count as this, so that their squares do not vanish.
LEAST_WEIGHT = 2.0**-450


@dataclass(frozen=True)
class ColumnInfo:
    """What some rows are about, and how many were left out for a missing value or label.

    `unmeasured` counts the (negative, positive) rows among those that lack only the value.
    """

    scale: Scale
    labels: tuple[Any, Any]
    feature: str | None
    missing: int
    weighted: bool
    unmeasured: tuple[int, int]
    coding: Coding = PLAIN
    notices: tuple[Notice, ...] = ()  # on how a file was read
    # Refuses a rule that these readings cannot answer, or respells it. Only censored readings need that.
    settled: Callable[[Rule], Rule] = field(default=lambda rule: rule)
    measured: tuple[float | None, float | None] = (None, None)  # readings from these outwards are censored
    asks: bool = False  # whether to stop where the rows leave a choice. An estimator takes them as they come.
    max_weight: float | None = None  # if the rows' weights are sampling weights, each divided by this
    roles: Mapping[str, Any] = field(default_factory=dict)  # as `Declarations.roles` gives them
    unknown: tuple[Any, ...] = ()  # the labels that were taken as missing
    uneven_labels: UnevenLabels | None = None

    @property
    def is_censored(self) -> bool:
        return self.measured != (None, None)

    def refuse_uneven_labels(self) -> None:
        if self.uneven_labels and self.max_weight is None:
            raise self.uneven_labels.refusal(self.feature)

    def rule(self, segments: Segments, labels: tuple[Any, Any] | None = None) -> Rule:
        """These cuts as a rule for such rows."""
        return self.settled(rule_of(segments, labels or self.labels, self.feature, self.coding))


@dataclass(frozen=True)
class Rows:
    """At least one row, each with a value, a class, and a count and weight above 0."""

    keys: Array
    positive: Array
    counts: Array | None
    weights: Array | None
    info: ColumnInfo
    clusters: Array | None = None  # a code from 0 for each row's cluster
    deck: Deck | None = None  # the table that they came from, if they are all its rows that can be used

    def uneven_labels_in(self, cells: Column | Names) -> UnevenLabels | None:
        """For a column of the whole table that these rows came from."""
        if self.deck is None or self.deck.used is None:
            return None
        rows = len(self.keys) if self.counts is None else self.counts.sum()
        rows_a_unit = 1 if self.clusters is None else rows / (self.clusters.max() + 1)
        return uneven_labels(cells, self.deck.used, self.deck.counts, rows_a_unit)

    def among(self, chosen: Array | slice) -> "Rows":
        arrays: Any = {
            name: value[chosen] for name, value in vars(self).items() if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays, deck=None)

    def with_counts(self, counts: Array) -> "Rows":
        """The same lines with other counts, less those that now have none."""
        kept = np.flatnonzero(counts)
        rows = self.among(kept)
        return rows if self.counts is None else replace(rows, counts=counts[kept].astype(np.float64))

    def joined(self, other: "Rows") -> "Rows":
        arrays: Any = {
            name: np.append(value, getattr(other, name))
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays)


def read_rows(
    x: Any,
    y: Any,
    choose: ChooseClasses,
    counts: Any = None,
    sample_weight: Any = None,
    feature: str | None = None,
    cluster: Any = None,
    coding: Coding | None = None,
) -> Rows:
    """Check and convert the caller's arrays, once. `choose` says which label is positive.

    With no `coding`, the values are taken as they come.
    """
    column = read_coded(x, "x", coding or PLAIN)
    keys = column.keys
    labels = LabelColumn.of_one(len(keys)) if y is UNLABELLED else y
    if not isinstance(labels, LabelColumn):
        labels = read_labels(y)
    if len(keys) != len(labels.codes):
        raise InputError(f"x and y must have the same length; got {len(keys):,} and {len(labels.codes):,}.")
    check_same_index(x=x, y=y, counts=counts, sample_weight=sample_weight, cluster=cluster)
    check_not_both(sample_weight, cluster)
    counts = read_amounts(counts, "counts", len(keys))
    weights = read_amounts(sample_weight, "sample_weight", len(keys))
    if not len(keys):
        raise InputError("There are no rows.")

    some_idle = [amounts > 0 for amounts in (counts, weights) if amounts is not None and not amounts.min()]
    present = reduce(np.logical_and, some_idle or [None])
    column = column if feature is None else replace(column, name=feature)
    used, positive, info = sort_out(column, labels, choose, counts, present, weights is not None, coding)
    clusters = None if cluster is None else read_clusters(cluster, len(keys))
    rows = Rows(keys, positive, counts, weights, info, clusters)
    rows = replace(rows if used is None else rows.among(used), deck=Deck(positive, counts, clusters, used))
    if rows.weights is not None:
        return replace(rows, weights=_at_most_one(rows.weights))
    if rows.clusters is not None:
        clusters = rows.clusters if used is None else dense_ranks(rows.clusters)
        rows = replace(rows, clusters=numbered_by_content(clusters, rows.keys, rows.positive, rows.counts))
    if info.missing > sum(info.unmeasured):
        rows = replace(rows, info=replace(info, uneven_labels=rows.uneven_labels_in(column)))
    return rows


def _at_most_one(weights: Array) -> Array:
    scaled = np.empty_like(weights)
    exponent = -weight_exponent(weights.max())
    # The whole factor might not be a float.
    halves = 2.0 ** (exponent // 2), 2.0 ** (exponent - exponent // 2)
    in_parts(lambda part: _scale(weights[part], *halves, scaled[part]), len(weights))
    return scaled


@kernel
def _scale(weights: Array, first: float, second: float, scaled: Array) -> None:
    for row in range(len(weights)):
        scaled[row] = max(weights[row] * first * second, LEAST_WEIGHT)


def chosen_once(choose: ChooseClasses) -> ChooseClasses:
    """The first choice stands, so that some of a table's rows have the classes of them all."""
    choices: list[Classes] = []

    def once(found: Sequence[Any]) -> Classes:
        choices[:] = choices or [choose(found)]
        return choices[0]

    return once


def check_not_both(sample_weight: Any, cluster: Any) -> None:
    if sample_weight is not None and cluster is not None:
        raise InputError(
            "sample_weight and cluster contradict each other: weights carry no guarantee, and clusters set the "
            "weights themselves. Leave one of them out."
        )


def sort_out(
    column: Column,
    labels: LabelColumn,
    choose: ChooseClasses,
    counts: Array | None,
    present: Array | None,
    weighted: bool,
    coding: Coding | None,
) -> tuple[Array | None, Array, ColumnInfo]:
    """Which rows can be used (None if all), which are positive, and what was left out.

    An engine's groups of rows go through this too, with their sizes as `counts`. Rows that are not `present`, since
    their count or weight is 0, play no part.
    """
    keys = column.keys
    found = labels.found
    used = None
    left_out = np.zeros(0, dtype=np.int64)
    has_nan = column.scale.is_float and any(in_parts(lambda part: np.isnan(keys[part].min()), len(keys)))
    if has_nan or column.missing is not None or not labels.complete or not (present is None or present.all()):
        present = np.ones(len(keys), dtype=bool) if present is None else present
        used = present & ~column.absent() & (labels.codes >= 0)
        found = found if present.all() else labels.among(present)
        left_out = np.flatnonzero(present & ~used)
    sizes = np.ones(len(left_out)) if counts is None else counts[left_out]
    if used is not None and not used.any():
        raise no_rows(int(sizes.sum()))
    classes = choose(found)
    if any(label in classes.unknown for label in labels.found):
        known = labels.without(classes.unknown)
        return sort_out(column, known, lambda _: classes, counts, present, weighted, coding)
    positive = labels.rows_with(classes.positives)
    negatives, positives = np.bincount(positive[left_out], sizes * (labels.codes[left_out] >= 0), 2)
    levels = tuple(map(str, column.levels))
    info = ColumnInfo(
        column.scale,
        classes.labels,
        column.name,
        missing=int(sizes.sum()),
        weighted=weighted,
        unmeasured=(int(negatives), int(positives)),
        coding=replace(coding or PLAIN, levels=levels) if levels else coding or PLAIN,
        asks=coding is not None,
        unknown=classes.unknown,
    )
    return used, positive, info


def no_rows(missing: int) -> InputError:
    cause = "has a missing value or label" if missing else "has a count or weight of 0"
    return InputError(f"There are no rows to use: every row {cause}.")


def weight_exponent(heaviest: float) -> int:
    """The power of 2 to divide weights by, which is exact, so that their squares and sums stay finite."""
    return math.frexp(heaviest)[1]


def bad_amount(name: str, detail: str) -> InputError:
    if name == "counts":
        return InputError(
            f"counts must be whole numbers, 0 or more; {detail}. For weights, use sample_weight."
        )
    return InputError(f"{name} must be finite numbers, 0 or more; {detail}.")


def check_total(rows: float) -> None:
    if rows >= EXACT_INTEGERS:
        raise InputError(f"counts add up to {rows:.3g}; they must stay below 2**53.")


def read_amounts(data: Any, name: str, rows: int) -> Array | None:
    if data is None:
        return None
    column = read_column(data, name)
    if column.scale.unit:
        raise bad_amount(name, f"got {column.scale.kind}")
    amounts = column.keys
    if not column.scale.is_float:
        amounts = np.where(column.absent(), np.nan, column.scale.values(column.keys))
    if len(amounts) != rows:
        raise InputError(f"x and {name} must have the same length; got {rows:,} and {len(amounts):,}.")

    def check(part: slice) -> float:
        good, total = _good_amounts(amounts[part], name == "counts")
        if (position := part.start + good) < part.stop:
            raise bad_amount(name, f"position {position} holds {amounts[position]:g}")
        return total

    total = sum(in_parts(check, rows))
    if name == "counts":
        check_total(total)
    return amounts


@kernel
def _good_amounts(amounts: Array, whole: bool) -> tuple[int, float]:
    """How many come before the first bad one, and their sum."""
    total = 0.0
    for row, amount in enumerate(amounts):
        if not 0 <= amount < math.inf or (whole and amount != np.floor(amount)):
            return row, total
        total += amount
    return len(amounts), total
