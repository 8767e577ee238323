"""The HTML report, and the picture that `--plot` writes."""

import base64
import io
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from maxwidth._base.wording import printable
from maxwidth._evidence.text import figure_rows, small_print
from maxwidth._fit.evaluation import Learned
from maxwidth._output import summary
from maxwidth._output.class_plot import plot_classes
from maxwidth._output.curve_plots import plot_roc, plot_width
from maxwidth._output.lettering import lettered, svg_with_text
from maxwidth._output.methods import methods_text

_TEMPLATES = Environment(
    loader=PackageLoader("maxwidth._output"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: printable(value, keep="\n\t") if type(value) is str else value,
)


def summary_html(result: Learned) -> str:
    return _TEMPLATES.get_template("summary.html").render(_summary(result))


def report(result: Learned, sections: Sequence[tuple[str, str]] = ()) -> str:
    """`sections` are further headings, each with plain text."""
    names = printable(" ".join(map(str, (result.rule.feature, *result.rule.labels))))
    plots = {
        # Where no font here has the names, the reader's browser may have one.
        "classes": _image(
            partial(plot_classes, result), (9, 4), "png" if lettered(names)[0] == names else "svg"
        ),
        "roc": _image(partial(plot_roc, result), (4.5, 4.2)),
        "width": _image(partial(plot_width, result), (4.5, 4.2)),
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


def _summary(result: Learned) -> dict[str, Any]:
    sentences = small_print(result.certificate), summary.auc_text(result), summary.paper_text(result)
    return {
        "rule": str(result.rule),
        "rows": summary.rows_line(result),
        "table": figure_rows(result.certificate),
        "sentences": [sentence for sentence in sentences if sentence],
        "notices": result.notices,
    }


def _image(draw: Callable[[Any], Any], size: tuple[float, float], kind: str = "png") -> str:
    picture = io.BytesIO()
    save_plot(draw, picture, kind, size)
    return f"data:image/{'svg+xml' if kind == 'svg' else kind};base64,{base64.b64encode(picture.getvalue()).decode()}"
