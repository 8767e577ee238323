"""The public function `samples`."""

from collections.abc import Mapping

from maxwidth import theory
from maxwidth._analyses.call import analysis
from maxwidth._analyses.planning.result import FewestRows, SampleSize
from maxwidth._analyses.planning.sizes import plan_study
from maxwidth._base.errors import InputError, share
from maxwidth._bounds.binomial import rows_for_no_errors
from maxwidth._bounds.levels import target_share
from maxwidth._fit.options import under_one_name
from maxwidth.theory._asked import check_prevalence, domain_length


@analysis
def samples(
    *,
    expected: float | Mapping[str, float] | None = None,
    min_sensitivity: float | None = None,
    min_specificity: float | None = None,
    min_ppv: float | None = None,
    min_npv: float | None = None,
    error: float | None = None,
    power: float | None = None,
    prevalence: float | None = None,
    confidence: float = 0.95,
    observed: float = 0.0,
    cuts: int = 1,
    width: float | None = None,
    domain: tuple[float, float] | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
) -> SampleSize | FewestRows:
    """How many independent rows a study needs to certify its targets, with the chance `power`.

    Each number is the least from which every larger one is enough too. With no `expected`, it gives `FewestRows`
    in place of a `SampleSize`: the fewest that could certify the targets, if all went well.

    Parameters
    ----------
    expected
        What the cut's figure truly is. For several targets it may be a mapping, such as
        `{"sensitivity": 0.95, "specificity": 0.85}`.
    min_sensitivity, min_specificity, min_ppv, min_npv, error
        The targets that the guaranteed limits must reach. That for the `error` is an upper one.
    power
        The chance that the study certifies all its targets: 0.8 by default.
    prevalence
        The share of positives among those who will be recruited. It gives the number of `patients`. For that, a ppv
        also needs the expected sensitivity, and an npv the expected specificity.
    observed, cuts, width, domain
        For the fewest rows that guarantee an `error`: the share of them that will be wrong, the rule's cuts and, for
        the paper's bounds, its width and the least and greatest possible value.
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
    given = {
        name: level for name, level in under_one_name(locals()).items() if name.startswith(("min_", "error"))
    }
    targets = {
        name.removeprefix("min_"): share(name, level) for name, level in given.items() if level is not None
    }
    if (observed, cuts, width, domain) != (0, 1, None, None) and (error is None or expected is not None):
        raise InputError(
            "observed=, cuts=, width= and domain= go with error=, and not with expected=. The targets are for one cut."
        )
    if expected is not None:
        return plan_study(targets, expected, 0.8 if power is None else power, confidence, prevalence)
    if power is not None or targets.keys() & {"ppv", "npv"}:
        raise InputError(
            "power=, min_ppv and min_npv need expected=: what you expect the figure truly to be."
        )
    if not targets:
        raise InputError("Say what to guarantee, such as error=0.1 or min_sensitivity=0.9.")
    delta = 1 - share("confidence", confidence)
    prevalence = 0.5 if prevalence is None else prevalence
    check_prevalence(prevalence, cuts == 1 and error is not None)
    rows = {}
    if error is not None:
        del targets["error"]
        rows = theory.rows_needed(
            error, observed, cuts, delta, width, domain_length(width, domain), prevalence
        )
    class_rows = {
        name: {
            "direction_stated": rows_for_no_errors(level, delta / len(targets)),
            "direction_from_rows": rows_for_no_errors(
                level, delta / len(targets) * target_share(None, "one cut")
            ),
        }
        for name, level in targets.items()
    }
    return FewestRows(
        rows=rows,
        class_rows=class_rows,
        error=error,
        observed=observed,
        cuts=cuts,
        width=width,
        domain=domain,
        prevalence=prevalence,
        confidence=confidence,
        _targets=targets,
    )
