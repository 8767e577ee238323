"""Labels: which ones a column holds, and which of them is the positive one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from maxwidth._base.compiled import Array, kernel
from maxwidth._base.errors import InputError
from maxwidth._base.threads import in_parts
from maxwidth._base.wording import listed, shown
from maxwidth._columns.series import is_missing, plain

# The (negative, positive) pairs that need no pos_label. Booleans equal 0 and 1.
_USUAL_PAIRS: list[Any] = [(0, 1), (-1, 1), ("no", "yes"), ("false", "true"), ("0", "1"), ("-1", "1")]

_FEW_LABELS = 8


class Classes(NamedTuple):
    """How the labels that were found map to the two classes."""

    labels: tuple[Any, Any]  # negative and positive, as a rule gives them
    positives: tuple[Any, ...]  # the labels in the data that are positive; all others are negative
    unknown: tuple[Any, ...] = ()  # but for these, which stand for a missing label


@dataclass(frozen=True)
class LabelColumn:
    """Each row's label as an index into `found`, or -1 where it is missing."""

    codes: Array
    found: list[Any]
    complete: bool

    def rows_with(self, labels: Sequence[Any]) -> Array:
        codes = [code for code, label in enumerate(self.found) if label in labels]
        if not 0 < len(codes) <= _FEW_LABELS:
            return np.isin(self.codes, codes)
        return reduce(np.logical_or, (self.codes == code for code in codes))

    @classmethod
    def of_one(cls, rows: int) -> "LabelColumn":
        """For rows that have no labels, and are all of one class."""
        return cls(np.zeros(rows, dtype=np.int8), [False], True)

    def without(self, labels: Sequence[Any]) -> "LabelColumn":
        """With these labels as missing ones."""
        kept = [code for code, label in enumerate(self.found) if label not in labels]
        new = np.full(len(self.found) + 1, -1, dtype=np.int32)
        new[kept] = range(len(kept))
        return LabelColumn(new[self.codes], [self.found[code] for code in kept], False)

    def among(self, rows: Array) -> list[Any]:
        """The labels that occur in some of the rows."""
        return [self.found[code] for code in np.unique(self.codes[rows]) if code >= 0]


def read_labels(data: Any) -> LabelColumn:
    values, missing, _, _ = plain(data, "y")
    if missing is None and len(values) and (few := _read_few(values)):
        return few
    codes = np.full(len(values), -1, dtype=np.int32)
    present = slice(None) if missing is None else ~missing
    objects = [None if label is np.ma.masked else label for label in values[present].tolist()]
    try:
        found = [label for label in dict.fromkeys(objects) if not is_missing(label)]
        code_of = {label: code for code, label in enumerate(found)}
    except TypeError:
        raise InputError("y must hold one label for each row, such as a number or a text.") from None
    codes[present] = [code_of.get(label, -1) for label in objects]
    return LabelColumn(codes, [python_label(label) for label in found], bool((codes >= 0).all()))


def python_label(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label


def name_classes(found: Sequence[Any], pos_label: Any = None) -> Classes:
    """Decide the two classes of a fit. Where only one label occurs, the other gets its usual name."""
    found = sorted(found, key=str)
    if len(found) > 2:
        raise InputError(f"y must hold two labels; it holds {len(found):,}: {listed(found)}.")
    usual = usual_pair(found)
    if pos_label is None:
        if usual is None:
            raise _which_is_positive(
                f"Say which label is positive with pos_label; the labels are {listed(found)}.", found
            )
        return Classes(usual, usual[1:])
    pos_label = python_label(pos_label)
    if not isinstance(pos_label, str) and (np.ndim(pos_label) or is_missing(pos_label)):
        raise InputError(f"pos_label must be one label; got {shown(pos_label)}.")
    others = [label for label in found if label != pos_label]
    if len(others) == 2:
        raise InputError(f"pos_label is {shown(pos_label)}, but the labels are {listed(found)}.")
    positive = next((label for label in found if label == pos_label), pos_label)
    others = others or [label for label in usual or () if label != positive] or [rest_label(positive)]
    return Classes((others[0], positive), (positive,))


def match_classes(found: Sequence[Any], labels: tuple[Any, Any], pos_label: Any = None) -> Classes:
    """Decide the two classes of rows on which a rule with these `labels` is judged."""
    if pos_label is not None:
        classes = name_classes(found, pos_label)
        # A rule written with the default labels says only "positive" and "negative", which fits any pos_label.
        if classes.labels[1] == labels[0] and labels != (0, 1):
            raise InputError(f"pos_label is {shown(labels[0])}, but that is the rule's negative label.")
        return classes
    positives = [label for label in found if label == labels[1] or str(label) in parts_of(labels[1])[1:]]
    all_known = all(label in (labels[0], *positives) for label in found)
    one_against_rest = labels[0] == rest_label(labels[1])
    if all_known or (one_against_rest and (positives or _could_all_be_rest(found, labels[1]))):
        return Classes(labels, tuple(positives))
    if usual_pair(labels) == labels and usual_pair(found):
        return name_classes(found)
    raise _which_is_positive(
        f"The rule's labels are {listed(labels)}, but the rows have {listed(sorted(found, key=str))}. "
        "Say which of these is positive with pos_label.",
        found,
    )


def _which_is_positive(message: str, found: Sequence[Any]) -> InputError:
    return InputError(message)._offering(
        "pos_label", {f"{shown(one)} is positive": one for one in found[:10]}
    )


def grouped_classes(column: Any, found: Sequence[Any], chosen: Sequence[Any]) -> Classes:
    """The labels that were `chosen` are positive, and all the others negative."""
    unknown = [label for label in chosen if label not in found]
    if unknown or not chosen:
        where = "y" if column is None else f"Column {shown(column)}"
        cause = f"None is {shown(unknown[0])}" if unknown else "Name the positive one with pos_label"
        raise _which_is_positive(f"{where} holds {len(found):,} labels: {listed(found)}. {cause}.", found)
    rest = [label for label in found if label not in chosen]
    positive = joint_label(chosen)
    return Classes((rest[0] if len(rest) == 1 else rest_label(positive), positive), tuple(chosen))


def rest_label(positive: Any) -> str:
    """The name for everything that is not the positive label."""
    return f"not {positive}"


def joint_label(positives: Sequence[Any]) -> Any:
    """The name for several labels that are all positive, such as "mild or severe"."""
    return positives[0] if len(positives) == 1 else " or ".join(map(str, positives))


def parts_of(label: Any) -> list[Any]:
    """A label and, if `joint_label` could have made it, the texts that it joins."""
    return [label, *label.split(" or ")] if isinstance(label, str) and " or " in label else [label]


def _could_all_be_rest(found: Sequence[Any], positive: Any) -> bool:
    """Whether rows that lack the positive label are a batch with no positives, and not coded in another way."""
    if not isinstance(positive, str):
        return not any(isinstance(label, str | bool) for label in found)
    spellings = {part.strip().casefold() for part in parts_of(positive)}
    joins_numbers = all(part.isdigit() for part in parts_of(positive)[1:] or [""])
    recoded = any(not isinstance(label, str) or label.strip().casefold() in spellings for label in found)
    return joins_numbers or not (recoded or usual_pair(found))


def usual_pair(found: Sequence[Any]) -> tuple[Any, Any] | None:
    spelt = {label.casefold() if isinstance(label, str) else label: label for label in found}
    for pair in _USUAL_PAIRS:
        if len(spelt) == len(found) > 0 and all(label in pair for label in spelt):
            negative, positive = (spelt.get(label, _in_style_of(found[0], label)) for label in pair)
            return negative, positive
    return None


def _in_style_of(model: Any, label: Any) -> Any:
    """The label that is absent, in the type or letter case of the one that occurs: "NO" beside "YES"."""
    if not isinstance(model, str):
        return type(model)(label)
    return label.upper() if model.isupper() else label.title() if model.istitle() else label


def _read_few(values: Array) -> LabelColumn | None:
    """The usual case, a few numeric labels that all occur early or often, in one pass and with no sort."""
    if values.dtype.kind not in "biuf" or not values.dtype.isnative or values.dtype.char in "eg":
        return None
    found = np.unique(values[:: max(1, len(values) // 4096)])
    if len(found) == 1:
        found = np.unique([found[0], values[np.argmax(values != found[0])]])
    if len(found) > _FEW_LABELS:
        return None
    values, codes = np.ascontiguousarray(values), np.zeros(len(values), dtype=np.int8)
    # The kernel is compiled for each length of tuple, so that its inner loop is unrolled.
    known = tuple(found[np.minimum(np.arange(2 if len(found) <= 2 else _FEW_LABELS), len(found) - 1)])
    if any(in_parts(lambda part: _mark_places(values[part], known, codes[part]), len(values))):
        return None
    return LabelColumn(codes, found.tolist(), True)


@kernel
def _mark_places(values: Array, known: tuple[Any, ...], codes: Array) -> int:
    """Write how many of the sorted `known` labels lie below each value, and return how many values are none of them."""
    strays = 0
    for row in range(len(values)):
        below, met = np.int8(0), False
        for label in known:
            below += np.int8(label < values[row])
            met |= label == values[row]
        codes[row] = below
        strays += not met
    return strays
