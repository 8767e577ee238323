"""Take out of a report's notices what is for the owner of the data alone: quoted cells, and folders."""

import re
from collections.abc import Sequence

from maxwidth._base.notice import Notice
from maxwidth._base.text_layout import Notes, Part

# The error about a bad cell, where a plain text gives it as the reason for passing over a column or a group.
_BAD_CELL = re.compile(r"(Row \d+) (?:of .*? )??(of column .*?) holds .*", re.DOTALL)


def for_a_report(parts: Sequence[Part]) -> list[Part]:
    return [Notes(list(map(_withheld, part.notices))) if isinstance(part, Notes) else part for part in parts]


def _withheld(notice: str) -> str:
    if isinstance(notice, Notice):
        return notice.in_a_report
    return _BAD_CELL.sub(r"\1 \2 could not be used.", notice)
