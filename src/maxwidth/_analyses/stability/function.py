"""The public function `stability`."""

from collections.abc import Sequence
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.panel.function import panel_stability
from maxwidth._analyses.panel.result import PanelStability
from maxwidth._analyses.stability.bootstrap import bootstrap
from maxwidth._analyses.stability.result import Stability
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import labelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import read_margins


@analysis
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
    feature: Any = None,
    features: Sequence[Any] | None = None,
    label: Any = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> Stability | PanelStability:
    """Fit bootstrap resamples, to see how far the cuts move and how the rules do on the rows left out.

    The direction of the rule from all the rows is kept. A resample of one class gives no cuts. `progress`
    is called after each resample with the number done and `repeats`. The other options are those of `fit`.

    `x` may also be any table that `fit_table` takes, with its `feature` and `label`. With no `feature`, it learns a
    panel on random halves of the rows, and gives a `PanelStability`: how often each column is chosen. `features` and
    the other options are then those of `fit_panel`.

    Examples
    --------
    >>> found = stability([1, 2, 8, 9], [0, 0, 1, 1], counts=[50] * 4, repeats=20)
    >>> found.intervals.tolist(), found.cut_counts
    ([[5.0, 5.0]], {1: 1.0})
    """
    roles = Roles.among(locals())
    declared = Declarations.among(locals())
    if y is None and feature is None and label is not None:
        return panel_stability(x, roles, declared, repeats, progress, seed=seed, **options)
    checked, margins = read_margins(sample_weight is not None, options | {"seed": seed})
    data = labelled_data(x, y, roles, declared)
    source = data.source(data.feature)
    result = fit_source(source, data.with_own_margin(checked, margins))
    return bootstrap(result, lambda: source, repeats, progress)
