"""The list of the kinds of rule, and the opening of a saved file as its kind."""

from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from maxwidth._base.errors import InputError, switch
from maxwidth._base.wording import listed, shown
from maxwidth._rules.bands import Bands, zone_bands
from maxwidth._rules.by_group import GroupRule
from maxwidth._rules.cuts import Rule
from maxwidth._rules.panel import Panel
from maxwidth._rules.risk_rule import RiskRule
from maxwidth._rules.saved import MOST_BYTES, parsed, saved_rule
from maxwidth._rules.score import Score

AnyRule: TypeAlias = Rule | Bands | GroupRule | Panel | Score
KINDS: dict[str, type[AnyRule]] = {one.kind: one for one in (Rule, Bands, RiskRule, GroupRule, Panel, Score)}


def load(path: str | PathLike[str], *, by_group: bool | None = None) -> AnyRule:
    """Open a saved rule as its kind: a `Rule`, `Bands`, a `RiskRule`, a `GroupRule`, a `Panel` or a `Score`.

    It reads what `save`, `to_json` or `--save` wrote, in this release or an earlier one. A file that has a cut for
    each group opens as a `GroupRule` or, with `by_group=False`, as its pooled rule. The rule keeps the file's
    evidence, so that `certify` and `watch` take the same terms from it as from the path.
    """
    if not isinstance(path, str | PathLike) or str(path).lstrip().startswith("{"):
        raise InputError("load takes the path of a file. For JSON text, use from_json, as in Rule.from_json.")
    rule, whole = load_file(Path(path), by_group)
    vars(rule)["_saved_with"] = whole
    return rule


def load_file(path: Path, by_group: bool | None) -> tuple[AnyRule, dict[str, Any]]:
    """The rule, and all that the file holds."""
    with path.open("rb") as file:
        text = file.read(MOST_BYTES + 1)
    try:
        whole = parsed(text)
        return with_groups(rule_in(whole), by_group), whole
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def rule_in(whole: Any) -> AnyRule:
    """The rule to deploy. Beside the pooled cut, `fit --by` saves the rule that has a cut for each group."""
    if isinstance(whole, dict) and "rule" not in whole and whole.keys() >= {"rule_out", "rule_in"}:
        return zone_bands(Rule._of_kind(whole["rule_out"]), Rule._of_kind(whole["rule_in"]))
    saved = saved_rule(whole.get("group_rule", whole) if isinstance(whole, dict) else whole)
    if not isinstance(kind := saved["kind"], str) or kind not in KINDS:
        raise InputError(
            f"The saved rule's kind is {shown(kind)}, and this release knows {listed(KINDS)}. If a later one wrote it, "
            "upgrade maxwidth."
        )
    return KINDS[kind]._from_dict(saved)


def with_groups(rule: AnyRule, by_group: bool | None) -> AnyRule:
    if by_group is None:
        return rule
    if isinstance(rule, GroupRule):
        return rule if switch("by_group", by_group) else rule.pooled
    if switch("by_group", by_group):
        raise InputError(
            "It has no cut for each group. To get those, fit with by= and without a grey zone, and save the result."
        )
    return rule
