"""Bring a saved rule of format 1 or 2, with its evidence, to today's format."""

from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.groups import NO_GROUP
from maxwidth._migrations import could_be_places

FORMAT = 3
_ZONE = ("rule_out", "rule_in")


def upgraded(whole: Any) -> Any:
    """A saved rule, alone or with its evidence. What is damaged is left for its reader to refuse."""
    if not isinstance(whole, dict):
        return whole
    if "rule" not in whole and not whole.keys() >= set(_ZONE):
        return _rule(whole)
    if isinstance(whole.get("rule"), dict) and whole["rule"].get("format") == FORMAT:
        return whole
    whole = _evidence(whole, str(whole.get("notices")))
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("certificate"), dict):
        whole["certificate"].setdefault("searched", max(len(whole["columns"]), 1))
    if group_rule := _group_rule(whole):
        whole["group_rule"] = group_rule
        for one in whole["groups"]:
            one["certificate"] = one["fit"].get("certificate") if _has_own_cut(one) else one.get("pooled")
    return whole


def _evidence(part: Any, notices: str | None) -> Any:
    """With each rule in it upgraded."""
    if isinstance(part, list):
        return [_evidence(one, notices) for one in part]
    if not isinstance(part, dict):
        return part
    return {
        name: _rule(one, notices) if name == "rule" else _evidence(one, notices) for name, one in part.items()
    }


def _rule(saved: Any, notices: str | None = None) -> Any:
    """Format 1 held only cuts. Neither it nor format 2 said how a column was read, except in the `notices`."""
    if not isinstance(saved, dict):
        return saved
    version = saved.get("format", 1)
    if type(version) is not int or not 1 <= version <= FORMAT:
        advice = " Upgrade maxwidth to open it." if type(version) is int and version > FORMAT else ""
        raise InputError(
            f"The rule has format {shown(version)}, and this release reads formats 1 to {FORMAT}.{advice}"
        )
    if version == FORMAT or "format" not in saved:
        return saved
    saved = ({"kind": "cuts"} if version == 1 else {}) | saved | {"format": FORMAT}
    if saved.get("kind") == "by_group":
        saved |= {"pooled": _rule(saved["pooled"], notices)} if "pooled" in saved else {}
        saved |= {"groups": _evidence(saved["groups"], notices)} if "groups" in saved else {}
    elif "cuts" in saved and "The column is written in per cent" in (notices or ""):
        saved["read_as"] = {"per_cent": "points"}
    elif could_be_places(saved.get("cuts")) and (notices is None or "is an ordered category" in notices):
        saved["read_as"] = {"by_place": True}
    return saved


def _group_rule(whole: dict[str, Any]) -> dict[str, Any] | None:
    """`fit --by` saved each group's fit, but no rule made of them."""
    try:
        if whole["rule"]["kind"] != "cuts" or whole["rule"]["feature"] == whole["by"]:
            return None
        groups = [
            {"group": None if one["group"] == NO_GROUP else one["group"], "rule": one["fit"]["rule"]}
            for one in whole["groups"]
            if _has_own_cut(one)
        ]
    except (AttributeError, LookupError, TypeError):
        return None
    return {
        "format": FORMAT,
        "kind": "by_group",
        "by": whole["by"],
        "pooled": whole["rule"],
        "groups": groups,
    }


def _has_own_cut(group: dict[str, Any]) -> bool:
    """Format 1 did not say so, and fitted even a group with one class."""
    return bool(group["fit"]) and group.get("uses", "own" if group["fit"]["auc"] else "pooled") == "own"
