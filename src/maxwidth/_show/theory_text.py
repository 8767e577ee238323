"""The bounds on a rule's error, by name and side by side."""

import math

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import Part, TextTable

BOUNDS = {
    "held_out": ("held-out", "a rule chosen without these rows"),
    "search": ("search bound", "any rule"),
    "one_cut": ("one-cut bound", "any one cut; this is the certificate"),
    "vc": ("VC bound", "any rule, if the number of cuts was fixed beforehand"),
    "sharp_width": ("sharp width bound", "any rule, at any width"),
    "theorem_1": ("Theorem 1", "a rule whose segments are all twice the width or longer"),
    "theorem_2": ("Theorem 2", "any rule, at any width"),
    "equation_11": ("equation 11", "any rule, if the width was fixed beforehand"),
    "theorem_3": ("Theorems 3 and 4", "any rule with no width errors"),
}


def error_limit_text(limit: float) -> str:
    if limit < 1:
        return f"at most {percent(limit, 'up')}"
    return f"says nothing ({limit:.3g})" if math.isfinite(limit) else "says nothing (too few rows)"


def by_bound(title: str, cells: dict[str, str], side: str, prevalence: float) -> list[Part]:
    rows = [[BOUNDS[name][0], cell, BOUNDS[name][1]] for name, cell in cells.items()]
    assumed = (
        f"The one-cut bound is for a prevalence of {stated_percent(prevalence)}, and the same share of errors in "
        "both classes."
    )
    return [TextTable([["", title, "holds for"], *rows], f"<{side}<"), assumed if "one_cut" in cells else ""]
