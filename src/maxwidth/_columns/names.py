"""A column of names, such as categories, as a panel reads it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.codes import Codes, read_coded
from maxwidth._columns.column import Column
from maxwidth._columns.groups import read_groups, spelling
from maxwidth._columns.labels import python_label

# A number as people write it, with any sign, currency, separators or short unit.
_NUMBER = re.compile(r"[^\w#]*\d+([.,'\s]\d{3})*([.,]\d+)?([eE][+-]?\d+)?(\s[^\d\s]{1,6})?\W*")
# So few numbers lose little by being tried as categories, and are often codes.
_MOST_CODES = 10


@dataclass(frozen=True)
class Names:
    """Each row's place among the `names`, the last of which is None."""

    names: list[Any]
    places: Array

    def among(self, rows: Array) -> "Names":
        return Names(self.names, self.places[rows])

    def absent(self) -> Array:
        return self.places == len(self.names) - 1

    def is_one_of(self, names: Collection[Any]) -> Array:
        wanted = set(map(spelling, names))
        return np.array([spelling(name) in wanted for name in self.names])[self.places]

    def spell_numbers(self) -> bool:
        """Whether this looks like a measurement held as text, as one stray word in a file leaves it."""
        numbers = sum(bool(_NUMBER.fullmatch(str(name))) for name in self.names)
        has_text = any(isinstance(name, str) for name in self.names)
        return has_text and numbers > max(_MOST_CODES, len(self.names) / 2)


def read_names(data: Any) -> Names:
    return Names(*read_groups(data))


def read_either(data: Any, name: str, codes: Codes) -> Column | Names:
    """A measurement if it can be one, and else names."""
    try:
        return read_coded(data, name, codes)
    except InputError:
        return read_names(data)


def read_by_type(cells: Any, name: str, codes: Codes) -> Column | Names:
    """An array, or a series of Narwhals, in which truth values and ordered categories are names too."""
    if isinstance(cells, np.ndarray):
        return read_either(cells, name, codes)
    first = python_label(next(iter(cells.drop_nulls().head(1)), None))
    is_names = isinstance(first, bool | str) or type(cells.dtype).__name__ in ("Categorical", "Enum")
    return read_names(cells) if is_names else read_either(cells, name, codes)
