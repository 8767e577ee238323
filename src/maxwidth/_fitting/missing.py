"""Notices on missing values: how many, in which class, and codes that stand in for them."""

from collections.abc import Iterator

from maxwidth._fitting.missing_codes import code_notices
from maxwidth._values.errors import counted
from maxwidth._values.levels import levels_notices
from maxwidth._values.percent import percent
from maxwidth._values.rows import Subject
from maxwidth._values.tally import Tally


def missing_notices(subject: Subject, tally: Tally) -> Iterator[str]:
    if missing := subject.missing:
        yield f"{counted(missing, 'row')} with a missing value or label {'was' if missing == 1 else 'were'} left out."
        yield from _uneven(subject, tally)
    yield from levels_notices(subject.levels) or code_notices(tally, subject.scale)


def _uneven(subject: Subject, tally: Tally) -> Iterator[str]:
    """At least twice as common and 5 points more, and by over two standard errors."""
    sizes = [rows + absent for rows, absent in zip(tally.class_rows, subject.unmeasured, strict=True)]
    if 0 in sizes:
        return
    shares = [absent / size for absent, size in zip(subject.unmeasured, sizes, strict=True)]
    pooled, more = sum(subject.unmeasured) / sum(sizes), shares[1] > shares[0]
    error = (pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1])) ** 0.5
    if max(shares) - min(shares) > max(min(shares), 0.05, 2 * error):
        yield (
            f"Missing values are much commoner in one class: {percent(shares[more])} of the rows labelled "
            f"{subject.labels[more]}, against {percent(shares[not more])} of the others. The figures hold only "
            "for rows that have a value."
        )
