"""`Score`, the rule that adds up points: positive when the total is high enough."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, switch, whole
from maxwidth._base.text_layout import TextTable, as_text
from maxwidth._base.wording import counted, listed, printable, series, shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.margin import Margin
from maxwidth._columns.series import columns_of
from maxwidth._migrations.files import FORMAT
from maxwidth._rules.conditions import Votes
from maxwidth._rules.panel_condition import Condition, Held
from maxwidth._rules.prediction import Answers, lazy_sum
from maxwidth._rules.risk_rule import read_risk
from maxwidth._rules.saved import check_fields, json_value
from maxwidth._rules.score_item import Item
from maxwidth._rules.several_columns import SeveralColumnsRule

MOST_ITEMS = 50
# A score that is written with no bands has one for each total if that makes no more than this, and else half as many.
_MOST_SINGLE_TOTALS = 10


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Score(SeveralColumnsRule):
    """A table of points, such as CURB-65 or a credit scorecard: a row is positive when its total is high enough.

    It takes a data frame, or a mapping from names to columns, and finds its columns by name. A row gets no total, and
    so no label, if it has a blank in a column that has no points for one.

    Parameters
    ----------
    items
        A list of `Item`, one for each column.
    at_least
        The least total that is called positive.
    labels, missing_codes
        As in `Rule`.
    bands
        The least total of each risk band but the first. By default each total is a band or, of more than ten totals,
        each fifth of them.
    risks
        A mapping from every possible total to its risk, if that is known.

    Examples
    --------
    >>> from maxwidth import Item
    >>> items = [Item("age", [0, 1], cuts=[65], equal="above"), Item("confused", {"yes": 2})]
    >>> rule = Score(items, at_least=2, labels=("home", "admit"))
    >>> print(rule)
    admit when the total is 2 or more, otherwise home:
                                  points
      age < 65                         0
      age >= 65                        1
      confused is 'yes'                2
      confused is anything else        0
    >>> patients = {"age": [70, 70], "confused": ["no", "yes"]}
    >>> rule.points(patients).tolist(), rule.predict(patients).tolist()
    ([1, 3], ['home', 'admit'])
    """

    __module__ = "maxwidth"

    kind = "score"
    _new_category = "It gets the points of any other."
    items: tuple[Item, ...]
    bands: tuple[int, ...]
    risks: dict[int, float] | None

    def __init__(
        self,
        items: Sequence[Item],
        at_least: int,
        labels: Sequence[Any] = (0, 1),
        missing_codes: Sequence[Any] = (),
        *,
        bands: Sequence[int] | None = None,
        risks: Mapping[int, float] | None = None,
    ) -> None:
        if not isinstance(items, list | tuple) or not all(isinstance(one, Item) for one in items):
            raise InputError(f"items must be a list of Item; got {shown(items)}.")
        if len(items) > MOST_ITEMS:
            raise InputError(f"A score may have at most {MOST_ITEMS} items; got {len(items):,}.")
        if twice := [name for name, times in Counter(one.feature for one in items).items() if times > 1]:
            raise InputError(
                f"There are several items for {listed(twice)}. Give each column one, with all its cuts."
            )
        vars(self)["items"] = tuple(items)
        totals = self.totals
        at_least = whole("at_least", at_least, totals.start, totals.stop)
        vars(self).update(bands=_read_bands(bands, totals), risks=_read_risks(risks, totals))
        self._set(at_least, labels, missing_codes)

    @property
    def totals(self) -> range:
        """From the least total that the points allow to the greatest."""
        ends = [one._ends for one in self.items]
        return range(sum(least for least, _ in ends), sum(most for _, most in ends) + 1)

    def points(self, x: Any) -> Array:
        """Each row's total, as whole numbers. If some row has none, they are floats, with NaN for that row."""
        return self._added(self._answers(columns_of(x, self.features)))["points"]

    def band(self, x: Any) -> Array:
        """The name of each row's risk band, such as "4 to 6", or None for a row that has no total."""
        return self._added(self._answers(columns_of(x, self.features)))["band"]

    def risk(self, x: Any) -> Array:
        """The risk of each row's total, or NaN for a row that has none. It is an estimate, with no guarantee."""
        if self.risks is None:
            raise InputError(
                "This score was written with no risks. Certify it on labelled rows to find them."
            )
        return self._added(self._answers(columns_of(x, self.features)))["risk"]

    def width(self, x: Any) -> Any:
        """How many units every reading would have to move for the row's label to change, with the label's sign.

        Each column moves in its item's `unit`. It is NaN for a row that has no label.
        """
        return self._answers(columns_of(x, self.features)).widths()

    def reasons(self, x: Any) -> list[list[str]]:
        """For each row, the lines that gave it more than their item's fewest points, the weightiest first."""
        answers = self._answers(columns_of(x, self.features))
        each = self._reasons(answers)
        return [[text for text, rows in each if rows[row]] for row in range(len(answers.calls))]

    def to_dict(self) -> dict[str, Any]:
        """The saved form, which the manual's reference describes."""
        return {
            "format": FORMAT,
            "kind": self.kind,
            "items": [one.to_dict() for one in self.items],
            "at_least": self.at_least,
            "labels": list(map(json_value, self.labels)),
            "bands": list(self.bands),
            "risks": self.risks and list(self.risks.values()),
            "missing_codes": list(self.missing_codes),
            "read_as": self._saved_codings(),
        }

    @classmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self:
        check_fields(
            saved,
            ("format", "kind", "items", "at_least", "labels"),
            ("bands", "risks", "missing_codes", "read_as"),
        )
        listing, risks = saved["items"], saved.get("risks")
        items = list(map(Item._from_dict, listing)) if isinstance(listing, list) else listing
        score = cls(
            items,
            saved["at_least"],
            saved["labels"],
            saved.get("missing_codes", ()),
            bands=saved.get("bands"),
        )
        if isinstance(risks, list):
            risks = dict(enumerate(risks, score.totals.start))
        return score._with(risks=_read_risks(risks, score.totals))._read_as_saved(saved)

    @property
    def _tests(self) -> tuple[Condition, ...]:
        return tuple(test for one in self.items for test in one._tests)

    @property
    def _seen(self) -> dict[str, list[Any]]:
        """A score that was learned, or that names a category for no points, has listed all that it expects."""
        return super()._seen | {
            one.feature: list(self._codings[one.feature].categories)
            for one in self.items
            if isinstance(one.points, dict) and (self.risks or 0 in one.points.values())
        }

    def _has_no_blanks(self, feature: str, coding: Coding) -> bool:
        return next(one for one in self.items if one.feature == feature).missing is None

    @property
    def _conditions(self) -> Votes:
        votes = tuple(one._vote(self._codings[one.feature]) for one in self.items)
        return Votes(votes, self.at_least, self.labels, are_points=True)

    def _tree(self, points: bool) -> Votes:
        if switch("points", points):
            return self._conditions._replace(at_least=None, labels=tuple(self.totals))
        return self._conditions

    def _total(
        self,
        cells: Mapping[str, Any],
        margins: Mapping[str, Margin],
        sign: int,
        whole: Callable[[Any], Any],
        zero: Any,
    ) -> Any:
        """Each row's greatest total within the margins or, with a `sign` of -1, its least."""
        each = [
            one._most(cells[one.feature], margins.get(one.feature, Margin()), sign, whole, zero)
            for one in self.items
        ]
        return lazy_sum(each or [zero])

    def _flags(
        self, cells: Mapping[str, Any], margins: Mapping[str, Margin], whole: Callable[[Any], Any], zero: Any
    ) -> Held:
        met = self._total(cells, {}, 1, whole, zero) >= self.at_least
        if not margins:
            return Held(met, met, met)
        least, greatest = (self._total(cells, margins, sign, whole, zero) for sign in (-1, 1))
        return Held(met, least >= self.at_least, greatest >= self.at_least)

    def _has_no_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        blanks = [whole(cells[one.feature].absent()) for one in self.items if one.missing is None]
        return lazy_sum([zero, *blanks]) > 0

    def _no_call_text(self, rows: int) -> str:
        columns = listed([one.feature for one in self.items if one.missing is None])
        return (
            f"There is no total for {counted(rows, 'row')}, with a blank in a column that has no points for one "
            f"({columns})."
        )

    def _widths(self, cells: Mapping[str, Any], calls: Array) -> Array:
        """Try as the move each distance at which some item's points change, and keep the least that is enough."""
        towards = np.where(calls > 0, -1, 1)
        needed = np.where(calls > 0, 1 - self.at_least, self.at_least)
        distances = [one._distances(cells[one.feature]) for one in self.items]
        gains = [np.outer([line.points for line in one._lines()], towards) for one in self.items]
        least = np.full(len(calls), np.inf)
        for move in (row for own in distances for row in own):
            best = sum(
                np.where(own <= move, gain, -np.inf).max(axis=0)
                for own, gain in zip(distances, gains, strict=True)
            )
            least = np.where(best >= needed, np.minimum(least, move), least)
        return -towards * least

    def _reasons(self, answers: Answers) -> list[tuple[str, Array]]:
        found = []
        for one in self.items:
            rows = one._rows_of_lines(answers.cells[one.feature], Margin())
            for (when, points), applies in zip(one._lines(), rows, strict=True):
                if gain := points - one._ends[0]:
                    found.append((gain, f"{when} ({points:+})", applies & (answers.calls >= 0)))
        return [(text, rows) for _, text, rows in sorted(found, key=lambda one: -one[0])]

    @property
    def _added_names(self) -> tuple[str, ...]:
        return ("points", "band", "risk") if self.risks else ("points", "band")

    def _added(self, answers: Answers) -> dict[str, Array]:
        zero, called = 0 * answers.calls, answers.calls >= 0
        level = self._level(answers.cells, np.int64, zero)
        points = level + self.totals.start
        names = np.array([*self._band_names, None], dtype=object)
        added = {
            "points": points if called.all() else np.where(called, points, np.nan),
            "band": names[np.where(called, self._band(answers.cells, np.int64, zero), -1)],
        }
        if self.risks:
            added["risk"] = np.where(called, np.array(list(self.risks.values()))[level], np.nan)
        return added

    @property
    def _band_names(self) -> tuple[str, ...]:
        starts = [self.totals.start, *self.bands, self.totals.stop]
        return tuple(
            str(first) if stop == first + 1 else f"{first} to {stop - 1}" for first, stop in pairwise(starts)
        )

    @property
    def _band_levels(self) -> tuple[int, ...]:
        return tuple(
            total - self.totals.start for total in (self.totals.start, *self.bands, self.totals.stop)
        )

    def _level(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        return self._total(cells, {}, 1, whole, zero) - self.totals.start

    def __str__(self) -> str:
        return f"{self._call_text()}:\n{as_text([self._card()])}" if self.items else self._call_text()

    def _card(self) -> TextTable:
        lines = [[when, str(points)] for one in self.items for when, points in one._shown_lines()]
        return TextTable([["", "points"], *lines], "<>", "The points")

    def _call_text(self) -> str:
        negative, positive = self.labels
        if not self.items:
            return printable(f"always {negative if self.at_least else positive}")
        return printable(f"{positive} when the total is {self.at_least} or more, otherwise {negative}")

    def _sentence(self) -> str:
        columns = series([one.feature for one in self.items]) if self.items else ""
        return printable(self._call_text() + (f", by a score on {columns}" if columns else ""))


def _read_bands(bands: Any, totals: range) -> tuple[int, ...]:
    if bands is None:
        parts = len(totals) if len(totals) <= _MOST_SINGLE_TOTALS else _MOST_SINGLE_TOTALS // 2
        return tuple(totals[len(totals) * part // parts] for part in range(1, parts))
    if not isinstance(bands, list | tuple | range | np.ndarray) or len(bands) >= 2 * _MOST_SINGLE_TOTALS:
        raise InputError(f"bands must list fewer than {2 * _MOST_SINGLE_TOTALS} totals; got {shown(bands)}.")
    starts = tuple(whole("A band's least total", one, totals.start + 1, totals.stop - 1) for one in bands)
    if list(starts) != sorted(set(starts)):
        raise InputError(f"bands must rise; got {listed(starts)}.")
    return starts


def _read_risks(risks: Any, totals: range) -> dict[int, float] | None:
    if risks is None:
        return None
    if not isinstance(risks, Mapping) or set(risks) != set(totals):
        raise InputError(f"risks must map each total from {totals.start} to {totals.stop - 1} to its risk.")
    return {total: read_risk(risks[total]) for total in totals}
