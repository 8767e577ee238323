"""The rows that a public function was given, as arrays or as the named columns of a data frame."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from maxwidth._analyses.grades.boundaries import boundary_classes
from maxwidth._analyses.limits.tolerance import one_class
from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.wording import shown
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.labels import Classes, read_labels
from maxwidth._columns.series import check_same_index
from maxwidth._columns.unknown_labels import two_classes, unlabelled
from maxwidth._rules.bands import Bands
from maxwidth._rules.cuts import Rule
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import GroupSources, Source
from maxwidth._tally.rows import UNLABELLED, ChooseClasses, chosen_once, read_rows

if TYPE_CHECKING:
    from maxwidth._sources.engines.frames import Frame

Opener: TypeAlias = Callable[[ChooseClasses], Source]


def checked_frame(
    frame: Any,
    declared: Declarations,
    label: Any,
    amounts: Mapping[str, Any],
    features: Sequence[Any] | None = None,
    by: Any = None,
) -> "Frame":
    """Every analysis of a data frame starts here. `amounts` may name the counts, the weights and the clusters."""
    from maxwidth._sources.engines.identifiers import check_independent

    table = frame_of(frame, declared)
    named = [("y", label), *amounts.items(), ("by", by), *(("x", name) for name in features or ())]
    for role, name in named:
        if name is not None:
            table.check(role, name)
    names = list(map(str, table.kinds()))
    for name in declared.columns:
        if name not in names:
            raise unknown_name("column", name, names)
    counts, cluster = amounts.get("counts"), amounts.get("cluster")
    if cluster is None and amounts.get("sample_weight") is None and not declared.independent:
        check_independent(table, label, features or (), counts, by)
    table.roles = declared.roles(label, counts, cluster)
    return table


def frame_of(frame: Any, declared: Declarations | None = None) -> "Frame":
    """Narwhals is loaded only for those who pass a frame."""
    from maxwidth._sources.engines.frames import Frame

    return frame if isinstance(frame, Frame) else Frame(frame, declared)


def yes_or_no(
    declared: Declarations, label: Any, pos_label: Any, rule_labels: tuple[Any, Any] | None = None
) -> ChooseClasses:
    return partial(two_classes, declared, label, pos_label, rule_labels)


def at_boundary(declared: Declarations, label: Any, order: Sequence[Any], place: int) -> ChooseClasses:
    def choose(found: Sequence[Any]) -> Classes:
        unknown = unlabelled(found, declared, label, order)
        known = [one for one in found if one not in unknown]
        return boundary_classes(order, place, known)._replace(unknown=tuple(unknown))

    return choose


def name_of(column: Any) -> str | None:
    """That of a series."""
    name = getattr(column, "name", None)
    return None if name in (None, "") else str(name)


def array_rows(
    x: Any, y: Any, declared: Declarations, known: Coding = PLAIN, **amounts: Any
) -> Callable[[ChooseClasses], ArraySource]:
    """A function that gives the rows under some choice of classes."""
    for name in declared.columns:
        if name not in (name_of(x), name_of(y)):
            raise InputError(f"No column is named {shown(name)}. For arrays, give the values as a list.")
    check_same_index(x=x, y=y, **amounts)
    labels, coding = y if y is UNLABELLED else read_labels(y), declared.coding(name_of(x), known)
    roles = declared.roles(name_of(y), None, None)

    def rows(choose: ChooseClasses) -> ArraySource:
        found = read_rows(x, labels, choose, coding=coding, **amounts)
        return ArraySource(replace(found, info=replace(found.info, roles=roles)))

    return rows


def labelled_rows(
    x: Any,
    y: Any,
    feature: Any,
    label: Any,
    declared: Declarations,
    rule: Rule | Bands | None = None,
    **amounts: Any,
) -> Opener:
    """As `array_rows`, or from a data frame. A `rule` brings its feature, and how that was read."""
    if (y is None) == (label is None) or (y is not None and feature is not None):
        raise InputError("Give either x and y, or a data frame with label= and perhaps feature=.")
    known = rule._coding if rule else PLAIN
    if label is None:
        return array_rows(x, y, declared, known, **amounts)
    if (feature := rule.feature if feature is None and rule else feature) is None:
        cause = "The rule names no feature. " if rule else ""
        raise InputError(f"{cause}Say which column to use with feature=.")
    frame = checked_frame(x, declared, label, amounts, [feature])
    return lambda choose: frame.source(choose, feature, label, known, **amounts)


def unlabelled_rows(x: Any, feature: Any, declared: Declarations, **amounts: Any) -> Source:
    if feature is not None:
        return checked_frame(x, declared, None, amounts, [feature]).source(
            one_class, feature, UNLABELLED, **amounts
        )
    if hasattr(x, "collect") or len(getattr(x, "columns", ())) > 1:
        raise InputError("x is a data frame. Say which column to use with feature=.")
    return array_rows(x, UNLABELLED, declared, **amounts)(one_class)


def rows_by_group(
    frame: "Frame", by: Any, known: Coding | None, choose: ChooseClasses, *columns: Any, **amounts: Any
) -> tuple[Source, GroupSources]:
    """All the rows, and those of each group under the same classes. A rule may have `known` the groups.

    The other arguments are `Frame.source`'s.
    """
    once = chosen_once(choose)

    def source(part: Callable[[], "Frame"]) -> Source:
        return part().source(once, *columns, **amounts)

    if by in columns[:2]:
        raise InputError(f"by must be another column than the feature and the label; got {shown(by)}.")
    parts = frame.groups(by, known)
    each = {name: partial(source, part) for name, part in parts.items()}
    return source(lambda: frame), GroupSources(each, (known or PLAIN).knowing(parts))
