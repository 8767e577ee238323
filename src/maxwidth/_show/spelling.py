"""Spell the arguments that a message names as the flags of the command line."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from typing import Any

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
    if way.value is ...:
        return f"say {flag} COL"
    value = way.value if way.column is None else {way.column: way.value}
    return f"say {_quoted(flag_words(way.argument, value))}"


def with_flag_names(message: str) -> str:
    """Turn each Python argument that a message names into what one types on the command line.

    Text in quotes and the names of files are left alone.

    >>> with_flag_names("Pass sheet=, header_row=0, decimal='comma' or in_order=True.")
    'Pass --sheet, --header-row 0, --decimal comma or --in-order.'
    """
    return _MENTION.sub(_spelt, message)


def with_words(message: str, words: Callable[[str, list[str]], str]) -> str:
    """The same for a page, which has `words` for each argument and the texts of its values.

    >>> with_words("Lower min_ppv, or pass max_cuts=1.", lambda name, texts: " ".join([name.upper(), *texts]))
    'Lower MIN_PPV, or pass MAX_CUTS 1.'
    """

    def spelt(found: re.Match[str]) -> str:
        if (argument := found["name"] or found["bare"]) is None:
            return found[0]
        return words(argument, ["True"] if found["value"] == "True" else _texts(found["value"] or ""))

    return _MENTION.sub(spelt, message)


def flag_words(argument: str, value: Any) -> list[str]:
    """An argument as it is typed on the command line, before the shell's quotes.

    >>> flag_words("missing", {"x": [-9, -8]}), flag_words("by", {"age": [40, 60]})
    (['--missing', 'x=-9', '--missing', 'x=-8'], ['--by', 'age=40,60'])
    """
    flag = flag_name(argument)
    if value is True:
        return [flag]
    if argument == "by" and isinstance(value, Mapping):
        texts = [f"{column}={','.join(map(str, edges))}" for column, edges in value.items()]
    elif isinstance(value, Mapping):
        texts = [f"{column}={one}" for column, own in value.items() for one in _several(own)]
    else:
        texts = list(map(str, _several(value)))
    return [word for text in texts for word in ([f"{flag}={text}"] if text.startswith("-") else [flag, text])]


def _several(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _spelt(found: re.Match[str]) -> str:
    argument = found["name"] or found["bare"]
    if argument is None:
        return found[0]
    if found["value"] in (None, "True"):
        return flag_name(argument)
    return _quoted(flag_words(argument, _texts(found["value"])))


def _texts(values: str) -> list[str]:
    return [value[1:-1] if value[0] in "'\"" else value for value in re.findall(_VALUE, values)]


def _quoted(words: Iterable[str]) -> str:
    """In a form that a shell passes on as it is."""
    parts = (word.partition("=") if word.startswith("--") else ("", "", word) for word in words)
    return " ".join(f"{flag}{equals}{value and shlex.quote(value)}" for flag, equals, value in parts)
