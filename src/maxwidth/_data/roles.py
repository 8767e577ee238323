"""`Roles`: which column is the label, which are the features, and so on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from maxwidth._base.errors import InputError
from maxwidth._columns.events import EventCodes
from maxwidth._evidence.saved import Evidence


@dataclass(frozen=True)
class Roles:
    """Columns are named as the user named them. With arrays, the counts, weights and clusters are arrays too."""

    label: Any = None
    features: Sequence[Any] = ()  # those that are named
    pos_label: Any = None
    events: EventCodes | None = None  # where the label says whether a time ended in an event
    order: Sequence[Any] = ()  # of the classes, where they are more than yes and no
    counts: Any = None
    sample_weight: Any = None
    cluster: Any = None
    by: Any = None  # the groups, or the batches
    edges: tuple[float, ...] = ()  # of the groups, if they are ranges of a number
    in_batches: bool = False  # whether the rows are a watch's
    evidence: Evidence | None = None  # of a rule that is to be judged, whose columns are the `features`

    @classmethod
    def among(cls, arguments: Mapping[str, Any], **others: Any) -> Self:
        """From those of a function's arguments that are roles. Its `feature` is the only one of the `features`."""
        given = {one.name: arguments[one.name] for one in fields(cls) if one.name in arguments}
        if arguments.get("feature") is not None and arguments.get("features") is not None:
            raise InputError(
                "Give feature= for a rule on one column, or features= for several, and not both."
            )
        if arguments.get("feature") is not None:
            given["features"] = [arguments["feature"]]
        elif arguments.get("features") is not None:
            given["features"] = several(arguments["features"])
            if not given["features"]:
                raise InputError("features names no column. To try them all, leave it out.")
        else:
            given["features"] = []
        return cls(**given | others)

    @property
    def amounts(self) -> dict[str, Any]:
        return {"counts": self.counts, "sample_weight": self.sample_weight, "cluster": self.cluster}

    @property
    def columns(self) -> list[Any]:
        """All that are named."""
        named = (self.label, *self.features, *self.amounts.values(), self.by)
        return [name for name in named if name is not None]

    @property
    def rule_labels(self) -> tuple[Any, Any] | None:
        return self.evidence.rule._two_classes if self.evidence and self.events is None else None

    @property
    def inherited(self) -> dict[str, Any]:
        """What a result on these rows must go on remembering of the rule's own fit."""
        tried = self.evidence.searched if self.evidence else 1
        return {"tried": tried} if tried > 1 else {}

    def as_saved(self, names: Collection[Any], independent: bool) -> Self:
        """With what the evidence says where the user is silent. `names` are the table's columns."""
        if self.evidence is None or self.events is not None:
            return self
        if self.rule_labels is None and self.pos_label is not None:
            raise InputError(
                "pos_label is for two classes. The rows must have the labels of the rule's order."
            )
        return replace(
            self,
            order=() if self.rule_labels else self.evidence.rule._classes,
            counts=self.evidence.column("counts", self.counts, names),
            cluster=self.evidence.cluster(self.cluster, names, independent),
        )


def several(given: Any) -> list[Any]:
    """None, one value, or a collection of them."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
