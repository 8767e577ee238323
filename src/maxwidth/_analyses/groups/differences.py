"""Whether a measurement, and one cut on it, do equally well in every group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import chdtrc, logit

from maxwidth._analyses.groups.each_group import saved_name
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import Auc, area_under_curve, delong_variance
from maxwidth._tally.tally import Tally

# With fewer rows of a class, a group's variance is too rough to weigh its AUC by.
_FEWEST_IN_A_CLASS = 5


@dataclass(frozen=True)
class GroupDifferences:
    """Each group's AUC, and approximate tests that the groups differ. They are no guarantees.

    Attributes
    ----------
    aucs
        Each group's `Auc`, all in one direction. It is None for a group that has one class.
    certificates
        What the tests of the sensitivity and the specificity compare: those of one cut for all, if there is one.
    p_values
        For "auc", Cochran's Q on the logits, with DeLong's variances, over the groups that have 5 rows of each class.
        For "sensitivity" and "specificity", Pearson's test in its N - 1 form. Each is None with clusters, weights or
        too few rows, and the first also if a group's AUC is 0 or 1.
    """

    __module__ = "maxwidth"

    aucs: dict[Any, Auc | None]
    certificates: dict[Any, Certificate]
    p_values: dict[str, float | None]

    def to_dict(self) -> dict[str, Any]:
        aucs = [{"group": saved_name(name), "auc": auc and auc.to_dict()} for name, auc in self.aucs.items()]
        return {"aucs": aucs, "p_values": dict(self.p_values)}


def differences_of(
    whole: Tally, direction: str | None, tallies: Mapping[Any, Tally], certificates: dict[Any, Certificate]
) -> GroupDifferences | None:
    """`direction` is the rule's, if it has one. The result is None if all the rows have one class."""
    first = next(iter(certificates.values()), None)
    if first is None or (overall := area_under_curve(whole, direction, first.confidence)) is None:
        return None
    aucs = {
        name: area_under_curve(tallies[name], overall.direction, first.confidence) for name in certificates
    }
    p_values: dict[str, float | None] = dict.fromkeys(("auc", "sensitivity", "specificity"))
    if first.clusters:
        aucs = {name: auc and replace(auc, interval=None) for name, auc in aucs.items()}
    elif first.error.weighted is None:
        tested = [name for name in aucs if min(tallies[name].class_rows) >= _FEWEST_IN_A_CLASS]
        p_values["auc"] = _same_auc([tallies[name] for name in tested])
        p_values["sensitivity"] = _same_share([(one.tp, one.fn) for one in certificates.values()])
        p_values["specificity"] = _same_share([(one.tn, one.fp) for one in certificates.values()])
    return GroupDifferences(aucs, certificates, p_values)


def _same_auc(tallies: Sequence[Tally]) -> float | None:
    if len(tallies) < 2:
        return None
    areas, variances = np.array(list(map(delong_variance, tallies))).T
    if not variances.all():
        return None
    # An AUC that is high by chance also has a small variance. On its own scale it would then weigh too much.
    logits, weights = logit(areas), (areas * (1 - areas)) ** 2 / variances
    mean = np.average(logits, weights=weights)
    return float(chdtrc(len(areas) - 1, (weights * (logits - mean) ** 2).sum()))


def _same_share(pairs: Sequence[tuple[int, int]]) -> float | None:
    """Campbell (2007) finds the test sound where each cell expects a row or more."""
    table = np.array([pair for pair in pairs if sum(pair)], dtype=float).reshape(-1, 2)
    rows = table.sum()
    if len(table) < 2 or (expected := np.outer(table.sum(axis=1), table.sum(axis=0)) / rows).min() < 1:
        return None
    return float(chdtrc(len(table) - 1, ((table - expected) ** 2 / expected).sum() * (rows - 1) / rows))
