"""Count a rule's calls in each batch of a data frame."""

from functools import partial
from typing import Any

from maxwidth._columns.declarations import Declarations, values_for
from maxwidth._data.frame_data import FrameData
from maxwidth._data.opening import frame_of
from maxwidth._data.roles import Roles
from maxwidth._rules.kinds import AnyRule
from maxwidth._sources.calls import Amounts, Calls, label_places
from maxwidth._sources.engines.batches import Watched, count_calls


def calls_in_frame(
    rule: AnyRule,
    frame: Any,
    roles: Roles,
    declared: Declarations,
    period: str | None,
    amounts: Amounts | None,
) -> Calls:
    data = FrameData(frame_of(frame, declared), roles)
    roles = data.roles
    if any(codes := [values_for(declared.missing, name) for name in roles.features]):
        rule = rule._with_codes(codes)
    named = {"batch": roles.by, "y": roles.label, "counts": roles.counts, "cluster": roles.cluster}
    named |= amounts.among(data.names) if amounts else {}
    places = partial(label_places, rule, declared, roles.label, roles.pos_label)
    calls = count_calls(data.frame, rule, Watched(roles.features, named, places, period, amounts=amounts))
    # Only now, since rows that were given twice are alike too, and are better refused as that.
    data.check_independent()
    return calls
