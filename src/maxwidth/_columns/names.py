"""A column of names, such as categories, as a panel reads it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.coded import read_coded
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.groups import read_groups, spelling
from maxwidth._columns.identifiers import is_named_as_id
from maxwidth._columns.labels import python_label
from maxwidth._columns.stray_words import holds_readings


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

    def texts(self) -> dict[str, int]:
        """The rows of each name as it is spelt, if any is a text. pandas reads a workbook's numbers and words mixed."""
        if not any(isinstance(name, str) for name in self.names):
            return {}
        found: Counter[str] = Counter()
        for name, rows in zip(self.names[:-1], np.bincount(self.places).tolist(), strict=False):
            found[str(name)] += rows
        return +found

    def under(self, coding: Coding) -> "Names":
        """Replace each name by the category that it spells."""
        known = list(map(coding.category_of, self.names))
        names = [*{spelling(name): name for name in known if name is not None}.values(), None]
        place_of = {spelling(name): place for place, name in enumerate(names)}
        return Names(names, np.array([place_of[spelling(name)] for name in known])[self.places])


def read_names(data: Any) -> Names:
    return Names(*read_groups(data))


def read_either(data: Any, name: str, coding: Coding) -> Column | Names:
    """A measurement if it can be one, and else names."""
    try:
        return read_coded(data, name, coding)
    except InputError:
        return read_names(data).under(coding)


def read_by_type(cells: Any, name: str, coding: Coding) -> Column | Names:
    """An array, or a series of Narwhals, in which truth values and ordered categories are names too."""
    if isinstance(cells, np.ndarray):
        return read_either(cells, name, coding)
    first = python_label(next(iter(cells.drop_nulls().head(1)), None))
    if isinstance(first, bool) or type(cells.dtype).__name__ in ("Categorical", "Enum"):
        return as_categories(cells, coding)
    if not isinstance(first, str) and (cells.dtype.is_numeric() or cells.dtype.is_temporal()):
        return read_either(cells, name, coding)
    texts = read_names(cells).texts()
    if texts and (is_named_as_id(name) or not holds_readings(name, texts, coding)):
        return as_categories(cells, coding)
    return read_either(cells, name, coding)


def read_for_fit(cells: Any, name: str, coding: Coding, is_names: bool) -> Column | Names:
    """Names if the user said so or the coding has categories already, and else as the type suggests."""
    return (
        as_categories(cells, coding) if is_names or coding.categories else read_by_type(cells, name, coding)
    )


def as_categories(cells: Any, coding: Coding) -> Names:
    """Read categories for a fit. Each spelling is one, except the user's codes and the words for "missing"."""
    names = read_names(cells)
    kept = [name for name in names.names if coding.category_of(name) is not None]
    return names.under(
        coding.knowing([*kept, *(name for name in names.names if name == "-" and "+" in kept)])
    )
