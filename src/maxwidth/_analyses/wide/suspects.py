"""The columns that a rule must not learn from: identifiers, and those that only give the label away."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from maxwidth._analyses.wide.request import Shape
from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown
from maxwidth._columns.column import Column
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.identifiers import SAMPLED_ROWS, identifies, may_identify
from maxwidth._columns.names import Names
from maxwidth._columns.scale import Scale
from maxwidth._fit.leaks import leak, skipped_as_leak
from maxwidth._fit.notices.missing_codes import code_notices
from maxwidth._sources.wide import WideRows
from maxwidth._tally.sorting import sorted_tally

_LEAK_ROWS = 40_000
# With fewer rows in a class, a good measurement may well separate them.
_FEWEST_SEPARATED = 20
_RECORD = Notice(
    "copy_of_label", "a record of the outcome, since it alone tells the classes apart in every row"
)


def identifiers_in(rows: WideRows, named: bool, shape: Shape, declared: Declarations | None) -> list[str]:
    """A rule that learned its patients by name would be right about their other rows, and about nobody else."""
    found = []
    for name, cells in rows.columns.items():
        if isinstance(cells, Names):
            distinct = cells.names[:-1]
        elif may_identify(name, None) and not cells.scale.unit:
            distinct = np.unique(cells.keys[~cells.absent()]).tolist()
        else:
            continue
        if identifies(name, distinct, rows.rows) and not (declared and name in declared.categories):
            if named or name in shape.required:
                raise ChoiceError(
                    f"Column {shown(name)} looks like an identifier, which says nothing about future rows. Leave it "
                    "out.",
                    Way("If future rows will have the same values in it", "categories", [name]),
                )
            found.append(name)
    return found


def left_out_of(rows: WideRows, shape: Shape, named: bool, identifiers: Collection[str]) -> dict[str, Notice]:
    """Why each column is not to be tried. Those that the user `named`, or requires, are taken on trust."""
    for name in shape.directions:
        if isinstance(rows.columns[name], Names):
            raise InputError(f"Column {shown(name)} holds categories, so it has no direction.")
    doubted = [] if named else [name for name in rows.columns if name not in shape.required]
    left_out = {name: skipped_as_leak(kind) for name in doubted if (kind := _leak_in(name, rows))}
    reason = Notice("identifier", "It looks like an identifier, which says nothing about future rows.")
    return left_out | dict.fromkeys(identifiers, reason)


def separating_columns(rows: WideRows) -> dict[str, Notice]:
    """The columns that alone tell the classes apart in every row. No column that was known beforehand does that."""
    return dict.fromkeys(_separating(rows), skipped_as_leak(_RECORD))


def used_leak_notices(rows: WideRows) -> Iterator[Notice]:
    """For columns that give the label away and are used all the same, since there is no other."""
    separating = _separating(rows)
    for name in rows.columns:
        kind = _leak_in(name, rows)
        if kind is None or kind.code != "copy_of_label":
            kind = _RECORD if name in separating else None
        if kind:
            yield kind._within(
                kind.code,
                f"Column {shown(name)} looks like ",
                ". Check that it is known before the outcome is.",
            )


def _separating(rows: WideRows) -> list[str]:
    if np.bincount(rows.positive, rows.mass(), 2).min() < _FEWEST_SEPARATED:
        return []
    return [name for name, cells in rows.columns.items() if _separates(cells, rows.positive)]


def _separates(cells: Column | Names, positive: Array) -> bool:
    """The blanks may be of either class, but not of both."""
    if isinstance(cells, Names):
        each = np.bincount(2 * cells.places + positive, minlength=2 * len(cells.names)).reshape(-1, 2)
        return bool(not each.all(axis=1).any() and 2 * np.count_nonzero(each) < len(positive))
    absent = cells.absent()
    if positive[absent].any() and not positive[absent].all():
        return False
    negatives, positives = cells.keys[~absent & ~positive], cells.keys[~absent & positive]
    if not len(negatives) or not len(positives):
        return True
    return bool(negatives.max() < positives.min() or positives.max() < negatives.min())


def with_flat_columns(
    left_out: Mapping[str, Notice], rows: WideRows, usable: Collection[str], shape: Shape
) -> dict[str, Notice]:
    """Add the columns that a learner could not use. It stops if that leaves none, or not all that are required."""
    flat = Notice("one_value", "It has only one value, or no category with several rows.")
    left_out = {
        **left_out,
        **{name: flat for name in rows.columns if name not in usable and name not in left_out},
    }
    if refused := [name for name in left_out if name in shape.required or not usable]:
        opening = (
            "A required column cannot be used." if usable else "There is no usable column besides the label."
        )
        raise InputError(f"{opening} For {shown(refused[0])}: {left_out[refused[0]]}")
    return left_out


def leak_notices(left_out: Mapping[str, Notice]) -> Iterator[Notice]:
    for name, reason in left_out.items():
        if reason.code == "copy_of_label":
            yield skipped_notice([name], reason)


def skipped_notice(names: list[str], reason: Notice) -> Notice:
    each = "For each: " if len(names) > 1 else ""
    return reason._within(reason.code, f"Skipped {listed(names, 20)}. {each}")


def with_skipped(notices: Sequence[Notice], skipped: Mapping[str, Notice]) -> list[Notice]:
    """Add one notice for each reason that is not among them yet."""
    by_reason: dict[Notice, list[str]] = {}
    for name, reason in skipped.items():
        if skipped_notice([name], reason) not in notices:
            by_reason.setdefault(reason, []).append(name)
    return [*notices, *(skipped_notice(names, reason) for reason, names in by_reason.items())]


def code_notices_of(rows: WideRows, but: Collection[str], asks: bool) -> list[Notice]:
    """If it `asks`, it stops at an unmistakable code for a missing value."""
    notices: list[Notice] = []
    for name, cells in rows.columns.items():
        if isinstance(cells, Column) and name not in but and not cells.absent().all():
            own = rows.of_one_column(cells)
            info = replace(own.info, feature=name, coding=rows.codings[name], asks=asks)
            some = own.among(slice(None, None, 1 + len(own.keys) // SAMPLED_ROWS))
            notices += code_notices(sorted_tally(some), info)
    return notices


def _leak_in(name: str, rows: WideRows) -> Notice | None:
    cells = rows.columns[name]
    if rows.rows > 2 and np.ptp(absent := cells.absent() * 1) and not np.ptp(absent ^ rows.positive):
        return Notice("copy_of_label", "a copy of the label, being missing in exactly one class")
    column = (
        Column(np.where(cells.absent(), np.nan, cells.places + 0.5), Scale())
        if isinstance(cells, Names)
        else cells
    )
    if not len((own := rows.of_one_column(column)).keys):
        return None
    own = own.among(np.arange(0, len(own.keys), -(-len(own.keys) // _LEAK_ROWS)))
    if own.positive.all() or not own.positive.any():
        return None
    return leak(name, sorted_tally(own), column.scale)
