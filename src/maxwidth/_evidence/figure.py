"""One figure of a rule, as the user gets it."""

from dataclasses import asdict, dataclass
from typing import Any

from maxwidth._base.deferred import deferred


@dataclass(frozen=True)
class Figure:
    """One figure of a rule. A value is None where it is undefined or infinite.

    Attributes
    ----------
    observed
        Its value on these rows.
    worst_case
        The same, with every row nearer to a cut than the margin counted as wrong.
    bound
        The bound on the worst case in the population: upper for the error, the share flagged and the negative
        likelihood ratio, and lower for the rest.
    basis
        Why the bound holds: "search" (for every rule at once), "target" or "held-out".
    interval
        The two-sided interval for the worst case, which holds on the same basis. A target has none.
    unadjusted
        The usual two-sided interval for `observed`, as other tools print it: Clopper-Pearson for a share, and the log
        method for a ratio. It allows for clusters, but not for the search or the margin, and is no guarantee.
    weighted
        With `sample_weight`, the figure when each row counts by its weight.
    """

    __module__ = "maxwidth"

    observed: float | None
    worst_case: float | None
    bound: float | None
    basis: str
    interval: tuple[float, float] | None = deferred()
    unadjusted: tuple[float, float] | None = deferred()
    weighted: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()
        }

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)
