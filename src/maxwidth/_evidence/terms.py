"""What a guarantee is asked to cover. All of it is fixed before the rows are seen."""

from dataclasses import dataclass, replace

from maxwidth._columns.margin import Margin


@dataclass(frozen=True)
class GuaranteeTerms:
    """`direction` and `max_cuts` are None unless the user ruled the other shapes of rule out."""

    confidence: float
    margin: Margin
    prevalence: float | None = None
    searches: int = 1  # how many columns, or bounds, share delta
    direction: str | None = None
    max_cuts: int | None = None
    groups: int = 1  # how many groups' bounds must hold at once
    void: bool = False  # whether nothing can be guaranteed, as when the rows are known not to be independent

    @property
    def delta(self) -> float:
        """The chance that one bound may be wrong."""
        return (1 - self.confidence) / self.searches / self.groups

    def shared(self, ways: int) -> "GuaranteeTerms":
        """The terms for each of several bounds that must hold together."""
        return replace(self, searches=self.searches * ways)
