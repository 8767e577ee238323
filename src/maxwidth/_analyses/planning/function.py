"""The public function that plans a study."""

from collections.abc import Mapping

from maxwidth._analyses.planning.sizes import plan_study
from maxwidth._api.results import SampleSize
from maxwidth._base.errors import share
from maxwidth._fit.options import under_one_name


def samples(
    *,
    expected: float | Mapping[str, float],
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    error: float | None = None,
    power: float = 0.8,
    prevalence: float | None = None,
    confidence: float = 0.95,
    min_recall: float | None = None,
    min_precision: float | None = None,
) -> SampleSize:
    """How many independent rows a study needs to certify its targets, with the chance `power`.

    Each number is the least from which every larger one is enough too.

    Parameters
    ----------
    expected
        What the cut's figure truly is. For several targets it may be a mapping, such as
        `{"sensitivity": 0.95, "specificity": 0.85}`.
    min_sensitivity, min_specificity, min_ppv, min_npv, error
        The targets that the guaranteed limits must reach. That for the `error` is an upper one.
    power
        The chance that the study certifies all its targets.
    prevalence
        The share of positives among those who will be recruited. It gives the number of `patients`. For that, a ppv
        also needs the expected sensitivity, and an npv the expected specificity.
    confidence, min_recall, min_precision
        As in `fit`.

    Examples
    --------
    >>> size = samples(min_sensitivity=0.9, expected=0.95, prevalence=0.1)
    >>> size.positives, size.patients
    (203, 2030)

    If a cut that was fixed beforehand truly finds 95% of the positives, then 203 of them give it a chance of at least
    80% of a guaranteed sensitivity of 90% or more.
    """
    given = under_one_name(
        {name: value for name, value in locals().items() if name.startswith(("min_", "error"))}
    )
    targets = {
        name.removeprefix("min_"): share(name, value) for name, value in given.items() if value is not None
    }
    return SampleSize._of(plan_study(targets, expected, power, confidence, prevalence))
