"""Take out of a report's notices what is for the owner of the data alone: quoted cells, and folders."""

import os
import re
from collections.abc import Sequence

from maxwidth._base.text_layout import Notes, Part

# Each kind of sentence that quotes a row, and what a report says in its place.
_QUOTES = {
    r"(Row \d+ of .*?) holds .*": r"\1 could not be used.",
    r"(Rows? \d.*?, and (?:was|were) left out): .*?\.( So w[\w, ]+ other files?\.)?\Z": r"\1.\2",
    r"(Row \d+) \(.*\) (was taken as the header)": r"\1 \2",
    r"The value .*?, (in [\d,]+ rows?.*?, lies apart[^.]*\.).*": r"A value, \1",
    r"The values .*?, (in [\d,]+ rows?.*?, lie apart[^.]*\.).*": r"Some values, \1",
    r"(of the rows are tied) at .*?(, and a cut)": r"\1\2",
}


def for_a_report(parts: Sequence[Part], files: Sequence[str]) -> list[Part]:
    """`files` are the paths that the notices may name."""
    return [
        Notes([_withheld(notice, files) for notice in part.notices]) if isinstance(part, Notes) else part
        for part in parts
    ]


def _withheld(notice: str, files: Sequence[str]) -> str:
    for file in sorted(files, key=len, reverse=True):
        notice = notice.replace(file, os.path.basename(file))
    for quote, instead in _QUOTES.items():
        notice = re.sub(quote, instead, notice, flags=re.DOTALL)
    return notice
