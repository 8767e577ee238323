"""How a group is named. A report does not name one of a few rows, since its figures would be those rows' own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, series
from maxwidth._columns.groups import NO_GROUP
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._rules.text import group_text

_UNNAMED = "a small group"
_MOST_NAMED = 10

_for_others: ContextVar[bool] = ContextVar("for_others", default=False)


@contextmanager
def for_others() -> Iterator[None]:
    """What is written within the block is a report."""
    token = _for_others.set(True)
    try:
        yield
    finally:
        _for_others.reset(token)


def is_withheld(rows: int) -> bool:
    return _for_others.get() and rows < FEWEST_ROWS


def shown_group(name: Any, rows: int, by: str | None = None) -> str:
    """Such as "north" for a table or, with the column `by`, "site north" for a sentence."""
    if is_withheld(rows):
        return _UNNAMED
    if by is not None:
        return group_text(by, name)
    return NO_GROUP if name is None else str(name)


def named_groups(rows: Mapping[Any, int], by: str) -> Notice:
    """The words for some groups, each with its number of `rows`, from which to build a notice."""
    every = [group_text(by, name) for name in rows]
    large = [group_text(by, name) for name, size in rows.items() if size >= FEWEST_ROWS]
    unused = list(rows.values()).count(0)  # these may be of any size
    sizes = {"small group": len(every) - len(large) - unused, "unnamed group": unused}
    unnamed = [counted(number, words) for words, number in sizes.items() if number]
    return Notice("groups", series(_some(every)), series([*_some(large), *unnamed]))


def _some(names: list[str]) -> list[str]:
    more = len(names) - _MOST_NAMED
    return [*names[:_MOST_NAMED], f"{more:,} more"] if more > 0 else names
