"""The public function `screen`."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.comparison.pairs import compare_columns
from maxwidth._analyses.fit.further import Questions, answered
from maxwidth._analyses.screening.columns import Candidates, screen_columns
from maxwidth._analyses.screening.result import Ranked, Screening
from maxwidth._base.errors import InputError, notice_of, switch
from maxwidth._base.progress import Progress
from maxwidth._columns.declarations import Declarations
from maxwidth._data.opening import table_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import read_margins


@analysis
def screen(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any] | None = None,
    pos_label: Any = None,
    counts: Any = None,
    sample_weight: Any = None,
    cluster: Any = None,
    compare: bool = False,
    by: Any = None,
    joint: bool = False,
    repeats: int | None = None,
    progress: Progress | None = None,
    partial_specificity: tuple[float, float] | None = None,
    partial_sensitivity: tuple[float, float] | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> Screening:
    """Fit every numeric column of a table, and rank them by what they guarantee.

    Each bound is computed at delta divided by the number of columns, so it holds for whichever column you
    take. `label`, `counts`, `sample_weight` and `cluster` name columns, and `features`
    names those to try if not all.
    The other options are those of `fit_table`, and `margin` may be a mapping from each column to its own.
    `by`, `repeats` and a partial AUC are for the best column. With `compare=True`, the AUCs of the `features` are also
    tested against that of the first, as by `compare`.

    `categories` names columns whose numbers are only names. An ordered category is ranked by the places of its levels.
    Every column that is not ranked is listed in `skipped`, with the reason; so are row numbers and copies of the label,
    unless `features` names them. In the ranking, a row with no value counts as a guess, so that a column gains nothing
    by leaving rows out.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"noise": [1, 2, 1, 2], "signal": [1, 2, 8, 9], "ill": [0, 0, 1, 1]})
    >>> print(screen(frame, label="ill").best.rule)
    1 when signal > 5, otherwise 0
    """
    checked, margins = read_margins(sample_weight is not None, options)
    asked = Questions.among(locals())
    if switch("compare", compare) and features is None:
        raise InputError("compare=True needs features=, of which the first is compared with the others.")
    data = table_data(frame, Roles.among(locals()), Declarations.among(locals()))
    data.refuse_follow_up()
    found = data.screened()
    margins = {data.name(name): margin for name, margin in margins.items()}
    candidates = Candidates(found.columns, features is not None, found.skipped, margins, found.labels)
    ranked, skipped = screen_columns(candidates, data.source, checked, found.block)
    comparison, not_compared = None, None
    if compare:
        try:
            comparison = compare_columns(data, checked.confidence, asked.part)
        except InputError as error:  # the ranking still stands
            not_compared = notice_of(error)
    feature = ranked.names[0]
    best = answered(ranked.fit(0), data, feature, partial(data.source, feature), asked)
    fits: Any = Ranked(ranked.names, lambda place: ranked.fit(place) if place else best)
    return Screening(
        fits, skipped, comparison=comparison, _not_compared=not_compared, _censored=best._censored
    )
