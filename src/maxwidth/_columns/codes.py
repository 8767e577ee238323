"""Codes that stand for a missing value, such as -999. A rule keeps those that it was fitted with."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, real
from maxwidth._base.wording import shown
from maxwidth._columns.keys import Key
from maxwidth._columns.labels import python_label
from maxwidth._columns.scale import Scale

Codes: TypeAlias = tuple[int | float | str, ...]


def read_codes(codes: Any, name: str = "missing_codes") -> Codes:
    """Finite numbers and texts, each once. A text that spells an ISO time or a duration also stands for that."""
    if not isinstance(codes, list | tuple | np.ndarray):
        raise InputError(f"{name} must be a list, such as [-999]; got {shown(codes)}.")
    given = (python_label(code) for code in codes)
    return tuple(
        dict.fromkeys(
            code if type(code) in (str, int) else real(f"Each value of {name}", code) for code in given
        )
    )


def code_keys(codes: Codes, scale: Scale) -> Array:
    """The keys that the codes have in a column, rising. In float32, -99.9 is a slightly different number."""
    keys: list[Key] = []
    for code in codes:
        if scale.is_float and not isinstance(code, str):
            keys += [float(code), float(np.float32(code))] if abs(code) < 1e38 else [float(code)]
        elif not scale.is_float and isinstance(code, str) == bool(scale.unit):
            with suppress(InputError):  # a code that this column cannot hold
                keys.append(scale.parse("A missing code", str(code).removesuffix(".0")))
    return np.unique(scale.as_keys(keys))
