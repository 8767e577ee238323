"""A column that names each row's group, such as its site."""

import math
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.labels import python_label, read_labels
from maxwidth._columns.series import is_missing, plain

MOST_GROUPS = 1000


def group_name(value: Any) -> Any:
    """A value as a saved rule holds it: None if it is missing, and 1 for 1.0. What JSON has no type for is text."""
    value = python_label(value)
    if is_missing(value):
        return None
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if isinstance(value, str | int) else str(value)


def spelling(name: Any) -> str | None:
    """What a name has in common with the text that spells it."""
    return None if name is None else str(name)


def read_groups(data: Any) -> tuple[list[Any], Array]:
    """The names that occur, then None, and each row's place among them."""
    values, missing, _, _ = plain(data, "The column of groups")
    if values.dtype.kind == "M":  # at the unit of nanoseconds, NumPy would give integers
        values = values.astype(
            "M8[D]" if np.all((values == values.astype("M8[D]")) | np.isnat(values)) else "M8[us]"
        )
    labels = read_labels(np.ma.array(values, mask=missing) if missing is not None else values)
    return [*map(group_name, labels.found), None], np.where(labels.codes < 0, len(labels.found), labels.codes)


def too_many_groups(by: Any) -> InputError:
    return InputError(
        f"Column {shown(by)} has over {MOST_GROUPS:,} groups, which is the most that can be taken."
    )
