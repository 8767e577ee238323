"""A deployed rule's calls on new rows, counted by batch: all that the watch knows of frames, engines and files."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from maxwidth._base.compiled import Array
from maxwidth._base.errors import InputError
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.unknown_labels import two_classes, unlabelled
from maxwidth._rules.bands import check_in_order
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.segments import Segments

# Gives each label that was found its class's place in the rule's order.
PlaceLabels: TypeAlias = Callable[[Sequence[Any]], list[int]]


class Readings(NamedTuple):
    """The rows that have a reading, in lines as in `Calls`. Equal readings have the same code as their `value`."""

    batch: Array
    value: Array
    cluster: Array | None
    rows: Array


class Amounts(NamedTuple):
    """Further `columns`, by their roles, of which the table may lack those that are `optional`.

    From their values in some rows, and those rows' calls and classes, `of_rows` gives some amounts to add up.
    """

    columns: Mapping[str, Any]
    of_rows: Callable[[Mapping[str, Array], Array, Array], dict[str, Array]]
    optional: Sequence[str] = ()

    def among(self, names: Collection[Any]) -> dict[str, Any]:
        """The columns to read from a table that has these."""
        return {
            role: name for role, name in self.columns.items() if name in names or role not in self.optional
        }


class Calls(NamedTuple):
    """Each array has an entry for each *line*, which stands for `rows` rows that are alike in all the rest.

    `truth` and `call` are places in the rule's order of classes, such as 0 and 1, or -1 for none.
    """

    batches: list[Any]  # in the order of time
    groups: list[Any]
    batch: Array
    truth: Array
    call: Array
    band: Array  # the place of its risk band, or 0 if the rule has none
    lacks: Array  # whether a value is missing
    group: Array
    cluster: Array | None
    rows: Array
    sums: Mapping[str, Array]  # of each of the `Amounts`
    unseen: Mapping[str, int]
    # Given a rule's one cut and a batch: the distances in keys from the cut to the readings from then on, rising,
    # and the rows at each.
    distances: Callable[[Segments, int], tuple[Array, Array]]
    # For a rule on one column. An engine scans the rows again for them.
    readings: Callable[[], Readings]


def label_places(
    rule: AnyRule, declared: Declarations, column: Any, pos_label: Any, found: Sequence[Any]
) -> list[int]:
    """The place of each label that was `found` among the rule's classes, or -1 if it stands for a missing one."""
    order = rule._classes
    if rule._two_classes is None:
        if pos_label is not None:
            raise InputError(
                "pos_label is for two classes. The rows must have the labels of the rule's order."
            )
        unknown = unlabelled(found, declared, column, order)
        check_in_order([label for label in found if label not in unknown], order)
        return [-1 if label in unknown else order.index(label) for label in found]
    if not found:
        return []
    classes = two_classes(declared, column, pos_label, rule._two_classes, found)
    places = dict.fromkeys(classes.positives, len(order) - 1) | dict.fromkeys(classes.unknown, -1)
    return [places.get(label, 0) for label in found]
