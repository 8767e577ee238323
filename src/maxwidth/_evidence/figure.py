"""One figure of a rule, as the user gets it."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Figure:
    """One figure of a rule. A value is None where it is undefined.

    Attributes
    ----------
    observed
        Its value on these rows.
    worst_case
        The same, with every row nearer to a cut than the margin counted as wrong.
    bound
        The limit on the worst case in the population: upper for the error and the share flagged, lower for the rest.
    basis
        Why the bound holds: "search" (for every rule at once), "target" or "held-out".
    interval
        The two-sided interval for the worst case, which holds on the same basis. A target has none.
    """

    __module__ = "maxwidth"

    observed: float | None
    worst_case: float | None
    bound: float | None
    basis: str
    interval: tuple[float, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"interval": self.interval and list(self.interval)}
