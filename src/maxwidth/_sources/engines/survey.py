"""The first scan of a lazy frame, which checks the rows and finds the labels and where the values lie."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np

from maxwidth._base.errors import InputError
from maxwidth._base.progress import ScanDisplay
from maxwidth._base.wording import shown
from maxwidth._columns.codes import Codes, code_keys
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import EXACT_INTEGERS, Column, read_column
from maxwidth._columns.labels import read_labels
from maxwidth._columns.scale import Scale
from maxwidth._columns.series import plain
from maxwidth._sources.engines.grouping import Groups, amounts, collected, ends, grouped
from maxwidth._sources.engines.levels import levels_as_numbers
from maxwidth._sources.engines.numbers import Lazy, as_64_bits, as_numbers, has_value, rounded
from maxwidth._tally.labelling import uneven_labels
from maxwidth._tally.rows import (
    LEAST_WEIGHT,
    ChooseClasses,
    ColumnInfo,
    bad_amount,
    check_total,
    no_rows,
    sort_out,
    weight_exponent,
)
from maxwidth._tally.tally import Tally

# All floats make about 65,000 bands, so more groups than this take more than two labels.
_MOST_GROUPS = 2**19
# Weights from 1 / this to this need no rescaling.
_TAME_WEIGHT = 2.0**100


class Survey(NamedTuple):
    """`frame` has the rows with a value and a label, with "positive" as 0 or 1 and "x" as the key plus `offset`.

    `lines` is how many rows it has, each counted once, and `scans` how many this took.
    """

    frame: Lazy
    offset: int
    info: ColumnInfo
    tally: Tally
    lines: int
    scans: int
    is_positive: nw.Expr


def survey(
    frame: Lazy, names: dict[str, str], choose: ChooseClasses, display: ScanDisplay, coding: Coding
) -> Survey:
    """`frame` has "x" and "y", and perhaps "counts", "sample_weight" or "cluster". `names` are the user's."""
    frame, levels = levels_as_numbers(frame, names["x"], "x", coding)
    frame, timed = as_numbers(frame, names["x"])
    if coding.codes and not levels:
        frame = _without_codes(frame, coding.codes, timed)
    frame, groups, scans = _checked_bands(frame, names, display)
    values = _read_ends(groups, timed)
    labels = read_labels(groups["y"])
    rows, *weights = amounts(groups)
    check_total(rows.sum())
    low, high = np.split(values.keys, 2)
    missing = None if values.missing is None else values.missing[: len(low)]
    lows = Column(low, values.scale, missing, names["x"], levels)
    kept, positive, info = sort_out(
        lows, labels, choose, rows, present=None, weighted=bool(weights), coding=coding
    )
    used = slice(None) if kept is None else kept
    if kept is not None and info.missing > sum(info.unmeasured):
        bands = _by_band(lows, groups)
        uneven = uneven_labels(bands, kept, rows, 1)
        if uneven and "cluster" in names:  # only then is their number worth a scan
            clusters = collected(frame.select(nw.col("cluster").n_unique()), display).item()
            uneven = uneven_labels(bands, kept, rows, rows.sum() / clusters)
        info = replace(info, uneven_labels=uneven)
    tally = Tally.of_groups(*(column[used] for column in (low, high, positive, rows, *weights)))

    y = nw.col("y")
    lines = groups["lines"].to_numpy() if "counts" in names else rows
    for column, complete in (("x", not lows.absent().any()), ("y", labels.complete)):
        frame = frame if complete else frame.filter(has_value(frame, column))
    frame = without_labels(frame, [label for label in labels.found if label in info.unknown])
    is_positive = reduce(or_, [y == label for label in labels.among(positive)] or [y.is_null()])
    frame, offset = as_64_bits(frame.with_columns(positive=is_positive.cast(nw.Int32)), values.scale)
    return Survey(frame, offset, info, tally, int(lines[used].sum()), scans, is_positive)


def _by_band(lows: Column, groups: Groups) -> Column:
    """Each group at the least value of its band, so that a band's rows with labels and without are not parted."""
    _, bands = np.unique(groups["band"].to_numpy().astype(np.float64), return_inverse=True)
    least = lows.keys[np.lexsort((lows.keys, bands))][np.searchsorted(np.sort(bands), bands)]
    return replace(lows, keys=least)


def without_labels(frame: Lazy, labels: Sequence[Any]) -> Lazy:
    return frame.filter(*(nw.col("y") != label for label in labels)) if labels else frame


def _without_codes(frame: Lazy, codes: Codes, timed: Scale | None) -> Lazy:
    x = nw.col("x") if timed else nw.col("x").cast(nw.Float64)
    tests = [x != key for key in code_keys(codes, timed or Scale()).tolist()]
    return frame.with_columns(x=nw.when(*tests).then(nw.col("x"))) if tests else frame


def _checked_bands(frame: Lazy, names: dict[str, str], display: ScanDisplay) -> tuple[Lazy, Groups, int]:
    """The rows that have a count and weight above 0, their groups by label and band, and the scans made."""
    roles = [role for role in ("counts", "sample_weight") if role in names]
    more = {}
    for role in roles:
        if not ((dtype := frame.collect_schema()[role]).is_numeric() or dtype == nw.Boolean):
            raise bad_amount(role, f"column {shown(names[role])} has the type {dtype}")
        frame = frame.with_columns(nw.col(role).cast(nw.Float64).fill_null(-math.inf))
        frame = frame.filter((nw.col(role) != 0) | ~has_value(frame, role)).with_columns(
            is_bad(role).cast(nw.Int32).alias(f"is_bad_{role}")
        )
        more[f"bad_{role}"] = nw.col(f"is_bad_{role}").max()
    weight = nw.col("sample_weight")
    if "sample_weight" in roles:
        more |= {"lightest": weight.min(), "heaviest": weight.max()}
    groups = _bands(frame, names, display, more)
    if not len(groups):
        raise no_rows(0) if roles else InputError("There are no rows.")
    for role in roles:
        if groups[f"bad_{role}"].max():
            value = collected(frame.filter(is_bad(role)).select(role).head(1), display).item()
            held = "a missing value" if value == -math.inf else f"{value:g}"
            raise bad_amount(role, f"column {shown(names[role])} holds {held}")
    if "sample_weight" in roles:
        lightest, heaviest = groups["lightest"].min(), groups["heaviest"].max()
        if not 1 / _TAME_WEIGHT < lightest <= heaviest < _TAME_WEIGHT:
            half = 2.0 ** (-weight_exponent(heaviest) // 2)  # the whole factor might not be a float
            frame = frame.with_columns((weight * half * half).clip(LEAST_WEIGHT))
            return frame, _bands(frame, names, display, {}), 2
    return frame, groups, 1


def is_bad(role: str) -> nw.Expr:
    amount = nw.col(role)
    good = (amount >= 0) & (amount < math.inf)
    tame = amount.clip(0.0, float(EXACT_INTEGERS))
    return ~(good & (tame == tame.floor()) if role == "counts" else good)


def _bands(frame: Lazy, names: dict[str, str], display: ScanDisplay, more: dict[str, nw.Expr]) -> Groups:
    """A band is the values that round to the same five bits, so it needs no range and wild ones get their own."""
    keys = {"y": nw.col("y"), "band": rounded(nw.col("x").cast(nw.Float64), 5, -60)}
    lines = {"lines": nw.len()} if "counts" in names else {}
    groups = grouped(frame, keys, display, _MOST_GROUPS, **ends(), **lines, **more)
    if groups is None:
        raise InputError(f"Column {shown(names['y'])} must hold labels; it has very many different values.")
    return groups


def _read_ends(groups: Groups, timed: Scale | None) -> Column:
    """The groups' least values and then their greatest, in the scale that the rows would get in memory."""
    both = nw.concat([groups.select(x=nw.col(end)) for end in ("low", "high")])["x"]
    if timed is None:
        return read_column(both, "x")
    ticks, missing, _, _ = plain(both, "x")
    times = np.ma.array(ticks.astype(np.int64).view(timed.dtype), mask=False if missing is None else missing)
    column = read_column(times, "x")
    return Column(column.keys, timed, column.missing)
