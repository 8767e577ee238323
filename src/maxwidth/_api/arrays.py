"""The public functions on arrays."""

from typing import Any

from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.grey_zone.cuts import grey_zone_of
from maxwidth._analyses.panel.function import panel_stability
from maxwidth._analyses.stability.bootstrap import bootstrap
from maxwidth._api.given_rows import array_rows, name_of, yes_or_no
from maxwidth._api.results import Fit, GreyZone, Stability
from maxwidth._base.errors import InputError
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._fit.options import options_among, read_options
from maxwidth._sources.arrays import ArraySource


def fit(
    x: Any,
    y: Any,
    *,
    method: str = "auto",
    max_cuts: int | None = None,
    direction: str | None = None,
    objective: str | None = None,
    margin: Any = 0.0,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    confidence: float = 0.95,
    cost_ratio: float | None = None,
    prevalence: float | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    holdout: float | None = None,
    seed: int = 0,
    domain: tuple[Any, Any] | None = None,
    cluster: Any = None,
    observed_targets: bool = False,
    min_recall: float | None = None,
    min_precision: float | None = None,
    max_flagged: float | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
) -> Fit:
    """Learn a cut-off or a range from a measurement and a yes/no label, with a guarantee.

    If the rows are drawn independently from the population on which the rule will be used, each bound in
    the certificate is true with probability at least `confidence`, although the cuts were chosen on the
    same rows. A value equal to a cut belongs below it. Rows with a missing x or y are left out and counted.

    Parameters
    ----------
    x, y
        The measurement (numbers, times or durations) and the labels: lists, arrays or series.
    method
        "auto" chooses the number of cuts and centres each among the nearly best ones. "min-error" gives the
        exact optimum on these rows. "max-width" is Algorithm MW, which gets every row right. "min-bound"
        minimises the paper's Theorem 2 over rules and widths, and needs `domain`.
    max_cuts
        At most this many cuts. By default 6 for "auto" and 1 for "min-error".
    direction
        Where the positives lie: "higher" or "lower" (one cut), "inside" or "outside" a range
        (two). By default it is read from the rows. Stating it, or `max_cuts`, tightens the limits.
    objective
        In "youden" both classes weigh the same, and "error" counts every mistake alike. "f1" maximises the F1 score, or
        F-beta if `cost_ratio` is beta squared, and "mcc" maximises Matthews' correlation. The default is "youden" or,
        with a `cost_ratio`, a `sample_weight` or another method than "auto", "error".
    margin
        Future readings may have any extra shift of less than this, in x's unit. Rows nearer than this to a
        cut count as wrong, in the fit and in the bounds.
    pos_label
        The positive label. Not needed for 0/1, -1/1, booleans, yes/no or true/false.
    counts
        How many separately observed rows each row stands for.
    sample_weight
        Weights that steer the fit. They carry no guarantee, so every bound is None.
    confidence
        The probability with which each bound holds.
    cost_ratio
        The cost of a missed positive, in false alarms.
    prevalence
        The share of positives where the rule will be used, for a case-control sample. The error, ppv and npv are
        reweighted to it. It moves the cut only under another objective than "youden".
    min_sensitivity, min_specificity, min_ppv, min_npv
        Targets that are guaranteed together, with one cut or, where the rows need one, with a range. Among
        the rules that meet them the best is taken. If there is none, the error says what is within reach.
    holdout, seed
        Choose the rule without this random share of the rows, and certify it on them. Rows are drawn by their
        place, from the seed and the table's labels. The seed also orders tied rows for a ppv or npv target, and draws
        rows from clusters.
    domain
        The least and greatest value that x could have, fixed before the rows were seen. With it the result
        also has the paper's bounds.
    cluster
        The patient, lot or user that each row belongs to. The clusters are then what must be independent, and each
        weighs the same, in the fit and in the figures. Hold-outs and resamples take whole clusters.
    observed_targets
        The targets need only hold on these rows, as in "the cut at 90% sensitivity". The limits are then those of
        any other search, and lie below the targets.
    min_recall, min_precision
        Other names for `min_sensitivity` and `min_ppv`.
    max_flagged
        A further target, a budget: at most this share of future rows is called positive. Alone, it gives the most
        sensitive rule that keeps to it.
    missing
        Codes for a missing value or label, such as `[-999]`, or a mapping from columns to theirs. The rule keeps them.
    real
        In the same form, values that are readings although they look like codes. An unmistakable code that is in
        neither is an error.
    negative
        Labels that are negative although they look like "unknown". One that is in neither this nor `missing` is an
        error.

    Returns
    -------
    Fit
        The rule, its certificate, and notices.

    References
    ----------
    M. Anthony and J. Ratsaby, Maximal Width Learning of Binary Functions, LSE-CDAM-2006-11.

    Examples
    --------
    >>> result = fit([1, 2, 3, 7, 8, 9], [0, 0, 0, 1, 1, 1], counts=[20] * 6)
    >>> print(result.rule)
    1 when x > 5, otherwise 0
    >>> round(result.certificate.error.bound, 3)
    0.102

    With 95% confidence, this rule errs on less than 10.3% of future rows.
    """
    options = read_options(sample_weight is not None, **options_among(locals()))
    declared = Declarations.among(locals())
    return Fit._of(fit_source(_source(x, y, declared, pos_label, counts, sample_weight, cluster), options))


def grey_zone(
    x: Any,
    y: Any,
    *,
    min_sensitivity: float,
    min_specificity: float,
    direction: str | None = None,
    margin: Any = 0.0,
    pos_label: Any = None,
    counts: Any = None,
    confidence: float = 0.95,
    prevalence: float | None = None,
    cluster: Any = None,
    observed_targets: bool = False,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
) -> GreyZone:
    """A cut that rules out, a cut that rules in, and the share of rows to retest between them.

    For independent rows, with probability at least `confidence` both of these hold: at most 1 -
    `min_sensitivity` of future positives are ruled out, and at most 1 - `min_specificity` of future negatives
    are ruled in. The other arguments are as in `fit`; `direction` is "higher" or "lower".

    Examples
    --------
    >>> zone = grey_zone([1, 5, 5, 9], [0, 0, 1, 1], counts=[80, 20, 20, 80], min_sensitivity=0.9, min_specificity=0.9)
    >>> float(zone.low), float(zone.high), zone.undecided
    (3.0, 7.0, 0.2)
    """
    options = read_options(False, **options_among(locals()))
    declared = Declarations.among(locals())
    return GreyZone._of(grey_zone_of(_source(x, y, declared, pos_label, counts, None, cluster), options))


def stability(
    x: Any,
    y: Any = None,
    *,
    repeats: int = 1000,
    seed: int = 0,
    progress: Progress | None = None,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    label: Any = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> Any:
    """Fit bootstrap resamples, to see how far the cuts move and how the rules do on the rows left out.

    The direction of the rule from all the rows is kept. A resample of one class gives no cuts. `progress`
    is called after each resample with the number done and `repeats`. The other options are those of `fit`.

    With a data frame as `x` and a `label`, it learns a panel on random halves of the rows, and gives a
    `PanelStability`: how often each column is chosen. The other options are then those of `fit_panel`. Otherwise it
    gives a `Stability`.

    Examples
    --------
    >>> found = stability([1, 2, 8, 9], [0, 0, 1, 1], counts=[50] * 4, repeats=20)
    >>> found.intervals.tolist(), found.cut_counts
    ([[5.0, 5.0]], {1: 1.0})
    """
    declared = Declarations.among(locals())
    if (y is None) == (label is None) or (label is not None and sample_weight is not None):
        raise InputError(
            "Give either x and y or, for a panel, a data frame with label= and no sample_weight."
        )
    if label is not None:
        return panel_stability(
            x,
            label,
            repeats,
            progress,
            declared,
            seed=seed,
            pos_label=pos_label,
            counts=counts,
            cluster=cluster,
            **options,
        )
    checked = read_options(sample_weight is not None, seed=seed, **options)
    source = _source(x, y, declared, pos_label, counts, sample_weight, cluster)
    return Stability._of(bootstrap(fit_source(source, checked), lambda: source, repeats, progress))


def _source(
    x: Any, y: Any, declared: Declarations, pos_label: Any, counts: Any, sample_weight: Any, cluster: Any
) -> ArraySource:
    rows = array_rows(x, y, declared, counts=counts, sample_weight=sample_weight, cluster=cluster)
    return rows(yes_or_no(declared, name_of(y), pos_label))
