"""How large a score the rows can support. The rarer class decides that, however many rows the other has."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from maxwidth._analyses.wide.request import Shape
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._sources.wide import WideRows

# With fewer rows than this in a class, each column of a score takes so many of them, and each point so many.
_ENOUGH, _FOR_A_COLUMN, _FOR_A_POINT = 20, 5, 3


def supported(rows: WideRows, shape: Shape, most_points: int) -> tuple[Shape, int]:
    """The shape and the most points, cut down to what the rows support. Each required column keeps its point."""
    fewest, required = min(_class_sizes(rows)), len(shape.required)
    if fewest >= _ENOUGH:
        return shape, most_points
    columns = max(fewest // _FOR_A_COLUMN, required)
    points = max(fewest // _FOR_A_POINT, required, 1)
    return replace(shape, most=min(shape.most, columns)), min(most_points, points)


def too_few_for_a_column(rows: WideRows) -> bool:
    return min(_class_sizes(rows)) < _FOR_A_COLUMN


def rarer_class_text(rows: WideRows) -> str:
    """Such as "only 4 rows labelled 1"."""
    sizes = _class_sizes(rows)
    rarer = int(sizes[1] <= sizes[0])
    units = counted(sizes[rarer], "row" if rows.clusters is None else "cluster")
    having = "" if rows.clusters is None else " with a row"
    return f"{'only ' if sizes[rarer] else ''}{units}{having} labelled {rows.labels[rarer]}"


def small_score_notices(rows: WideRows, shape: Shape, most_points: int) -> Iterator[Notice]:
    if min(_class_sizes(rows)) < _ENOUGH:
        shape, most_points = supported(rows, shape, most_points)
        yield Notice(
            "few_in_a_class",
            f"The rows that chose the score include {rarer_class_text(rows)}, so it has at most "
            f"{counted(shape.most, 'column')} and {counted(most_points, 'point')}, and its risks are rough. A full "
            f"score takes {_ENOUGH} of each class.",
        )


def _class_sizes(rows: WideRows) -> list[int]:
    """The rows of each class or, with clusters, the clusters that have one."""
    return [round(size) for size in np.bincount(rows.positive, rows.mass(by_class=True), 2).tolist()]
