"""The section that sets a rule's figures on the rows that it was saved with beside those on new rows."""

from typing import TypeAlias

from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import printable, series
from maxwidth._show.page import Section

# A line for each figure: its name, and its text in development and in validation. The first counts the rows.
Development: TypeAlias = tuple[tuple[str, str, str], ...]
_MOST_IN_A_SENTENCE = 6


def development_sections(lines: Development) -> list[Section]:
    if not lines:
        return []
    rows = [["", "development", "validation"], *([printable(name), *texts] for name, *texts in lines)]
    clauses = [f"the {name} was {before}" for name, before, _ in lines[1 : 1 + _MOST_IN_A_SENTENCE]]
    return [
        Section(
            "Development and validation",
            ["Beside the figures that were saved with the rule", TextTable(rows, "<>>")],
            findings=f"In development, on {lines[0][1]} observations, {series(clauses)}.",
        )
    ]
