"""A column that names each row's group, such as its site."""

import math
from datetime import UTC, datetime
from typing import Any

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.labels import python_label, read_labels
from maxwidth._columns.series import is_missing, plain

MOST_GROUPS = 1000
# What text, and the JSON of the command line, call the rows that name no group.
NO_GROUP = "(missing)"


def group_name(value: Any) -> Any:
    """A value as a saved rule holds it: None if it is missing, and 1 for 1.0. What JSON has no type for is text."""
    value = python_label(value.astype("M8[us]") if isinstance(value, np.datetime64) else value)
    if is_missing(value):
        return None
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(UTC)
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if isinstance(value, str | int) else str(value)


def spelling(name: Any) -> str | None:
    """What a name has in common with the text that spells it. A date and its midnight are one group."""
    return None if name is None else str(name).removesuffix("+00:00").removesuffix(" 00:00:00")


def read_groups(data: Any) -> tuple[list[Any], Array]:
    """The names that occur, then None, and each row's place among them."""
    values, missing, _, timezone = plain(data, "The column of groups")
    if values.dtype.kind == "m":
        raise InputError("The column of groups holds durations. Turn them into numbers or text.")
    if values.dtype.kind == "M":  # at the unit of nanoseconds, NumPy would give integers
        dates = not timezone and np.all((values == values.astype("M8[D]")) | np.isnat(values))
        values = values.astype("M8[D]" if dates else "M8[us]")
    labels = read_labels(np.ma.array(values, mask=missing) if missing is not None else values)
    found = [moment.replace(tzinfo=UTC) for moment in labels.found] if timezone else labels.found
    return [*map(group_name, found), None], np.where(labels.codes < 0, len(labels.found), labels.codes)


def too_many_groups(by: Any) -> InputError:
    return InputError(
        f"Column {shown(by)} has over {MOST_GROUPS:,} groups, which is the most that can be taken."
    )
