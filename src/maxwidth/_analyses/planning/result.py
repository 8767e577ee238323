"""`SampleSize` and `FewestRows`: how large a study must be."""

from dataclasses import dataclass
from typing import Any

from maxwidth._analyses.planning.page import fewest_page, size_page
from maxwidth._show.page import Page
from maxwidth._show.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class SampleSize(Result):
    """How large a study must be. A number is None if no target needs it.

    Attributes
    ----------
    positives, negatives
        For a target on the sensitivity, and on the specificity, of a cut that was fixed beforehand.
    positive_calls, negative_calls
        How many rows the cut must call positive, for a target on the ppv, and negative, for one on the npv.
    patients
        How many rows to recruit in all. It needs the prevalence, unless the only target is the error.
    searched
        The same five numbers, by name, for a cut that will be chosen on the study's own rows.
    """

    __module__ = "maxwidth"

    positives: int | None
    negatives: int | None
    positive_calls: int | None
    negative_calls: int | None
    patients: int | None
    searched: dict[str, int | None]
    targets: dict[str, float]
    expected: dict[str, float]
    power: float
    confidence: float
    prevalence: float | None

    def to_dict(self) -> dict[str, Any]:
        return self._public_fields()

    def _page(self) -> Page:
        return size_page(self)

    def __repr__(self) -> str:
        sizes = (
            f"{size:,} {name.replace('_', ' ')}" for name in self.searched if (size := getattr(self, name))
        )
        return f"<SampleSize: {', '.join(sizes)}>"


@dataclass(frozen=True, eq=False, repr=False)
class FewestRows(Result):
    """The fewest rows that could guarantee some targets, by each bound. A study needs more to have a good chance.

    Attributes
    ----------
    rows
        For a target on the `error`, the rows that each bound needs, or None if that is over 10^13.
    class_rows
        For a target on the sensitivity or the specificity, the rows of its class that one cut needs: with
        "direction_stated", and with "direction_from_rows".
    """

    __module__ = "maxwidth"

    rows: dict[str, int | None]
    class_rows: dict[str, dict[str, int]]
    error: float | None
    observed: float
    cuts: int
    width: float | None
    domain: tuple[float, float] | None
    prevalence: float
    confidence: float
    _targets: dict[str, float]

    def to_dict(self) -> dict[str, Any]:
        return self._public_fields() | {"domain": self.domain and list(self.domain)}

    def _page(self) -> Page:
        return fewest_page(self)
