"""The figures that were saved with a rule of any kind, beside the same ones on new rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from maxwidth._base.percent import amount_text, decimal, percent, stated_percent
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.saved import Evidence, Saved, as_damage
from maxwidth._fit.round_cuts import FEWEST_ROWS
from maxwidth._show.result import Result
from maxwidth._show.small_groups import shown_group

_Found = TypeVar("_Found", bound=Result)
_Cells = Iterator[tuple[str, str]]

_OF_A_CLASS = ("sensitivity", "specificity")


def with_development(found: _Found, evidence: Evidence) -> _Found:
    """Nothing is added if no figure was saved, or if these are the very same rows."""
    with as_damage():
        before = dict(_cells(evidence))
    now = dict(_cells(Evidence.of(found))) if before else {}
    lines = tuple((name, text, now[name]) for name, text in before.items() if name in now)
    if len(lines) < 2 or all(old == new for _, old, new in lines):
        return found
    return replace(found, _development=lines)


def _cells(evidence: Evidence) -> _Cells:
    """The number of rows, and then each figure under its name."""
    saved = evidence.whole
    if evidence.certificates:
        yield from _of_certificates(evidence)
    elif evidence.survival:
        yield from _of_survival(saved)
    elif evidence.bands:
        yield "rows", f"{sum(band['rows'] for band in evidence.bands):,}"
        for band in evidence.bands:
            if band["rows"] >= FEWEST_ROWS:
                usual = None if band["usual_low"] is None else (band["usual_low"], band["usual_high"])
                yield f"risk in band {band['band']}", _text(band["observed"], usual, saved, percent)
    elif "accepted" in saved:
        yield "rows", f"{sum(saved['counts'].values()):,}"
        yield "error among the accepted", _figure(saved["error"], saved, percent)
        yield "share accepted", _figure(saved["accepted"], saved, percent)
    elif "cost" in saved:
        yield "rows", f"{saved['rows']:,}"
        yield "mean cost", _figure(saved["cost"], saved, amount_text)
        yield "share flagged", _figure(saved["flagged"], saved, percent)
    elif "coverage" in saved:
        yield "rows", f"{saved['rows']:,}"
        each = {f" for {one['group']}": one["limits"] for one in saved.get("groups", ())}
        for where, limits in (each if evidence.rule._by else {"": saved}).items():
            if limits["rows"] >= FEWEST_ROWS:
                yield f"share within{where}", percent(1 - limits["beyond"] / limits["rows"])


def _of_certificates(evidence: Evidence) -> _Cells:
    each = evidence.certificates
    if len(each) == 1 and not each[0].group:
        saved = each[0].certificate
        yield "rows", f"{saved['rows']:,}"
        yield "number of positives", f"{saved['tp'] + saved['fn']:,}"
        for name in _OF_A_CLASS:
            yield name, _figure(saved[name], saved, FIGURES[name].on(saved["rows"]).text)
        if auc := evidence.whole.get("auc"):
            yield "AUC", _text(auc["value"], auc["interval"], saved, "{:.3f}".format)
        for name in ("ppv", "npv"):
            yield name, _figure(saved[name], saved, FIGURES[name].on(saved["rows"]).text)
        return
    yield "rows", f"{sum(one.certificate['rows'] for one in each if one.place == each[0].place):,}"
    for saved, place, group in each:
        where = shown_group(group[0], saved["rows"]) if group else evidence.rule._answering(place, ())[0].name
        for name in _OF_A_CLASS if saved["rows"] >= FEWEST_ROWS else ():
            yield f"{name} for {where}", _figure(saved[name], saved, FIGURES[name].on(saved["rows"]).text)


def _of_survival(saved: Saved) -> _Cells:
    groups = {name: saved[f"{name}_risk"] for name in ("high", "low")}
    yield "rows", f"{sum(one['rows'] for one in groups.values()):,}"
    yield "number of events", f"{sum(one['events'] for one in groups.values()):,}"
    ratios = {"hazard ratio": saved["crude_hazard_ratio"]}
    if saved["covariates"]:
        ratios["adjusted hazard ratio"] = saved["hazard_ratio"]
    for name, ratio in ratios.items():
        yield name, _text(ratio["observed"], ratio["interval"], saved, decimal)
    horizon = f"{saved['horizon']:,.6g} {saved['time_unit'] or ''}".strip()
    for name, one in groups.items():
        text = _text(one["survival"]["observed"], one["approximate_interval"], saved, percent)
        yield f"{name}-risk survival at {horizon}", text


def _figure(figure: Saved, terms: Saved, write: Callable[[Any], str]) -> str:
    return _text(figure["observed"], figure.get("unadjusted"), terms, write)


def _text(value: float | None, interval: Any, terms: Saved, write: Callable[[Any], str]) -> str:
    if value is None:
        return "undefined"
    if not interval:
        return write(value)
    level = stated_percent(terms["confidence"])
    return f"{write(value)} ({level} CI {write(interval[0])} to {write(interval[1])})"
