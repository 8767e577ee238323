"""The public function `fit_panel`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.panel.fitting import choices_in_halves, fit_panel_on
from maxwidth._analyses.panel.result import PanelFit, PanelStability
from maxwidth._analyses.wide.request import PANEL, Request, opened, read_request
from maxwidth._base.errors import InputError
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.data import Wide
from maxwidth._data.opening import table_data
from maxwidth._data.roles import Roles


@analysis
def fit_panel(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any] | None = None,
    max_conditions: int = 3,
    holdout: float | None = 0.3,
    direction: Mapping[Any, str] | None = None,
    require: Sequence[Any] = (),
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    repeats: int | None = None,
    progress: Progress | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> PanelFit:
    """Learn a short checklist over several columns: positive when at least j of k conditions hold.

    If the rows are drawn independently from the population on which the panel will be used, each bound in the
    certificate is true with probability at least `confidence`. A row with a missing value is used like any other.

    Parameters
    ----------
    frame
        Any table that `fit_table` takes. From a file or a lazy frame of over 200,000 rows, the panel is learned on a
        seeded sample, and counted on all the other rows in one scan.
    label, features, counts, cluster
        Names of columns. By default every other column is tried, except identifiers, row numbers and copies of the
        label.
    max_conditions
        At most this many conditions, from 1 to 8. Fewer are kept if more do not clearly help.
    holdout
        The share of the rows that is kept from the search, to certify on. With None or 0, all the rows choose the
        panel, and the limits allow for that; they are then wider.
    direction
        For some columns, whether only "higher" or only "lower" values may count towards a positive call.
    require
        Columns that must each have a condition.
    repeats
        Also learn the panel on so many random halves of the rows, as `stability` does.
    progress
        Called with the steps of the search so far, and None; then with the halves so far, and `repeats`.
    categories
        Columns whose numbers, or whose codes such as P007, are names of categories that future rows will have too.
    missing, real, negative, independent
        As in `fit_table`.
    pos_label, **options
        As in `fit`: `objective`, `cost_ratio`, `prevalence`, the targets, `confidence` and `seed`. `margin` maps
        columns to their margins.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"heat": [1, 9, 1, 9], "oil": ["ok", "ok", "low", "low"], "n": [100] * 4})
    >>> print(fit_panel(frame.with_columns(fault=pl.Series([0, 1, 1, 1])), label="fault", counts="n").rule)
    1 when any of these 2 holds, otherwise 0:
      [ ] heat > 5
      [ ] oil is 'low'
    """
    request = read_request(PANEL, max_conditions, direction, require, holdout, options)
    data = table_data(frame, Roles.among(locals()), Declarations.among(locals()))
    wide, request = opened(data, request)
    named = features is not None
    found = fit_panel_on(wide.source, request, named, wide.skipped, progress, wide.declared)
    notices = (*data.notices_for(found.rule), *found.notices)
    stability = None if repeats is None else _in_halves(wide, request, named, repeats, progress)
    return replace(
        found, notices=notices, stability=stability, _roles={**data.kept_roles, **(found._roles or {})}
    )


def panel_stability(
    table: Any,
    roles: Roles,
    declared: Declarations,
    repeats: int,
    progress: Progress | None,
    *,
    max_conditions: int = 3,
    direction: Any = None,
    require: Sequence[Any] = (),
    holdout: float | None = None,
    **options: Any,
) -> PanelStability:
    if roles.sample_weight is not None:
        raise InputError("A panel takes no sample_weight, since weights carry no guarantee.")
    request = read_request(PANEL, max_conditions, direction, require, holdout, options)
    wide, request = opened(table_data(table, roles, declared), request)
    return _in_halves(wide, request, bool(roles.features), repeats, progress)


def _in_halves(
    wide: Wide, request: Request, named: bool, repeats: int, progress: Progress | None
) -> PanelStability:
    return PanelStability.of_panels(
        choices_in_halves(wide.source, request, named, repeats, progress, wide.declared)
    )
