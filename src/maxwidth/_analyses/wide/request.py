"""Check what a user asks of a rule on several columns, before any rows are read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from maxwidth._base.declared import options_of
from maxwidth._base.errors import InputError, choice, unknown_name, whole
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.column import Column
from maxwidth._columns.margin import Margin
from maxwidth._data.data import TableData, Wide
from maxwidth._data.roles import several
from maxwidth._fit.options import ONE_COLUMN_ONLY, Options, read_holdout, read_margins
from maxwidth._sources.wide import Margins, WideRows

# The options of `fit` that a rule on several columns takes as they are.
_SHARED_OPTIONS = tuple(name for name in options_of(Options) if name not in ONE_COLUMN_ONLY)


class Kind(NamedTuple):
    """A kind of rule: its name in a message, the argument that caps its parts, and the most that it can be."""

    name: str
    cap: str
    most: int


PANEL = Kind("panel", "max_conditions", 8)
SCORE = Kind("score", "max_columns", 20)


@dataclass(frozen=True)
class Shape:
    """What the user asks of the conditions of a panel, or of the items of a score."""

    most: int
    margins: Margins
    directions: Mapping[str, str]
    required: Sequence[str]


class Request(NamedTuple):
    options: Options
    shape: Shape
    holdout: float | None


def read_request(
    kind: Kind, most: Any, direction: Any, require: Any, holdout: Any, given: Mapping[str, Any]
) -> Request:
    for name in given.keys() - set(_SHARED_OPTIONS):
        if name in (*options_of(Options), "sample_weight"):
            raise InputError(f"A {kind.name} does not take {name}, which is for a rule on one column.")
        raise unknown_name("option", name, _SHARED_OPTIONS)
    most = whole(kind.cap, most, 1, kind.most)
    options, margins = read_margins(False, given)
    if not isinstance(direction or {}, Mapping):
        raise InputError(f"direction must map columns to 'higher' or 'lower'; got {shown(direction)}.")
    directions = {
        str(name): choice("A column's direction", way, ("higher", "lower"))
        for name, way in (direction or {}).items()
    }
    required = list(dict.fromkeys(map(str, several(require))))
    if len(required) > most:
        raise InputError(f"{len(required)} columns are required, but {kind.cap} is {most}.")
    if options.max_flagged and len(options.targets) > 1 and (options.margin or any(margins.values())):
        raise InputError(
            f"With margins, a {kind.name} takes max_flagged or other targets, but not both: they move a row "
            "opposite ways."
        )
    return Request(options, Shape(most, margins, directions, required), read_holdout("holdout", holdout))


def opened(data: TableData, request: Request) -> tuple[Wide, Request]:
    """The table's columns, and the request with each column named as the result will name it."""
    asked = request.shape
    shape = Shape(
        asked.most,
        {data.name(name): margin for name, margin in asked.margins.items()},
        {data.name(name): way for name, way in asked.directions.items()},
        list(map(data.name, asked.required)),
    )
    data.refuse_follow_up()
    wide = data.wide()
    check_named(shape, wide.columns)
    return wide, request._replace(shape=shape)


def check_named(shape: Shape, columns: Sequence[str]) -> None:
    for name in (*shape.margins, *shape.directions, *shape.required):
        if name not in columns:
            raise unknown_name("feature", name, columns)


def margins_for(rows: WideRows, margins: Margins, common: Margin) -> dict[str, Margin]:
    """Each measurement's own margin, or else the `common` one if that is in its unit."""
    found: dict[str, Margin] = {}
    for name, cells in rows.columns.items():
        scale = cells.scale if isinstance(cells, Column) else None
        margin = margins.get(name, common if scale and common.is_duration == bool(scale.unit) else Margin())
        if margin and (scale is None or margin.is_duration != bool(scale.unit)):
            raise InputError(
                f"Column {shown(name)} holds {scale.kind if scale else 'categories'}, so it cannot take the "
                f"margin {margin}."
            )
        found |= {name: margin} if margin else {}
    return found


def common_margin_notices(request: Request, margins: Margins) -> Iterator[Notice]:
    """`margins` are those that were applied."""
    if len(others := margins.keys() - request.shape.margins.keys()) > 1:
        yield Notice(
            "margin_shared",
            f"The margin of {request.options.margin} was applied to {len(others):,} columns, whose units may "
            "differ. Give each its own, by the column's name.",
        )
    elif request.options.margin and not others:
        yield Notice(
            "margin_unused",
            f"The margin of {request.options.margin} was applied to no column: it suits none that lacks its own.",
        )
