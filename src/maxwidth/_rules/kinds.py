"""The list of the kinds of rule, and the opening of a saved file as its kind."""

import json
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._rules.bands import Bands, zone_bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.panel import Panel
from maxwidth._rules.saved import MOST_BYTES, checked_format, kind_of_saved, parsed, saved_rule

AnyRule: TypeAlias = Rule | Bands | GroupRule | Panel
KINDS: dict[str, type[AnyRule]] = {one.kind: one for one in (Rule, Bands, GroupRule, Panel)}
# What the command line calls the rows that name no group.
NO_GROUP = "(missing)"
_ZONE = ("rule_out", "rule_in")


def load(path: str | PathLike[str], *, by_group: bool = False) -> AnyRule:
    """Open a saved rule as its kind: a `Rule`, `Bands`, a `GroupRule` or a `Panel`.

    It reads what `to_json` or `--save` wrote, in this release or an earlier one. A file from `maxwidth fit --by` opens
    as its pooled rule or, with `by_group=True`, as the `GroupRule` of its groups.
    """
    if not isinstance(path, str | PathLike) or str(path).lstrip().startswith("{"):
        raise InputError("load takes the path of a file. For JSON text, use from_json, as in Rule.from_json.")
    return load_file(Path(path), by_group)[0]


def load_file(path: Path, by_group: bool) -> tuple[AnyRule, dict[str, Any]]:
    """The rule, and all that the file holds."""
    with path.open("rb") as file:
        text = file.read(MOST_BYTES + 1)
    try:
        rule, whole = load_rule(text), parsed(text)
        return _of_groups(rule, whole) if by_group else rule, whole
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def load_rule(text: str | bytes) -> AnyRule:
    if isinstance(whole := parsed(text), dict) and "rule" not in whole and whole.keys() >= set(_ZONE):
        return zone_bands(*(Rule.from_json(json.dumps(whole[name])) for name in _ZONE))  # from release 0.1
    saved = saved_rule(text)
    if not isinstance(kind := kind_of_saved(saved), str) or kind not in KINDS:
        raise InputError(
            f"The saved rule's kind is {shown(kind)}, and this release knows {listed(KINDS)}. If a later one wrote it, "
            "upgrade maxwidth."
        )
    return KINDS[kind]._from_dict(saved)


def _of_groups(pooled: AnyRule, whole: dict[str, Any]) -> GroupRule:
    """Release 0.1 did not say which rule each group uses, and fitted even a group with one class."""
    if isinstance(pooled, GroupRule):
        return pooled
    try:
        rules = {
            None if one["group"] == NO_GROUP else one["group"]: Rule._of_kind(checked_format(fit["rule"]))
            for one in whole["groups"]
            if (fit := one["fit"]) and one.get("uses", "own" if fit["auc"] else "pooled") == "own"
        }
        if isinstance(pooled, Rule):
            return GroupRule(rules, pooled, whole["by"])
    except (AttributeError, KeyError, TypeError):
        pass
    raise InputError(
        "It has no cut for each group. To save those, use maxwidth fit with --by and --save, and without --grey-zone."
    )
