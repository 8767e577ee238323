"""The public function `fit_by`."""

from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.cutoff.steps import fit_source
from maxwidth._analyses.groups.fitting import fit_groups
from maxwidth._analyses.groups.result import GroupFit
from maxwidth._base.errors import InputError, switch
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import feature_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import read_margins


@analysis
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
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> GroupFit:
    """Learn a cut for each group of rows, such as each site or instrument, as one rule.

    Each group is fitted and certified on its own rows, as by `fit_table`. A group with fewer than 10 rows of either
    class, or in which a target is out of reach, takes the pooled cut, with a notice. So does any new group. Where a
    group's rows show that the pooled cut breaks a target, none of them is flagged or, for a sensitivity or an npv, all.

    Parameters
    ----------
    frame, feature, label, pos_label, counts, sample_weight, cluster, missing, real, negative, categories, independent
        As in `fit_table`, and so are the further options.
    by
        The name of the column of groups, of which there may be 1,000. For ranges of a number, give its edges too, as in
        `{"age": [40, 60]}`. A value on an edge is in the higher group.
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
    checked, margins = read_margins(sample_weight is not None, options)
    if by is None:
        raise InputError("by must be the name of the column of groups; got None.")
    joint = switch("joint", joint)
    data = feature_data(frame, Roles.among(locals()), Declarations.among(locals()))
    source = data.source(data.feature)
    groups = data.groups(data.feature)
    pooled = fit_source(source, data.with_own_margin(checked, margins))
    return fit_groups(pooled, source.info, groups, data.name(data.roles.by), joint)
