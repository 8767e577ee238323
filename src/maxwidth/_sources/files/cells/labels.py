"""Read a file's column of labels, and decide which rows are positive.

Spellings that differ only in spaces or letter case are one label, such as "Yes" and " yes", as are 1 and 1.0.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.groups import group_name, spelling
from maxwidth._columns.labels import Classes, joint_label, match_classes, name_classes, parts_of, rest_label
from maxwidth._columns.series import is_missing
from maxwidth._rules.bands import check_in_order, read_order
from maxwidth._sources.files.cells.usable import no_labels
from maxwidth._sources.files.table.reading import MISSING_WORDS
from maxwidth._sources.files.table.table import Table, folded, key

MOST_LABELS = 10_000


@dataclass(frozen=True, eq=False)
class FileLabels:
    positive: pl.Expr  # true, false, or null where the label is missing
    labels: tuple[Any, Any]
    distinct: int  # how many labels the file has
    notices: tuple[str, ...]


def read_file_labels(
    table: Table, index: int, positives: Sequence[str], rule_labels: tuple[Any, Any] | None = None
) -> FileLabels:
    """Decide the classes from `positives` or, failing that, from the labels of the rule to be judged."""
    of_rule = [rule_labels[0], *parts_of(rule_labels[1])] if rule_labels else []
    if of_rule and set(map(identity, positives)) == set(map(identity, of_rule[2:] or of_rule[1:])):
        positives = ()
    spellings = distinct_cells(table, index, keep=[*positives] or of_rule)
    spellings = _without_codes(table, spellings, [*positives, *of_rule])
    if not spellings:
        raise no_labels(table, index)
    found = sorted(spellings, key=str)
    # A label can be named by its text or, where the file has value labels, by its code.
    known = {identity(cell): label for label in found for cell in spellings[label]}
    known |= {identity(label): label for label in found}

    def as_in_file(label: Any) -> Any:
        return known.get(identity(label), label)

    chosen = list(dict.fromkeys(as_in_file(_typed(label.strip())) for label in positives))
    if not chosen and rule_labels:
        negative, positive, *parts = map(as_in_file, of_rule)
        positive = joint_label(parts) if parts and positive not in found else positive
        is_rest = rule_labels[0] == rest_label(rule_labels[1])
        classes = match_classes(found, (rest_label(positive) if is_rest else negative, positive))
    elif len(found) > 2 or len(chosen) > 1:
        classes = _grouped(table.name(index), found, chosen)
    elif rule_labels:
        classes = match_classes(found, (as_in_file(rule_labels[0]), as_in_file(rule_labels[1])), chosen[0])
    else:
        coded_1 = {*known} >= {0, 1} and index in table.value_labels and not {"yes", "true"} & known.keys()
        classes = name_classes(found, chosen[0] if chosen else known[1] if coded_1 else None)

    def rows_with(labels: Sequence[Any]) -> pl.Expr:
        return holds(table, index, [cell for label in labels for cell in spellings.get(label, [])])

    rest = [label for label in found if label not in (classes.labels[0], *classes.positives)]
    notice = (
        f"The labels {listed(rest)} were all taken as {shown(classes.labels[0])}. "
        "If one is positive, name it with --positive; if one means unknown, with --missing."
    )
    positive_rows = pl.when(rows_with(found)).then(rows_with(classes.positives))
    return FileLabels(positive_rows, classes.labels, len(found), (notice,) if len(rest) > 1 else ())


def read_ordered_labels(table: Table, index: int, order: Sequence[Any]) -> dict[Any, pl.Expr | None]:
    """Each class of `order`, as the file spells it, with the test for its rows or None if it has none."""
    spellings = _without_codes(table, distinct_cells(table, index, keep=list(order)), list(order))
    known = {identity(cell): label for label, cells in spellings.items() for cell in (*cells, label)}
    classes = read_order(
        [known.get(identity(label), _typed(label) if isinstance(label, str) else label) for label in order]
    )
    check_in_order(list(spellings), classes)
    return {label: holds(table, index, spellings[label]) if label in spellings else None for label in classes}


def _without_codes(table: Table, spellings: dict[Any, list[Any]], wanted: list[Any]) -> dict[Any, list[Any]]:
    """Drop the labels that are codes of --missing, if two remain: `--missing 0` must not take 0 from labels 0 and 1."""
    codes = set(map(identity, table.reading.missing)) - set(map(identity, wanted))
    others = {
        label: cells for label, cells in spellings.items() if codes.isdisjoint(map(identity, [label, *cells]))
    }
    return others if len(others) >= 2 else spellings


def _grouped(column: str, found: list[Any], chosen: list[Any]) -> Classes:
    """The labels that were named are positive, and all the others negative."""
    unknown = [label for label in chosen if label not in found]
    if unknown or not chosen:
        cause = f"None is {shown(unknown[0])}" if unknown else "Name the positive one with pos_label"
        raise InputError(f"Column {shown(column)} holds {len(found):,} labels: {listed(found)}. {cause}.")
    rest, positive = [label for label in found if label not in chosen], joint_label(chosen)
    return Classes((rest[0] if len(rest) == 1 else rest_label(positive), positive), tuple(chosen))


def distinct_cells(table: Table, index: int, keep: list[Any]) -> dict[Any, list[Any]]:
    """Each label, in its commonest spelling, with all the cells that spell it.

    A word for "missing" is no label, unless it is one to `keep`, or is "-" beside "+".
    """
    column, dtype = shown(table.name(index)), table.dtype(index)
    if dtype.is_nested():
        raise InputError(f"Column {column} has the type {dtype}, which is no label.")
    tallied = table.collect(table.frame.group_by(key(index)).len().head(MOST_LABELS + 1)).rows()
    if len(tallied) > MOST_LABELS:
        raise InputError(f"Column {column} has over {MOST_LABELS:,} different values.")
    votes: dict[Any, Counter[Any]] = {}
    cells: dict[Any, list[Any]] = {}
    for cell, rows in tallied:
        if not is_missing(cell):
            label = table.value_labels.get(index, {}).get(cell) or cell
            label = _typed(unicodedata.normalize("NFC", label.strip())) if isinstance(label, str) else label
            votes.setdefault(identity(label), Counter())[label] += rows
            cells.setdefault(identity(label), []).append(cell)
    missing = set(MISSING_WORDS) - set(map(identity, keep)) - ({"-"} if "+" in votes else set())
    return {
        min(spelt, key=lambda label: (-spelt[label], str(label))): cells[name]
        for name, spelt in votes.items()
        if name not in missing
    }


def distinct_groups(table: Table, index: int, known: Sequence[Any] = ()) -> dict[Any, list[Any]]:
    """As `distinct_cells`, under the `known` names where they fit. A word such as NA may be a region, so it is kept."""
    spelt = {_group_identity(name): name for name in known if name is not None}
    found = distinct_cells(table, index, keep=["na", *spelt.values()])
    if table.is_text and set(map(identity, found)) <= {"true", "false"}:  # as a data frame would hold them
        found = {identity(name) == "true": cells for name, cells in found.items()}
    groups: dict[Any, list[Any]] = {}
    taken = set(spelt.values())
    for name in sorted(found, key=str):
        # As a key, a new group 0 would pass for a known False.
        own = str(name) if name in taken else name
        groups.setdefault(spelt.setdefault(_group_identity(name), own), []).extend(found[name])
    return groups


def _group_identity(name: Any) -> Any:
    """One moment is one group, whether it is a time or ISO 8601 text, and in whichever zone."""
    if isinstance(name, str) and re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:", name):
        with suppress(ValueError, OverflowError):
            name = group_name(datetime.fromisoformat(name))
    return identity(spelling(group_name(name)))


def holds(table: Table, index: int, cells: list[Any]) -> pl.Expr:
    return pl.col(key(index)).is_in(pl.Series(cells, dtype=table.dtype(index)).implode())


def identity(label: Any) -> Any:
    """What two spellings of one label have in common. A full stop after a word is no part of it."""
    if isinstance(label, bool):
        return str(label).casefold()
    label = _typed(label.strip()) if isinstance(label, str) else label
    return re.sub(r"(?<=[^\W\d])\.$", "", folded(label)) if isinstance(label, str) else label


def _typed(text: str) -> Any:
    """A whole number is one label however it is written: 1, +1, 1.0, 1,00 or 1.0e+00. A code like 01 stays text."""
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]*)?[eE]\+0?[0-9]", text) and float(text).is_integer():
        return int(float(text))
    found = re.fullmatch(r"([+-]?(?:0|[1-9][0-9]{0,17}))(?:\.0+|,00?)?", text)
    return int(found[1]) if found else text
