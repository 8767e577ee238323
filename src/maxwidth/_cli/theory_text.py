"""The tables of the commands `bound` and `growth`."""

from typing import Any

from maxwidth._base.percent import percent, stated_percent
from maxwidth._base.text_layout import as_text, blocks, table
from maxwidth._base.wording import counted
from maxwidth._show.theory_text import by_bound, error_limit_text


def bounds_text(
    limits: dict[str, float], errors: int, rows: int, confidence: float, prevalence: float
) -> str:
    head = f"{counted(errors, 'error')} in {counted(rows, 'row')} ({percent(errors / rows)})"
    cells = {name: error_limit_text(limit) for name, limit in limits.items()}
    return blocks(
        f"{head}, with {stated_percent(confidence)} confidence:",
        as_text(by_bound("true error", cells, "<", prevalence)),
    )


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
