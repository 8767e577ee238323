"""`RiskBands`: a few bands, and the risk in each."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from maxwidth._analyses.bands.page import bands_page
from maxwidth._base.notice import Notice
from maxwidth._evidence.band_risks import BandRisk
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._rules.saved import json_value
from maxwidth._show.page import Page
from maxwidth._show.result import Result

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False)
class RiskBands(Result):
    """Bands of one measurement, or of a score's total, with guaranteed bounds on the risk in each.

    Attributes
    ----------
    rule
        The `RiskRule`, which is `Bands` that know their risks.
    confidence, basis
        Each band's bounds hold with this probability, on the basis "held-out" or "search". That is None if there are no
        bounds.
    clusters, missing
        How many clusters the rows came in, or None; and how many rows were left out, for lack of a label or a band.
    learned_on
        How many rows chose the bands. It is None for bands that were given.
    notices, broken
        As in `Fit` and `Certificate`.
    """

    __module__ = "maxwidth"
    _deploys = True

    rule: RiskRule
    confidence: float
    basis: str | None
    clusters: int | None
    missing: int
    learned_on: int | None
    notices: tuple[Notice, ...] = ()
    broken: tuple[str, ...] = ()
    _: KW_ONLY
    _bands: tuple[tuple[Any, ...], ...]  # each a `BandRisk` as plain data
    _seed: int = 0
    _roles: Mapping[str, Any] = field(default_factory=dict)

    @property
    def table(self) -> "polars.DataFrame":
        """A row for each `band`: the lowest risk first, and that for missing values last.

        `risk` is the share of positives among the rows that chose the bands, and `woe` their weight of evidence: the
        log of the band's share of the negatives over its share of the positives. In both, a class that a band lacks
        counts as up to half a row, so no risk is 0 or 1. `rows`, `positives` and `observed` are of the rows that
        certify the bands, which were held out by default. The true risk is from `low` to `high`.
        """
        import polars as pl

        shares = ("risk", "observed", "low", "high", "woe")
        columns = {
            name: [getattr(one, name) for one in self._each]
            for name in ("band", "rows", "positives", *shares)
        }
        return pl.DataFrame(columns, schema_overrides=dict.fromkeys(shares, pl.Float64), strict=False)

    @property
    def _each(self) -> list[BandRisk]:
        return [BandRisk(*one) for one in self._bands]

    def to_dict(self) -> dict[str, Any]:
        saved = {
            "rule": self.rule.to_dict(),
            "bands": [one._asdict() | {"band": json_value(one.band)} for one in self._each],
            "confidence": self.confidence,
            "basis": self.basis,
            "clusters": self.clusters,
            "missing": self.missing,
            "learned_on": self.learned_on,
            "notices": list(self.notices),
            "roles": dict(self._roles),
        }
        return saved | ({"broken": list(self.broken)} if self.broken else {})

    def _page(self) -> Page:
        return bands_page(self)

    def __repr__(self) -> str:
        return f"<RiskBands: {self.rule}>"
