"""A rule's figures on the rows that it was saved with, beside those on new rows."""

from collections.abc import Mapping
from typing import Any

from maxwidth._base.percent import stated_percent
from maxwidth._base.text_layout import TextTable
from maxwidth._base.wording import counted, series
from maxwidth._evidence.certificate import FIGURES, Certificate
from maxwidth._evidence.roc import Auc
from maxwidth._evidence.saved import Evidence
from maxwidth._show.brief import area_text
from maxwidth._show.page import Section

_FIGURES = ("sensitivity", "specificity", "ppv", "npv")


def development_of(evidence: Evidence, new: Certificate) -> dict[str, Any] | None:
    """What was saved, as plain data. None if nothing was, or if it has the counts of these very rows."""
    if len(evidence.certificates) != 1:
        return None
    saved = evidence.terms
    if [saved[name] for name in ("tp", "fp", "fn", "tn")] == list(new._table):
        return None
    figures = {name: (saved[name]["observed"], saved[name].get("unadjusted")) for name in _FIGURES}
    sizes = {"rows": saved["rows"], "positives": saved["tp"] + saved["fn"]}
    return {**sizes, "figures": figures, "auc": evidence.whole.get("auc"), "confidence": saved["confidence"]}


def development_section(saved: Mapping[str, Any], new: Certificate, auc: Auc | None) -> Section:
    def cell(name: str, rows: int, observed: float | None, usual: Any) -> str:
        measure = FIGURES[name].on(rows)
        return measure.text(observed) + (f" ({measure.usual_text(usual)})" if usual else "")

    before = {name: cell(name, saved["rows"], *pair) for name, pair in saved["figures"].items()}
    now = {
        name: cell(name, new.rows, getattr(new, name).observed, getattr(new, name).unadjusted)
        for name in before
    }
    if saved["auc"] and auc:
        before["AUC"] = area_text(Auc(saved["auc"]["value"], saved["auc"]["interval"], auc.direction, False))
        now["AUC"] = area_text(auc)
    levels = series(list(dict.fromkeys(map(stated_percent, (saved["confidence"], new.confidence)))))
    rows = [
        ["", "development", "validation"],
        ["rows", f"{saved['rows']:,}", f"{new.rows:,}"],
        ["positive", f"{saved['positives']:,}", f"{new.tp + new.fn:,}"],
        *([name, before[name], now[name]] for name in before),
    ]
    clauses = [f"the {name} {before[name]}" for name in before if name not in ("ppv", "npv")]
    return Section(
        "Development and validation",
        [
            f"Beside the figures that were saved with the rule, each with its usual {levels} interval",
            TextTable(rows, "<>>"),
        ],
        findings=f"In development, on {counted(saved['rows'], 'observation')}, it had {series(clauses)}.",
    )
