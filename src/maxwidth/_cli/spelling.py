"""Spell the arguments that a message names as the flags of the command line."""

import re
import shlex
from collections.abc import Iterable

from maxwidth._base.declared import options_of
from maxwidth._base.errors import Way
from maxwidth._fit.options import Options

_OTHER_FLAGS = {
    "names": "--name",
    "as_json": "--json",
    "pos_label": "--positive",
    "categories": "--category",
    "features": "--feature",
}
# No sentence has these as ordinary words, so they name an argument even with no equals sign.
_UNMISTAKABLE = [
    name
    for name in (
        *options_of(Options),
        "max_error",
        "rows_are",
        "max_cost",
        "max_weight",
        "sampling_weight",
        "if_flagged",
        "if_cleared",
        "max_bands",
        "min_share",
        "max_columns",
        "max_points",
        "min_flagged",
        "max_missing",
        "pos_label",
        "sample_weight",
        "held_out",
        "at_least",
        "at_most",
    )
    if "_" in name
]
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_VALUE = rf"(?:{_QUOTED}|-?(?:inf|\d+(?:\.\d+)?(?:e[+-]?\d+)?))"
_MENTION = re.compile(
    rf"""
    (?<!\w){_QUOTED} | ^\S+:                # the user's own text, or the file that an error is about
    | (?<![^\s(])                           # a mention begins a word,
      (?: (?P<name>[a-z][a-z_]*) = (?P<value> True | {_VALUE} | \[{_VALUE}(?:,\ {_VALUE})*\] )?
        | (?P<bare>{"|".join(_UNMISTAKABLE)}) )
      (?= [.,;:?)]* (?:\s|$) )              # ends one,
      (?! (?:[^.,;:'"]|\.\d)* \.[A-Za-z] )  # and does not run on to a file's ending, as in dose=5 mg.csv
    """,
    re.VERBOSE,
)


def flag_name(argument: str) -> str:
    return _OTHER_FLAGS.get(argument, f"--{argument.replace('_', '-')}")


def as_flags(way: Way) -> str:
    """The advice to give one answer to a `ChoiceError`, such as "say --missing x=-999"."""
    flag = flag_name(way.argument)
    if way.value is True:
        return f"say {flag}"
    if way.value is ...:
        return f"say {flag} COL"
    if way.argument == "by":
        return f"say {_typed(flag, [f'{way.column}=' + ','.join(map(str, way.value))])}"
    values = way.value if isinstance(way.value, list) else [way.value]
    texts = (str(value) if way.column is None else f"{way.column}={value}" for value in values)
    return f"say {_typed(flag, texts)}"


def with_flag_names(message: str) -> str:
    """Turn each Python argument that a message names into what one types on the command line.

    Text in quotes and the names of files are left alone.

    >>> with_flag_names("Pass sheet=, header_row=0, decimal='comma' or in_order=True.")
    'Pass --sheet, --header-row 0, --decimal comma or --in-order.'
    """
    return _MENTION.sub(_spelt, message)


def _spelt(found: re.Match[str]) -> str:
    argument = found["name"] or found["bare"]
    if argument is None:
        return found[0]
    if found["value"] in (None, "True"):
        return flag_name(argument)
    values = re.findall(_VALUE, found["value"])
    texts = (value[1:-1] if value[0] in "'\"" else value for value in values)
    return _typed(flag_name(argument), texts)


def _typed(flag: str, values: Iterable[str]) -> str:
    """The flag once for each value, in a form that a shell passes on as it is."""
    return " ".join(f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}" for value in values)
