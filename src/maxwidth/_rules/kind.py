"""The base class of the kinds of rule.

A kind makes its calls, and gives its conditions and its saved form. It inherits its sentence, its exports, JSON and
equality, which are all written from those. It also says which yes/no questions it answers and how it reads its
columns, so that no code outside this folder has to ask which kind it is.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError, switch
from maxwidth._base.wording import counted, shown
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.names import Names
from maxwidth._rules.conditions import Tree, Votes
from maxwidth._rules.exports.engines import engine_expression
from maxwidth._rules.exports.languages import export
from maxwidth._rules.prediction import REFUSE, Answers, lazy_sum
from maxwidth._rules.saved import parsed, saved_rule
from maxwidth._rules.segments import Segments
from maxwidth._rules.text import rule_text


class ColumnUse(NamedTuple):
    """A column that a rule reads: a measurement, with its `cuts`, or else names, which its `coding` knows."""

    name: str | None
    cuts: tuple[Segments, ...] = ()
    coding: Coding = PLAIN


class Question(NamedTuple):
    """The yes/no question "is it the class at this `place`, or a later one?", perhaps in one group."""

    name: str | None = None
    place: int = 1
    group: tuple[str | None, ...] = ()  # its spelling, or nothing for all the rows
    others: bool = False  # whether it is about every group but those
    band: int | None = None  # the place of the risk band that it is about, if it is about one


class RuleKind(ABC):
    kind: ClassVar[str]  # its name in a saved file
    _calls_blanks: ClassVar[bool] = False  # whether a row that lacks a value can still get a call
    _names_its_columns: ClassVar[bool] = False  # whether it reads any number of columns, each by its name
    _saves_labels_as: ClassVar[tuple[str, ...]] = ("labels", "order")  # the keys of the outcome's labels
    _gives_reasons: ClassVar[bool] = False
    _new_category: ClassVar[str] = "It meets no set."  # what becomes of a category that the fit never saw
    labels: tuple[Any, ...]
    _saved_with: Mapping[str, Any] = MappingProxyType({})  # all that its file held, if it was loaded from one

    @abstractmethod
    def predict(self, x: Any, *, missing: Any = REFUSE) -> Any: ...

    @abstractmethod
    def width(self, x: Any) -> Any: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @classmethod
    @abstractmethod
    def _from_dict(cls, saved: dict[str, Any]) -> Self: ...

    @property
    @abstractmethod
    def _conditions(self) -> Tree: ...

    @property
    @abstractmethod
    def _uses(self) -> tuple[ColumnUse, ...]: ...

    @property
    def features(self) -> tuple[str | None, ...]:
        """The names of the columns that the rule reads."""
        return tuple(use.name for use in self._uses)

    @property
    def _classes(self) -> tuple[Any, ...]:
        """What the rule can call a row, the lowest class first."""
        return self.labels

    @property
    def _two_classes(self) -> tuple[Any, Any] | None:
        """The negative and the positive label, unless the true classes are ordered ones."""
        return self.labels[0], self.labels[1]

    @property
    def _by(self) -> str | None:
        """The column of groups, if each group has a rule of its own."""
        return None

    def _columns(self, feature: Any = None, group_column: Any = None) -> list[Any]:
        """The name of a table's column for each of the `features`, of which the user may have renamed two."""
        if group_column is not None and self._by is None:
            raise InputError("group_column is only for a rule that has a cut for each group.")
        measurement = self.features[0] if feature is None else feature
        if measurement is None:
            raise InputError("The rule does not name its column. Say which it is with feature=.")
        if self._by is None:
            return [measurement]
        return [measurement, self._by if group_column is None else group_column]

    @property
    def _questions(self) -> list[Question]:
        """The yes/no questions that it answers about all the rows: one for each class but the first."""
        return [Question()]

    def _answering(self, place: int, group: tuple[Any, ...]) -> tuple[Question, "RuleKind"]:
        """The question about the class at a `place`, in one `group` or in none, and the yes/no rule that answers it."""
        return Question(), self

    @property
    def _groups(self) -> Mapping[Any, "RuleKind"]:
        """The groups that have a rule of their own."""
        return {}

    def _groups_in(self, cells: Any) -> Names:
        """Each row's group, from the column `_by`."""
        raise NotImplementedError

    @property
    def _pooled(self) -> "RuleKind":
        """The rule for every other row."""
        return self

    @property
    def _flagging_cuts(self) -> Segments | None:
        """The cuts, if the rule says yes or no by where one reading lies among them, and by nothing else."""
        return None

    @property
    def _cuts_each(self) -> tuple[int, ...]:
        """How many cuts a search had to choose for each of the rule's conditions."""
        return tuple(len(cuts.keys) for use in self._uses for cuts in use.cuts)

    @property
    def _seen(self) -> dict[str, list[Any]]:
        """The categories that the fit saw, for each column in which a new one deserves a notice."""
        return {}

    def _unseen(self, cells: Mapping[str, Any]) -> dict[str, Any]:
        """For each of those columns, which rows have a new category."""
        return {
            name: ~cells[name].absent() & ~cells[name].is_one_of(known) for name, known in self._seen.items()
        }

    @abstractmethod
    def _answers(self, columns: Sequence[Any]) -> Answers:
        """The calls and widths, given a column for each of the `features`. A rule that has none takes any one."""

    @abstractmethod
    def _lazy_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        """An engine's expression for each row's call, as a place among the `_classes` or -1 for none.

        `cells` has the engine's column for each feature, `whole` makes a truth value a number, and `zero` is its 0.
        """

    @abstractmethod
    def _with_codes(self, codes: Sequence[Codes]) -> Self:
        """The same rule with further codes for missing values, for each of its `features`."""

    @property
    def _predictions(self) -> tuple[Any, ...]:
        """What the calls of `_answers` are places among."""
        return self.labels

    def _class_places(self, calls: Array) -> Array:
        """The same calls as places among the `_classes`."""
        if self._classes == self.labels:
            return calls
        return np.array([*map(self._classes.index, self.labels), -1])[calls]

    @property
    def _added_names(self) -> tuple[str, ...]:
        """What else it says of a row, beside its call."""
        return ()

    def _added(self, answers: Answers) -> dict[str, Array]:
        return {}

    @property
    def _band_names(self) -> tuple[Any, ...]:
        """Its risk bands, if it has any. Each is a run of *levels*, such as the totals of a score."""
        return ()

    @property
    def _bands_blanks(self) -> bool:
        """Whether one of those is for the rows that have no value."""
        return False

    @property
    def _band_levels(self) -> tuple[int, ...]:
        """The first level of each band, and then the number of levels."""
        return (0,)

    def _level(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        """Each row's level. The arguments are as in `_lazy_call`, and may be arrays too."""
        return zero

    def _band(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        """The place of each row's band. That of a row with no call means nothing."""
        level = self._level(cells, whole, zero)
        return lazy_sum([zero, *(whole(level >= first) for first in self._band_levels[1:-1])])

    def _has_no_call(self, cells: Mapping[str, Any], whole: Callable[[Any], Any], zero: Any) -> Any:
        return self._lazy_call(cells, whole, zero) < 0

    def _reasons(self, answers: Answers) -> list[tuple[str, Array]]:
        """If it `_gives_reasons`: each one that a call can have, and which rows have it."""
        return []

    def _no_call_text(self, rows: int) -> str:
        """Why some rows got no call."""
        return f"The rule gives no call for {counted(rows, 'row')}, for lack of a value."

    def _sentence(self) -> str:
        """The rule on one line."""
        return str(self)

    def export(
        self,
        to: str,
        *,
        column: Any = None,
        dialect: str | None = None,
        group_column: str | None = None,
        points: bool = False,
    ) -> str:
        """The rule as "sql", an "excel" formula or a "python" function, with the answers of `predict`.

        A missing value stays missing. `column` is the rule's feature by default; for Excel it is a cell (A2
        by default) or the name of a table's column. `group_column` is the same for a `GroupRule`'s groups (B2).
        For a `Panel` or a `Score`, `column` maps its features to those; in Excel they are A2, B2 and so on by default.
        With `points=True`, a `Score` gives its total in place of its label.
        `dialect` is "sqlite", "duckdb", "postgresql", "mysql", "spark", "sqlserver", "bigquery" or "snowflake"; with
        none, the SQL for a rule on numbers runs in the first three.

        Examples
        --------
        >>> from maxwidth import Rule
        >>> print(Rule.where(at_least=126, labels=("no", "yes")).export("excel", column="B2"))
        =IF(ISNUMBER(B2),IF(B2<126,"no","yes"),"")
        """
        return export(self._tree(points), to, column, dialect, group_column)

    def expression(self, engine: str, *, column: str | None = None, points: bool = False) -> Any:
        """The rule's label as an expression of "polars", "duckdb", "dask" or "spark", to score a table where it lies.

        A missing value gives null. For Dask it is a function to pass to `assign`, which pandas takes too. `column` is
        the rule's feature by default, and `points` is as in `export`.

        Examples
        --------
        >>> import polars as pl
        >>> from maxwidth import Rule
        >>> rule = Rule.where(at_least=126, feature="glucose")
        >>> pl.DataFrame({"glucose": [90, 130, None]}).select(rule.expression("polars"))["prediction"].to_list()
        [0, 1, None]
        """
        if column and isinstance(self._conditions, Votes):
            raise InputError(f"A {self.kind} finds its columns by their names. Rename them in the engine.")
        names = [name or "x" for name in ((column, *self.features[1:]) if column else self.features)]
        if not points:
            return engine_expression(engine, self._conditions, names, self._predictions, self._answers)
        tree = self._tree(points)
        assert isinstance(tree, Votes)
        return engine_expression(engine, tree, names, tree.labels, self._answers_by_level, "points")

    def _tree(self, points: bool) -> Tree:
        if switch("points", points):
            raise InputError(f"points=True is for a score, and this rule is of the kind {self.kind!r}.")
        return self._conditions

    def _answers_by_level(self, columns: Sequence[Any]) -> Answers:
        answers = self._answers(columns)
        levels = self._level(answers.cells, np.int64, 0 * answers.calls)
        return answers._replace(calls=np.where(answers.calls < 0, -1, levels))

    def to_json(self) -> str:
        """The saved form as text, which every later release will open."""
        return json.dumps(self.to_dict(), allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` or `--save` wrote. `maxwidth.load` opens a file of any kind."""
        return cls._of_kind(parsed(text))

    @classmethod
    def _of_kind(cls, whole: Any) -> Self:
        saved = saved_rule(whole)
        if (kind := saved["kind"]) != cls.kind:
            raise InputError(
                f"The saved rule is of the kind {shown(kind)}, and no {cls.__name__}. Open it with maxwidth.load."
            )
        return cls._from_dict(saved)

    def __str__(self) -> str:
        conditions = self._conditions
        assert not isinstance(conditions, Votes)  # a panel prints as a checklist
        return rule_text(conditions)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleKind) and _compared(self.to_dict()) == _compared(other.to_dict())

    def __hash__(self) -> int:
        return hash((self.kind, self.features))


def _compared(saved: Any) -> Any:
    """A rule from an earlier format equals the same rule made today."""
    if isinstance(saved, dict):
        return {name: _compared(part) for name, part in saved.items() if name != "by_place"}
    return list(map(_compared, saved)) if isinstance(saved, list) else saved
