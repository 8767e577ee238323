"""Open the file that `--save` wrote, and find the columns that its rule reads."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from maxwidth._base.errors import InputError
from maxwidth._cli.output import tell
from maxwidth._columns.margin import margin_text
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.kinds import AnyRule, load_file
from maxwidth._rules.panel import Panel
from maxwidth._sources.files.table.reading import Reading


class Saved(NamedTuple):
    """A saved rule and, if it was saved with its evidence, what that says about how it was chosen."""

    rule: AnyRule
    certificate: Mapping[str, Any] = MappingProxyType({})
    notices: Sequence[Any] = ()
    whole: Mapping[str, Any] = MappingProxyType({})  # all that the file holds

    def columns(self, feature: str | None, group_column: str | None = None) -> list[str]:
        """One for each of the rule's features."""
        if isinstance(self.rule, Panel):
            if feature or group_column:
                raise InputError(
                    "A panel finds its columns by their names, so it takes no --feature or --group-column."
                )
            return list(map(str, self.rule.features))
        first, *others = self.rule.features
        if group_column and not isinstance(self.rule, GroupRule):
            raise InputError("--group-column is only for a rule that has a cut for each group.")
        if not (first := feature or first):
            raise InputError("The rule does not name its column. Say which it is with --feature.")
        return [first, *(group_column or str(name) for name in others)]

    def reading(self, given: Mapping[str, Any]) -> Reading:
        return Reading.of(given).with_codes(self.rule.missing_codes)


def load_saved(path: Path, by_group: bool = False) -> Saved:
    rule, whole = load_file(path, by_group)
    if isinstance(rule, Rule) and whole.get("groups") and "by" in whole and "rule" in whole:
        tell(f"Note: This is the pooled rule. To use the cut of each group of {whole['by']}, say --by-group.")
    try:
        first = (
            whole
            if "certificate" in whole
            else whole.get("rule_out") or (whole.get("boundaries") or whole["groups"])[0]
        )
        # Release 0.1 did not record the search in the certificate, but lists the columns.
        certificate = {"searched": max(len(whole.get("columns", ())), 1), **first["certificate"]}
        return Saved(
            rule, certificate | {"margin": margin_text(certificate["margin"])}, whole["notices"], whole
        )
    except (LookupError, TypeError, ValueError):  # a rule alone, or evidence that was edited by hand
        return Saved(rule, whole=whole)
