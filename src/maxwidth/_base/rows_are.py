"""Call the rows what the user calls them, such as patients, in whatever is being written."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown

_OURS = r"\b(?P<article>[Aa]n? )?(?P<noun>[Rr]ow|[Oo]bservation)(?P<plural>s)?\b"
_SINGULARS = (
    *(("people", "person"), ("children", "child"), ("men", "man"), ("mice", "mouse"), ("teeth", "tooth")),
    *(("calves", "calf"), ("ouses", "ouse"), ("series", "series"), ("species", "species")),
    *(("ies", "y"), ("sses", "ss"), ("ches", "ch"), ("shes", "sh"), ("xes", "x"), ("uses", "us"), ("s", "")),
)

_reword: ContextVar[Callable[[str], str]] = ContextVar("reword", default=str)


def in_users_words(text: str) -> str:
    return _reword.get()(text)


@contextmanager
def rows_called(plural: str | None, names: Iterable[str]) -> Iterator[None]:
    """The `names` are the user's own, such as a category "front row", and stay as they are."""
    if plural is None:
        yield
        return
    if not isinstance(plural, str) or not plural.strip():
        raise InputError(f"rows_are must be a word in the plural, such as 'patients'; got {shown(plural)}.")
    ending, instead = next((pair for pair in _SINGULARS if plural.endswith(pair[0])), ("", ""))
    singular = plural.removesuffix(ending) + instead
    kept = sorted((name for name in names if re.search(_OURS, name)), key=len, reverse=True)
    pattern = re.compile("|".join([*map(re.escape, kept), _OURS]))

    def theirs(found: re.Match[str]) -> str:
        if not found["noun"]:
            return found[0]
        words = plural if found["plural"] else singular
        if found["article"]:
            words = f"{'an' if words[:1].lower() in 'aeio' else 'a'} {words}"
        return words[:1].upper() + words[1:] if found[0][0].isupper() else words

    token = _reword.set(lambda text: pattern.sub(theirs, text))
    try:
        yield
    finally:
        _reword.reset(token)
