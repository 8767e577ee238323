"""The public function `abstain`."""

from dataclasses import replace
from typing import Any

from maxwidth._analyses.abstain.fitting import choose_cuts
from maxwidth._analyses.abstain.result import Abstention
from maxwidth._analyses.call import analysis
from maxwidth._base.errors import InputError, share
from maxwidth._columns.declarations import Declarations
from maxwidth._data.data import Data
from maxwidth._data.opening import feature_data, labelled_data
from maxwidth._data.roles import Roles
from maxwidth._fit.options import Options, read_options


@analysis
def abstain(
    score: Any,
    correct: Any = None,
    *,
    max_error: float,
    by: Any = None,
    feature: Any = None,
    label: Any = None,
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    confidence: float = 0.95,
    seed: int = 0,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    independent: bool = False,
) -> Abstention:
    """Find the score above which a model may answer alone, so that few of those answers are wrong.

    If the rows are drawn independently from the population on which the model will be used, and it was not trained on
    them, then with probability at least `confidence` at most `max_error` of the accepted answers are wrong.

    Parameters
    ----------
    score, correct
        How sure the model was of each answer, such as its greatest probability, and whether the answer was right. Or
        `score` is any table that `fit_table` takes, in which `feature` and `label` name those columns.
    max_error
        The target. Of the cuts that guarantee it, the one that accepts most is taken. If there is none, the error says
        what is within reach.
    by
        Each answer's predicted class. Every class then gets its own cut, and the target holds in all of them at once.
        One that cannot meet it, or that these rows lack, is always deferred. Given arrays, the rule's columns are named
        "score" and "class".
    pos_label, counts, cluster, confidence, seed, missing, real, negative, independent
        As in `fit_table`. `pos_label` is the label of a right answer.

    Examples
    --------
    >>> found = abstain([0.6, 0.6, 0.9, 0.9], [0, 1, 0, 1], counts=[200, 300, 2, 498], max_error=0.05)
    >>> print(found.rule)
    accept when x > 0.75, otherwise defer
    >>> found.error.bound, found.accepted.observed
    (0.05, 0.5)
    """
    options = target_options(max_error, confidence, seed)
    data = answers(score, correct, Roles.among(locals()), Declarations.among(locals()))
    return choose_cuts(data, float(max_error), options)


def target_options(max_error: Any, confidence: Any, seed: Any) -> Options:
    least = 1 - share("max_error", max_error)
    return read_options(False, min_ppv=least, direction="higher", confidence=confidence, seed=seed)


def answers(score: Any, correct: Any, roles: Roles, declared: Declarations) -> Data:
    """Arrays with classes become a table, since a rule for each class finds its columns by their names."""
    if correct is None or roles.by is None:
        return labelled_data(score, correct, roles, declared)
    if isinstance(roles.by, str):
        raise InputError("With arrays, by must hold each answer's class.")
    given = {
        "score": score,
        "correct": correct,
        "class": roles.by,
        "counts": roles.counts,
        "cluster": roles.cluster,
    }
    table = {name: cells for name, cells in given.items() if cells is not None}
    amounts: Any = {name: name for name in ("counts", "cluster") if name in table}
    named = Roles(label="correct", features=["score"], by="class", pos_label=roles.pos_label, **amounts)
    return feature_data(table, named, replace(declared, independent=True))
