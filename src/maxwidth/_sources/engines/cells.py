"""A lazy frame's column with the methods of `Column` and `Names`, so that one piece of code tests a rule on either."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Any

import narwhals as nw

from maxwidth._base.errors import InputError
from maxwidth._columns.coded import spells_a_number
from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.groups import spelling
from maxwidth._columns.keys import Key
from maxwidth._columns.scale import Scale, parse_time
from maxwidth._columns.spellings import category_identity
from maxwidth._rules.exports.lookups import Lookup, without_zeros
from maxwidth._rules.kind import ColumnUse
from maxwidth._sources.engines.levels import levels_as_numbers
from maxwidth._sources.engines.numbers import Lazy, as_numbers, has_value


@dataclass(frozen=True)
class LazyCells:
    """No test gives null."""

    value: nw.Expr
    dtype: Any
    present: nw.Expr
    scale: Scale = field(default_factory=Scale)
    coding: Coding = PLAIN

    def absent(self) -> nw.Expr:
        return ~self.present

    def above(self, key: Key) -> nw.Expr:
        return self.present & (self.value > key + self.scale.offset).fill_null(False)

    def is_one_of(self, names: Collection[Any]) -> nw.Expr:
        texts, loose = self.coding.texts_of(names)
        if self.dtype == nw.Boolean:
            spelt = [value for value in (False, True) if str(value).lower() in loose or str(value) in texts]
            test = reduce(or_, (self.value == value for value in spelt), ~self.present)
        elif self.dtype.is_temporal():
            ticks = [amount // self.scale.tick for amount in _times(texts) if not amount % self.scale.tick]
            test = self.value.is_in(ticks) if ticks else ~self.present
        elif self.dtype.is_integer():
            whole = [
                int(text) for text in texts if re.fullmatch(r"-?[0-9]{1,19}", text) and abs(int(text)) < 2**63
            ]
            test = self.value.cast(nw.Int64).is_in(whole) if whole else ~self.present
        elif self.dtype.is_numeric():
            numbers = [float(text) for text in texts if re.fullmatch(r"-?[0-9.]+(e[+-]?[0-9]+)?", text)]
            test = self.value.cast(nw.Float64).is_in(numbers) if numbers else ~self.present
        else:
            test = _spells(self.value, Lookup(self.coding, dict.fromkeys(map(spelling, names), "1"), "0"))
        return self.present & test.fill_null(False)


def _spells(value: nw.Expr, lookup: Lookup) -> nw.Expr:
    """Whether a text has any outcome but the lookup's last resort."""
    text = value.cast(nw.String)
    trimmed = text.str.replace_all(r"\s+", " ").str.strip_chars()
    loose = trimmed.str.to_lowercase().str.replace_all(r"\.0+$", "")
    tests = [
        cell.is_in(texts)
        for match in lookup.matches(lambda one: [without_zeros(" ".join(one.split()).lower())])
        for cell, texts in ((text, match.exact), (loose, match.loose))
        if texts
    ]
    return reduce(or_, tests, value.is_null() & ~value.is_null()).fill_null(False)


def _times(texts: list[str]) -> Iterator[int]:
    for text in map(str, map(category_identity, texts)):
        with suppress(InputError):
            yield parse_time("", text)[0]


def lazy_cells(frame: Lazy, uses: Mapping[str, ColumnUse]) -> tuple[Lazy, dict[str, LazyCells]]:
    """`uses` are by the frame's names for the columns, and the cells by the rule's."""
    cells = {}
    for column, use in uses.items():
        if has_cuts := any(len(cut.keys) for cut in use.cuts):
            frame, _ = levels_as_numbers(frame, str(use.name), column, use.coding)
        value = nw.col(column)
        dtype = frame.collect_schema()[column]
        scale = Scale()
        measured = has_cuts or (use.cuts and (dtype.is_numeric() or dtype.is_temporal()))
        if measured or dtype.is_temporal():
            frame, timed = as_numbers(frame, str(use.name), column)
            whole = [cut.scale for cut in use.cuts if not (cut.scale.is_float or cut.scale.unit)]
            scale = timed or (whole[0] if whole and dtype.is_integer() else scale)
        present = has_value(frame, column)
        value = value.cast(nw.Float64) if measured and scale.is_float else value
        for key in code_keys(use.coding.codes, scale).tolist() if measured and not use.coding.levels else ():
            present &= (value != key + scale.offset).fill_null(False)
        if not (measured or dtype.is_temporal() or dtype == nw.Boolean):
            present &= ~_is_blank(value, dtype, use.coding)
        cells[str(use.name)] = LazyCells(value, dtype, present.fill_null(False), scale, use.coding)
    return frame, cells


def _is_blank(value: nw.Expr, dtype: Any, coding: Coding) -> nw.Expr:
    """Whether a cell of a column of names is a code or a word for "missing"."""
    if not dtype.is_numeric():
        return _spells(value, Lookup(coding, {None: "1"}, "0"))
    codes = [float(text) for text in coding.missing_texts if spells_a_number(text)]
    return value.cast(nw.Float64).is_in(codes).fill_null(False) if codes else value.is_null()


def as_whole(test: nw.Expr) -> nw.Expr:
    return test.cast(nw.Int32)
