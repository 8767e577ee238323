"""What a guarantee is asked to cover. All of it is fixed before the rows are seen."""

from dataclasses import dataclass, replace

from maxwidth._columns.margin import Margin


@dataclass(frozen=True)
class GuaranteeTerms:
    confidence: float
    margin: Margin
    prevalence: float | None = None
    searches: int = 1  # how many columns, or targets, share delta

    @property
    def delta(self) -> float:
        """The chance that one limit may be wrong."""
        return (1 - self.confidence) / self.searches

    def shared(self, ways: int) -> "GuaranteeTerms":
        """The terms for each of several limits that must hold together."""
        return replace(self, searches=self.searches * ways)
