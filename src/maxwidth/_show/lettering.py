"""Draw users' column names and labels in any script, with no empty boxes or warnings from matplotlib.

Each character gets an installed font that has it. One that no font has is written as an escape, such as \\x1b.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache

from matplotlib import rc_context, rcParams
from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font

from maxwidth._base.wording import escaped, printable

# These have a box for every character.
_PLACEHOLDERS = re.compile("last ?resort|adobe (blank|notdef)", re.IGNORECASE)
_REGULAR = 400

_viewer_has_fonts = ContextVar("viewer_has_fonts", default=False)


def lettered(text: str) -> tuple[str, list[str]]:
    """The text as it can be drawn without a warning, and the font families to draw it in."""
    text, families = printable(text), list(rcParams["font.family"])
    lacking = frozenset(character for character in text if not character.isascii())
    for family in families:
        lacking = _not_in(family, lacking)
    fallbacks, lacking = _fallbacks(lacking)
    if not _viewer_has_fonts.get():
        text = "".join(escaped(character) if character in lacking else character for character in text)
    return text, [*families, *fallbacks]


@contextmanager
def svg_with_text() -> Iterator[None]:
    """An SVG that is drawn and saved in here holds text and not outlines, so its viewer supplies the fonts."""
    token = _viewer_has_fonts.set(True)
    try:
        with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            yield
    finally:
        _viewer_has_fonts.reset(token)


def _not_in(family: str, characters: frozenset[str]) -> frozenset[str]:
    return characters and _without_glyph(findfont(FontProperties(family=[family])), characters)


def _without_glyph(path: str, characters: frozenset[str]) -> frozenset[str]:
    try:
        font = get_font(path)
    except (OSError, RuntimeError):  # removed or damaged since matplotlib listed it
        return characters
    if _PLACEHOLDERS.search(font.family_name):
        return characters
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))


@cache
def _fallbacks(lacking: frozenset[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    """A few installed families that have these characters, and the characters that none has."""
    if not lacking:
        return (), lacking
    _list_new_fonts()
    upright = (font for font in fontManager.ttflist if font.style == "normal")
    left = {font: len(_without_glyph(font.fname, lacking)) for font in upright}
    families = []
    # The fullest first, so that a word is in one font; then regular and sans-serif, like the rest of the plot.
    for font in sorted(left, key=lambda f: (left[f], f.weight != _REGULAR, "Sans" not in f.name, f.name)):
        if _without_glyph(font.fname, lacking) == lacking:
            continue
        if font.weight != _REGULAR:  # matplotlib would log that the family has no regular weight
            fontManager.ttflist.append(replace(font, weight=_REGULAR))
        families.append(font.name)
        lacking = _not_in(font.name, lacking)
    return tuple(families), lacking


@cache
def _list_new_fonts() -> None:
    """matplotlib lists the system's fonts when it first runs, and misses those installed later."""
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(Exception):  # as matplotlib skips a font that it cannot read
            fontManager.addfont(path)
