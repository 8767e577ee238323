"""Notices on missing values: how many, in which class, and codes that stand in for them."""

from collections.abc import Iterator

from maxwidth._base.notice import Notice
from maxwidth._base.percent import percent
from maxwidth._base.wording import counted
from maxwidth._columns.levels import levels_notices
from maxwidth._fit.notices.missing_codes import code_notices
from maxwidth._tally.rows import ColumnInfo
from maxwidth._tally.tally import Tally


def row_notices(info: ColumnInfo, tally: Tally) -> Iterator[Notice]:
    info.refuse_uneven_labels()
    yield from info.notices
    if missing := info.missing:
        yield Notice(
            "rows_missing",
            f"{counted(missing, 'row')} with a missing value or label {'was' if missing == 1 else 'were'} left out. "
            "Report that with the figures.",
        )
        yield from _uneven(info, tally)
    yield from levels_notices(info.coding.levels) or code_notices(tally, info)


def _uneven(info: ColumnInfo, tally: Tally) -> Iterator[Notice]:
    """Say if missing values are twice as common in one class, and by over 5 points and two standard errors."""
    sizes = [rows + absent for rows, absent in zip(tally.class_rows, info.unmeasured, strict=True)]
    if 0 in sizes:
        return
    shares = [absent / size for absent, size in zip(info.unmeasured, sizes, strict=True)]
    pooled = sum(info.unmeasured) / sum(sizes)
    more = shares[1] > shares[0]
    error = (pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1])) ** 0.5
    if max(shares) - min(shares) > max(min(shares), 0.05, 2 * error):
        yield Notice(
            "missing_unevenly",
            f"Missing values are much commoner in one class: {percent(shares[more])} of the rows labelled "
            f"{info.labels[more]}, against {percent(shares[not more])} of the others. The figures hold only "
            "for rows that have a value. Find out why they are missing, and report both shares.",
        )
