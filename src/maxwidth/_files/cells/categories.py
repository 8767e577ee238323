"""Read a file's column of categories or groups: for a fit, which merges spellings, or as a rule knows them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from maxwidth._columns.coding import Coding
from maxwidth._columns.groups import group_name, spelling
from maxwidth._columns.identifiers import SAMPLED_ROWS, is_named_as_id
from maxwidth._columns.spellings import category_identity, identity, whole_or_text
from maxwidth._columns.stray_words import FEW_NUMBERS, refuse_stray_words
from maxwidth._files.cells import numbers
from maxwidth._files.cells.labels import cell_counts, distinct_cells
from maxwidth._files.cells.measurement import coding_of, kind_of
from maxwidth._files.cells.text import cell_text
from maxwidth._files.table.table import Table, key


class Categories(NamedTuple):
    """`cells` has each category with the cells that spell it. Any other cell is missing."""

    column: int
    dtype: pl.DataType
    cells: dict[Any, list[Any]]
    coding: Coding

    @property
    def values(self) -> pl.Expr:
        """Each row's category: as a truth value or a whole number if they all are, and else as text."""
        names = list(map(group_name, self.cells))
        kinds = set(map(type, names))
        typed = kinds == {bool} or (kinds == {int} and all(abs(name) < 2**63 for name in names))
        return self.as_one_of(
            pl.Series(names) if typed else pl.Series(list(map(spelling, names)), dtype=pl.String)
        )

    def as_one_of(self, values: pl.Series, default: Any = None) -> pl.Expr:
        """`values` has one for each category."""
        cells = pl.Series([cell for own in self.cells.values() for cell in own], dtype=self.dtype)
        places = [place for place, own in enumerate(self.cells.values()) for _ in own]
        return pl.col(key(self.column)).replace_strict(
            cells, values.gather(places), default=default, return_dtype=values.dtype
        )


def read_categories(
    table: Table, index: int, known: Coding | None = None, are_groups: bool = False
) -> Categories:
    """Read a column as categories: afresh, or as a rule has `known` them.

    A code for missing values in every column is meant for the measurements, so among groups site 99 stays a group.
    """
    own = tuple((name, codes) for name, codes in table.reading.missing if name is not None or not are_groups)
    table = replace(table, reading=replace(table.reading, missing=own))
    if known is not None:
        coding = coding_of(table, index, coding=known)
        return Categories(index, table.dtype(index), _as_known(table, index, coding), coding)
    coding = coding_of(table, index)
    cells = _merged(table, index, coding, are_groups)
    spellings = {group_name(name): _other_spellings(name, own) for name, own in cells.items()}
    return Categories(
        index, table.dtype(index), cells, replace(coding, categories=dict(sorted(spellings.items(), key=str)))
    )


def holds_measurements(table: Table, index: int) -> bool:
    """Whether a column that the user did not name holds measurements. Numbers with stray words raise an error."""
    if is_declared_names(table, index):
        return False
    kind = kind_of(table, index)
    if table.dtype(index) != pl.String or kind in ("times", "durations"):
        return kind in ("numbers", "times", "durations")
    text = cell_text(table, index)
    cells = table.frame.head(SAMPLED_ROWS) if kind is None else table.frame
    strays = (
        cells.select(cell=text).filter(pl.col("cell").cast(pl.Float64, strict=False).is_null()).drop_nulls()
    )
    if not len(table.collect(strays.head(1))):
        return kind == "numbers"
    first = table.collect(table.frame.select(cell=text).drop_nulls().head(SAMPLED_ROWS))
    unlike_numbers = strays.filter(~pl.col("cell").str.contains(numbers.LOOKS))
    words = table.collect(unlike_numbers.head(SAMPLED_ROWS))["cell"]
    written = first["cell"].filter(first["cell"].str.contains(numbers.LOOKS))
    if not is_named_as_id(table.name(index)):
        refuse_stray_words(table.unique_name(index), _counted(written), _counted(words))
    # A few cells such as <=20 and >20 are the names of ranges.
    are_ranges = written.str.contains("^[<>≤≥]").all() and written.n_unique() <= FEW_NUMBERS
    return not (len(words) or are_ranges)


def is_declared_names(table: Table, index: int) -> bool:
    """Whether the user or the file says that a column's numbers are names of categories."""
    return table.is_categories(index) or index in table.nominal


def _counted(cells: pl.Series) -> dict[str, int]:
    return dict(cells.value_counts().rows())


def _merged(table: Table, index: int, coding: Coding, are_groups: bool) -> dict[Any, list[Any]]:
    """Each category with all the cells that spell it. Among groups such as EU and APAC, NA is a region."""
    found = distinct_cells(table, index, keep=list(coding.real))
    if are_groups and found and all(re.fullmatch("[A-Z]{2,5}", str(name)) for name in found):
        found = distinct_cells(table, index, keep=["na"]) if not _are_truth_values(found) else found
    if table.dtype(index) == pl.String and _are_truth_values(found):  # as a data frame would hold them
        found = {identity(name) == "true": cells for name, cells in found.items()}
    codes = set(map(identity, coding.codes))
    first: dict[Any, Any] = {}
    merged: dict[Any, list[Any]] = {}
    for name in sorted(found, key=str):
        if codes.isdisjoint(map(identity, [name, *found[name]])):
            merged.setdefault(first.setdefault(category_identity(name), name), []).extend(found[name])
    return merged


def _as_known(table: Table, index: int, coding: Coding) -> dict[Any, list[Any]]:
    """Match each cell to a rule's category: by its value label first, since another file may use other codes."""
    labels = table.value_labels.get(index, {})
    known = {spelling(name): name for name in coding.categories}
    found: dict[str | None, tuple[Any, list[Any]]] = {}
    for cell in cell_counts(table, index):
        name = coding.category_of(labels.get(cell) or cell)
        if spelling(name) not in known and spelling(cell) in known:  # the fit read the codes, with no labels
            name = known[spelling(cell)]
        if isinstance(name, str) and spelling(name) not in known:
            name = whole_or_text(name.strip())
        if name is not None:
            found.setdefault(spelling(name), (name, []))[1].append(cell)
    # As a key, a new group 0 would pass for a known False.
    taken = set(coding.categories)
    return {
        text if text not in known and name in taken else name: cells for text, (name, cells) in found.items()
    }


def _other_spellings(name: Any, cells: Sequence[Any]) -> tuple[str, ...]:
    texts = {str(spelling(group_name(cell))) for cell in cells}
    if isinstance(name, bool):
        # true and TRUE are how files write it, and a data frame's column has no spelling.
        texts = {text for text in texts if text.lower() != str(name).lower()}
    return tuple(sorted(texts - {spelling(group_name(name))}))


def _are_truth_values(names: Any) -> bool:
    return set(map(identity, names)) <= {"true", "false"}
