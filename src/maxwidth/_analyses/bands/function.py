"""The public function `risk_bands`."""

from typing import Any

from maxwidth._analyses.bands.fitting import learn_bands
from maxwidth._analyses.bands.learner import read_limits
from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.call import analysis
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import labelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import read_options


@analysis
def risk_bands(
    x: Any,
    y: Any = None,
    *,
    feature: Any = None,
    label: Any = None,
    max_bands: int = 5,
    min_share: float = 0.05,
    direction: str | None = None,
    holdout: float | None = 0.5,
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    confidence: float = 0.95,
    seed: int = 0,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
) -> RiskBands:
    """Divide a measurement into a few bands with round edges, whose risk only rises or only falls.

    If the rows are drawn independently from the population on which the bands will be used, each band's true risk lies
    between its `low` and its `high` with probability at least `confidence`. Missing values are a band of their own.

    Parameters
    ----------
    x, y
        The measurement and the yes/no labels. Or `x` is any table that `fit_table` takes, and `y` is left out.
    feature, label
        With a table, the names of its columns; `counts` and `cluster` are names too.
    max_bands
        At most this many bands, beside that for missing values. Neighbours that the rows cannot tell apart are joined.
    min_share
        Each band has at least this share of the values that chose the bands.
    direction
        "higher" if the risk must rise with the measurement, or "lower". By default it is read from the rows.
    holdout
        The share of the rows that is kept from the choice, to certify on. With None or 0, all the rows choose the
        bands, and the bounds allow for that.
    pos_label, counts, cluster, confidence, seed, missing, real, negative, independent
        As in `fit_table`.

    Examples
    --------
    >>> found = risk_bands([10, 10, 30, 30], [0, 1, 0, 1], counts=[950, 50, 700, 300])
    >>> print(found.rule)
    B when x > 20, otherwise A
    >>> [round(low, 1) for low in found.table["low"]]
    [0.0, 0.3]
    """
    options = read_options(False, holdout=holdout, confidence=confidence, seed=seed)
    limits = read_limits(max_bands, min_share, direction)
    return learn_bands(
        labelled_data(x, y, Roles.among(locals()), Declarations.among(locals())), limits, options
    )
