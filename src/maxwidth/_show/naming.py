"""Show a result under the user's own names for its columns and labels, and with its outcome named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import shown
from maxwidth._columns.labels import joint_label, parts_of
from maxwidth._columns.spellings import identity
from maxwidth._rules.kind import RuleKind

_Rule = TypeVar("_Rule", bound=RuleKind)

# These labels say nothing of what they are about.
_BARE_WORDS = {"yes", "no", "true", "false", "positive", "negative", "pos", "neg", "present", "absent"}


@dataclass(frozen=True)
class Naming:
    """With an `outcome`, a bare label such as 1 becomes "died = 1". `met` gathers the names that a result has."""

    names: Mapping[str, str]
    outcome: str | None = None
    met: dict[str, None] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # the `names` that were taken for labels
    texts: set[str] = field(default_factory=set)  # all that are the user's, with categories and groups

    @classmethod
    def of(cls, names: Any, outcome: str | None) -> "Naming":
        names = {} if names is None else names
        if not isinstance(names, Mapping) or not all(
            isinstance(one, str) and one.strip() for one in names.values()
        ):
            raise InputError(
                f"names must map columns or labels to the texts to show for them; got {shown(names)}."
            )
        if len(set(names.values())) < len(names):
            raise InputError("Two of the names are the same, so a reader could not tell them apart.")
        return cls({str(own): text for own, text in names.items()}, outcome)

    def check(self, header: Sequence[str]) -> None:
        """Once a result has been renamed: a name that neither it nor its table has is likely to be misspelt."""
        known = dict.fromkeys([*self.met, *header])
        for name in self.names:
            if name not in known and name not in self.used:
                raise unknown_name("column or label", name, list(known))

    def column(self, name: Any) -> Any:
        if name is None:
            return None
        self.met[str(name)] = None
        return self.names.get(str(name), name)

    def term(self, text: str, columns: Sequence[str]) -> str:
        """A model's term, which is one of the `columns` or begins with one, as "site: south against north" does."""
        for name in sorted(columns, key=len, reverse=True):
            if text == name or text.startswith((f"{name}: ", f"{name}, ")):
                return f"{self.column(name)}{text.removeprefix(name)}"
        return text

    def label(self, label: Any) -> Any:
        self.met[str(label)] = None
        for name, text in self.names.items():
            if name == str(label) or (not isinstance(label, str) and identity(name) == identity(str(label))):
                self.used.add(name)
                return text
        joined = parts_of(label)[1:]
        if self.names.keys() & joined:
            self.used.update(joined)
            return joint_label([self.names.get(part, part) for part in joined])
        is_bare = (
            not isinstance(label, str) or len(label) < 2 or label[0].isdigit() or label.lower() in _BARE_WORDS
        )
        return f"{self.column(self.outcome)} = {label}" if self.outcome and is_bare else label

    def rule(self, rule: _Rule) -> _Rule:
        return rule._from_dict(self._saved(rule.to_dict(), rule))

    def _saved(self, saved: Any, rule: RuleKind) -> Any:
        """A part of a rule's saved form."""
        if isinstance(saved, list):
            return [self._saved(one, rule) for one in saved]
        if not isinstance(saved, dict):
            self.texts.add(str(saved))
            return saved
        renamed = {}
        for key, part in saved.items():
            if key in ("feature", "by"):
                renamed[key] = self.column(part or "x") if part or "x" in self.names else None
            elif key in rule._saves_labels_as:
                renamed[key] = list(map(self.label, part))
            elif key == "read_as" and rule._names_its_columns:
                renamed[key] = {self.column(name): coding for name, coding in part.items()}
            else:
                renamed[key] = self._saved(part, rule)
        return renamed
