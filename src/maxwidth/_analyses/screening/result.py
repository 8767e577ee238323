"""`Screening`: the fits of several columns, the best guarantee first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self, overload

from maxwidth._analyses.comparison.result import Comparison
from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.screening.page import screening_page
from maxwidth._base.deferred import deferred
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._show.naming import Naming
from maxwidth._show.page import Page
from maxwidth._show.result import Result

if TYPE_CHECKING:
    import polars


class Ranked:
    """The columns' names, the best first, and their fits. A fit may be made only when it is first asked for."""

    def __init__(self, names: Sequence[Any], fit: Callable[[int], Fit]) -> None:
        self.names, self.fit = names, cache(fit)

    def __call__(self) -> tuple[Fit, ...]:
        return tuple(map(self.fit, range(len(self.names))))


@dataclass(frozen=True, eq=False, repr=False)
class Screening(Result, Sequence[Fit]):
    """One `Fit` for each column, the best guarantee first. Index it by rank, or by a column's name.

    Each bound is computed at delta divided by the number of columns, so it holds for whichever column you
    take. `skipped` has the (column, reason) of every other column. Of 100 columns or more in memory, each is
    ranked at once, and its `Fit` is made when it is first asked for.

    With `compare=True`, `comparison` has the `Comparison` of the columns' AUCs. It is None if they cannot be compared,
    and a note says why.
    """

    __module__ = "maxwidth"
    _deploys = True

    fits: tuple[Fit, ...] = deferred()  # which may be given as `Ranked`
    skipped: tuple[tuple[str, Notice], ...] = ()
    _: KW_ONLY
    comparison: Comparison | None = None
    _not_compared: Notice | None = None  # the reason, if that was asked for

    @property
    def best(self) -> Fit:
        return self._ranked.fit(0)

    @overload
    def __getitem__(self, index: int | str) -> Fit: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Fit, ...]: ...

    def __getitem__(self, index: int | str | slice) -> Fit | tuple[Fit, ...]:
        ranked = self._ranked
        if isinstance(index, str):
            return ranked.fit({name: place for place, name in enumerate(ranked.names)}[index])
        places = range(len(self))[index]
        return tuple(map(ranked.fit, places)) if isinstance(places, range) else ranked.fit(places)

    def __iter__(self) -> Iterator[Fit]:
        return map(self._ranked.fit, range(len(self)))

    def __len__(self) -> int:
        return len(self._ranked.names)

    def candidates(self) -> "polars.DataFrame":
        """Those of the `best` column, as in `Fit.candidates`."""
        return self.best.candidates()

    def to_dict(self) -> dict[str, Any]:
        """The best column's `Fit.to_dict()`, with those of all under "columns", and "skipped"."""
        best, *others = self.fits
        alone = replace(best, groups=None, stability=None, _roc_part=None)
        saved = best.to_dict() | {
            "columns": [fit.to_dict() for fit in (alone, *others)],
            "skipped": dict(self.skipped),
        }
        if self.comparison or self._not_compared:
            saved["comparison"] = self.comparison and self.comparison.to_dict()
        return saved

    def _page(self) -> Page:
        return screening_page(self)

    @property
    def _ranked(self) -> Ranked:
        fits = vars(self)["fits"]
        return (
            fits if isinstance(fits, Ranked) else Ranked([one.rule.feature for one in fits], fits.__getitem__)
        )

    @property
    def _outcome(self) -> str | None:
        return self.best._outcome

    def _renamed(self, naming: Naming) -> Self:
        ranked, named = self._ranked, super()._renamed(naming)
        names = list(map(naming.column, ranked.names))
        vars(named)["fits"] = Ranked(names, lambda place: ranked.fit(place)._renamed(naming))
        named._ranked.fit(0)  # which has the labels
        return named

    def _made_by(self, call: str, header: tuple[str, ...]) -> Self:
        ranked = self._ranked
        vars(self)["fits"] = Ranked(
            ranked.names, lambda place: ranked.fit(place)._made_by(f"{call}[{ranked.names[place]!r}]", header)
        )
        return super()._made_by(call, header)

    def __repr__(self) -> str:
        return f"<Screening of {counted(len(self), 'column')}, best: {self.best.rule}>"
