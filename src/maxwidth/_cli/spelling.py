"""Spell the arguments that a message names as the flags of the command line."""

import re
import shlex

from maxwidth._analyses.watch.promises import GIVEN
from maxwidth._base.declared import options_of
from maxwidth._base.errors import Way
from maxwidth._fit.options import Options


def flag_name(argument: str) -> str:
    return {"pos_label": "--positive", "categories": "--category"}.get(
        argument, f"--{argument.replace('_', '-')}"
    )


def as_flags(way: Way) -> str:
    """What to type, in a form that a shell passes on as it is."""
    name = flag_name(way.argument)
    if way.value is True:
        return f"say {name}"
    if way.value is ...:
        return f"say {name} COL"
    values = way.value if isinstance(way.value, list) else [way.value]
    texts = (str(value) if way.column is None else f"{way.column}={value}" for value in values)
    return "say " + " ".join(
        f"{name}{'=' if text.startswith('-') else ' '}{shlex.quote(text)}" for text in texts
    )


def with_flag_names(message: str) -> str:
    """Spell the library's option names as flags, but leave alone the users' text, which is in quotes."""
    names = (*options_of(Options), "pos_label", "sample_weight", "held_out", "at_least", "at_most", *GIVEN)
    options = "|".join(name for name in names if "_" in name)
    pattern = rf"""(?<!\w)'[^']*'|"[^"]*"|(?<![\w/.-])(?:({options})\b|(method|direction|objective)(?==))"""

    def spelt(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return flag_name(name) if name else found[0]

    return re.sub(pattern, spelt, message.replace("outside=True", "--outside"))
