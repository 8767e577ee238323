"""The tables of the commands `bound`, `samples` and `growth`."""

import math
from typing import Any

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import blocks, paragraph, table
from maxwidth._base.wording import counted

_BOUNDS = {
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


def bounds_text(
    limits: dict[str, float], errors: int, rows: int, confidence: float, prevalence: float
) -> str:
    head = f"{counted(errors, 'error')} in {counted(rows, 'row')} ({percent(errors / rows)})"
    cells = {name: error_limit_text(limit) for name, limit in limits.items()}
    return blocks(
        f"{head}, with {stated_percent(confidence)} confidence:",
        _by_bound("true error", cells, "<", prevalence),
    )


def samples_text(
    error: float | None,
    observed: float,
    rows: dict[str, int | None],
    targets: dict[str, float],
    class_rows: dict[str, dict[str, int]],
    confidence: float,
    prevalence: float,
) -> str:
    parts, level = [], f"with {stated_percent(confidence)} confidence"
    if error is not None:
        parts.append(
            f"For a true error of at most {stated_percent(error)} {level}, "
            f"if {stated_percent(observed)} of the rows are wrong:"
        )
        cells = {name: "over 10^13" if size is None else f"{size:,}" for name, size in rows.items()}
        parts.append(_by_bound("rows", cells, ">", prevalence))
    for name, target in targets.items():
        kind = "positive" if name == "sensitivity" else "negative"
        stated, found = class_rows[name].values()
        parts.append(
            paragraph(
                f"With one cut, a {name} of {stated_percent(target)} {level} needs {stated:,} {kind} rows if you "
                f"state the direction, and {found:,} if it is read from the rows. More give a better cut; to plan "
                "for that, give --expected."
            )
        )
    return blocks(*parts)


def growth_text(tables: dict[str, Any]) -> str:
    sizes = [str(n) for n in tables["points"]]
    growth = [
        [
            name,
            *("?" if n is None else str(n) for n in one["growth"]),
            str(one["break_point"]),
            str(one["vc_dimension"]),
        ]
        for name, one in tables["sets"].items()
    ]
    sauer = [[size, *map(str, row)] for size, row in zip(sizes, tables["sauer"], strict=True)]
    return blocks(
        "The growth function: the most dichotomies on N points",
        table([["N", *sizes, "break point", "VC dimension"], *growth], "<" + ">" * (len(sizes) + 2)),
        "Rectangles come from a search, which is exact wherever a number is shown.",
        "B(N, k): the most dichotomies on N points that shatter no k of them",
        table([["N \\ k", *sizes], *sauer], ">" * (len(sizes) + 1)),
    )


def _by_bound(title: str, cells: dict[str, str], side: str, prevalence: float) -> str:
    rows = [[_BOUNDS[name][0], cell, _BOUNDS[name][1]] for name, cell in cells.items()]
    assumed = (
        f"The one-cut bound is for a prevalence of {stated_percent(prevalence)}, and the same share of errors in "
        "both classes."
    )
    return blocks(
        table([["", title, "holds for"], *rows], f"<{side}<"),
        paragraph(assumed) if "one_cut" in cells else "",
    )
