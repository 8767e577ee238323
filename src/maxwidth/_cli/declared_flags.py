"""Give a command a flag for each option that a dataclass declares, and hand it their values as one dictionary."""

import inspect
import re
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import starmap
from typing import Annotated, Any

from maxwidth._base.declared import Option, options_of
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._cli.flags import flag
from maxwidth._cli.output import tell
from maxwidth._columns.typed import number_or_text, typed_value
from maxwidth._show.spelling import flag_name

_Command = Callable[..., None]


def with_flags(
    argument: str, owner: Any, *only: str, without: Sequence[str] = ()
) -> Callable[[_Command], _Command]:
    """The flags take the place of the command's `argument`. They are all of `owner`'s options, or only some."""
    declared = {
        name: one
        for name, one in options_of(owner).items()
        if (name in only or not only) and name not in without
    }

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def run(**values: Any) -> None:
            typed = {name: values.pop(name) for name in declared}
            given = {
                name: _PARSERS.get(name, lambda value: value)(value)
                for name, value in typed.items()
                if value is not None
            }
            command(**values, **{argument: given})

        parameters = [
            new.replace(kind=new.KEYWORD_ONLY)
            for old in inspect.signature(command).parameters.values()
            for new in (starmap(_parameter, declared.items()) if old.name == argument else [old])
        ]
        vars(run)["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {one.name: one.annotation for one in parameters}
        return run

    return decorate


def _parameter(name: str, one: Option) -> inspect.Parameter:
    spelt = flag_name(name)
    annotation = Annotated[one.typed | None, flag(one.help, one.panel, one.metavar, spelt)]  # type: ignore[name-defined]
    default = None if name in _PARSERS or one.default == () else one.default
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _margins(typed: Sequence[str]) -> dict[str | None, Any]:
    """By column, and under None the one for all the others."""
    margins: dict[str | None, Any] = {}
    for column, _, amount in (text.rpartition("=") for text in typed):
        if (column or None) in margins:
            tell(
                f"Note: --margin was given twice{column and f' for {column}'}. Only the last value, {amount}, is used."
            )
        margins[column or None] = number_or_text(amount)
    return margins


def _by_column(typed: Sequence[str]) -> dict[str | None, list[str]]:
    """Under None are the values for every column. A value such as <=0.01 names none."""
    values: dict[str | None, list[str]] = {}
    for text in typed:
        found = re.fullmatch(r"(.*?[^<>=])=(.+)", _without_asides(text))
        column, value = (text[: found.end(1)], text[found.start(2) :]) if found else (None, text)
        values.setdefault(column, []).append(value)
    return values


def _names(typed: Sequence[str]) -> dict[str, str]:
    for text in typed:
        if "=" not in _without_asides(text):
            raise InputError(
                f"--name takes a column or a label, and what to call it, as in tau='Tau (pg/mL)'; got {shown(text)}."
            )
    places = (_without_asides(text).index("=") for text in typed)
    return {text[:place]: text[place + 1 :] for text, place in zip(typed, places, strict=True)}


def _without_asides(text: str) -> str:
    """With what is in brackets blanked, so that a column can be named "status (1=ill)"."""
    return re.sub(r"\(.*?\)|\[.*?\]", lambda aside: "_" * len(aside[0]), text)


# The options whose flags are not taken as they are typed.
_PARSERS: dict[str, Callable[[Any], Any]] = {
    "names": _names,
    "margin": _margins,
    "missing": _by_column,
    "real": _by_column,
    "domain": lambda ends: [typed_value("domain", end) for end in ends],
}
