"""The checks that `samples` shares with the command `bound`."""

from maxwidth._base.errors import InputError, positive_number
from maxwidth._columns.domain import Domain


def check_prevalence(prevalence: float, used: bool) -> None:
    if prevalence != 0.5 and not used:
        raise InputError(
            "prevalence= changes only the limit on the error of one cut, so it has no effect here."
        )


def domain_length(width: float | None, domain: tuple[float, float] | None) -> float | None:
    if width is None and domain is None:
        return None
    if width is None or domain is None:
        raise InputError("The paper's bounds need both width= and domain=.")
    positive_number("width", width)
    return float(Domain.of(domain).length)
