"""Which labels of an array or a data frame are the positive ones."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from maxwidth._columns.declarations import Declarations
from maxwidth._columns.events import EventCodes
from maxwidth._columns.labels import Classes
from maxwidth._columns.unknown_labels import two_classes, unlabelled
from maxwidth._data.roles import Roles, several
from maxwidth._rules.bands import boundary_labels, check_in_order
from maxwidth._tally.rows import ChooseClasses


def one_class(_: Sequence[Any]) -> Classes:
    """For rows that have no labels."""
    return Classes((False, True), ())


def choose_classes(roles: Roles, declared: Declarations, column: Any, boundary: int = 1) -> ChooseClasses:
    """Of ordered classes, those from the place `boundary` on are positive. `column` is the name of the labels."""
    order = roles.order
    if roles.events is not None:
        return partial(_of_events, roles.events, declared, column, several(roles.pos_label))
    if not order:
        return partial(two_classes, declared, column, roles.pos_label, roles.rule_labels)

    def at_boundary(found: Sequence[Any]) -> Classes:
        unknown = unlabelled(found, declared, column, order)
        check_in_order([label for label in found if label not in unknown], order)
        return Classes(boundary_labels(order, order[boundary]), tuple(order[boundary:]), tuple(unknown))

    return at_boundary


def _of_events(
    codes: EventCodes, declared: Declarations, column: Any, chosen: list[Any], found: Sequence[Any]
) -> Classes:
    unknown = unlabelled(found, declared, column, chosen)
    known = [label for label in found if label not in unknown]
    return codes.classes(column, known, chosen)._replace(unknown=tuple(unknown))
