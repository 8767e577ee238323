"""The public function `grade`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.grades.boundaries import grade_rows
from maxwidth._analyses.grades.result import Grades
from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import labelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import options_among, read_margins
from maxwidth._rules.bands import read_order


@analysis
def grade(
    x: Any,
    y: Any = None,
    *,
    order: Sequence[Any],
    feature: Any = None,
    label: Any = None,
    method: str = "auto",
    direction: str | None = None,
    objective: str | None = None,
    cost_ratio: float | None = None,
    margin: Any = 0.0,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    confidence: float = 0.95,
    seed: int = 0,
    missing: Any = None,
    real: Any = None,
    independent: bool = False,
) -> Grades:
    """Learn the cuts that grade a measurement into ordered classes, such as mild, moderate and severe.

    Each boundary has a certificate, with the guarantee that `fit` gives, for the question "is it this class, or a later
    one?". By default its two sides weigh the same. With `objective="error"`, the loss is one for each step between the
    true class and the call.

    Parameters
    ----------
    x, y
        The measurement and the classes. Or `x` is any table that `fit_table` takes, and `y` is left out.
    order
        All the classes, lowest first.
    feature, label
        With a table, the names of its columns; `counts`, `sample_weight` and `cluster` are names too.
    direction
        "higher" if later classes have higher values, or "lower". By default it is read from the rows.
    method, objective, cost_ratio, margin, counts, sample_weight, cluster, confidence, seed
        As in `fit`, at each boundary. So `cost_ratio` is the cost of a step too low, in steps too high.
    missing, real, independent
        As in `fit_table`.

    Examples
    --------
    >>> found = grade([1, 2, 4, 6, 8, 9], list("LLMMHH"), order=list("LMH"), counts=[30] * 6)
    >>> print(found.rule)
    M when 3 < x <= 7, H when x > 7, otherwise L
    >>> round(found.boundaries["H"].sensitivity.bound, 2)
    0.92

    With 95% confidence, at least 91% of future rows of the class H are called H.
    """
    options, margins = read_margins(sample_weight is not None, options_among(locals()))
    roles = Roles.among(locals(), order=read_order(order))
    if len(roles.order) < 2:
        raise InputError(f"order must name at least two classes; got {listed(roles.order)}.")
    data = labelled_data(x, y, roles, Declarations.among(locals()))
    return grade_rows(
        partial(data.source, data.feature), data.classes, data.with_own_margin(options, margins)
    )
