"""The public function `limits`."""

from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.limits.by_group import with_groups
from maxwidth._analyses.limits.result import SIDES, Limits
from maxwidth._analyses.limits.tolerance import Asked, tolerance_limits
from maxwidth._base.errors import InputError, choice, share, switch
from maxwidth._columns.declarations import Declarations
from maxwidth._data.data import TableData
from maxwidth._data.opening import unlabelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import read_margins


@analysis
def limits(
    x: Any,
    *,
    coverage: float = 0.95,
    direction: str = "inside",
    percentiles: bool = False,
    feature: Any = None,
    by: Any = None,
    confidence: float = 0.95,
    margin: Any = 0.0,
    counts: Any = None,
    cluster: Any = None,
    missing: Any = None,
    real: Any = None,
    categories: Any = None,
    independent: bool = False,
) -> Limits:
    """Limits from one class alone: tolerance limits, a reference interval, or an alarm level for a score.

    If the rows are drawn independently from a population then, with probability at least `confidence`, at least the
    share `coverage` of that population is within the limits, whatever its distribution. At 95% and 95% that takes 59
    rows for one limit and 93 for two. With too few rows, the error says how many are needed.

    Parameters
    ----------
    x
        The measurements of good rows. Or any table that `fit_table` takes, with `feature`.
    coverage
        The share of future rows that must be within.
    direction
        Where the good rows lie: "lower" gives one upper limit, "higher" one lower limit, and "inside" both.
    percentiles
        Whether the rule is to be the reference interval of CLSI EP28, which is narrower. The result's `coverage` is
        then the smaller share that it guarantees. Either way, `Limits.percentiles` has that interval.
    by
        With a table, also give each group its own limits. It is as in `fit_by`.
    feature
        With a table, the name of its column; `counts` and `cluster` are names too.
    margin
        Each limit is moved outwards by this, so that the guarantee holds if readings are off by less.
    confidence, counts, cluster, missing, real, categories, independent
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
    options, margins = read_margins(False, {"margin": margin, "confidence": confidence})
    terms = share("coverage", coverage), choice("direction", direction, SIDES), options.confidence
    if by is not None and feature is None:
        raise InputError("by names a column, so give a table with feature=.")
    data = unlabelled_data(x, Roles.among(locals()), Declarations.among(locals()))
    asked = Asked(*terms, data.with_own_margin(options, margins).margin, switch("percentiles", percentiles))
    found = tolerance_limits(data.source(data.feature), asked)
    if by is None:
        return found
    assert isinstance(data, TableData)
    return with_groups(found, data.groups(data.feature), data.name(data.roles.by), asked)
