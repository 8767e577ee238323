"""The public functions `fit`, for arrays, and `fit_table`."""

from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.fit.further import Questions, answered
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.array_data import ArrayData
from maxwidth._data.opening import feature_data
from maxwidth._data.roles import Roles
from maxwidth._data.sampling import refuse_beside_sampling, source_of
from maxwidth._fit.options import options_among, read_margins, read_options


@analysis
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
    sampling_weight: Any = None,
    max_weight: float | None = None,
) -> Fit:
    """Learn a cut-off or a range from a measurement and a yes/no label, with a guarantee.

    If the rows are drawn independently from the population on which the rule will be used, each bound in
    the certificate is true with probability at least `confidence`, although the cuts were chosen on the
    same rows. A value equal to a cut belongs below it. Rows with a missing x or y are left out and counted.

    Parameters
    ----------
    x, y
        The measurement (numbers, times or durations) and the labels: lists, arrays or series. For a data frame or a
        file, use `fit_table`.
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
        The positive label. Not needed for 0/1, -1/1, booleans, yes/no or true/false. With a list of labels, all
        of them are positive, and all the others negative.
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
        Choose the rule without this random share of the rows, and certify it on them; None or 0 is no hold-out. Rows
        are drawn by their place, from the seed and the table's labels. The seed also orders tied rows for a ppv or npv
        target.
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
    sampling_weight, max_weight
        Where only some rows were labelled, by chance: 1 over each row's chance. The figures, their bounds and the
        targets are then about the whole population. Give the unlabelled rows too, with their weights, or else the
        greatest weight that any row could have.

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
    data = ArrayData(x, y, Roles.among(locals()), Declarations.among(locals()))
    return fit_source(source_of(data, sampling_weight, max_weight), options)


@analysis
def fit_table(
    frame: Any,
    *,
    feature: Any,
    label: Any,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    by: Any = None,
    joint: bool = False,
    repeats: int | None = None,
    progress: Progress | None = None,
    partial_specificity: tuple[float, float] | None = None,
    partial_sensitivity: tuple[float, float] | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    sampling_weight: Any = None,
    max_weight: float | None = None,
    **options: Any,
) -> Fit:
    """`fit` on the columns of a table: a file, or a data frame of pandas, Polars, PyArrow, DuckDB, Dask or Spark.

    The rows of a lazy frame stay in its engine, unless a `holdout` is drawn from fewer than 2 million. It counts them
    in at most five scans (more with `holdout`, `cluster` or an identifier), and the certificate comes from exact counts
    of the final rule. Up to 65,536 distinct values, the rule is the one that `fit` gives. Beyond that, a notice says if
    "min-error" may have missed the optimum, and by how much at most.

    Parameters
    ----------
    frame
        A data frame, a mapping from names to arrays, the path of a file, or what `read` gives. A path may be a folder
        or a glob, or a list of them. A lazy frame must give the same rows each time that it is scanned.
    feature, label, counts, sample_weight, cluster, sampling_weight
        Names of columns. With the last, the rows are read into memory.
    by, joint
        Also fit each group of this column, as `fit_by` does, and try the pooled rule in it. See `Fit.groups`.
    repeats, progress
        Also fit so many bootstrap resamples, as `stability` does. See `Fit.stability`.
    partial_specificity, partial_sensitivity
        A range, such as (0.9, 1), over which to give the partial AUC too.
    independent
        Where an identifier such as patient_id repeats, and the rows that share one are alike, the fit stops. Name that
        column as the `cluster` or, if the rows are independent all the same, pass True here.
    categories
        Columns whose numbers are only names. None of them is taken for a measurement or for an identifier.
    pos_label, missing, real, negative, max_weight, **options
        As in `fit`.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.LazyFrame({"level": [1, 2, 8, 9], "ill": [0, 0, 1, 1]})
    >>> print(fit_table(frame, feature="level", label="ill").rule)
    1 when level > 5, otherwise 0
    """
    checked, margins = read_margins(sample_weight is not None, options)
    asked = Questions.among(locals())
    data = feature_data(frame, Roles.among(locals()), Declarations.among(locals()))
    if sampling_weight is not None:
        refuse_beside_sampling(repeats=repeats)
    source = source_of(data, sampling_weight, max_weight)
    result = fit_source(source, data.with_own_margin(checked, margins))
    return answered(result, data, data.feature, lambda: source, asked)
