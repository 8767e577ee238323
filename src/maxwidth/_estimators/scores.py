"""Get a model's scores on rows that it was not trained on: a hold-out, or each fold in turn."""

import math
from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np
from sklearn.base import clone, is_outlier_detector
from sklearn.model_selection import GroupKFold, check_cv
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_random_state
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from maxwidth._base.compiled import Array, identical
from maxwidth._base.errors import InputError, share
from maxwidth._base.wording import counted
from maxwidth._tally.dealing import Deck

RESPONSES = ("predict_proba", "decision_function")
_MOST_COLUMNS = 100


def scores_of(model: Any, X: Any, method: str, second: bool) -> Array:
    """Higher scores favour the second class if `second`, and else the first. For a detector they are more abnormal."""
    if is_outlier_detector(model):
        if not hasattr(model, "score_samples"):
            raise InputError("The detector cannot score new rows. For LocalOutlierFactor, set novelty=True.")
        return -model.score_samples(X)
    found = [name for name in RESPONSES if method in ("auto", name) and hasattr(model, name)]
    if not found:
        raise InputError(f"The model has no {' or '.join(RESPONSES) if method == 'auto' else method}.")
    scores = getattr(model, found[0])(X)
    return scores[:, int(second)] if scores.ndim == 2 else scores if second else -scores


def trained(model: Any, X: Any, y: Array | None, params: Mapping[str, Any], rows: Array, total: int) -> Any:
    """A copy of the model, fitted on some rows. A parameter with a value for each row is cut down to them too."""
    own = {
        name: _safe_indexing(value if hasattr(value, "shape") else np.asarray(value), rows)
        if _has_each_row(value, total)
        else value
        for name, value in params.items()
    }
    return clone(model).fit(_safe_indexing(X, rows), None if y is None else y[rows], **own)


def _has_each_row(value: Any, total: int) -> bool:
    """An `eval_set` does not: it is a short list of pairs, of which NumPy could make no array."""
    if isinstance(value, list | tuple | range):
        return len(value) == total
    return getattr(value, "shape", ())[:1] == (total,)


def unrouted(model: Any, weights: Any, groups: Array | None) -> dict[str, Any]:
    """The weights and the groups, under the names by which the model takes them when metadata routing is off."""
    if isinstance(model, Pipeline):
        last = model.steps[-1][0]
        return {
            f"{name}__{key}": value
            for name, step in model.steps
            for key, value in unrouted(step, weights if name == last else None, groups).items()
        }
    params = {} if weights is None else {"sample_weight": weights}
    if groups is not None and _takes_groups(model):
        params["groups"] = groups
    return params


def _takes_groups(model: Any) -> bool:
    """A search does if its splitter does."""
    try:
        asks = get_routing_for_object(model).consumes("fit", ["groups"])
    except NotImplementedError:  # as AdaBoost answers
        asks = False
    return bool(asks) or has_fit_parameter(model, "groups")


def split_rows(
    X: Any, rows: int, y: Array | None, groups: Array | None, holdout: Any, random_state: Any
) -> tuple[Array, Array]:
    """The rows to hold out, and to train on. The draw is plain: a stratified one would not leave independent rows."""
    units = rows if groups is None else groups.max() + 1
    size = math.ceil(share("holdout", holdout) * units)
    seed = check_random_state(random_state).randint(2**31)
    classes = np.zeros(rows, dtype=bool) if y is None else y != y[0]
    rng = Deck(classes, None, groups).generator(seed, *_first_columns(X))
    for _ in range(100):  # only a handful of rows in a class can need a second draw
        order = rng.permutation(units)
        held, train = (
            part if groups is None else np.flatnonzero(np.isin(groups, part))
            for part in np.split(order, [size])
        )
        if len(train) if y is None else len(np.unique(y[train])) >= 2:
            if y is not None and groups is not None and len(np.unique(y[held])) < 2:
                raise InputError(
                    f"The {counted(size, 'group')} that were held out have only one class. Raise holdout."
                )
            return held, train
    raise InputError(
        f"holdout={holdout} of {rows:,} rows leaves the model without {'rows' if y is None else 'both classes'}."
    )


def _first_columns(X: Any) -> list[Array]:
    """Those that hold numbers, by any of which the rows may have been sorted."""
    if isinstance(frame := nw.from_native(X, eager_only=True, pass_through=True), nw.DataFrame):
        columns = frame[:, :_MOST_COLUMNS].iter_columns()
        return [one.cast(nw.Float64).to_numpy() for one in columns if one.dtype.is_numeric()]
    table = np.asarray(X) if isinstance(X, list | np.ndarray) and np.ndim(X[:1]) == 2 else np.zeros((0, 0))
    return list(table[:, :_MOST_COLUMNS].T) if table.dtype.kind in "fiu" else []


def folds(cv: Any, X: Any, y: Array, groups: Array | None) -> list[tuple[Array, Array]]:
    """The (training, test) rows of each fold."""
    by_group = groups is not None and isinstance(cv, int)
    found = list((GroupKFold(cv) if by_group else check_cv(cv, y, classifier=True)).split(X, y, groups))
    if not identical(np.sort(np.concatenate([test for _, test in found])), np.arange(len(y))):
        raise InputError("cv must test each row exactly once, as KFold does.")
    if groups is not None and any(np.isin(groups[test], groups[train]).any() for train, test in found):
        raise InputError(
            "cv puts rows of one group on both sides of a split. Use GroupKFold, or a number of folds."
        )
    if any(len(np.unique(y[train])) < 2 for train, _ in found):
        raise InputError(
            "cv leaves the model with only one class to learn from. Use more folds, or a hold-out."
        )
    return found
