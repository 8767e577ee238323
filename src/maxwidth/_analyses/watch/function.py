"""The public function `watch`."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.watch.amounts import amounts_for
from maxwidth._analyses.watch.promises import GIVEN, promises_of
from maxwidth._analyses.watch.result import Watch
from maxwidth._analyses.watch.watching import watch_calls
from maxwidth._base.errors import InputError, choice, share, switch
from maxwidth._base.notice import Notice
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.time_order import PERIODS
from maxwidth._data.read import as_files, names_files
from maxwidth._data.roles import Roles
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import under_one_name
from maxwidth._sources.calls import Calls


@analysis
def watch(
    rule: Any,
    frame: Any,
    *,
    batch: Any = None,
    period: str | None = None,
    label: Any = None,
    feature: Any = None,
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    by_group: bool | None = None,
    group_column: Any = None,
    in_order: bool = False,
    confidence: float = 0.95,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    max_error: float | None = None,
    min_flagged: float | None = None,
    max_flagged: float | None = None,
    max_missing: float | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    sampling_weight: Any = None,
    max_weight: float | None = None,
    if_flagged: Any = None,
    if_cleared: Any = None,
    missing: Any = None,
    negative: Any = None,
    independent: bool = False,
) -> Watch:
    """Say whether the rows since a rule went into use show that it has stopped keeping its promises.

    If the rows are independent then, while the promises hold, the chance of ever raising an alarm is at most
    1 - `confidence`, however often this is run as batches are added. It keeps no state: give it all the rows each time.

    Parameters
    ----------
    rule
        A result of any kind, the path of a saved one, or a bare rule. A bare rule needs its promises as arguments.
    frame
        Any table that `fit_table` takes. A lazy frame is counted in its engine.
    batch
        The column that names each row's batch, or holds its time. Without it, each file is a batch, and a data frame
        is one.
    period
        With a column of times: "day", "week" or "month". Each batch is then named by its first day.
    in_order
        With files as batches, say True if they are listed earliest first. It is not needed if their names show that.
    label
        The column of true labels, of which any may be missing. Without it, only the shares flagged and missing
        are checked.
    feature, pos_label, counts, cluster, by_group, group_column, missing, negative, independent
        As in `certify`. A rule that was certified in clusters is watched in them.
    min_sensitivity, min_specificity, min_ppv, min_npv, max_error, min_flagged, max_flagged, max_missing
        Promises to watch. Each takes the place of the saved one on the same figure.
    min_recall, min_precision
        As in `fit`.
    sampling_weight, max_weight, if_flagged, if_cleared
        As in `certify`. A cost may be missing, or its saved column absent, until it is known.

    Examples
    --------
    >>> import polars as pl
    >>> from maxwidth import Rule
    >>> rows = pl.DataFrame({"month": ["Jan", "Jan", "Feb", "Feb"], "x": [1, 9, 1, 9], "n": [90, 10, 60, 40]})
    >>> seen = watch(Rule.where(above=5, feature="x"), rows, batch="month", counts="n", max_flagged=0.15)
    >>> [(alarm.check, alarm.batch) for alarm in seen.alarms]
    [('flagged', 'Feb')]
    """
    given = {name: level for name, level in under_one_name(locals()).items() if name in GIVEN}
    if feature is None and hasattr(rule, "threshold_") and hasattr(rule, "estimator_"):
        raise InputError(
            "This rule cuts a model's scores. Put those of its estimator_ in a column, and name it with feature=."
        )
    evidence = Evidence.of(rule, by_group)
    columns = evidence.rule._columns(feature, group_column)
    if "accepted" in evidence.whole and pos_label is None:
        pos_label = evidence.roles.get("right")
    declared = evidence.declared(Declarations.among(locals()), label)
    promises = promises_of(evidence, given, label is not None)
    confidence = share("confidence", confidence)
    if period is not None and choice("period", period, PERIODS) and batch is None:
        raise InputError("A period needs a column of dates or times. Name that as the batch.")
    if switch("in_order", in_order) and (batch is not None or not names_files(frame)):
        raise InputError(
            "in_order=True is for files as batches, so it does not go with batch= or a data frame."
        )
    needed_label = label if promises.need_labels else None
    roles = Roles.among(locals(), label=needed_label, features=columns, by=batch, in_batches=True)
    amounts = amounts_for(evidence, locals(), needed_label is not None)
    counting: AbstractContextManager[tuple[Calls, list[Notice]]]
    if names_files(frame):
        from maxwidth._analyses.watch.in_files import calls_in_files

        counting = calls_in_files(
            evidence.rule, as_files(frame), roles, declared, label, period, in_order, amounts
        )
    else:
        from maxwidth._analyses.watch.in_frame import calls_in_frame

        counting = nullcontext((calls_in_frame(evidence.rule, frame, roles, declared, period, amounts), []))
    with counting as (calls, notices):
        seen = watch_calls(evidence.rule, promises, calls, confidence, period, needed_label is not None)
    outcome = evidence.roles.get("label") if label is None else str(label)
    return replace(seen, notices=(*notices, *seen.notices), _roles={"label": outcome})
