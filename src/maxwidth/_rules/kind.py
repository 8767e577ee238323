"""The base class of the kinds of rule.

A kind predicts, and gives its `Conditions` and its saved form. It inherits its sentence, its exports, JSON and
equality, which are all written from those two.
"""

import json
from abc import ABC, abstractmethod
from typing import Any, Self

from maxwidth._rules.conditions import Conditions
from maxwidth._rules.exports.languages import export
from maxwidth._rules.prediction import REFUSE
from maxwidth._rules.saved import saved_rule
from maxwidth._rules.text import rule_text


class RuleKind(ABC):
    labels: tuple[Any, ...]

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
    def _conditions(self) -> Conditions: ...

    @property
    def features(self) -> tuple[str | None, ...]:
        """The names of the columns that the rule reads."""
        return (self._conditions.feature,)

    def export(self, to: str, *, column: str | None = None, dialect: str | None = None) -> str:
        """The rule as "sql", an "excel" formula or a "python" function, with the answers of `predict`.

        A missing value stays missing. `column` is the rule's feature by default; for Excel it is a cell (A2
        by default) or the name of a table's column. `dialect` is "sqlite", "duckdb" or "postgresql"; with
        none, the SQL for a rule on numbers runs in all three.

        Examples
        --------
        >>> from maxwidth import Rule
        >>> print(Rule.where(at_least=126, labels=("no", "yes")).export("excel", column="B2"))
        =IF(ISNUMBER(B2),IF(B2<126,"no","yes"),"")
        """
        return export(self._conditions, to, column, dialect)

    def to_json(self) -> str:
        """The saved form as text, which every later release will open."""
        return json.dumps(self.to_dict(), allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` or `maxwidth fit --save` wrote."""
        return cls._from_dict(saved_rule(text))

    def __str__(self) -> str:
        return rule_text(self._conditions)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleKind) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(tuple(self._conditions.cuts.keys.tolist()))
