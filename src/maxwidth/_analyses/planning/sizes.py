"""How large a study must be to certify its targets with a stated chance, if the rule is as good as expected.

Each figure is a share of some of the rows, its *trials*: the sensitivity is a share of the positives, and the ppv of
the positive calls. A cut that was fixed beforehand is certified by the binomial limit, and one that is chosen on the
same rows by the limit of a search.
"""

from collections.abc import Mapping
from typing import Any

from maxwidth._analyses.planning.page import TRIALS
from maxwidth._analyses.planning.result import SampleSize
from maxwidth._base.errors import InputError, choice, share
from maxwidth._bounds.levels import direction_level, share_of_cuts
from maxwidth._bounds.power import Passes, fewest_draws, fewest_trials, surely_enough
from maxwidth._columns.margin import Margin
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.search import Search
from maxwidth._evidence.certificate import FIGURES
from maxwidth._evidence.counts import TwoByTwo
from maxwidth._evidence.figures.measure import Share
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._learners.targets import CLASS_TARGETS

_OTHER_NAMES = {"recall": "sensitivity", "precision": "ppv"}
_MOST_TRIALS = 10**8
# The limit of a search is no wider than the binomial one at delta divided by this.
_PRICE_OF_A_SEARCH = 10**6


def plan_study(
    targets: Mapping[str, float], expected: Any, power: Any, confidence: Any, prevalence: Any
) -> SampleSize:
    """`targets` are checked. They are all met together with the chance `power`, so they share what is left of it."""
    power = share("power", power)
    confidence = share("confidence", confidence)
    prevalence = None if prevalence is None else share("prevalence", prevalence)
    expected = _read_expected(expected, targets)
    each = 1 - (1 - power) / len(targets)
    fixed, searched = (
        _sizes(targets, expected, each, 1 - confidence, prevalence, searched) for searched in (False, True)
    )
    return SampleSize(
        **fixed,
        searched=searched,
        targets=dict(targets),
        expected=expected,
        power=power,
        confidence=confidence,
        prevalence=prevalence,
    )


def _read_expected(given: Any, targets: Mapping[str, float]) -> dict[str, float]:
    """One number is for every target, and so is the key None of a mapping."""
    if not targets:
        raise InputError("Say what to certify, such as min_sensitivity=0.9.")
    given = dict(given) if isinstance(given, Mapping) else {None: given}
    given = (dict.fromkeys(targets, given.pop(None)) if None in given else {}) | given
    names = [*TRIALS, *_OTHER_NAMES]
    expected = {
        _OTHER_NAMES.get(name) or choice("A name in expected", name, names): share("expected", value)
        for name, value in given.items()
    }
    for name, target in targets.items():
        if name not in expected:
            raise InputError(f"expected must also say what the {name} truly is.")
        if _wrong(name, expected[name]) >= _wrong(name, target):
            raise InputError(
                f"The expected {name}, {expected[name]:g}, must be better than its target, {target:g}. Otherwise no "
                "study is likely to certify it."
            )
    return expected


def _sizes(
    targets: Mapping[str, float],
    expected: Mapping[str, float],
    power: float,
    delta: float,
    prevalence: float | None,
    searched: bool,
) -> dict[str, Any]:
    sizes: dict[str, Any] = dict.fromkeys(TRIALS.values())
    patients = []
    for name, target in targets.items():
        rate = _wrong(name, expected[name])
        limit = _wrong(name, target)
        among = _share_of_patients(name, expected, prevalence)
        if surely_enough(rate, limit, delta, power) > _MOST_TRIALS:
            raise InputError(
                f"The expected {name}, {expected[name]:g}, is so near its target that a study would need "
                "many millions of rows."
            )
        passes = _test(name, limit, delta, searched, among or 1.0, prevalence or 0.5)
        enough = surely_enough(rate, limit, delta / (_PRICE_OF_A_SEARCH if searched else 1), power)
        sizes[TRIALS[name]] = trials = fewest_trials(passes, rate, power, enough)
        patients.append(None if among is None else fewest_draws(passes, rate, power, trials, among))
    return sizes | {"patients": None if None in patients else max(filter(None, patients))}


def _wrong(name: str, value: float) -> float:
    return value if name == "error" else 1 - value


def _share_of_patients(name: str, expected: Mapping[str, float], prevalence: float | None) -> float | None:
    """The share of the patients who are the figure's trials, if that is known."""
    if name == "error" or prevalence is None:
        return 1.0 if name == "error" else None
    of_class, size = (
        ("sensitivity", prevalence) if name in ("sensitivity", "ppv") else ("specificity", 1 - prevalence)
    )
    if name == of_class:
        return size
    if of_class not in expected:
        return None
    right = size * expected[of_class]
    if right / expected[name] - right > 1 - size:
        raise InputError(
            f"At a prevalence of {prevalence:g}, no rule has the expected {of_class} and {name}."
        )
    return right / expected[name]


def _test(name: str, limit: float, delta: float, searched: bool, among: float, prevalence: float) -> Passes:
    # What a fit with no options spends on one cut, when the rows leave its direction in doubt.
    level = direction_level(0.5, 0, delta * share_of_cuts(1))
    basis = Search(1, level / delta, level / delta) if searched else HeldOut()
    terms = GuaranteeTerms(1 - delta, Margin())
    measure = FIGURES[name]
    assert isinstance(measure, Share)

    def passes(wrong: int, trials: int) -> bool:
        right = trials - wrong
        others = round(trials / among) - trials
        if name == "error":  # the same share of errors in both classes
            tp = round(right * prevalence)
            fn = round(wrong * prevalence)
            table = TwoByTwo(tp, wrong - fn, fn, right - tp)
        else:
            table = (
                TwoByTwo(right, 0, wrong, others)
                if name in CLASS_TARGETS
                else TwoByTwo(right, wrong, 0, others)
            )
        mirrored = TwoByTwo(*table[::-1]) if name in ("specificity", "npv") else table
        return wrong < trials and basis.most_wrong(measure, mirrored, terms, True) <= limit

    return passes
