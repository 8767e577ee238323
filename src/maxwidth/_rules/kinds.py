"""The list of the kinds of rule, by the name that a saved file gives them."""

from maxwidth._base.errors import choice
from maxwidth._rules.cuts import Rule
from maxwidth._rules.saved import saved_rule

KINDS = {"cuts": Rule}


def load_rule(text: str | bytes) -> Rule:
    """Open a saved rule as its kind. Format 1 names none, and holds cuts."""
    saved = saved_rule(text)
    return KINDS[choice("The saved rule's kind", saved.get("kind", "cuts"), KINDS)]._from_dict(saved)
