"""The public function `fit_score`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.score.fitting import fit_score_on, read_score_request
from maxwidth._analyses.score.result import ScoreFit
from maxwidth._analyses.wide.request import opened
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import table_data
from maxwidth._data.roles import Roles


@analysis
def fit_score(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any] | None = None,
    max_columns: int = 6,
    max_points: int = 20,
    holdout: float | None = 0.3,
    direction: Mapping[Any, str] | None = None,
    require: Sequence[Any] = (),
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    progress: Progress | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> ScoreFit:
    """Learn a table of points over a few columns, and the risk for each total.

    If the rows are drawn independently from the population on which the score will be used, each bound in the
    certificate, and each band's two bounds on its risk, are true with probability at least `confidence`.

    Parameters
    ----------
    frame, label, features, counts, cluster, categories
        As in `fit_panel`. A column that alone tells the classes apart in every row is tried only if it is named.
    max_columns, max_points
        At most this many columns, and totals from 0 to at most this. Fewer are used if more do not clearly help.
    holdout
        The share of the rows that is kept from the choice, to certify on. With None or 0, all the rows choose the
        score. Its figures are then cross-validated estimates, with no guarantee.
    direction
        For some columns, whether the points may only rise with "higher" values, or with "lower" ones.
    require
        Columns that must each have points.
    progress
        Called with the steps of the search so far, and None.
    missing, real, negative, independent
        As in `fit_table`.
    pos_label, **options
        As in `fit`: `objective`, `cost_ratio` and the targets, which set the passing total; `confidence` and `seed`.
        `margin` maps columns to their margins.

    Examples
    --------
    >>> rows = {"age": [50, 80] * 4, "confused": ["no", "no", "yes", "yes"] * 2, "died": [0] * 4 + [1] * 4}
    >>> rows["n"] = [950, 900, 800, 650, 50, 100, 200, 350]
    >>> found = fit_score(rows, label="died", counts="n", max_points=3)
    >>> found.rule.points({"age": [50, 80], "confused": ["no", "yes"]}).tolist()
    [0, 3]
    """
    request, most_points = read_score_request(max_columns, max_points, direction, require, holdout, options)
    data = table_data(frame, Roles.among(locals()), Declarations.among(locals()))
    wide, request = opened(data, request)
    found = fit_score_on(wide.source, request, most_points, features is not None, progress, wide.declared)
    return replace(
        found,
        bands=replace(found.bands, _roles=data.kept_roles),
        notices=(*data.notices_for(found.rule), *found.notices),
        skipped=found.skipped | wide.skipped,
        _roles=data.kept_roles,
    )
