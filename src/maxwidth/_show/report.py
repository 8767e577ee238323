"""The report: a `Page` as one HTML file that works offline.

It is made to be sent to others, so it gives no row back: see `round_cuts`, `blurring` and `Notice.in_a_report`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from maxwidth._base.notice import Notice
from maxwidth._base.rows_are import in_users_words
from maxwidth._base.text_layout import Part, TextTable, as_text
from maxwidth._base.wording import RIGHT_TO_LEFT, printable
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._show.page import Page, Plot, reworded
from maxwidth._show.pictures import Picture, picture
from maxwidth._version import VERSION

_TEMPLATES = Environment(
    loader=PackageLoader("maxwidth._show"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
)


def _words(text: str) -> Markup:
    """Text for the page's body. A notice may be about the file's own rows, and keeps that word."""
    text = printable(text if isinstance(text, Notice) else in_users_words(text), keep="\n\t")
    return Markup(RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


_TEMPLATES.filters.update(words=_words, plain_words=in_users_words)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}


class Front(NamedTuple):
    """The opening of a report on cuts along one measurement, which takes the place of a page's parts and plots."""

    along: Sequence[Picture]  # the classes along the measurement: for a wide screen, and for a phone
    tables: Sequence[Part]
    small_print: Part
    remarks: Sequence[Part]
    flow: TextTable
    diagram: Picture
    roc: Picture | None = None
    plots: Sequence[Picture] = ()
    movable: Mapping[str, Any] | None = None  # what the script needs to move the cut
    fixed: str = ""  # or why it cannot be moved


def parts_html(parts: Sequence[Part]) -> str:
    """For a notebook."""
    return _TEMPLATES.get_template("summary.html").render(parts=parts)


def report(page: Page, call: str | None, spell: Callable[[str], str]) -> str:
    def public(parts: Sequence[Part]) -> list[Part]:
        return reworded(parts, lambda notice: spell(notice.in_a_report))

    if page.front:
        front = page.front()
        template = "cuts.html"
        body = front._replace(remarks=public(front.remarks))._asdict()
        blurred = True
    else:
        plots = page.plots()
        template = "page.html"
        body = {"parts": public(page.parts), "plots": _pictures(plots, page.summary())}
        blurred = any(plot.blurred for plot in plots.values())
    sections = [*page.before, *page.details, *page.after]
    methods = [page.methods, *(one.methods for one in sections), f"The analysis used maxwidth {VERSION}."]
    findings = [page.findings, *(one.findings for one in sections)]
    return _TEMPLATES.get_template(template).render(
        title=page.title,
        checklist=[line.removeprefix("  [ ] ") for line in page.checklist],
        rows=page.rows,
        broken=[getattr(text, "in_a_report", text) for text in page.broken],
        **body,
        sections=[(one.heading, public(one.parts), _pictures(one.plots(), one.parts)) for one in sections],
        methods=" ".join(filter(None, methods)),
        findings=" ".join(filter(None, findings)),
        call=call,
        version=VERSION,
        seed=page.seed,
        blurred=blurred,
        fewest=FEWEST_ROWS,
    )


def _pictures(plots: Mapping[str, Plot], beside: Sequence[Part]) -> list[Picture]:
    """The parts `beside` the plots have every name that those show."""
    names = as_text(beside).replace("\n", " ")
    return [picture(one.blurred or one.draw, one.size, one.words, names) for one in plots.values()]
