"""The usual estimates for censored times: Kaplan and Meier's curve, its interval and median, and the log-rank test."""

import numpy as np
from scipy.special import chdtrc

from maxwidth._base.compiled import Array
from maxwidth._bounds.survival import LifeTable


def survival(table: LifeTable) -> Array:
    """Before the first time, and then at each."""
    return np.cumprod(np.append(1.0, 1 - table.events / table.at_risk)).clip(0)


def survival_interval(table: LifeTable, multiplier: float) -> tuple[Array, Array]:
    """Greenwood's, on the log-log scale, at the same times. It is NaN where the curve is 1 or 0."""
    curve, at_risk = survival(table), table.at_risk
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = np.append(0.0, np.cumsum(table.events / (at_risk * (at_risk - table.events))))
        reach = multiplier * np.sqrt(variance) / -np.log(curve)
        inside = np.where((curve > 0) & (curve < 1), curve, np.nan)
        return inside ** np.exp(reach), inside ** np.exp(-reach)


def median(table: LifeTable) -> float | None:
    """None if it is not reached. Where the curve stays at exactly a half, it is the middle of that stretch, as in R."""
    curve = survival(table)[1:]
    reached, passed = table.times[curve <= 0.5 + 1e-12], table.times[curve < 0.5 - 1e-12]
    if not len(reached):
        return None
    return float(reached[0] + (passed[0] if len(passed) else table.times[-1])) / 2


def log_rank_scores(time: Array, event: Array) -> Array:
    """Each row's event, less Nelson and Aalen's hazard up to its time. They add up to 0."""
    table = LifeTable.of(time, event)
    return event - np.cumsum(table.events / table.at_risk)[np.searchsorted(table.times, time)]


def log_rank_p_value(time: Array, event: Array, group: Array) -> float:
    """The usual test of two groups that were fixed beforehand, by the chi-squared approximation."""
    table = LifeTable.of(time, event)
    at_risk, events = table.at_risk, table.events
    own = np.bincount(np.searchsorted(table.times, time[group]), minlength=len(at_risk))
    share = np.cumsum(own[::-1])[::-1] / at_risk
    variance = events @ (share * (1 - share) * (at_risk - events) / np.maximum(at_risk - 1, 1))
    return float(chdtrc(1, (event[group].sum() - events @ share) ** 2 / variance)) if variance > 0 else 1.0
