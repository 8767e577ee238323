"""Declare an option once, as a field of a dataclass. Its check, flag and help all follow from that."""

from collections.abc import Callable, Mapping
from dataclasses import field, fields
from functools import cache
from typing import Any, NamedTuple

from maxwidth._base.errors import unknown_name


class Option(NamedTuple):
    """`check` takes the option's name and value, and returns the value to keep. `typed` is what its flag parses."""

    default: Any
    check: Callable[[str, Any], Any]
    typed: Any
    metavar: str | None
    panel: str
    help: str
    if_none: Any = None  # what None stands for, where that is not itself

    def checked(self, name: str, value: Any) -> Any:
        if value is None and self.if_none is not None:
            value = self.if_none
        return None if value is None and self.default is None else self.check(name, value)


def option(*arguments: Any, **more: Any) -> Any:
    """A dataclass field for an `Option`, whose arguments this takes."""
    declared = Option(*arguments, **more)
    return field(default=declared.default, metadata={"option": declared})


@cache
def options_of(owner: Any) -> dict[str, Option]:
    return {one.name: one.metadata["option"] for one in fields(owner) if one.metadata}


def checked_options(owner: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The value of each of a dataclass's options: what was given, or else its default."""
    declared = options_of(owner)
    for name in given.keys() - declared.keys():
        raise unknown_name("option", name, list(declared))
    return {name: one.checked(name, given.get(name, one.default)) for name, one in declared.items()}
