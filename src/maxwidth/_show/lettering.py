"""Draw users' column names and labels in any script, with no empty boxes or warnings from matplotlib.

matplotlib takes a list of font families, and draws each character in the first that has it. A character that none has
is written as an escape, such as \\x1b.
"""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from rich.cells import cell_len

from maxwidth._base.rows_are import in_users_words
from maxwidth._base.wording import escaped, isolated, printable, shortened

# How the names of the fallback families begin. Noto has a family for each script, such as Noto Sans Thai.
_FALLBACKS = (
    *("Noto Sans", "Droid Sans", "WenQuanYi", "Source Han Sans", "IPAGothic", "Nanum", "Lohit"),  # Linux
    *("Arial Unicode", "Hiragino Sans", "PingFang", "Apple SD Gothic"),  # macOS
    *("Segoe UI", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee"),  # Windows
    "STIXGeneral",  # which comes with matplotlib
)
_REGULAR = 400
# Room for a rule with three names of 100 characters. Beyond that, a text would leave none for the plot.
LONGEST_TEXT = 400

_viewer_has_fonts = ContextVar("viewer_has_fonts", default=False)


def wrapped(text: str, width: int) -> dict[str, Any]:
    """The properties of a plain text in lines of so many letters. A dollar sign starts no formula."""
    lines, families = [], list[str]()
    for line in text.split("\n"):
        line, own = lettered(shortened(line, LONGEST_TEXT))
        lines += textwrap.wrap(line, max(width * len(line) // max(cell_len(line), 1), 1))
        families += own
    drawn = "\n".join(map(isolated, lines))
    return {"text": drawn, "fontfamily": list(dict.fromkeys(families)), "parse_math": False}


def lettered(text: str) -> tuple[str, list[str]]:
    """The text as it can be drawn without a warning, and the font families to draw it in."""
    text = printable(in_users_words(text))
    families = list(rcParams["font.family"])
    lacking = {character for character in text if not character.isascii()}
    for family in families:
        lacking -= _drawn_by(family, lacking)
    for family in _installed_fallbacks() if lacking else ():
        if drawn := _drawn_by(family, lacking):
            families.append(family)
            lacking -= drawn
    if not _viewer_has_fonts.get():
        text = "".join(escaped(character) if character in lacking else character for character in text)
    return text, families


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


def _installed_fallbacks() -> list[str]:
    """matplotlib would log a warning about a family that is not installed, or that has no regular weight."""
    regular = sorted({font.name for font in fontManager.ttflist if font.weight == _REGULAR})
    return [name for start in _FALLBACKS for name in regular if name.startswith(start)]


def _drawn_by(family: str, characters: set[str]) -> set[str]:
    if not characters:
        return set()
    font = get_font(findfont(FontProperties(family=[family])))
    return {character for character in characters if font.get_char_index(ord(character))}
