"""Read a file's column of labels, and decide which rows are positive.

Spellings that differ only in spaces or letter case are one label, such as "Yes" and " yes", as are 1 and 1.0.
"""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import listed, shown
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.events import EventCodes
from maxwidth._columns.labels import (
    grouped_classes,
    joint_label,
    match_classes,
    name_classes,
    parts_of,
    rest_label,
)
from maxwidth._columns.series import is_missing
from maxwidth._columns.spellings import MISSING_WORDS, identity, whole_or_text
from maxwidth._columns.unknown_labels import unlabelled
from maxwidth._files.cells.usable import no_labels
from maxwidth._files.table.table import Table, key
from maxwidth._rules.bands import check_in_order, read_order

MOST_LABELS = 10_000


@dataclass(frozen=True, eq=False)
class FileLabels:
    positive: pl.Expr  # true, false, or null where the label is missing
    labels: tuple[Any, Any]
    distinct: int  # how many labels the file has
    notices: tuple[Notice, ...]


def read_file_labels(
    table: Table,
    index: int,
    positives: Sequence[str],
    rule_labels: tuple[Any, Any] | None = None,
    events: EventCodes | None = None,
) -> FileLabels:
    """Decide the classes from `positives` or, failing that, from the labels of the rule to be judged."""
    of_rule = [rule_labels[0], *parts_of(rule_labels[1])] if rule_labels else []
    if of_rule and set(map(identity, positives)) == set(map(identity, of_rule[2:] or of_rule[1:])):
        positives = ()
    spellings = distinct_cells(table, index, keep=[*positives] or of_rule)
    spellings = _without_unknown(table, index, spellings, [*positives, *of_rule])
    if not spellings:
        raise no_labels(table, index)
    if events is None:
        spellings = _with_negatives_joined(table, spellings, [*positives, *of_rule[1:]])
    found = sorted(spellings, key=str)
    # A label can be named by its text or, where the file has value labels, by its code.
    known = {identity(cell): label for label in found for cell in spellings[label]}
    known |= {identity(label): label for label in found}

    def as_in_file(label: Any) -> Any:
        return known.get(identity(label), label)

    chosen = list(dict.fromkeys(as_in_file(whole_or_text(label.strip())) for label in positives))
    if events is not None:
        codes = events._replace(censored=list(map(as_in_file, events.censored)))
        classes = codes.classes(table.name(index), found, chosen)
    elif not chosen and rule_labels:
        negative, positive, *parts = map(as_in_file, of_rule)
        positive = joint_label(parts) if parts and positive not in found else positive
        is_rest = rule_labels[0] == rest_label(rule_labels[1])
        classes = match_classes(found, (rest_label(positive) if is_rest else negative, positive))
    elif len(found) > 2 or len(chosen) > 1:
        classes = grouped_classes(table.name(index), found, chosen)
    elif rule_labels:
        classes = match_classes(found, (as_in_file(rule_labels[0]), as_in_file(rule_labels[1])), chosen[0])
    else:
        coded_1 = {*known} >= {0, 1} and index in table.value_labels and not {"yes", "true"} & known.keys()
        classes = name_classes(found, chosen[0] if chosen else known[1] if coded_1 else None)

    def rows_with(labels: Sequence[Any]) -> pl.Expr:
        return holds(table, index, [cell for label in labels for cell in spellings.get(label, [])])

    rest = [label for label in found if label not in (classes.labels[0], *classes.positives)]
    notice = Notice(
        "labels_joined", f"The labels {listed(rest)} were all taken as {shown(classes.labels[0])}."
    )
    positive_rows = pl.when(rows_with(found)).then(rows_with(classes.positives))
    return FileLabels(
        positive_rows, classes.labels, len(found), (notice,) if len(rest) > 1 and events is None else ()
    )


def read_ordered_labels(table: Table, index: int, order: Sequence[Any]) -> dict[Any, list[Any]]:
    """Each class of `order`, as the file spells it, with the cells that do."""
    spellings = _without_unknown(table, index, distinct_cells(table, index, keep=list(order)), list(order))
    known = {identity(cell): label for label, cells in spellings.items() for cell in (*cells, label)}
    classes = read_order(
        [
            known.get(identity(label), whole_or_text(label) if isinstance(label, str) else label)
            for label in order
        ]
    )
    check_in_order(list(spellings), classes)
    return {label: spellings.get(label, []) for label in classes}


def _without_unknown(
    table: Table, index: int, spellings: dict[Any, list[Any]], named: list[Any]
) -> dict[Any, list[Any]]:
    """Where the file has value labels, the user may give a label by its code."""
    known = {identity(cell): label for label, cells in spellings.items() for cell in cells}

    def as_labels(typed: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(known.get(identity(one), one) for one in typed)

    declared = Declarations(
        missing=((table.unique_name(index), as_labels(table.label_codes(index))),),
        negative=as_labels(table.reading.negative),
    )
    absent = unlabelled(sorted(spellings, key=str), declared, table.unique_name(index), as_labels(named))
    return {label: cells for label, cells in spellings.items() if label not in absent}


def _with_negatives_joined(
    table: Table, spellings: dict[Any, list[Any]], positives: list[Any]
) -> dict[Any, list[Any]]:
    """Beside "yes" and "no", a label that was declared negative is one more spelling of "no"."""
    declared = set(map(identity, table.reading.negative)) - set(map(identity, positives))
    joining = [
        label for label, cells in spellings.items() if not declared.isdisjoint(map(identity, [label, *cells]))
    ]
    others = {label: cells for label, cells in spellings.items() if label not in joining}
    if len(others) != 2 or not joining:
        return spellings
    named = [
        label
        for label, cells in others.items()
        if {*map(identity, [label, *cells])} & {*map(identity, positives)}
    ]
    if len(named) > 1:
        return spellings
    negative = name_classes(list(others), next(iter(named), None)).labels[0]
    return others | {negative: [*others[negative], *(cell for label in joining for cell in spellings[label])]}


def cell_counts(table: Table, index: int) -> dict[Any, int]:
    """The rows of each distinct cell that is not empty."""
    column = shown(table.name(index))
    dtype = table.dtype(index)
    if dtype.is_nested():
        raise InputError(f"Column {column} has the type {dtype}, which is no label.")
    tallied = table.collect(table.frame.group_by(key(index)).len().head(MOST_LABELS + 1)).rows()
    if len(tallied) > MOST_LABELS:
        raise InputError(f"Column {column} has over {MOST_LABELS:,} different values.")
    return {cell: rows for cell, rows in tallied if not is_missing(cell)}


def distinct_cells(table: Table, index: int, keep: list[Any]) -> dict[Any, list[Any]]:
    """Each label, in its commonest spelling, with all the cells that spell it.

    A word for "missing" is no label, unless it is one to `keep`, or is "-" beside "+".
    """
    votes: dict[Any, Counter[Any]] = {}
    cells: dict[Any, list[Any]] = {}
    for cell, rows in cell_counts(table, index).items():
        label = table.value_labels.get(index, {}).get(cell) or cell
        label = (
            whole_or_text(unicodedata.normalize("NFC", label.strip())) if isinstance(label, str) else label
        )
        votes.setdefault(identity(label), Counter())[label] += rows
        cells.setdefault(identity(label), []).append(cell)
    missing = set(MISSING_WORDS) - set(map(identity, keep)) - ({"-"} if "+" in votes else set())
    return {
        min(spelt, key=lambda label: (-spelt[label], str(label))): cells[name]
        for name, spelt in votes.items()
        if name not in missing
    }


def holds(table: Table, index: int, cells: list[Any]) -> pl.Expr:
    return pl.col(key(index)).is_in(pl.Series(cells, dtype=table.dtype(index)).implode())
