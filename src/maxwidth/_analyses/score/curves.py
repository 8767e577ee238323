"""Fit a smooth additive logistic model on a few columns. docs/proofs/scores.md describes the method.

Each column adds a *curve* to the log odds: a straight line, a line in the rank and two bends, or a number for each
category, and one for a blank. Columns are added one at a time, while the best of them pays half of Laplace's price.
Of equal columns it takes the first by name. A step takes time n p² for n rows and p coefficients, and n p for each
column that is tried.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit

from maxwidth._analyses.wide.binning import MISSING, Binned
from maxwidth._analyses.wide.request import Shape
from maxwidth._base.compiled import Array

# The ridge penalties: on the line, the rank and the two bends; on a category or a blank; and on the intercept.
_SMOOTH, _APART, _FREE = (2.0, 2.0, 30.0, 90.0), 2.0, 1e-3
_CLIPPED = 0.02
_FEWEST_BLANKS, _FEWEST_OF_A_CATEGORY, _MOST_CATEGORIES = 10, 5, 50
# What more a column must gain, in log likelihood, if it shows nothing alone.
_TOLL = 2.0
# Of the columns that the score test likes best, so many are fitted.
_SHORTLIST = 3
_CODES = 256


class Curve(NamedTuple):
    """What each code of a column adds to the log odds, and how much an error there matters."""

    column: Binned
    logits: Array
    weights: Array


class Sample(NamedTuple):
    """The rows to learn from. For a column with a margin, `moved` has their codes after a move down, and one up."""

    positive: Array
    mass: Array
    moved: Mapping[str, tuple[Array, Array]]


class _Term(NamedTuple):
    """A curve is its `basis`, which has a line for each code, times some coefficients. `codes` are the rows'."""

    column: Binned
    basis: Array
    penalty: Array
    codes: Array


class _Model(NamedTuple):
    terms: tuple[_Term, ...]
    design: Array
    penalty: Array
    coefficients: Array
    hessian: Array
    loss: float  # with the price of its coefficients


def smooth_curves(
    columns: Sequence[Binned],
    sample: Sample,
    shape: Shape,
    related: Collection[str],
    step: Callable[[], object],
) -> list[Curve]:
    """The `related` columns bear on the label each by itself."""
    terms = [_term(column, sample, shape.directions.get(column.name)) for column in columns]
    terms = [term for term in terms if len(term.penalty)]
    while True:
        model = _selected(terms, sample, shape, related, step)
        curves = _curves(model, sample, shape)
        # A curve that goes against its direction, or is lost in its margin, leaves its place to another column.
        flat = {one.column.name for one in curves if not np.ptp(one.logits[one.weights > 0])}
        if not (flat := flat - set(shape.required)):
            return curves
        terms = [term for term in terms if term.column.name not in flat]


def logistic(design: Array, y: Array, mass: Array, penalty: Array, start: Array) -> tuple[Array, Array]:
    """The coefficients of a ridge logistic regression, by Newton's method, and the Hessian of its loss."""
    coefficients = start.copy()
    for _ in range(50):
        risk = expit(design @ coefficients)
        hessian = (design.T * (mass * risk * (1 - risk))) @ design + np.diag(penalty)
        move = np.linalg.solve(hessian, design.T @ (mass * (y - risk)) - penalty * coefficients)
        coefficients += move / max(1, np.abs(move).max() / 2)
        if np.abs(move).max() < 1e-3:
            break
    return coefficients, hessian


def _selected(
    terms: list[_Term], sample: Sample, shape: Shape, related: Collection[str], step: Callable[[], object]
) -> _Model:
    model = _fitted([term for term in terms if term.column.name in shape.required], sample)
    others = [term for term in terms if term.column.name not in shape.required]
    while related and others and len(model.terms) < shape.most:
        step()
        tolls = np.array([0.0 if term.column.name in related else _TOLL for term in others])
        shortlist = np.argsort(tolls - _gains(model, others, sample), kind="stable")[:_SHORTLIST].tolist()
        larger = {at: _fitted([*model.terms, others[at]], sample, model.coefficients) for at in shortlist}
        loss, best = min((one.loss + tolls[at], at) for at, one in larger.items())
        if loss >= model.loss:
            break
        model = larger[best]
        del others[best]
    return model


def _fitted(terms: Sequence[_Term], sample: Sample, start: Array | None = None) -> _Model:
    y, mass = sample.positive.astype(np.float64), sample.mass
    design = np.column_stack([np.ones(len(y)), *(term.basis[term.codes] for term in terms)])
    penalty = np.concatenate([[_FREE], *(term.penalty for term in terms)])
    first = np.zeros(len(penalty)) if start is None else np.pad(start, (0, len(penalty) - len(start)))
    coefficients, hessian = logistic(design, y, mass, penalty, first)
    logits = design @ coefficients
    loss = mass @ (np.logaddexp(0, logits) - y * logits) + penalty @ coefficients**2 / 2
    return _Model(
        tuple(terms), design, penalty, coefficients, hessian, float(loss) + _price(hessian, penalty)
    )


def _price(hessian: Array, penalty: Array) -> float:
    return float(np.linalg.slogdet(hessian)[1] - np.log(penalty).sum()) / 4


def _gains(model: _Model, terms: Sequence[_Term], sample: Sample) -> Array:
    """Rao's score test: about what each term would take off the loss, found without fitting it."""
    risk = expit(model.design @ model.coefficients)
    residuals, information = sample.mass * (sample.positive - risk), sample.mass * risk * (1 - risk)
    weighted, inverse = model.design.T * information, np.linalg.inv(model.hessian)
    gains = []
    for term in terms:
        slope = np.bincount(term.codes, residuals, len(term.basis)) @ term.basis
        own = (term.basis.T * np.bincount(term.codes, information, len(term.basis))) @ term.basis
        shared = weighted @ term.basis[term.codes]
        hessian = own + np.diag(term.penalty) - shared.T @ inverse @ shared
        gains.append(slope @ np.linalg.solve(hessian, slope) / 2 - _price(hessian, term.penalty))
    return np.array(gains)


def _curves(model: _Model, sample: Sample, shape: Shape) -> list[Curve]:
    """The weights are Fisher's information at half the log odds, so that rows far from a close call still count."""
    risk = expit(model.design @ model.coefficients / 2)
    each_row = sample.mass * np.maximum(risk * (1 - risk), 1e-6)
    ends = np.cumsum([1, *(len(term.penalty) for term in model.terms)])
    curves = []
    for term, own in zip(model.terms, np.split(model.coefficients, ends)[1:], strict=False):
        column = term.column
        logits = term.basis @ (own.clip(0) if column.name in sample.moved else own)
        weights = np.bincount(column.codes, each_row, _CODES)
        logits = _directed(logits, weights, column, shape.directions.get(column.name))
        curves.append(Curve(column, logits, weights))
    return curves


def _directed(logits: Array, weights: Array, column: Binned, direction: str | None) -> Array:
    """The nearest curve that only rises, or only falls."""
    if direction is None or not column.bins:
        return logits
    fit = isotonic_regression(
        logits[: column.bins], weights=weights[: column.bins], increasing=direction == "higher"
    )
    return np.concatenate([fit.x, logits[column.bins :]])


def _term(column: Binned, sample: Sample, direction: str | None) -> _Term:
    sizes = column.mass.sum(axis=1)
    penalty: list[float]
    if column.is_names:
        commonest = np.argsort(-sizes[: column.bins], kind="stable")[:_MOST_CATEGORIES]
        apart = [code for code in commonest.tolist() if sizes[code] >= _FEWEST_OF_A_CATEGORY]
        basis, penalty = np.zeros((_CODES, 0)), []
    else:
        apart = []
        basis, penalty = _smooth_basis(column)
    if sizes[MISSING] >= _FEWEST_BLANKS:  # with fewer, a blank adds nothing, as the mean value does
        apart.append(MISSING)
    basis = np.column_stack([basis, np.equal.outer(np.arange(_CODES), apart)])
    term = _Term(column, basis, np.array([*penalty, *[_APART] * len(apart)]), column.codes)
    return _after_worst_move(term, sample, direction) if column.name in sample.moved else term


def _smooth_basis(column: Binned) -> tuple[Array, list[float]]:
    """Each part has the mean 0 and the variance 1 among the rows that have a value."""
    if column.bins < 2:
        return np.zeros((_CODES, 0)), []
    shares = column.mass[: column.bins].sum(axis=1)
    shares /= shares.sum()
    rank = shares.cumsum() - shares / 2
    values = column.ends.astype(np.float64).clip(-1e150, 1e150).mean(axis=1)
    low, high = values[np.searchsorted(shares.cumsum(), [_CLIPPED, 1 - _CLIPPED])]
    line = values.clip(low, high) if low < high else values
    parts = np.column_stack(
        [line / np.abs(line).max(initial=1e-300), rank, np.cos(2 * np.pi * rank), np.cos(3 * np.pi * rank)]
    )
    parts -= shares @ parts
    spread = np.sqrt(shares @ parts**2)
    parts /= np.where(spread > 1e-12, spread, np.inf)
    return np.pad(parts, ((0, _CODES - column.bins), (0, 0))), list(_SMOOTH)


def _after_worst_move(term: _Term, sample: Sample, direction: str | None) -> _Term:
    """Fix the curve's shape by the column alone. Its height is then fitted after each row's worst move along it."""
    column = term.column
    alone = term.basis @ _fitted([term], sample).coefficients[1:]
    sizes = column.mass.sum(axis=1)
    alone = _directed(alone, sizes, column, direction)
    spread = np.sqrt(sizes @ alone**2 / sizes.sum())
    reached = np.array([column.codes, *sample.moved[column.name]])
    worst = (alone[reached] * np.where(sample.positive, -1, 1)).argmax(axis=0)
    codes = np.take_along_axis(reached, worst[None], axis=0)[0]
    return _Term(column, alone[:, None] / max(spread, 1e-12), np.array([_SMOOTH[0] / 2]), codes)
