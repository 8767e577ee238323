"""The public function that watches a deployed rule."""

from functools import partial
from typing import TYPE_CHECKING, Any

from maxwidth._analyses.watch.page import present_watch
from maxwidth._analyses.watch.promises import GIVEN, promises_of
from maxwidth._analyses.watch.watching import Watching, watch_calls
from maxwidth._api.given_rows import checked_frame, frame_of
from maxwidth._base.errors import InputError, choice, share
from maxwidth._columns.declarations import Declarations, values_for
from maxwidth._columns.time_order import PERIODS
from maxwidth._evidence.saved import Evidence
from maxwidth._rules.kinds import with_codes
from maxwidth._rules.panel import Panel
from maxwidth._show.page import Presentation
from maxwidth._show.result import Presented
from maxwidth._sources.calls import label_places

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
    by_group: bool | None = None,
    confidence: float = 0.95,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    max_error: float | None = None,
    min_flagged: float | None = None,
    max_flagged: float | None = None,
    max_missing: float | None = None,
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
        Any data frame that `fit_table` takes. A lazy one is counted in its engine.
    batch
        The column that names each row's batch, or holds its time. Without it, all the rows are one batch.
    period
        With a column of times: "day", "week" or "month". Each batch is then named by its first day.
    label
        The column of true labels, of which any may be missing. Without it, only the shares flagged and missing
        are checked.
    feature, pos_label, counts, cluster, by_group, missing, negative, independent
        As in `certify`. A rule that was certified in clusters is watched in them.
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
    evidence, declared = Evidence.of(rule, by_group), Declarations.among(locals())
    rule, names = evidence.rule, {str(name): name for name in frame_of(frame).kinds()}
    counts = evidence.column("counts", counts, names.values())
    cluster = evidence.cluster(cluster, names.values(), declared.independent)
    promises = promises_of(evidence, given, label is not None, cluster is not None)
    label = label if promises.need_labels else None
    confidence, declared = share("confidence", confidence), evidence.declared(declared, label)
    check_period(period, batch)
    features = [names.get(str(name), name) for name in rule.features]
    if feature is not None and isinstance(rule, Panel):
        raise InputError("A panel finds its columns by their names, so it takes no feature.")
    if feature is not None:
        features[0] = feature
    elif None in rule.features:
        raise InputError("The rule names no feature. Say which column to use with feature=.")
    roles = {"batch": batch, "y": label, "counts": counts, "cluster": cluster}
    table = frame_of(frame, declared)
    rule = with_codes(rule, [values_for(declared.missing, name) for name in features])
    places = partial(label_places, rule, declared, label, pos_label)
    calls = count_calls(table, rule, Watched(features, roles, places, period))
    # Only now, since rows that were given twice are alike too, and are better refused as that.
    checked_frame(table, declared, label, {"counts": counts, "cluster": cluster}, features, batch)
    return Watch._of(watch_calls(rule, promises, calls, confidence, period, label is not None))


def check_period(period: Any, batch: Any) -> None:
    if period is not None and choice("period", period, PERIODS) and batch is None:
        raise InputError("A period needs a column of dates or times. Name that as the batch.")
