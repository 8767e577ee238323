"""`maxwidth samples`: how large a study must be."""

from typing import Annotated, Any

from maxwidth import theory
from maxwidth._analyses.planning import function as planning
from maxwidth._base.errors import InputError, share
from maxwidth._bounds.binomial import rows_for_no_errors
from maxwidth._bounds.levels import target_share
from maxwidth._cli import flags
from maxwidth._cli.flags import flag
from maxwidth._cli.output import show
from maxwidth._cli.theory import CutCount, Ends, Width, check_prevalence, domain_length
from maxwidth._files.writing.saving import json_text
from maxwidth._show import theory_text

_TARGETS, _PLAN = "What to certify", "Planning a study"


def _target(help: str, *names: str) -> Any:
    return flag(help, _TARGETS, "P", *names)


def samples(
    error: Annotated[float | None, _target("The true error to guarantee, such as 0.1.")] = None,
    min_sensitivity: Annotated[
        float | None, _target("The sensitivity to guarantee.", "--min-sensitivity", "--min-recall")
    ] = None,
    min_specificity: Annotated[float | None, _target("The specificity to guarantee.")] = None,
    min_ppv: Annotated[float | None, _target("The ppv to guarantee.", "--min-ppv", "--min-precision")] = None,
    min_npv: Annotated[float | None, _target("The npv to guarantee.")] = None,
    expected: Annotated[
        list[str] | None,
        flag(
            "What the figure truly is, such as 0.95. For several, repeat it as sensitivity=0.95.", _PLAN, "P"
        ),
    ] = None,
    power: Annotated[float | None, flag("The chance of certifying every target: 0.8.", _PLAN, "P")] = None,
    prevalence: Annotated[
        float | None,
        flag("The share of positives, for the number of patients and the error of one cut.", _PLAN, "P"),
    ] = None,
    observed: Annotated[float, flag("The error that you expect to see on the rows.", None, "P")] = 0.0,
    cuts: CutCount = 1,
    width: Width = None,
    domain: Ends = None,
    confidence: flags.Confidence = 0.95,
    as_json: flags.Json = False,
) -> None:
    """Say how many rows a guarantee needs.

    With --expected, it is how many give a study a good chance of certifying its targets. Without, it is the fewest that
    could.
    """
    wanted = {
        "min_sensitivity": min_sensitivity,
        "min_specificity": min_specificity,
        "min_ppv": min_ppv,
        "min_npv": min_npv,
    }
    if (observed, cuts, width, domain) != (0, 1, None, None) and (error is None or expected):
        raise InputError(
            "--observed, --cuts, --width and --domain go with --error, and not with --expected. "
            "The targets are for one cut."
        )
    if expected:
        truth: Any = {
            name or None: flags.number_or_text(value)
            for name, _, value in (one.rpartition("=") for one in expected)
        }
        power = 0.8 if power is None else power
        plan = planning.samples(
            expected=truth, error=error, power=power, prevalence=prevalence, confidence=confidence, **wanted
        )
        show(plan, as_json)
        return
    if (power, min_ppv, min_npv) != (None, None, None):
        raise InputError(
            "--power, --min-ppv and --min-npv need --expected: what you expect the figure truly to be."
        )
    delta, prevalence = 1 - share("confidence", confidence), 0.5 if prevalence is None else prevalence
    targets = {
        name.removeprefix("min_"): share(name, level) for name, level in wanted.items() if level is not None
    }
    if error is None and not targets:
        raise InputError("Say what to guarantee, such as --error 0.1 or --min-sensitivity 0.9.")
    check_prevalence(prevalence, cuts == 1 and error is not None)
    rows = (
        {}
        if error is None
        else theory.rows_needed(error, observed, cuts, delta, width, domain_length(width, domain), prevalence)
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
    if as_json:
        given = {
            "error": error,
            "observed": observed,
            "cuts": cuts,
            "width": width,
            "domain": domain,
            "prevalence": prevalence,
        }
        print(json_text(given | {"confidence": confidence, "rows": rows, "class_rows": class_rows}))
    else:
        print(theory_text.samples_text(error, observed, rows, targets, class_rows, confidence, prevalence))
