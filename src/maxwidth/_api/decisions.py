"""The public functions for the other decisions on one measurement: grades, limits, and a cut for each group."""

from collections.abc import Sequence
from typing import Any

from maxwidth._analyses.grades.boundaries import Graded, grade_rows
from maxwidth._analyses.grades.page import present_grades
from maxwidth._analyses.groups.fitting import Grouped, fit_group_rule
from maxwidth._analyses.groups.page import present_groups
from maxwidth._analyses.limits.page import present_limits
from maxwidth._analyses.limits.tolerance import Tolerance, tolerance_limits
from maxwidth._api.given_rows import (
    at_boundary,
    checked_frame,
    labelled_rows,
    name_of,
    rows_by_group,
    unlabelled_rows,
    yes_or_no,
)
from maxwidth._api.results import Fit
from maxwidth._base.errors import switch
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.margin import Margin
from maxwidth._fit.options import options_among, read_options
from maxwidth._rules.bands import read_order
from maxwidth._show.page import Presentation
from maxwidth._show.result import Presented, Saveable


class Grades(Graded, Presented, Saveable):
    """A rule for ordered classes, with the evidence for each of its boundaries.

    Attributes
    ----------
    rule
        The `Bands`.
    boundaries
        For each class but the first, the `Certificate` of the question "is it this class, or a later one?".
    table
        The rows by their true class (down) and their call (across), each in the `order` of the classes.
    notices
        Sentences about anything that deserves a second look.
    """

    __module__ = "maxwidth"

    def _presentation(self) -> Presentation:
        return present_grades(self)


class Limits(Tolerance, Presented, Saveable):
    """Limits that hold a guaranteed share of the future rows of one class.

    Attributes
    ----------
    rule
        A `Rule` with the labels "within" and "beyond". A value on a limit is within.
    coverage
        The guaranteed share, which is at least the one that was asked for.
    rows, beyond, missing, clusters
        How many rows were used, lie beyond the limits, and were left out; and in how many clusters, or None.
    repeated
        A limit on the share of future rows that have any one value, by which `watch` knows a gauge that is stuck.
    """

    __module__ = "maxwidth"

    def _presentation(self) -> Presentation:
        return present_limits(self)


class GroupFit(Grouped, Presented, Saveable):
    """A cut for each group, with the evidence in each. Every mapping is by a group's name, or None for no group.

    Attributes
    ----------
    rule
        The `GroupRule`.
    fits
        The `Fit` of each group that has a cut of its own.
    pooled
        The `Fit` on all the rows, whose cut serves every other group. It is None for a rule that was given.
    certificates
        For every group, the `Certificate` of the cut that it uses.
    joint
        Whether a figure's limits hold in all the groups at once, or in each on its own.
    overall
        The `Certificate` on all the rows together. It needs rows that were held out, with no weights or clusters.
    """

    __module__ = "maxwidth"

    def _presentation(self) -> Presentation:
        return present_groups(self)


def grade(
    x: Any,
    y: Any = None,
    *,
    order: Sequence[Any],
    feature: Any = None,
    label: Any = None,
    method: str = "auto",
    direction: str | None = None,
    objective: str | None = None,
    cost_ratio: float | None = None,
    margin: Any = 0.0,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    confidence: float = 0.95,
    seed: int = 0,
    missing: Any = None,
    real: Any = None,
    independent: bool = False,
) -> Grades:
    """Learn the cuts that grade a measurement into ordered classes, such as mild, moderate and severe.

    Each boundary has a certificate, with the guarantee that `fit` gives, for the question "is it this class, or a later
    one?". By default its two sides weigh the same. With `objective="error"`, the loss is one for each step between the
    true class and the call.

    Parameters
    ----------
    x, y
        The measurement and the classes. Or `x` is any data frame that `fit_table` takes, and `y` is left out.
    order
        All the classes, lowest first.
    feature, label
        With a data frame, the names of its columns; `counts`, `sample_weight` and `cluster` are names too.
    direction
        "higher" if later classes have higher values, or "lower". By default it is read from the rows.
    method, objective, cost_ratio, margin, counts, sample_weight, cluster, confidence, seed
        As in `fit`, at each boundary. So `cost_ratio` is the cost of a step too low, in steps too high.
    missing, real, independent
        As in `fit_table`.

    Examples
    --------
    >>> found = grade([1, 2, 4, 6, 8, 9], list("LLMMHH"), order=list("LMH"), counts=[30] * 6)
    >>> print(found.rule)
    M when 3 < x <= 7, H when x > 7, otherwise L
    >>> round(found.boundaries["H"].sensitivity.bound, 2)
    0.92

    With 95% confidence, at least 91% of future rows of the class H are called H.
    """
    options = read_options(sample_weight is not None, **options_among(locals()))
    classes, declared = read_order(order), Declarations.among(locals())
    rows = labelled_rows(
        x, y, feature, label, declared, counts=counts, sample_weight=sample_weight, cluster=cluster
    )
    column = name_of(y) if label is None else label
    return Grades._of(
        grade_rows(lambda place: rows(at_boundary(declared, column, classes, place)), classes, options)
    )


def limits(
    x: Any,
    *,
    coverage: float,
    direction: str = "inside",
    feature: Any = None,
    confidence: float = 0.95,
    margin: Any = 0.0,
    counts: Any = None,
    cluster: Any = None,
    missing: Any = None,
    real: Any = None,
    independent: bool = False,
) -> Limits:
    """Limits from one class alone: tolerance limits, a reference interval, or an alarm level for a score.

    If the rows are drawn independently from a population then, with probability at least `confidence`, at least the
    share `coverage` of that population is within the limits, whatever its distribution. At 95% and 95% that takes 59
    rows for one limit and 93 for two. With too few rows, the error says how many are needed.

    Parameters
    ----------
    x
        The measurements of good rows. Or any data frame that `fit_table` takes, with `feature`.
    coverage
        The share of future rows that must be within.
    direction
        Where the good rows lie: "lower" gives one upper limit, "higher" one lower limit, and "inside" both.
    feature
        With a data frame, the name of its column; `counts` and `cluster` are names too.
    margin
        Each limit is moved outwards by this, so that the guarantee holds if readings are off by less.
    confidence, counts, cluster, missing, real, independent
        As in `fit_table`.

    References
    ----------
    S. S. Wilks, Determination of Sample Sizes for Setting Tolerance Limits, Ann. Math. Statist. 12 (1941).

    Examples
    --------
    >>> found = limits(range(1, 201), coverage=0.95, direction="lower")
    >>> float(found.high), round(found.coverage, 3)
    (196.0, 0.955)

    With 95% confidence, at least 95.4% of future values are 196 or less.
    """
    source = unlabelled_rows(x, feature, Declarations.among(locals()), counts=counts, cluster=cluster)
    return Limits._of(tolerance_limits(source, coverage, direction, confidence, Margin.of(margin or 0)))


def fit_by(
    frame: Any,
    *,
    feature: Any,
    label: Any,
    by: Any,
    joint: bool = False,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
    **options: Any,
) -> GroupFit:
    """Learn a cut for each group of rows, such as each site or instrument, as one rule.

    Each group is fitted and certified on its own rows, as by `fit_table`. A group with fewer than 10 rows of either
    class, or in which a target is out of reach, takes the pooled cut, with a notice. So does any new group. Where a
    group's rows show that the pooled cut breaks a target, none of them is flagged or, for a sensitivity or an npv, all.

    Parameters
    ----------
    frame, feature, label, pos_label, counts, sample_weight, cluster, missing, real, negative, independent, **options
        As in `fit_table`.
    by
        The name of the column of groups, of which there may be 1,000.
    joint
        Whether a figure's limits must hold in all the groups at once. They are then wider.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"x": [1, 3, 5, 7], "ill": [0, 1, 0, 1], "site": list("aabb"), "n": [40] * 4})
    >>> found = fit_by(frame, feature="x", label="ill", by="site", counts="n")
    >>> print(found.fits["a"].rule, found.fits["b"].rule, sep="; ")
    1 when x > 2, otherwise 0; 1 when x > 6, otherwise 0
    """
    checked = read_options(sample_weight is not None, **options)
    declared = Declarations.among(locals())
    amounts = {"counts": counts, "sample_weight": sample_weight, "cluster": cluster}
    table = checked_frame(frame, declared, label, amounts, [feature], by)
    rows = rows_by_group(table, by, None, yes_or_no(declared, label, pos_label), feature, label, **amounts)
    found = fit_group_rule(*rows, str(by), checked, switch("joint", joint))
    return GroupFit._of(
        found, fits={name: Fit._of(one) for name, one in found.fits.items()}, pooled=Fit._of(found.pooled)
    )
