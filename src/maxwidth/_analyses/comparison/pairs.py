"""Test the AUC of each column against that of the first, on the rows that both have."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from maxwidth._analyses.comparison.result import Comparison
from maxwidth._base.compiled import Array, identical
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._data.data import TableData
from maxwidth._evidence.delong import mean_placement, placements, variance
from maxwidth._evidence.partial_auc import PartialAuc, RocPart, partial_area
from maxwidth._evidence.roc import curve_of
from maxwidth._fit.notices.missing_codes import refuse_codes
from maxwidth._tally.sorting import sorted_tally
from maxwidth._tally.tally import Tally

# The rows of all the columns are held at once. At about 100 bytes a row, this many fit in a gigabyte.
MOST_ROWS = 5_000_000
# Placements that differ by less than this differ only by rounding.
_ROUNDING = 1e-14


class _Curve(NamedTuple):
    auc: float
    direction: str
    places: Array
    partial: PartialAuc | None
    drawn: Array


def compare_columns(data: TableData, confidence: float, part: RocPart | None) -> Comparison:
    if (side_by_side := data.side_by_side(data.roles.features, MOST_ROWS)) is None:
        raise InputError(
            f"To compare AUCs, the rows are held in memory, and there are more than {MOST_ROWS:,}. Compare them on a "
            "sample, or group equal rows and give their counts."
        )
    columns, labelled, codings, _ = side_by_side
    if len(columns) < 2:
        raise InputError(f"A comparison takes two or more different columns; got {listed(columns)}.")
    if labelled.info.weighted:
        raise InputError(
            "DeLong's test takes no weights. If each is a number of observed rows, pass them as counts."
        )
    first, *others = columns
    places = labelled.keys.astype(np.int64)
    read = {name: read_coded(values, name, codings[name]) for name, values in columns.items()}
    keys = {name: column.keys[places] for name, column in read.items()}
    there = {name: ~column.absent()[places] for name, column in read.items()}
    for name, column in read.items():
        if uneven := labelled.uneven_labels_in(column):
            raise uneven.refusal(name)
        if there[name].any():
            info = replace(labelled.info, scale=column.scale, feature=name, coding=codings[name], asks=True)
            present = replace(labelled, keys=keys[name]).among(np.flatnonzero(there[name])[:SAMPLED_ROWS])
            refuse_codes(sorted_tally(present), info)
    counts = np.ones(len(places)) if labelled.counts is None else labelled.counts
    used = {name: there[first] & there[name] for name in others}
    used = {first: np.any(list(used.values()), axis=0), **used}
    for name in others:
        if len(np.unique(labelled.positive[used[name]])) < 2:
            raise InputError(
                f"The rows that have both {shown(first)} and {shown(name)} do not have both labels, so their AUCs "
                "cannot be compared."
            )

    def curve(name: str, rows: Array) -> _Curve:
        return _curve(keys[name][rows], labelled.positive[rows], counts[rows], part)

    def spread(places: Array, rows: Array) -> float | None:
        clusters = None if labelled.clusters is None else labelled.clusters[rows]
        return variance(places, labelled.positive[rows], counts[rows], clusters)

    base = curve(first, used[first])
    own_intervals = {first: _interval(base.auc, spread(base.places, used[first]), confidence)}
    curves = {first: base._replace(places=np.empty(0))}
    tests = {}
    for name in others:
        rows = used[name]
        own = curve(name, rows)
        paired = base if identical(rows, used[first]) else curve(first, rows)
        tests[name] = _z_test(paired.auc - own.auc, spread(paired.places - own.places, rows), confidence)
        own_intervals[name] = _interval(own.auc, spread(own.places, rows), confidence)
        curves[name] = own._replace(places=np.empty(0))

    sizes = {name: round(counts[rows].sum()) for name, rows in used.items()}
    differences, intervals, z, p_values = (
        dict(zip(others, one, strict=True)) for one in zip(*tests.values(), strict=True)
    )
    return Comparison(
        first=first,
        aucs={name: one.auc for name, one in curves.items()},
        directions={name: one.direction for name, one in curves.items()},
        auc_intervals=own_intervals,
        _curves={name: one.drawn for name, one in curves.items()},
        _roles=data.kept_roles,
        differences=differences,
        intervals=intervals,
        z=z,
        p_values=p_values,
        rows=sizes,
        partial_aucs={name: one.partial for name, one in curves.items() if one.partial},
        confidence=confidence,
        clusters=None if labelled.clusters is None else len(np.unique(labelled.clusters[used[first]])),
        notices=(
            *labelled.info.notices,
            *_notices(sizes, round(counts.sum()) + labelled.info.missing, p_values),
        ),
    )


def _curve(keys: Array, positive: Array, counts: Array, part: RocPart | None) -> _Curve:
    places = placements(keys, positive, counts)
    higher = mean_placement(places, positive, counts) >= 0.5
    places, direction = (places, "higher") if higher else (1 - places, "lower")
    tally = Tally.of_groups(keys, keys, positive, counts)
    partial = part and partial_area(tally, direction, part)
    return _Curve(
        mean_placement(places, positive, counts), direction, places, partial, curve_of(tally, direction)
    )


def _interval(auc: float, spread: float | None, confidence: float) -> tuple[float, float] | None:
    if not spread:
        return None
    reach = float(-ndtri((1 - confidence) / 2)) * math.sqrt(spread)
    return max(auc - reach, 0.0), min(auc + reach, 1.0)


def _z_test(difference: float, spread: float | None, confidence: float) -> tuple[Any, ...]:
    """The difference, its interval, z and the two-sided p-value."""
    if spread is None or math.sqrt(spread) < _ROUNDING:
        alike = spread is not None and abs(difference) < _ROUNDING
        return (0.0, (0.0, 0.0), 0.0, 1.0) if alike else (difference, None, None, None)
    error = math.sqrt(spread)
    reach = float(-ndtri((1 - confidence) / 2)) * error
    z = difference / error
    return difference, (difference - reach, difference + reach), z, float(2 * ndtr(-abs(z)))


def _notices(sizes: dict[str, int], total: int, p_values: Mapping[str, float | None]) -> Iterator[Notice]:
    if min(sizes.values()) < total:
        yield (
            Notice(
                "rows_missing",
                f"Of the {total:,} rows, each pair of columns is compared on those that have a label and both "
                "values, so an AUC here may differ from that of its column alone.",
            )
        )
    if untested := [name for name, p_value in p_values.items() if p_value is None]:
        yield (
            Notice(
                "no_test",
                f"There is no test of {listed(untested)}: the rows are too few, or too uniform, to show how much the "
                "difference would vary. Get more rows.",
            )
        )
