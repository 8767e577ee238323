"""`SurvivalFit`, a cut for a time to an event with its evidence, and its parts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Self

from maxwidth._analyses.survival.page import survival_page
from maxwidth._base.compiled import Array
from maxwidth._base.notice import Notice
from maxwidth._evidence.figure import Figure
from maxwidth._rules.cuts import Rule
from maxwidth._show.naming import Naming
from maxwidth._show.page import Page
from maxwidth._show.result import Result

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True)
class HazardRatio:
    """A hazard ratio from Cox's model, with Efron's ties. Its intervals are approximate, and no guarantee.

    Attributes
    ----------
    observed
        Its value on these rows. It is None, as are its intervals, if that is infinite, as when a group has no event.
    unadjusted
        The usual interval, which takes the cut as fixed beforehand.
    interval
        The interval that allows for the search. It is the usual one where there was none.
    """

    __module__ = "maxwidth"

    observed: float | None
    unadjusted: tuple[float, float] | None
    interval: tuple[float, float] | None

    def to_dict(self) -> dict[str, Any]:
        return _as_json(asdict(self))


@dataclass(frozen=True)
class RiskGroup:
    """The rows on one side of a cut, and how long they survived.

    Attributes
    ----------
    rows, events
        How many rows it has, and how many of them had the event.
    median, median_interval
        The time by which half had it, or None if that is not reached; and guaranteed bounds on it, with None for
        an open end.
    survival
        A `Figure` for the share with no event by the horizon. Its `bound` is an upper one in the group at high risk,
        and a lower one in the other. Its `observed` is None if no row was followed for so long.
    approximate_interval
        An interval for that share which allows for the search. It is narrower than the guaranteed one.
    """

    __module__ = "maxwidth"

    rows: int
    events: int
    median: float | None
    median_interval: tuple[float, float | None] | None
    survival: Figure
    approximate_interval: tuple[float, float] | None

    def to_dict(self) -> dict[str, Any]:
        return _as_json(vars(self) | {"survival": self.survival.to_dict()})


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SurvivalFit(Result):
    """A cut that parts a high risk from a low one, with evidence that allows for its having been sought.

    Attributes
    ----------
    rule
        A `Rule`, whose labels are "low risk" and "high risk" unless it was given with others.
    p_value, repeats
        The share of so many shuffles that did as well in any cut of any column. It is exact, and never below
        1 / (repeats + 1).
    unadjusted_p_value
        The usual log-rank test, which is too small after a search.
    statistic
        The size of the standardised sum of log-rank scores at the cut.
    hazard_ratio
        The `HazardRatio` of high risk over low. With `adjust`, it is that beside the other columns.
    crude_hazard_ratio, covariates
        The same with no other columns, and the `HazardRatio` of each of those: for a rise of 1, or for a category.
    high_risk, low_risk
        Each `RiskGroup`.
    horizon, time_unit
        When their survival is taken. The unit is "days" for durations and dates, and None for numbers.
    held_out, learned_on
        Whether these rows played no part in the choice of the rule, and how many chose it if it was learned here.
    confidence, missing, skipped, notices, broken
        As in the other results.
    """

    __module__ = "maxwidth"
    _deploys = True

    rule: Rule
    p_value: float
    repeats: int
    unadjusted_p_value: float
    statistic: float
    hazard_ratio: HazardRatio
    crude_hazard_ratio: HazardRatio
    covariates: dict[str, HazardRatio]
    high_risk: RiskGroup
    low_risk: RiskGroup
    horizon: float
    time_unit: str | None
    confidence: float
    held_out: bool
    missing: int
    notices: tuple[Notice, ...]
    learned_on: int | None = None
    skipped: dict[str, Notice] = field(default_factory=dict)
    broken: tuple[str, ...] = ()
    _tables: tuple[tuple[Array, ...], ...]  # each `LifeTable`, the low risk first
    _multiplier: float  # what takes the place of 1.96
    _search: Mapping[str, Any] | None = None  # the fields of a `Searched`, as plain data
    _ranking: Mapping[str, list[Any]] = field(default_factory=dict)
    _term_rows: tuple[int, ...] = ()  # for each of the covariates, the rows of its rarer category
    _seed: int = 0
    _roles: Mapping[str, Any] = field(default_factory=dict)

    @property
    def ranking(self) -> "polars.DataFrame":
        """A row for each `column` that was searched, the best first, with its best `cut` and that one's `statistic`.

        `direction` is where its high risk lies. Its `p_value` allows for every cut of every column, and its
        `own_p_value` only for its own cuts. With a hold-out, all are of the rows that chose the rule.
        """
        import polars as pl

        return pl.DataFrame(self._ranking, strict=False)

    def to_dict(self) -> dict[str, Any]:
        plain = (
            "p_value",
            "repeats",
            "unadjusted_p_value",
            "statistic",
            "horizon",
            "time_unit",
            "confidence",
        )
        parts = ("hazard_ratio", "crude_hazard_ratio", "high_risk", "low_risk")
        columns = zip(*self._ranking.values(), strict=True)
        saved = {
            "rule": self.rule.to_dict(),
            **{
                name: getattr(self, name) for name in (*plain, "held_out", "missing", "learned_on", "skipped")
            },
            **{name: getattr(self, name).to_dict() for name in parts},
            "covariates": {name: ratio.to_dict() for name, ratio in self.covariates.items()},
            "ranking": [dict(zip(self._ranking, one, strict=True)) for one in columns],
            "notices": list(self.notices),
            "roles": dict(self._roles),
        }
        return saved | ({"broken": list(self.broken)} if self.broken else {})

    def _renamed(self, naming: Naming) -> Self:
        named, adjusted = super()._renamed(naming), self._roles.get("adjust", ())
        vars(named)["covariates"] = {
            naming.term(term, adjusted): one for term, one in self.covariates.items()
        }
        if self._ranking:
            vars(named)["_ranking"] = {
                **self._ranking,
                "column": list(map(naming.column, self._ranking["column"])),
            }
        return named

    def _page(self) -> Page:
        return survival_page(self)

    def __repr__(self) -> str:
        return f"<SurvivalFit: {self.rule}>"


def _as_json(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}
