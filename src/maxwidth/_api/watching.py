"""The public function that watches a deployed rule."""

from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maxwidth._api.given_rows import frame_of
from maxwidth._api.shown import Presented
from maxwidth._base.errors import InputError, choice, share, switch
from maxwidth._columns.time_order import PERIODS
from maxwidth._output.presentation import Presentation
from maxwidth._output.watch_text import present_watch
from maxwidth._rules.kind import RuleKind
from maxwidth._rules.kinds import AnyRule, load_file
from maxwidth._rules.panel import Panel
from maxwidth._sources.calls import label_places
from maxwidth._studies.watch.promises import GIVEN, promises_of
from maxwidth._studies.watch.watching import Watching, watch_calls

if TYPE_CHECKING:
    import polars


class Watch(Watching, Presented):
    """What later rows have shown about a rule's promises. Printing it gives a summary, and `plot` the control charts.

    Attributes
    ----------
    alarms
        An `Alarm` for each check that broke, the earliest first. It is empty if nothing is shown to be broken.
    checks
        A `Check` for each promise that was watched, which says how much evidence there was.
    shift
        The `Shift` of the readings. It is None unless the rule has one cut and a certificate.
    false_alarm
        The most that the chance can be of an alarm although nothing has changed: 1 - `confidence`, plus the chance that
        each saved promise was wrong from the start.
    clusters, notices
        How many clusters there were, or None; and sentences about anything that deserves a second look.
    """

    __module__ = "maxwidth"

    @property
    def table(self) -> "polars.DataFrame":
        """A row for each batch, in order.

        Each check has three columns: its share, its rows, and its evidence so far.
        """
        import polars as pl

        columns = {
            name: pl.Series(self._column(name), nan_to_null=True, strict=False) for name in self._columns
        }
        return pl.DataFrame(columns | {"alarm": columns["alarm"].cast(pl.String)})

    def _presentation(self) -> Presentation:
        return present_watch(self)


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
    by_group: bool = False,
    confidence: float = 0.95,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    max_error: float | None = None,
    min_flagged: float | None = None,
    max_flagged: float | None = None,
    max_missing: float | None = None,
) -> Watch:
    """Say whether the rows since a rule went into use show that it has stopped keeping its promises.

    If the rows are independent then, while the promises hold, the chance of ever raising an alarm is at most
    1 - `confidence`, however often this is run as batches are added. It keeps no state: give it all the rows each time.

    Parameters
    ----------
    rule
        A result of any kind, the path of a saved one, or a bare rule. A bare rule needs its promises as arguments.
    frame
        Any data frame that `fit_table` takes. A lazy one is counted in its engine.
    batch
        The column that names each row's batch, or holds its time. Without it, all the rows are one batch.
    period
        With a column of times: "day", "week" or "month". Each batch is then named by its first day.
    label
        The column of true labels, of which any may be missing. Without it, only the shares flagged and missing
        are checked.
    feature, pos_label, counts, cluster
        As in `certify`.
    by_group
        As in `load`, for a path.
    min_sensitivity, min_specificity, min_ppv, min_npv, max_error, min_flagged, max_flagged, max_missing
        Promises to watch. Each takes the place of the saved one on the same figure.

    Examples
    --------
    >>> import polars as pl
    >>> from maxwidth import Rule
    >>> rows = pl.DataFrame({"month": ["Jan", "Jan", "Feb", "Feb"], "x": [1, 9, 1, 9], "n": [90, 10, 60, 40]})
    >>> seen = watch(Rule.where(above=5, feature="x"), rows, batch="month", counts="n", max_flagged=0.15)
    >>> [(alarm.check, alarm.batch) for alarm in seen.alarms]
    [('flagged', 'Feb')]
    """
    given = {name: level for name, level in locals().items() if name in GIVEN}
    from maxwidth._sources.engines.batches import Watched, count_calls

    if feature is None and hasattr(rule, "threshold_") and hasattr(rule, "estimator_"):
        raise InputError(
            "This rule cuts a model's scores. Put those of its estimator_ in a column, and name it with feature=."
        )
    rule, whole = _with_evidence(rule, switch("by_group", by_group))
    promises = promises_of(rule, whole, given, label is not None, cluster is not None)
    label = label if promises.need_labels else None
    confidence, table = share("confidence", confidence), frame_of(frame)
    check_period(period, batch)
    names = {str(name): name for name in table.kinds()}
    features = [names.get(str(name), name) for name in rule.features]
    if feature is not None and isinstance(rule, Panel):
        raise InputError("A panel finds its columns by their names, so it takes no feature.")
    if feature is not None:
        features[0] = feature
    elif None in rule.features:
        raise InputError("The rule names no feature. Say which column to use with feature=.")
    roles = {"batch": batch, "y": label, "counts": counts, "cluster": cluster}
    calls = count_calls(table, rule, Watched(features, roles, partial(label_places, rule, pos_label), period))
    return Watch._of(watch_calls(rule, promises, calls, confidence, period, label is not None))


def check_period(period: Any, batch: Any) -> None:
    if period is not None and choice("period", period, PERIODS) and batch is None:
        raise InputError("A period needs a column of dates or times. Name that as the batch.")


def _with_evidence(given: Any, by_group: bool) -> tuple[AnyRule, dict[str, Any]]:
    if isinstance(given, str | PathLike):
        return load_file(Path(given), by_group)
    if by_group:
        raise InputError("by_group is only for the path of a file from maxwidth fit --by.")
    if hasattr(given, "fit") and hasattr(given, "get_params") and not hasattr(given, "classes_"):
        raise InputError(f"This {type(given).__name__} has no rule to watch yet. Fit it first.")
    given = getattr(given, "result_", getattr(given, "best", given))  # an estimator, or a screening
    if not isinstance(rule := getattr(given, "rule", given), RuleKind):
        raise InputError(
            f"watch takes a result, a rule, or the path of a saved one; got a {type(given).__name__}."
        )
    return rule, {} if rule is given else given.to_dict()  # type: ignore[return-value]
