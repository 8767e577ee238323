"""An alarm in words: what broke, when, and what to do."""

from datetime import date
from typing import Any

from maxwidth._base.percent import Rounding, amount_text, percent
from maxwidth._base.wording import counted, printable

_SHARES = {
    "flagged": "share flagged",
    "repeated": "share of repeated readings",
    "missing": "share missing",
    "uncalled": "share with no call",
    "share": "share of the rows",
    "wrong": "error among the accepted",
    "accepted": "share accepted",
    "cost": "mean cost",
}
_OF = {
    "sensitivity": "positive {}",
    "specificity": "negative {}",
    "ppv": "flagged {}",
    "npv": "cleared {}",
    "error": "labelled {}",
    "risk": "labelled {}",
    "wrong": "accepted {}",
    "cost": "priced {}",
}
_MOVES_WITH_PREVALENCE = (
    "Stop relying on that limit. It depends on the prevalence, so see whether that or the readings changed about then, "
    "and fit the rule again on later rows."
)
_ADVICE = dict.fromkeys(("ppv", "npv", "error"), _MOVES_WITH_PREVALENCE) | {
    "flagged": (
        "That need not mean a worse rule, since the prevalence may have changed. Check the instrument and the "
        "units, and label a random sample of new rows."
    ),
    "risk": "Stop quoting that risk. Find what changed about then, and certify the bands again on later rows.",
    "accepted": "The scores have changed, though the answers need not be worse. Check a random sample of the accepted.",
    "share": "The risks may still hold. Check the instrument and the units, and whether the population has changed.",
    "repeated": "The gauge may be stuck at one value, or read more coarsely than it did. Check it.",
    "uncalled": "Those rows have a blank in a column that had none in the fit. Find out why values are lacking.",
    "missing": "The guarantee is about rows like those that had a value then. Find out why values are lacking.",
}
_DEAD = (
    "The rule gives nearly every row the same call, and the labels do not explain that. Check the instrument and the "
    "units."
)
_REFIT = "Stop relying on that limit. Find what changed about then, and fit the rule again on later rows."


def batch_text(name: Any, period: str | None) -> str:
    if period in ("week", "month") and isinstance(name, date):
        return f"{name:%Y-%m}" if period == "month" else f"the week of {name}"
    return printable(str(name))


def rows_text(check: str, rows: int, clustered: bool) -> str:
    """Such as "12 positive rows"."""
    return counted(rows, _OF.get(check, "{}").format("cluster" if clustered else "row"))


def share_text(check: str, part: str | None) -> str:
    return _SHARES.get(check, check) + (f" for {printable(part)}" if part else "")


def value_text(check: str, value: float | None, rounding: Rounding = "nearest") -> str:
    return amount_text(value, rounding) if check == "cost" and value is not None else percent(value, rounding)


def alarm_sentence(
    check: str,
    part: str | None,
    *,
    began: str,
    shown: str,
    promised: float,
    rose: bool,
    observed: float,
    rows: str,
    unexplained: bool,
) -> str:
    """A change in the share flagged is `unexplained` if the labels show that the prevalence is not its cause."""
    bound = f"below the promised {percent(promised, 'down')}"
    if rose:
        bound = f"above the promised {value_text(check, promised, 'up')}"
    when = f"and seems to have begun in {began}: between those it was"
    if began == shown:
        when = "where it seems to have begun: it was"
    return (
        f"The {share_text(check, part)} is {bound}. That was shown in {shown}, {when} {value_text(check, observed)}, "
        f"on {rows}. {_DEAD if unexplained else _ADVICE.get(check, _REFIT)}"
    )
