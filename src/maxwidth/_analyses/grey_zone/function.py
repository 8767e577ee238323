"""The public function `grey_zone`."""

from dataclasses import replace
from functools import partial
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.grey_zone.cuts import grey_zone_of, zone_cuts, zone_on_other_rows
from maxwidth._analyses.grey_zone.result import GreyZone
from maxwidth._analyses.groups.each_group import check_joint, group_options, in_groups
from maxwidth._analyses.stability.bootstrap import resampled
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.data import TableData
from maxwidth._data.opening import labelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import Options, options_among, read_margins


@analysis
def grey_zone(
    x: Any,
    y: Any = None,
    *,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_npv: float | None = None,
    min_ppv: float | None = None,
    feature: Any = None,
    label: Any = None,
    direction: str | None = None,
    margin: Any = 0.0,
    pos_label: Any = None,
    counts: Any = None,
    confidence: float = 0.95,
    prevalence: float | None = None,
    cluster: Any = None,
    observed_targets: bool = False,
    min_recall: float | None = None,
    seed: int = 0,
    by: Any = None,
    joint: bool = False,
    repeats: int | None = None,
    progress: Progress | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> GreyZone:
    """A cut that rules out, a cut that rules in, and the share of rows to retest between them.

    For independent rows, with probability at least `confidence` both of these hold: at most 1 -
    `min_sensitivity` of future positives are ruled out, and at most 1 - `min_specificity` of future negatives
    are ruled in. Each end needs one target. In place of those, `min_npv` is the share of the rows ruled out that are
    negative, and `min_ppv` the share of those ruled in that are positive.

    Give the arrays `x` and `y`, or as `x` any table that `fit_table` takes, with its `feature` and `label`. The other
    arguments are as in `fit_table`; `direction` is "higher" or "lower".

    Examples
    --------
    >>> zone = grey_zone([1, 5, 5, 9], [0, 0, 1, 1], counts=[80, 20, 20, 80], min_sensitivity=0.9, min_specificity=0.9)
    >>> float(zone.low), float(zone.high), zone.undecided
    (3.0, 7.0, 0.2)
    """
    sample_weight = options.pop("sample_weight", None)  # which is refused below, with the reason
    checked, margins = read_margins(sample_weight is not None, options_among(locals()) | options)
    joint = check_joint(joint, by)
    data = labelled_data(x, y, Roles.among(locals()), Declarations.among(locals()))
    source = data.source(data.feature)
    checked = data.with_own_margin(checked, margins)
    zone = grey_zone_of(source, checked)
    if by is not None:
        assert isinstance(data, TableData)
        zone = _with_groups(zone, data, checked, joint)
    if repeats is not None:
        assert zone._options is not None
        refit = partial(zone_cuts, scale=zone._scale, options=zone._options, direction=zone.direction)
        rules = [zone.rule_out, zone.rule_in]
        out, into = resampled(
            rules, refit, zone._tally, zone._scale, zone._options, lambda: source, repeats, progress
        )
        zone = replace(zone, stability=(out, into))
    return zone


def _with_groups(pooled: GreyZone, data: TableData, options: Options, joint: bool) -> GreyZone:
    sources = data.groups(data.feature)
    options = group_options(options, len(sources.each), joint)
    tried = in_groups(
        sources, partial(zone_on_other_rows, pooled, options), partial(grey_zone_of, options=options)
    )
    return replace(
        pooled,
        groups={group.name: group.fit for group in tried if group.fit},
        _by=data.name(data.roles.by),
        _joint=joint,
        _tried=tuple(map(tuple, tried)),
    )
