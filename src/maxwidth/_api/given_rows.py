"""The rows that a public function was given, as arrays or as the named columns of a data frame."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._columns.labels import read_labels
from maxwidth._columns.series import check_same_index
from maxwidth._rules.bands import Bands
from maxwidth._rules.cuts import Rule
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.source import Source
from maxwidth._studies.groups import GroupSources
from maxwidth._studies.tolerance import one_class
from maxwidth._tally.rows import UNLABELLED, ChooseClasses, chosen_once, read_rows

if TYPE_CHECKING:
    from maxwidth._sources.engines.frames import Frame

Opener: TypeAlias = Callable[[ChooseClasses], Source]


def labelled_rows(
    x: Any, y: Any, feature: Any, label: Any, rule: Rule | Bands | None = None, **amounts: Any
) -> Opener:
    """A function that gives the rows under some choice of classes. A `rule` brings its feature and its codes."""
    if (y is None) == (label is None) or (y is not None and feature is not None):
        raise InputError("Give either x and y, or a data frame with label= and perhaps feature=.")
    codes = rule.missing_codes if rule else ()
    if label is None:
        check_same_index(x=x, y=y, **amounts)
        labels = read_labels(y)
        return lambda choose: ArraySource(read_rows(x, labels, choose, codes=codes, **amounts))
    if (feature := rule.feature if feature is None and rule else feature) is None:
        raise InputError(
            f"{'The rule names no feature. ' * bool(rule)}Say which column to use with feature=."
        )
    frame = frame_of(x)
    return lambda choose: frame.source(choose, feature, label, codes, **amounts)


def unlabelled_rows(x: Any, feature: Any, **amounts: Any) -> Source:
    if feature is not None:
        return frame_of(x).source(one_class, feature, UNLABELLED, **amounts)
    if hasattr(x, "collect") or len(getattr(x, "columns", ())) > 1:
        raise InputError("x is a data frame. Say which column to use with feature=.")
    return ArraySource(read_rows(x, UNLABELLED, one_class, **amounts))


def rows_by_group(
    frame: "Frame", by: Any, choose: ChooseClasses, *columns: Any, **amounts: Any
) -> tuple[Source, GroupSources]:
    """All the rows, and those of each group under the same classes. The other arguments are `Frame.source`'s."""
    once = chosen_once(choose)

    def source(part: Callable[[], "Frame"]) -> Source:
        return part().source(once, *columns, **amounts)

    if by in columns[:2]:
        raise InputError(f"by must be another column than the feature and the label; got {shown(by)}.")
    return source(lambda: frame), {name: partial(source, part) for name, part in frame.groups(by).items()}


def frame_of(frame: Any) -> "Frame":
    """Narwhals is loaded only for those who pass a frame."""
    from maxwidth._sources.engines.frames import Frame

    return Frame(frame)
