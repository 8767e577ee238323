"""The public function `fit_survival`, and the part of `certify` that takes a time to an event."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from maxwidth._analyses.call import analysis
from maxwidth._analyses.survival.cohort import in_survival_terms
from maxwidth._analyses.survival.fitting import Request, fit_on
from maxwidth._analyses.survival.given import judge_on
from maxwidth._analyses.survival.result import SurvivalFit
from maxwidth._base import errors
from maxwidth._base.errors import InputError, choice, share, whole
from maxwidth._base.notice import Notice
from maxwidth._base.progress import Progress
from maxwidth._base.wording import listed, shown
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.events import EventCodes
from maxwidth._data.opening import table_data
from maxwidth._data.roles import Roles, several
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import read_options, read_repeats
from maxwidth._rules.cuts import Rule

_ONE_ROW_EACH = ("cluster", "counts", "sample_weight")


@analysis
def fit_survival(
    frame: Any,
    *,
    time: Any,
    event: Any,
    feature: Any = None,
    features: Sequence[Any] | None = None,
    horizon: Any = None,
    min_share: float = 0.1,
    direction: str | None = None,
    pos_label: Any = None,
    censored: Any = None,
    adjust: Sequence[Any] = (),
    holdout: float | None = None,
    repeats: int | None = None,
    confidence: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
    missing: Any = None,
    real: Any = None,
    categories: Any = None,
    independent: bool = False,
    **refused: Any,
) -> SurvivalFit:
    """Find the cut of a marker that best parts long times to an event from short ones, and test it honestly.

    The cut has the greatest standardised log-rank statistic, as in R's maxstat. Its p-value comes from shuffles that
    repeat the whole search, so it is exact. The bounds on each group's survival are true with probability at least
    `confidence`, if the rows are independent and censoring is independent of both the marker and the time to the event.

    Parameters
    ----------
    frame
        Any table that `fit_table` takes, with one row for each subject. It is read into memory, up to 5 million rows.
    time
        The column of follow-up times, as numbers or durations; or the two columns of dates at which follow-up starts
        and ends. Durations and dates are counted in days.
    event, pos_label, censored
        The column that says whether the time ended in the event. Unless it is plain, as 0 and 1 or "alive" and "dead"
        are, `pos_label` gives the code of the event, or several. `censored` gives any further code that is to count as
        censoring, such as a death from another cause.
    feature, features
        The marker, or several to rank. By default every other numeric column is ranked.
    horizon
        The time at which to give each group's survival. By default it is a round one, at which a fifth of each group is
        still followed.
    min_share
        Each side of the cut has at least this share of the rows.
    direction
        "higher" if only higher values may be the high risk, or "lower". The p-value is then one-sided.
    adjust
        Columns, of numbers or categories, to put in a Cox model beside the cut. They change only the hazard ratio.
    holdout
        A share of the rows to keep from the search. All the figures are then of those.
    repeats
        How many shuffles: by default 9,999, or 999 for over 200,000 values. `progress` is called with those so far, and
        this.
    confidence, seed, missing, real, categories, independent
        As in `screen`.

    Examples
    --------
    >>> rows = {"marker": range(40), "months": [*range(60, 40, -1), *range(1, 21)], "died": [0, 1] * 20}
    >>> found = fit_survival(rows, feature="marker", time="months", event="died", repeats=99)
    >>> found.rule.direction, found.p_value
    ('higher', 0.01)
    """
    refuse_others(refused)
    if not 0 < (least := errors.real("min_share", min_share)) <= 0.5:
        raise InputError(f"min_share must lie above 0 and at most at 0.5; got {least:g}. For 10%, pass 0.1.")
    options = read_options(False, holdout=holdout, confidence=confidence, seed=seed)
    asked = Request(
        times=_read_times(time),
        horizon=horizon,
        confidence=options.confidence,
        adjust=several(adjust),
        min_share=least,
        direction=None if direction is None else choice("direction", direction, ("higher", "lower")),
        holdout=options.holdout,
        repeats=None if repeats is None else read_repeats(repeats),
        seed=options.seed,
        progress=progress,
    )
    if isinstance(feature, list) and features is None:
        feature, features = None, feature
    declared = Declarations.among(locals() | {"negative": censored})
    roles = Roles.among(locals(), label=_read_event(event), events=EventCodes(declared.negative))
    with in_survival_terms():
        return fit_on(table_data(frame, roles, declared), asked)


def certify_survival(evidence: Evidence, frame: Any, given: Mapping[str, Any]) -> SurvivalFit:
    """`given` are the other arguments of `certify`, but for those that have their defaults."""
    rule, given = evidence.rule, dict(given)
    if not isinstance(rule, Rule):
        raise InputError(
            f"A time to an event is for a yes/no rule on one column, and this one is of the kind {rule.kind!r}. "
            "Predict with it, and then cut its points or its calls."
        )
    saved = evidence.survival.get("roles", {})
    times = _read_times(given.pop("time", saved.get("time")))
    event = _read_event(given.pop("event", saved.get("label")))
    coded = saved if str(event) == str(saved.get("label")) else {}  # another column may have other codes
    codes = [*several(given.pop("censored", None)), *coded.get("negative", ())]
    names = ("missing", "real", "categories", "independent")
    declared = Declarations.of(
        {name: given.pop(name) for name in names if name in given} | {"negative": codes}
    )
    declared = replace(declared, independent=declared.independent or saved.get("independent", False))
    roles = Roles(
        label=event,
        features=rule._columns(given.pop("feature", None)),
        pos_label=given.pop("pos_label", None),
        events=EventCodes(declared.negative, coded.get("event_codes", ())),
        evidence=evidence,
    )
    confidence = share("confidence", given.pop("confidence", evidence.survival.get("confidence", 0.95)))
    inherited = [] if "adjust" in given else saved.get("adjust", [])
    asked = Request(times, given.pop("horizon", None), confidence, several(given.pop("adjust", None)))
    searched = whole("searched", given.pop("searched", saved.get("tried", evidence.searched)), 1)
    held_out = errors.switch("held_out", given.pop("held_out", False))
    refuse_others(given)
    declared = declared.with_codes(str(event), coded.get("unknown", ()))

    def judged(adjust: Sequence[Any]) -> SurvivalFit:
        known = [name for name in saved.get("categories", ()) if name in map(str, adjust)]
        with in_survival_terms():
            data = table_data(frame, roles, replace(declared, categories=(*declared.categories, *known)))
            return judge_on(rule, evidence, data, asked._replace(adjust=adjust), held_out, searched)

    if not inherited:
        return judged(asked.adjust)
    try:
        return judged(inherited)
    except InputError as error:  # any that is not about those columns is raised again
        found = judged([])
        cause = str(error)
    text = f"Unlike the saved one, the hazard ratio is not adjusted for {listed(inherited)}. "
    return replace(found, notices=(*found.notices, Notice("not_adjusted", text + cause, text.strip())))


def refuse_others(given: Mapping[str, Any]) -> None:
    for name in (name for name, value in given.items() if value is not None):
        if name in _ONE_ROW_EACH:
            raise InputError(
                f"A survival analysis takes no {name}: its test and its bounds need one independent row for "
                "each subject."
            )
        raise InputError(f"A survival analysis takes no {name}.")


def _read_times(time: Any) -> list[Any]:
    if len(times := several(time)) not in (1, 2):
        raise InputError(f"time= must name a column, or the two of the start and the end; got {shown(time)}.")
    return times


def _read_event(event: Any) -> Any:
    if event is None:
        raise InputError("Say which column tells events from censored times, with event=.")
    return event
