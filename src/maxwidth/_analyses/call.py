"""Record the call that made a result, so that its report can say how to make it again."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from datetime import date, timedelta
from decimal import Decimal
from functools import wraps
from os import PathLike
from typing import Any, ParamSpec, TypeVar

import numpy as np

from maxwidth._data.header import gathered_header
from maxwidth._data.read import Files, names_files
from maxwidth._files.damage import file_errors
from maxwidth._files.paths import without_folders
from maxwidth._show.result import Result

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result", bound=Result)

# These may hold rows, which a report must not give away. Unless they are names, the call has a variable for them.
_TABLES = ("x", "score")
_DATA = (
    "rule",
    "frame",
    *_TABLES,
    "y",
    "correct",
    "counts",
    "sample_weight",
    "sampling_weight",
    "cluster",
    "by",
    "if_flagged",
    "if_cleared",
)


def analysis(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Marks a public function that gives a `Result`."""
    parameters = inspect.signature(function).parameters

    @wraps(function)
    def recorded(*positional: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        given = dict(zip(parameters, positional, strict=False)) | named
        table = _name_of_table(given)
        reading = file_errors() if table and names_files(given[table]) else nullcontext()
        with reading, gathered_header() as header:
            result = function(*positional, **named)
        arguments = []
        for place, (name, value) in enumerate(given.items()):
            is_default = name in parameters and value is parameters[name].default
            if not is_default and name != "progress":
                text = _data(name, value, table) if name in _DATA else _literal(name, value)
                arguments.append(text if place < len(positional) else f"{name}={text}")
        return result._made_by(f"maxwidth.{function.__name__}({', '.join(arguments)})", tuple(header))

    return recorded


def _name_of_table(given: Mapping[str, Any]) -> str | None:
    """The argument that holds a table, if one does."""
    if "frame" in given:
        return "frame"
    names_columns = any(given.get(name) is not None for name in ("feature", "label", "rule"))
    is_table = names_columns and given.get("y") is None and given.get("correct") is None
    return next((name for name in _TABLES if name in given and is_table), None)


def _data(name: str, value: Any, table: str | None) -> str:
    if isinstance(value, Files):
        return repr(value)
    if name in ("rule", "frame", *_TABLES) and isinstance(value, str | PathLike):
        return repr(without_folders(value))
    if name == table:
        return repr(list(map(without_folders, value))) if names_files(value) else "frame"
    if name == "by" and isinstance(value, Mapping):
        return _literal(name, value)
    return repr(value) if isinstance(value, str | int | float) else name


def _literal(name: str, value: Any) -> str:
    """An option as Python source. A value that has no such form is left to a variable of the option's name."""
    if isinstance(value, np.generic) and value.dtype.kind not in "mM":
        value = value.item()
    if value is None or isinstance(value, str | int | float | Decimal | date | timedelta | np.generic):
        return repr(value)
    if isinstance(value, Mapping):
        pairs = (f"{_literal(name, key)}: {_literal(name, one)}" for key, one in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple | set | range | np.ndarray):
        return f"[{', '.join(_literal(name, one) for one in value)}]"
    return name
