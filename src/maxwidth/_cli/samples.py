"""`maxwidth samples`: how large a study must be."""

from typing import Annotated, Any

import maxwidth as mw
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.flags import flag
from maxwidth._cli.outputs import NO_FIGURES, Outputs
from maxwidth._cli.theory import CutCount, Ends, Width
from maxwidth._columns.typed import number_or_text

_TARGETS, _PLAN = "What to certify", "Planning a study"


def _target(help: str, *names: str) -> Any:
    return flag(help, _TARGETS, "P", *names)


@with_flags("output", Outputs, without=("save", "plot_kind", "names", *NO_FIGURES))
def samples(
    *,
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
    output: dict[str, Any],
) -> None:
    """Say how many rows a guarantee needs.

    With --expected, it is how many give a study a good chance of certifying its targets. Without, it is the fewest that
    could.
    """
    outputs = Outputs(**output)
    outputs.check([])
    truth: Any = {
        name or None: number_or_text(value)
        for name, _, value in (one.rpartition("=") for one in expected or ())
    }
    size = mw.samples(
        expected=truth or None,
        error=error,
        min_sensitivity=min_sensitivity,
        min_specificity=min_specificity,
        min_ppv=min_ppv,
        min_npv=min_npv,
        power=power,
        prevalence=prevalence,
        observed=observed,
        cuts=cuts,
        width=width,
        domain=domain,
        confidence=confidence,
    )
    outputs.deliver(size)
