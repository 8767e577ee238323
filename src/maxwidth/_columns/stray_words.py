"""Tell a measurement with a few stray words in it, such as "haemolysed", from a column of categories."""

import re
from collections.abc import Mapping

from maxwidth._base.errors import ChoiceError, Way
from maxwidth._base.wording import listed, shown
from maxwidth._columns.coded import spells_a_number
from maxwidth._columns.coding import Coding
from maxwidth._columns.spellings import censoring_advice

# A number as people write it, with any sign, currency, separators or short unit.
_WRITTEN = re.compile(r"([A-Z]{3} |[^\w#]*)\d+([.,'\s]\d{3})*([.,]\d+)?([eE][+-]?\d+)?(\s[^\d\s]{1,6})?\W*")
# So few numbers are often the names of categories, as in 1, 2 and "3+".
FEW_NUMBERS = 10
_FEW_WORDS = 5
_FEW_ROWS = 0.1


def refuse_stray_words(column: str, numbers: Mapping[str, int], words: Mapping[str, int]) -> None:
    """Stop at a column of numbers with a few words in it, since to pass over it would let a worse column win.

    Each mapping gives the number of rows of each distinct cell.
    """
    rare = sum(words.values()) <= _FEW_ROWS * (sum(words.values()) + sum(numbers.values()))
    if len(numbers) > FEW_NUMBERS:
        stray = rare or len(words) <= _FEW_WORDS
    else:
        stray = rare and len(numbers) > 1 and not any(re.search(r"\d", word) for word in words)
    if words and stray:
        found = sorted(words, key=lambda word: (-words[word], word))[:_FEW_WORDS]
        finding = f"Column {shown(column)} holds numbers, but also {listed(sorted(words), _FEW_WORDS)}."
        advice = next(filter(None, map(censoring_advice, found)), None)
        if_missing = "If that stands for a missing value"
        if advice:
            finding += f" {advice}"
            if_missing = "If it stands for a missing value all the same"
        raise ChoiceError(
            finding,
            Way(if_missing, "missing", found, column),
            Way("If the numbers are names of categories", "categories", [column]),
        )


def holds_readings(column: str, texts: Mapping[str, int], coding: Coding) -> bool:
    """Whether a data frame's column of text is a measurement, as when a word for "missing" has left it as text."""
    blanks = set(coding.missing_texts)
    present = {text: rows for text, rows in texts.items() if text.strip().lower() not in blanks}
    written = {
        text: rows for text, rows in present.items() if spells_a_number(text) or _WRITTEN.fullmatch(text)
    }
    if any(re.fullmatch(r"0\d+", text) for text in written):  # codes, such as 02134
        return False
    refuse_stray_words(column, written, {text: rows for text, rows in present.items() if text not in written})
    if len(written) < len(present):
        return False
    odd = [text for text in written if not spells_a_number(text)]
    if not odd and written and len(present) < len(texts):
        return True
    if len(written) > FEW_NUMBERS:
        if not odd and any("." in text for text in written):  # whole numbers may be codes, such as a shop's
            return True
        raise ChoiceError(
            f"Column {shown(column)} holds numbers as text, such as {shown(min(odd or written))}. If it is a "
            "measurement, convert it to numbers.",
            Way("If they are names of categories", "categories", [column]),
        )
    return False


def refuse_other_text(column: str, texts: Mapping[str, int], coding: Coding) -> None:
    """Stop at stray words in a data frame's column that was named as a measurement."""
    blanks = set(coding.missing_texts)
    numbers = {text: rows for text, rows in texts.items() if spells_a_number(text)}
    words = {
        text: rows
        for text, rows in texts.items()
        if text not in numbers and text.strip().lower() not in blanks
    }
    refuse_stray_words(column, numbers, words)
