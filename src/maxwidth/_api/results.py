"""The results that users get. Each adds, to a record from a lower layer, the ways of showing it.

matplotlib, Polars and Jinja are imported on first use, so that a plain fit does not wait for them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from maxwidth._api.pickling import PublicResult
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.widths import PaperBounds
from maxwidth._fit.evaluation import Learned
from maxwidth._output.studies_text import grey_zone_text, screening_text, stability_text
from maxwidth._output.summary import fit_text
from maxwidth._rules.cuts import Rule
from maxwidth._studies.bootstrap import Resampled
from maxwidth._studies.grey_zone import Zone
from maxwidth._studies.screening import Ranking

if TYPE_CHECKING:
    import polars
    from matplotlib.axes import Axes


class Fit(PublicResult, Learned):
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

    def __init__(
        self,
        rule: Rule,
        certificate: Certificate,
        method: str,
        notices: tuple[str, ...],
        paper: PaperBounds | None,
        **_kept: Any,
    ) -> None:
        super().__init__(rule, certificate, notices, method=method, paper=paper, **_kept)

    @property
    def gamma(self) -> Any:
        """Given a domain, the width at which Theorem 2 is least: the one that "min-bound" chose."""
        return self.paper and self.paper.gamma

    def candidates(self) -> "polars.DataFrame":
        """Every possible single cut, in the direction of `auc`, with its 2x2 counts and observed figures.

        `chosen` marks a cut of the rule. With a margin there are also `width_fp` and `width_fn`. If the tally
        is coarse, the cuts are only those between its cells, and there is a column `coarse` that says so.
        """
        from maxwidth._output.candidates import candidates

        return candidates(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the two classes along x, with the cuts and the margin."""
        from maxwidth._output.class_plot import plot_classes

        return plot_classes(self, ax)

    def plot_roc(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ROC curve, with the rule's point and its guaranteed corner."""
        from maxwidth._output.curve_plots import plot_roc

        return plot_roc(self, ax)

    def plot_width(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of rows that would be wrong, against how far the readings are off."""
        from maxwidth._output.curve_plots import plot_width

        return plot_width(self, ax)

    def to_html(self) -> str:
        """A self-contained page with the summary, the plots and a methods paragraph."""
        from maxwidth._output.report import report

        return report(self)

    def _repr_html_(self) -> str:
        from maxwidth._output.report import summary_html

        return summary_html(self)

    def __str__(self) -> str:
        return fit_text(self)

    def __repr__(self) -> str:
        return f"<Fit: {self.rule}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fit) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.rule)


class GreyZone(PublicResult, Zone):
    """Two cuts whose guarantees hold together. Values in low < x <= high are undecided.

    Attributes
    ----------
    rule_out, rule_in
        What `rule_out` calls negative is ruled out, and what `rule_in` calls positive is ruled in. They are
        the same rule if one cut meets both targets.
    rule_out_certificate, rule_in_certificate
        The first has the guaranteed sensitivity, and the second the guaranteed specificity.
    direction
        "higher" if `low` rules out and `high` rules in; "lower" for the reverse.
    undecided
        The share of these rows that lies between the cuts.
    """

    __module__ = "maxwidth"

    def plot(self, ax: Any = None) -> Any:
        """Draw the two classes along x, with the grey zone."""
        from maxwidth._output.class_plot import plot_grey_zone

        return plot_grey_zone(self, ax)

    def __str__(self) -> str:
        return grey_zone_text(self)

    def __repr__(self) -> str:
        return f"<GreyZone: {self.low} to {self.high}>"


class Stability(PublicResult, Resampled):
    """The spread of a rule over bootstrap resamples. These are estimates, not guarantees.

    Attributes
    ----------
    rule
        The rule from all the rows.
    intervals
        For each of its cuts, the (low, high) percentile interval over the resamples that gave as many cuts.
        It is empty if none did.
    cut_counts
        For each number of cuts, the share of the resamples that gave it.
    out_of_bag
        For each figure, its spread on the rows that a resample left out, with width errors as wrong.
    """

    __module__ = "maxwidth"

    def __str__(self) -> str:
        return stability_text(self)

    def __repr__(self) -> str:
        return f"<Stability over {self.repeats:,} resamples of: {self.rule}>"


@dataclass(frozen=True, repr=False)
class Screening(Ranking, Sequence[Fit]):
    """One `Fit` for each column, the best guarantee first. Index it by rank, or by a column's name.

    Each bound is computed at delta divided by the number of columns, so it holds for whichever column you
    take. `skipped` has the (column, reason) of every other column.
    """

    __module__ = "maxwidth"

    fits: tuple[Fit, ...]

    @property
    def best(self) -> Fit:
        return self.fits[0]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str):
            return {fit.rule.feature: fit for fit in self.fits}[index]
        return self.fits[index]

    def __iter__(self) -> Iterator[Fit]:
        return iter(self.fits)

    def __len__(self) -> int:
        return len(self.fits)

    def __str__(self) -> str:
        return screening_text(self)

    def __repr__(self) -> str:
        return f"<Screening of {len(self):,} columns, best: {self.best.rule}>"
