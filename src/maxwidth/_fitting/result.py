"""The result of a fit."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from maxwidth._certificate.result import Certificate
from maxwidth._certificate.roc import Auc, area_under_curve
from maxwidth._certificate.widths import PaperBounds
from maxwidth._fitting.options import Options
from maxwidth._values.rule import Rule
from maxwidth._values.scale import Scale
from maxwidth._values.tally import Tally

if TYPE_CHECKING:
    import polars
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A rule with its evidence. Printing it gives a summary.

    It keeps a tally of at most 65,536 cells, and none of the rows. The AUC, the plots and `candidates` come
    from that tally, and say when a cell of it holds several values.

    Attributes
    ----------
    rule
        The cuts and labels, to predict with and to save.
    certificate
        The rule's figures on these rows, and their limits in the population.
    method
        The learner that chose the rule.
    notices
        Sentences about anything that deserves a second look.
    paper
        Given a domain, the paper's own bounds for the rule.
    """

    __module__ = "maxwidth"

    rule: Rule
    certificate: Certificate
    method: str
    notices: tuple[str, ...]
    paper: PaperBounds | None
    _tally: Tally
    _scale: Scale
    _options: Options | None
    _unmeasured: tuple[int, int] = (0, 0)

    @property
    def gamma(self) -> Any:
        """Given a domain, the width at which Theorem 2 is least: the one that "min-bound" chose."""
        return self.paper and self.paper.gamma

    @property
    def auc(self) -> Auc | None:
        """The area under the ROC curve, with DeLong's interval. It is None if there is only one class."""
        return area_under_curve(self._tally, self.rule.direction, self.certificate.confidence)

    def candidates(self) -> "polars.DataFrame":
        """Every possible single cut, in the direction of `auc`, with its 2x2 counts and observed figures.

        `chosen` marks a cut of the rule. With a margin there are also `width_fp` and `width_fn`. If the tally
        is coarse, the cuts are only those between its cells, and there is a column `coarse` that says so.
        """
        from maxwidth._presentation.candidates import candidates

        return candidates(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the two classes along x, with the cuts and the margin."""
        from maxwidth._presentation.class_plot import plot_classes

        return plot_classes(self, ax)

    def plot_roc(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ROC curve, with the rule's point and its guaranteed corner."""
        from maxwidth._presentation.curve_plots import plot_roc

        return plot_roc(self, ax)

    def plot_width(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of rows that would be wrong, against how far the readings are off."""
        from maxwidth._presentation.curve_plots import plot_width

        return plot_width(self, ax)

    def to_html(self) -> str:
        """A self-contained page with the summary, the plots and a methods paragraph."""
        from maxwidth._presentation.report import report

        return report(self)

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON, which `Rule.from_json` also reads."""
        auc = self.auc
        saved = {
            "rule": self.rule.to_dict(),
            "method": self.method,
            "notices": list(self.notices),
            "certificate": self.certificate.to_dict(),
            "auc": auc and auc.to_dict(),
        }
        return saved | ({"paper": self.paper.to_dict()} if self.paper else {})

    def _repr_html_(self) -> str:
        from maxwidth._presentation.report import summary_html

        return summary_html(self)

    def __str__(self) -> str:
        from maxwidth._presentation.summary import fit_text

        return fit_text(self)

    def __repr__(self) -> str:
        return f"<Fit: {self.rule}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fit) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.rule)


def with_notices(result: Fit, notices: tuple[str, ...]) -> Fit:
    return replace(result, notices=(*notices, *result.notices))
