"""`Fit`: a cut-off or a range, with its evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from maxwidth._analyses.cutoff.other_cuts import other_cuts, refuse_a_sample
from maxwidth._analyses.cutoff.page import fit_page
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._columns.column import EXACT_INTEGERS
from maxwidth._columns.scale import Scale
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.partial_auc import PartialAuc, RocPart, partial_area, read_part
from maxwidth._evidence.roc import Auc, area_under_curve, as_population
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.options import Options
from maxwidth._rules.cuts import Rule
from maxwidth._show.page import Page
from maxwidth._show.result import Result
from maxwidth._sources.source import Source
from maxwidth._tally.tally import Tally

if TYPE_CHECKING:
    import polars
    from matplotlib.axes import Axes

    from maxwidth._analyses.groups.result import GroupFit
    from maxwidth._analyses.stability.result import Stability
    from maxwidth._rules.by_group import GroupRule

# The method of a rule that the user brought.
GIVEN = "given"


def plain_part(part: RocPart | None) -> tuple[str, float, float] | None:
    """As a result keeps it, so that its pickle names no private class."""
    return None if part is None else (part.over, part.low, part.high)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """A rule with its evidence. Printing it gives a summary.

    It keeps a tally of at most 65,536 cells. The AUC, the plots and `candidates` come from that tally, and say when a
    cell of it holds several values. With clusters it also keeps up to 131,072 rows, without the clusters' names.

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
    best_observed
        The rule with as many cuts that scores best on the rows that chose this one, with no margin, and with any
        targets met on those rows alone. With the objective "youden", it is what cutpointr and pROC print.
    groups
        With `by`, a cut for each group, as `fit_by` gives it. `predict`, `certify` and `watch` then use those
        cuts, whether they are given the result or its saved file.
    stability
        With `repeats`, the rule's `Stability`.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _deploys = True

    rule: Rule
    certificate: Certificate
    method: str
    notices: tuple[Notice, ...]
    paper: PaperBounds | None
    _: KW_ONLY
    best_observed: Rule | None = None
    groups: "GroupFit | None" = None
    stability: "Stability | None" = None
    _options: Options
    _tally: Tally
    _scale: Scale
    _unmeasured: tuple[int, int] = (0, 0)  # the (negative, positive) rows that had a label but no value
    _roles: Mapping[str, Any] | None = None  # as `Declarations.roles` gives them
    _roc_part: tuple[str, float, float] | None = None  # over which a partial AUC was asked for
    # What `other_cuts.py` needs, beyond the tally, to count another cut exactly:
    _held_out: Tally | None = None  # the rows of the certificate, if they are not all the rows
    _cluster_rows: tuple[Any, ...] | None = None  # keys, classes, counts and clusters
    _counted_cuts: tuple[Any, ...] | None = None  # some cuts, and the `EdgeTotals` at their edges
    _source_again: Callable[[], Source] | None = None  # the rows of a file, where those are not enough

    @property
    def gamma(self) -> Any:
        """Given a domain, the width at which Theorem 2 is least: the one that "min-bound" chose."""
        return self.paper and self.paper.gamma

    @property
    def auc(self) -> Auc | None:
        """The area under the ROC curve, with DeLong's interval. It is None if there is only one class."""
        direction = self.rule.direction or self._options.direction
        return area_under_curve(self._curve, direction, self.certificate.confidence)

    def partial_auc(
        self,
        *,
        specificity: tuple[float, float] | None = None,
        sensitivity: tuple[float, float] | None = None,
    ) -> PartialAuc | None:
        """The area under a part of the ROC curve, such as `specificity=(0.9, 1)`. It is None with only one class."""
        part = read_part(specificity, sensitivity)
        if part is None:
            raise InputError("Give a range of specificity or of sensitivity, such as specificity=(0.9, 1).")
        return partial_area(self._curve, auc.direction, part) if (auc := self.auc) else None

    def candidates(self) -> "polars.DataFrame":
        """Every possible single cut, in the direction of `auc`, with its 2x2 counts and observed figures.

        `chosen` marks a cut of the rule. With a margin there are also `width_fp` and `width_fn`. If the tally
        is coarse, the cuts are only those between its cells, and there is a column `coarse` that says so.
        """
        from maxwidth._analyses.cutoff.candidates import candidates

        refuse_a_sample(self)
        return candidates(self)

    def other_cuts(self) -> list[tuple[Rule, Certificate]]:
        """Up to 600 single cuts, in rising order, each with its certificate on this fit's rows and terms.

        The bounds are those of a search, so they hold for whichever you prefer. `plot_cuts` shows these.
        """
        return [(cut.rule, cut.certificate) for cut in other_cuts(self)]

    def plot_roc(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ROC curve, with the rule's point and its guaranteed corner."""
        return self.plot(ax, kind="roc")

    def plot_width(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of rows that would be wrong, against how far the readings are off."""
        return self.plot(ax, kind="width")

    def plot_precision_recall(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the precision against the recall, with the rule's point and its guaranteed corner."""
        return self.plot(ax, kind="precision-recall")

    def plot_flow(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the flow of rows from the data to the rule's calls."""
        return self.plot(ax, kind="flow")

    def plot_cuts(
        self, ax: "Axes | None" = None, *, figures: Sequence[str] = ("sensitivity", "specificity")
    ) -> "Axes":
        """Draw some figures against the place of the cut. Each one's guaranteed band holds at every cut at once."""
        from maxwidth._analyses.cutoff.cut_plot import plot_cuts

        return plot_cuts(self, other_cuts(self), ax, figures)

    def to_dict(self) -> dict[str, Any]:
        auc = self.auc
        saved: dict[str, Any] = {
            "rule": self.rule.to_dict(),
            "method": self.method,
            "notices": list(self.notices),
            "certificate": self.certificate.to_dict(),
            "auc": auc and auc.to_dict(),
            "roles": dict(self._roles or {}),
            "best_observed": self.best_observed and self.best_observed.to_dict(),
        }
        if not self._was_learned:
            del saved["method"], saved["best_observed"]
        if self.paper:
            saved["paper"] = self.paper.to_dict()
        if self._roc_part:
            area = self._asked_area
            saved["partial_auc"] = area and area.to_dict()
        if self.groups:
            saved |= self.groups._beside_pooled()
        if self.stability:
            saved["stability"] = self.stability.to_dict()
        return saved

    def _page(self) -> Page:
        return fit_page(self)

    @property
    def _deployed(self) -> "Rule | GroupRule":
        """The rule that its saved file gives."""
        return self.groups.rule if self.groups else self.rule

    @property
    def _asked(self) -> Options | None:
        """The options, if they chose the rule."""
        return self._options if self._was_learned else None

    @property
    def _was_learned(self) -> bool:
        return self.method != GIVEN

    @property
    def _asked_area(self) -> PartialAuc | None:
        auc = self.auc
        if auc is None or self._roc_part is None:
            return None
        return partial_area(self._curve, auc.direction, RocPart(*self._roc_part))

    @property
    def _curve(self) -> Tally:
        """The tally from which the ROC curve follows. A sample's has so many rows that none is lost in rounding."""
        return as_population(self._tally, 2**30) if self.certificate.max_weight else self._tally

    @property
    def _is_split(self) -> bool:
        """Whether some rows chose the rule and the others certified it."""
        return self.certificate.rows < self._tally.rows

    @property
    def _on_whole_numbers(self) -> bool:
        ends = np.append(self._tally.low, self._tally.high)
        return not self._scale.unit and bool(
            np.all((ends == np.floor(ends)) & (np.abs(ends) < EXACT_INTEGERS))
        )

    def __repr__(self) -> str:
        return f"<Fit: {self.rule}>"
