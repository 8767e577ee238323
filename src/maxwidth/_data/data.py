"""`Data`: all that an analysis knows of its rows, whether they came as arrays, as a data frame or in files.

The checks on identifiers, codes and labels are made as it is opened, so every analysis has them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.coded import read_coded
from maxwidth._columns.codes import code_keys
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.column import Column
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.follow_up import is_follow_up, is_named_as_event, is_named_as_time
from maxwidth._columns.identifiers import name_in_words
from maxwidth._columns.margin import Margin
from maxwidth._columns.names import Names
from maxwidth._columns.ranges import refuse_many_numbers
from maxwidth._columns.scale import Scale
from maxwidth._data.classes import one_class
from maxwidth._data.roles import Roles
from maxwidth._fit.notices.missing_codes import refuse_codes
from maxwidth._fit.options import Options
from maxwidth._rules.kind import RuleKind
from maxwidth._sources.block import Block
from maxwidth._sources.source import GroupSources, Source
from maxwidth._sources.wide import WideSource
from maxwidth._tally.rows import UNLABELLED, Rows, read_rows
from maxwidth._tally.sorting import sorted_tally

_MOST_IN_MEMORY = 50_000_000
_EVENT_CODES = ({0, 1}, {1, 2}, {0, 1, 2})


class Beside(NamedTuple):
    """The rows that can be used, their `places` in the table, and some other columns in all the table's rows."""

    rows: Rows
    places: Array | slice
    others: list[Array]
    labelled: int


class Data(ABC):
    """Rows with their roles, of which one measurement is taken at a time."""

    roles: Roles
    kept_roles: Mapping[str, Any]  # what a result saves of them, so that new rows are read alike
    feature: Any  # the first that was named, or that of an array
    classes: Sequence[Any]  # the `order`, as the rows spell it

    def name(self, given: Any) -> str:
        """The name by which a result calls a column."""
        return str(given)

    @abstractmethod
    def source(self, feature: Any, boundary: int = 1) -> Source:
        """One measurement. Of ordered classes, those from the place `boundary` on are positive."""

    @abstractmethod
    def beside(self, others: Mapping[str, Any]) -> Beside:
        """The `feature` in memory, with other columns of numbers: arrays or names, each under its argument's name."""

    def source_again(self, feature: Any) -> Callable[[], Source] | None:
        """A function that gives the `source` later, if the rows will still be the same then."""
        return None

    @abstractmethod
    def wide(self, measured: bool = False) -> "Wide":
        """The features that were named, or else every column that has no other role. Blanks are kept.

        Truth values and ordered categories are names, unless they are to be `measured`, as for a single cut.
        """

    @abstractmethod
    def wide_for(self, rule: RuleKind) -> WideSource:
        """The columns of a rule, as it reads them."""

    def notices_for(self, rule: RuleKind) -> list[Notice]:
        """On how the rows, and the columns of a rule, were read. It refuses a rule that they cannot answer."""
        return []

    def with_own_margin(self, options: Options, margins: Mapping[str, Margin]) -> Options:
        """The options for the one `feature`, with the margin that names it if there is one."""
        for name, margin in margins.items():
            if self.name(name) != self.name(self.feature):
                raise InputError(f"The margin names {shown(name)}, but the feature is {shown(self.feature)}.")
            options = replace(options, margin=margin)
        return options


class Screened(NamedTuple):
    """The measurements to try, and for each other column the reason why not."""

    columns: list[str]
    skipped: dict[str, Notice]
    block: Block | None  # those of them that can be ranked in bulk
    labels: int = 2  # how many different ones the rows have


class SideBySide(NamedTuple):
    """Several columns in memory. The keys of `labelled` are the places, in each, of the rows that have a label."""

    columns: dict[str, Any]
    labelled: Rows
    codings: dict[str, Coding]
    others: dict[str, Column | Names]  # those that may be of any kind, as a panel reads them


class Wide(NamedTuple):
    """The measurements and the categories that a rule on several columns may use."""

    source: WideSource
    columns: list[str]
    skipped: dict[str, Notice]
    declared: Declarations


class TableData(Data):
    """Rows in named columns, several of which can be taken together."""

    names: Sequence[Any]  # of all the columns

    @abstractmethod
    def _groups(self, feature: Any, known: Coding | None) -> GroupSources: ...

    @abstractmethod
    def _ranges(self, feature: Any, coding: Coding) -> GroupSources:
        """The same, for a `coding` that has edges."""

    @abstractmethod
    def _is_names(self, column: Any) -> bool:
        """Whether the user, or the file, says that its numbers are names."""

    def groups(self, feature: Any, known: Coding | None = None, are_names: bool = False) -> GroupSources:
        """The `source` in each group of `by`, under the same classes. A rule may have `known` the groups."""
        if self.name(self.roles.by) in (
            self.name(one) for one in (feature, self.roles.label) if one is not None
        ):
            raise InputError(
                f"The groups must be in another column than the feature and the label; got {shown(self.roles.by)}."
            )
        coding, by = known or Coding(edges=self.roles.edges), self.name(self.roles.by)
        if coding.edges:
            sources = self._ranges(feature, coding)
            _refuse_codes_in(self._first_numbers(self.roles.by), by, sources.coding)
            return sources
        if not (known or are_names or self._is_names(self.roles.by)):
            refuse_many_numbers(by, name_in_words(by), self._first_numbers(self.roles.by))
        return self._groups(feature, known)

    @abstractmethod
    def screened(self) -> Screened:
        """The features that were named, or else every measurement."""

    @abstractmethod
    def side_by_side(
        self, features: Sequence[Any], most: int, of_any_kind: Sequence[Any] = ()
    ) -> SideBySide | None:
        """Some measurements, and other columns. None if that would bring more than `most` rows into memory."""

    @abstractmethod
    def first_values(self, name: Any) -> Any:
        """The beginning of a measurement."""

    def beside(self, others: Mapping[str, Any]) -> Beside:
        name, info = self.name(self.feature), self.source(self.feature).info
        for role, other in others.items():
            if not isinstance(other, str | int):
                raise InputError(
                    f"With a table, {role} must be the name of a column; got a {type(other).__name__}."
                )
        names = list(map(self.name, others.values()))
        if (side := self.side_by_side([name, *names], _MOST_IN_MEMORY)) is None:
            raise InputError(
                f"This works in memory, on at most {_MOST_IN_MEMORY:,} rows. Give it a sample of the table."
            )
        places = side.labelled.keys.astype(np.int64)
        column = read_coded(side.columns[name], name, info.coding).among(places)
        rows = replace(side.labelled, keys=column.keys, info=info).among(there := ~column.absent())
        assert side.labelled.deck is not None
        # A hold-out is dealt among all the table's rows, so that it is the same whichever column has blanks.
        used = np.zeros(len(side.labelled.deck.positive), dtype=bool)
        used[places[there]] = True
        rows = replace(rows, deck=replace(side.labelled.deck, used=None if used.all() else used))
        amounts = [
            as_numbers(side.columns[one], role, side.codings[one])
            for role, one in zip(others, names, strict=True)
        ]
        return Beside(rows, places[there], amounts, len(places))

    def refuse_follow_up(self) -> None:
        """Stop if no features were named, and one of those that would be tried is plainly a follow-up time."""
        if self.roles.features:
            return
        taken = set(map(self.name, self.roles.columns))
        others = [name for name in self.names if str(name) not in taken]
        if not (times := list(filter(is_named_as_time, others))):
            return
        events = [
            name
            for name in filter(is_named_as_event, others)
            if set(self._first_numbers(name)) in _EVENT_CODES
        ]
        if is_named_as_event(self.roles.label):
            events.insert(0, self.roles.label)
        for name in times:
            if is_follow_up(name, self._first_numbers(name), bool(events)):
                event = next(iter(events), self.roles.label)
                raise ChoiceError(
                    f"Column {shown(name)} looks like a follow-up time, which would give the outcome away. For the "
                    f"time to an event, use survival (fit_survival in Python), with {shown(name)} as the time "
                    f"and {shown(event)} as the event.",
                    Way("To go on here with the columns that you name", "features", ...),
                )

    def _first_numbers(self, name: Any) -> Array:
        """Nothing, unless the column holds numbers or durations."""
        with suppress(InputError):
            column = read_coded(self.first_values(name), str(name), PLAIN)
            if not column.scale.is_datetime:
                return column.keys[~column.absent()]
        return np.zeros(0)


def _refuse_codes_in(values: Array, name: str, coding: Coding) -> None:
    """An age of 999 would else be put among the oldest."""
    if len(values := values[~np.isin(values, code_keys(coding.codes, Scale()))]):
        rows = read_rows(values, UNLABELLED, one_class, coding=Coding(real=coding.real))
        refuse_codes(sorted_tally(rows), replace(rows.info, feature=name, asks=True))


def as_numbers(cells: Any, role: str, coding: Coding = PLAIN) -> Array:
    """With NaN for a blank."""
    column = read_coded(cells, role, coding)
    if not column.scale.is_float or column.levels:
        raise InputError(f"{role} must hold plain numbers.")
    return column.keys
