"""`Data`: all that an analysis knows of its rows, whether they came as arrays, as a data frame or in files.

The checks on identifiers, codes and labels are made as it is opened, so every analysis has them.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.coding import Coding
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.margin import Margin
from maxwidth._data.roles import Roles
from maxwidth._fit.options import Options
from maxwidth._rules.kind import RuleKind
from maxwidth._sources.block import Block
from maxwidth._sources.source import GroupSources, Source
from maxwidth._sources.wide import WideSource
from maxwidth._tally.rows import Rows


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

    def source_again(self, feature: Any) -> Callable[[], Source] | None:
        """A function that gives the `source` later, if the rows will still be the same then."""
        return None

    @abstractmethod
    def wide(self) -> "Wide":
        """The features that were named, or else every column that has no other role. Blanks are kept."""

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

    def groups(self, feature: Any, known: Coding | None = None) -> GroupSources:
        """The `source` in each group of `by`, under the same classes. A rule may have `known` the groups."""
        if self.name(self.roles.by) in (self.name(feature), self.name(self.roles.label)):
            raise InputError(
                f"The groups must be in another column than the feature and the label; got {shown(self.roles.by)}."
            )
        return self._groups(feature, known)

    @abstractmethod
    def screened(self) -> Screened:
        """The features that were named, or else every measurement."""

    @abstractmethod
    def side_by_side(self, most: int) -> SideBySide | None:
        """The features that were named. None if that would bring more than `most` rows into memory."""
