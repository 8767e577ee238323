"""The public function `compare`."""

from collections.abc import Sequence
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.comparison.pairs import compare_columns
from maxwidth._analyses.comparison.result import Comparison
from maxwidth._base.errors import InputError, share
from maxwidth._base.wording import listed
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import table_data
from maxwidth._data.roles import Roles
from maxwidth._evidence.partial_auc import read_part


@analysis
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
        Any table that `fit_table` takes. The named columns are brought into memory, so a lazy frame or a file may have
        at most 5 million rows.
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
    confidence = share("confidence", confidence)
    part = read_part(partial_specificity, partial_sensitivity)
    roles = Roles.among(locals())
    names = roles.features
    if len(names) < 2 or len(set(map(str, names))) < len(names) or label in names:
        raise InputError(
            f"features must name two or more different columns, and not the label; got {listed(names)}."
        )
    return compare_columns(table_data(frame, roles, Declarations.among(locals())), confidence, part)
