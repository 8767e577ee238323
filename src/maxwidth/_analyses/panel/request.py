"""Check what a user asks of a panel, before any rows are read."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from maxwidth._analyses.panel.search.learner import MOST_CONDITIONS, PanelShape
from maxwidth._base.declared import options_of
from maxwidth._base.errors import InputError, choice, unknown_name, whole
from maxwidth._base.wording import shown
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._data.roles import several
from maxwidth._fit.options import ONE_COLUMN_ONLY, Options, read_holdout, read_margins
from maxwidth._sources.wide import Margins

# The options of `fit` that a panel takes as they are.
PANEL_OPTIONS = tuple(name for name in options_of(Options) if name not in ONE_COLUMN_ONLY)


class PanelRequest(NamedTuple):
    options: Options
    shape: PanelShape
    holdout: float | None


def read_request(
    max_conditions: Any, direction: Any, require: Any, holdout: Any, given: Mapping[str, Any]
) -> PanelRequest:
    for name in given.keys() - set(PANEL_OPTIONS):
        if name in (*options_of(Options), "sample_weight"):
            raise InputError(f"A panel does not take {name}, which is for a rule on one column.")
        raise unknown_name("option", name, PANEL_OPTIONS)
    most = whole("max_conditions", max_conditions, 1, MOST_CONDITIONS)
    options, margins = read_margins(False, given)
    if not isinstance(direction or {}, Mapping):
        raise InputError(f"direction must map columns to 'higher' or 'lower'; got {shown(direction)}.")
    directions = {
        str(name): choice("A column's direction", way, ("higher", "lower"))
        for name, way in (direction or {}).items()
    }
    required = list(dict.fromkeys(map(str, several(require))))
    if len(required) > most:
        raise InputError(f"{len(required)} columns are required, but max_conditions is {most}.")
    if options.max_flagged and len(options.targets) > 1 and (options.margin or any(margins.values())):
        raise InputError(
            "With margins, a panel takes max_flagged or other targets, but not both: they move a row opposite ways."
        )
    return PanelRequest(
        options,
        PanelShape(most, margins, directions, required),
        read_holdout("holdout", holdout),
    )


def check_named(shape: PanelShape, columns: Sequence[str]) -> None:
    for name in (*shape.margins, *shape.directions, *shape.required):
        if name not in columns:
            raise unknown_name("feature", name, columns)


def margins_for(kinds: Mapping[str, Scale | None], margins: Margins, common: Margin) -> dict[str, Margin]:
    """Each measurement's own margin, or else the `common` one if that is in its unit. None is for categories."""
    found: dict[str, Margin] = {}
    for name, scale in kinds.items():
        margin = margins.get(name, common if scale and common.is_duration == bool(scale.unit) else Margin())
        if margin and (scale is None or margin.is_duration != bool(scale.unit)):
            raise InputError(
                f"Column {shown(name)} holds {scale.kind if scale else 'categories'}, so it cannot take the "
                f"margin {margin}."
            )
        found |= {name: margin} if margin else {}
    return found
