"""The HTML report, and the picture that `--plot` writes."""

import base64
import io
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from maxwidth._fitting.result import Fit
from maxwidth._presentation import summary
from maxwidth._presentation.lettering import lettered, svg_with_text
from maxwidth._presentation.methods import methods_text
from maxwidth._values.errors import printable

_TEMPLATES = Environment(
    loader=PackageLoader("maxwidth._presentation"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
)


def summary_html(result: Fit) -> str:
    return _TEMPLATES.get_template("summary.html").render(_summary(result))


def report(result: Fit, sections: Sequence[tuple[str, str]] = ()) -> str:
    """`sections` are further headings, each with plain text."""
    names = printable(" ".join(map(str, (result.rule.feature, *result.rule.labels))))
    plots = {
        # Where no font here has the names, the reader's browser may have one.
        "classes": _image(result.plot, (9, 4), "png" if lettered(names)[0] == names else "svg"),
        "roc": _image(result.plot_roc, (4.5, 4.2)),
        "width": _image(result.plot_width, (4.5, 4.2)),
    }
    return _TEMPLATES.get_template("report.html").render(
        _summary(result), plots=plots, methods=methods_text(result), sections=sections
    )


def save_plot(
    draw: Callable[[Any], Any], file: BinaryIO, kind: str, size: tuple[float, float] = (8, 4)
) -> None:
    """Draw on a figure of its own, so that no window opens and pyplot's state is left alone."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained")
    with svg_with_text() if kind == "svg" else nullcontext():
        draw(figure.subplots())
        figure.savefig(file, format=kind, dpi=150)


def _summary(result: Fit) -> dict[str, Any]:
    sentences = summary.small_print(result.certificate), summary.auc_text(result), summary.paper_text(result)
    return {
        "rule": str(result.rule),
        "rows": summary.rows_line(result),
        "table": summary.figure_rows(result.certificate),
        "sentences": [sentence for sentence in sentences if sentence],
        "notices": result.notices,
    }


def _image(draw: Callable[[Any], Any], size: tuple[float, float], kind: str = "png") -> str:
    picture = io.BytesIO()
    save_plot(draw, picture, kind, size)
    return f"data:image/{'svg+xml' if kind == 'svg' else kind};base64,{base64.b64encode(picture.getvalue()).decode()}"
