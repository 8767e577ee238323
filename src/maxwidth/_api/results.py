"""The results that users get. Each adds, to a record from a lower layer, the ways of showing it.

matplotlib, Polars and Jinja are imported on first use, so that a plain fit does not wait for them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from maxwidth._analyses.comparison.pairs import Compared
from maxwidth._analyses.cutoff.other_cuts import other_cuts, report_cuts
from maxwidth._analyses.cutoff.result import Learned
from maxwidth._analyses.cutoff.studies_text import (
    comparison_summary,
    ranking_summary,
    stability_summary,
    zone_summary,
)
from maxwidth._analyses.cutoff.summary import summary
from maxwidth._analyses.grey_zone.cuts import Zone
from maxwidth._analyses.planning.page import plan_summary
from maxwidth._analyses.planning.sizes import Planned
from maxwidth._analyses.screening.columns import Ranking
from maxwidth._analyses.stability.bootstrap import Resampled
from maxwidth._base.text_layout import Part
from maxwidth._base.wording import listed
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.saved import same_findings
from maxwidth._evidence.widths import PaperBounds
from maxwidth._rules.cuts import Rule
from maxwidth._show.result import Saveable, Shown

if TYPE_CHECKING:
    import polars
    from matplotlib.axes import Axes


class Fit(Shown, Learned, Saveable):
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
        from maxwidth._analyses.cutoff.candidates import candidates

        return candidates(self)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the two classes along x, with the cuts and the margin."""
        from maxwidth._analyses.cutoff.class_plot import plot_classes

        return plot_classes(self, ax)

    def plot_roc(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the ROC curve, with the rule's point and its guaranteed corner."""
        from maxwidth._analyses.cutoff.curve_plots import plot_roc

        return plot_roc(self, ax)

    def plot_width(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the share of rows that would be wrong, against how far the readings are off."""
        from maxwidth._analyses.cutoff.curve_plots import plot_width

        return plot_width(self, ax)

    def plot_precision_recall(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the precision against the recall, with the rule's point and its guaranteed corner."""
        from maxwidth._analyses.cutoff.curve_plots import plot_precision_recall

        return plot_precision_recall(self, ax)

    def plot_cuts(
        self, ax: "Axes | None" = None, *, figures: Sequence[str] = ("sensitivity", "specificity")
    ) -> "Axes":
        """Draw some figures against the place of the cut. Each one's guaranteed band holds at every cut at once."""
        from maxwidth._analyses.cutoff.cut_plot import plot_cuts

        return plot_cuts(self, other_cuts(self), ax, figures)

    def plot_flow(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the flow of rows from the data to the rule's calls."""
        from maxwidth._analyses.cutoff.flow import flow_of, plot_flow

        return plot_flow(flow_of(self), ax)

    def other_cuts(self) -> list[tuple[Rule, Certificate]]:
        """Up to 600 single cuts, in rising order, each with its certificate on this fit's rows and terms.

        The limits are those of a search, so they hold for whichever you prefer. `plot_cuts` shows these.
        """
        return [(cut.rule, cut.certificate) for cut in other_cuts(self)]

    def to_html(self) -> str:
        """A page that works offline, with tables, plots, methods and results paragraphs, and a movable cut.

        It is made to be sent to others: the cut stops at round values at least 5 rows apart, and no row is drawn alone.
        """
        from maxwidth._show.report import report

        return report(self, lambda: report_cuts(self))

    def _parts(self) -> list[Part]:
        return summary(self)

    def __repr__(self) -> str:
        return f"<Fit: {self.rule}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Fit) and same_findings(self.to_dict(), other.to_dict())

    def __hash__(self) -> int:
        return hash(self.rule)


class GreyZone(Shown, Zone, Saveable):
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
    rule
        Both cuts as one `Bands`, with "retest" between them.
    undecided
        The share of these rows that lies between the cuts.
    """

    __module__ = "maxwidth"

    def plot(self, ax: Any = None) -> Any:
        """Draw the two classes along x, with the grey zone."""
        from maxwidth._analyses.cutoff.class_plot import plot_grey_zone

        return plot_grey_zone(self, ax)

    def to_html(self) -> str:
        """A page that works offline, with tables, plots, and methods and results paragraphs."""
        from maxwidth._show.report import zone_report

        return zone_report(self)

    def _parts(self) -> list[Part]:
        return zone_summary(self)

    def __repr__(self) -> str:
        return f"<GreyZone: {self.low} to {self.high}>"


class Stability(Shown, Resampled):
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

    def _parts(self) -> list[Part]:
        return stability_summary(self)

    def __repr__(self) -> str:
        return f"<Stability over {self.repeats:,} resamples of: {self.rule}>"


@dataclass(frozen=True, repr=False)
class Screening(Shown, Ranking, Saveable, Sequence[Fit]):
    """One `Fit` for each column, the best guarantee first. Index it by rank, or by a column's name.

    Each bound is computed at delta divided by the number of columns, so it holds for whichever column you
    take. `skipped` has the (column, reason) of every other column. Of 100 columns or more in memory, each is
    ranked at once, and its `Fit` is made when it is first asked for.
    """

    __module__ = "maxwidth"

    fits: tuple[Fit, ...]

    @property
    def best(self) -> Fit:
        return self._ranked.fit(0)

    def __getitem__(self, index: Any) -> Any:
        ranked = self._ranked
        if isinstance(index, str):
            return ranked.fit({name: place for place, name in enumerate(ranked.names)}[index])
        places = range(len(self))[index]
        return tuple(map(ranked.fit, places)) if isinstance(places, range) else ranked.fit(places)

    def __iter__(self) -> Iterator[Fit]:
        return map(self._ranked.fit, range(len(self)))

    def __len__(self) -> int:
        return len(self._ranked.names)

    def __getstate__(self) -> dict[str, Any]:
        return {"fits": self.fits, "skipped": self.skipped}

    def _parts(self) -> list[Part]:
        return [*ranking_summary(self), "The best column:", *summary(self.best)]

    def __repr__(self) -> str:
        return f"<Screening of {len(self):,} columns, best: {self.best.rule}>"


class Comparison(Shown, Compared):
    """Paired tests of the AUC of the first column against that of each other. Each mapping is by a column's name.

    Attributes
    ----------
    first
        The column with which the others are compared.
    aucs, directions
        Each column's AUC, and whether that takes "higher" or "lower" values as positive.
    differences, intervals
        For each other column, the AUC of the first less its own, on the rows that have both; and its interval.
    z, p_values
        DeLong's statistic and its two-sided p-value. Like the interval, they are None if the rows show no variance.
    rows
        How many rows each column shares with the first. For the first, how many it shares with any other.
    partial_aucs
        Each column's `PartialAuc`, if a range was given.
    """

    __module__ = "maxwidth"

    def _parts(self) -> list[Part]:
        return comparison_summary(self)

    def __repr__(self) -> str:
        return f"<Comparison of {self.first} with {listed(self.p_values)}>"


class SampleSize(Shown, Planned):
    """How large a study must be. A number is None if no target needs it.

    Attributes
    ----------
    positives, negatives
        For a target on the sensitivity, and on the specificity, of a cut that was fixed beforehand.
    positive_calls, negative_calls
        How many rows the cut must call positive, for a target on the ppv, and negative, for one on the npv.
    patients
        How many rows to recruit in all. It needs the prevalence, unless the only target is the error.
    searched
        The same five numbers, by name, for a cut that will be chosen on the study's own rows.
    """

    __module__ = "maxwidth"

    def _parts(self) -> list[Part]:
        return plan_summary(self)

    def __repr__(self) -> str:
        sizes = (
            f"{size:,} {name.replace('_', ' ')}" for name in self.searched if (size := getattr(self, name))
        )
        return f"<SampleSize: {', '.join(sizes)}>"
