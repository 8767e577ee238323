"""Tell a call which columns its table has, since its result keeps only those that it used."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_header: ContextVar[list[str] | None] = ContextVar("header", default=None)


@contextmanager
def gathered_header() -> Iterator[list[str]]:
    """The names of the columns of any table that is opened within the block."""
    names: list[str] = []
    token = _header.set(names)
    try:
        yield names
    finally:
        _header.reset(token)


def note_header(names: Iterable[Any]) -> None:
    if (header := _header.get()) is not None:
        header.extend(map(str, names))
