"""The public functions that take a data frame."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from maxwidth._analyses.comparison.pairs import MOST_ROWS, compare_columns, too_many_rows
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.panel.request import column_names
from maxwidth._analyses.screening.columns import Candidates, Ranked, screen_columns
from maxwidth._api.given_rows import checked_frame, yes_or_no
from maxwidth._api.results import Comparison, Fit, Screening
from maxwidth._base.errors import InputError, share
from maxwidth._base.wording import listed
from maxwidth._columns.declarations import Declarations
from maxwidth._evidence.partial_auc import read_part
from maxwidth._fit.options import read_margins, read_options
from maxwidth._sources.source import Source, not_screened
from maxwidth._tally.rows import read_rows


def fit_table(
    frame: Any,
    *,
    feature: Any,
    label: Any,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
    **options: Any,
) -> Fit:
    """`fit` on the columns of a data frame: pandas, Polars (lazy too), PyArrow, DuckDB, Dask or Spark.

    The rows of a lazy frame stay in its engine, unless a `holdout` is drawn from fewer than 2 million. It counts them
    in at most five scans (more with `holdout`, `cluster` or an identifier), and the certificate comes from exact counts
    of the final rule. Up to 65,536 distinct values, the rule is the one that `fit` gives. Beyond that, a notice says if
    "min-error" may have missed the optimum, and by how much at most.

    Parameters
    ----------
    frame
        The table. A lazy one must give the same rows each time that it is scanned.
    feature, label, counts, sample_weight, cluster
        Names of columns.
    independent
        Where an identifier such as patient_id repeats, and the rows that share one are alike, the fit stops. Name that
        column as the `cluster` or, if the rows are independent all the same, pass True here.
    pos_label, missing, real, negative, **options
        As in `fit`.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.LazyFrame({"level": [1, 2, 8, 9], "ill": [0, 0, 1, 1]})
    >>> print(fit_table(frame, feature="level", label="ill").rule)
    1 when level > 5, otherwise 0
    """
    checked = read_options(sample_weight is not None, **options)
    declared = Declarations.among(locals())
    amounts = {"counts": counts, "sample_weight": sample_weight, "cluster": cluster}
    table = checked_frame(frame, declared, label, amounts, [feature])
    source = table.source(yes_or_no(declared, label, pos_label), feature, label, **amounts)
    return Fit._of(fit_source(source, checked))


def screen(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any] | None = None,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> Screening:
    """Fit every numeric column of a data frame, and rank them by what they guarantee.

    Each bound is computed at delta divided by the number of columns, so it holds for whichever column you
    take. `label`, `counts`, `sample_weight` and `cluster` name columns, and `features`
    names those to try if not all.
    The other options are those of `fit_table`, and `margin` may be a mapping from each column to its own.

    `categories` names columns whose numbers are only names. An ordered category is ranked by the places of its levels.
    Every column that is not ranked is listed in `skipped`, with the reason; so are row numbers and copies of the label,
    unless `features` names them. In the ranking, a row with no value counts as a guess, so that a column gains nothing
    by leaving rows out.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"noise": [1, 2, 1, 2], "signal": [1, 2, 8, 9], "ill": [0, 0, 1, 1]})
    >>> print(screen(frame, label="ill").best.rule)
    1 when signal > 5, otherwise 0
    """
    checked, margins = read_margins(sample_weight is not None, options)
    declared = Declarations.among(locals())
    amounts = {"counts": counts, "sample_weight": sample_weight, "cluster": cluster}
    chosen = [] if features is None else column_names(features)
    table = checked_frame(frame, declared, label, amounts, chosen)
    table.check("y", label)
    if features is None:
        kinds = {name: kind for name, kind in table.kinds().items() if name not in (label, *amounts.values())}
        kinds |= {
            name: "numbers" for name, kind in kinds.items() if kind is None and table.holds_readings(name)
        }
        skipped = {str(name): not_screened(kind) for name, kind in kinds.items() if kind != "numbers"}
        chosen = [name for name, kind in kinds.items() if kind == "numbers"]
    else:
        for name in chosen:
            table.refuse_stray_words(name)
        skipped = {str(label): "It is the label."} if label in chosen else {}
    columns = {str(name): name for name in chosen if name != label}
    choose = yes_or_no(declared, label, pos_label)
    alone = counts is None and sample_weight is None and cluster is None
    block = table.block(columns, label, choose) if alone else None

    def source(name: str) -> Source:
        if not block or name not in block.places:
            return table.source(choose, columns[name], label, **amounts)
        own = block.source(name, declared.coding(name))
        own.info = replace(own.info, roles=table.roles)
        return own

    found = screen_columns(
        Candidates(list(columns), features is not None, skipped, margins), source, checked, block
    )
    ranked = found._ranked
    fits: Any = Ranked(ranked.names, lambda place: Fit._of(ranked.fit(place)))
    return Screening(fits if block else fits(), found.skipped)


def compare(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any],
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    confidence: float = 0.95,
    partial_specificity: tuple[float, float] | None = None,
    partial_sensitivity: tuple[float, float] | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
) -> Comparison:
    """Test whether the AUC of each column differs from that of the first, by DeLong's test for paired rows.

    Each AUC is in its column's own better direction, and each pair is compared on the rows that have both values. The
    test is a normal approximation, and no guarantee. Its p-values are not adjusted for the number of columns.

    Parameters
    ----------
    frame
        Any data frame that `fit_table` takes. The named columns are brought into memory, so a lazy one may have at most
        5 million rows.
    label, features, counts, cluster
        Names of columns. With `cluster`, the variance is Obuchowski's, which lets the rows of a cluster be alike.
    partial_specificity, partial_sensitivity
        A range, such as (0.9, 1), over which to give each column's partial AUC too.
    pos_label, confidence, missing, real, negative, independent
        As in `fit_table`.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"new": [1, 2, 3, 4], "old": [1, 3, 2, 4], "ill": [0, 0, 1, 1], "n": [5] * 4})
    >>> found = compare(frame, label="ill", features=["new", "old"], counts="n")
    >>> found.aucs, round(found.p_values["old"], 3)
    ({'new': 1.0, 'old': 0.75}, 0.034)
    """
    confidence, part = share("confidence", confidence), read_part(partial_specificity, partial_sensitivity)
    names = list(features) if isinstance(features, Iterable) and not isinstance(features, str) else [features]
    if len(names) < 2 or len(set(map(str, names))) < len(names) or label in names:
        raise InputError(
            f"features must name two or more different columns, and not the label; got {listed(names)}."
        )
    others = {role: name for role, name in {"counts": counts, "cluster": cluster}.items() if name is not None}
    roles = [*(("x", name) for name in names), ("y", label), *others.items()]
    declared = Declarations.among(locals())
    if (columns := checked_frame(frame, declared, label, others, names).in_memory(roles, MOST_ROWS)) is None:
        raise too_many_rows()
    labelled = read_rows(
        np.arange(len(columns[0])),
        choose=yes_or_no(declared, label, pos_label),
        **dict(zip(["y", *others], columns[len(names) :], strict=True)),
    )
    named = dict(zip(map(str, names), columns, strict=False))
    codings = {name: declared.coding(name) for name in named}
    return Comparison._of(compare_columns(named, labelled, confidence, part, codings))
