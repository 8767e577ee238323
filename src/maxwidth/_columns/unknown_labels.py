"""Labels that name no class, such as "unknown". Taken for negatives, they would make every figure wrong."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.wording import listed, shown
from maxwidth._columns.declarations import Declarations
from maxwidth._columns.labels import Classes, grouped_classes, match_classes, name_classes, parts_of
from maxwidth._columns.spellings import MISSING_WORDS, identity

_UNKNOWN = re.compile(r"unk|(.*\W)?(unknown|not known|(do not|don.?t) know)(\W.*)?")
# These can name one of two real classes, as "refused" does beside "approved". Beside two others they hardly do.
_THIRD = re.compile(
    r"u|dk|nk|nd|n\.[adk]|tb[cd]|\?+|missing|pending|awaited|refused|declined to answer|invalid|equivocal|"
    r"in(determinate|conclusive)|un(sure|certain|clear|determined|recorded|tested|available|specified)|"
    r"no (data|answer|response|result|information)|lost to follow.?up|ltfu|"
    r"(prefer )?not (sure|done|tested|recorded|reported|stated|assessed|available|applicable|evaluable|evaluated|"
    r"performed|measured|examined|collected|specified|given|answered|to (say|answer))|"
    r"n/[dk]|-+|\(?(blank|empty)\)?|#.+[!?]"
)
_SPELLINGS_OF_YES = {"yes", "y", "true", "t", "positive", "pos"}
_CODE = re.compile(r"-[1-9]|-?(9+|9+[78]|77+|88+)")
# Beside classes that are numbered up to this, a 9 or a 99 is no further class.
_FEW_CLASSES = 5
_MOST_COMPARED = 100


def two_classes(
    declared: Declarations,
    column: Any,
    pos_label: Any,
    rule_labels: tuple[Any, Any] | None,
    found: Sequence[Any],
) -> Classes:
    """As `name_classes` or, for a rule that is judged, `match_classes`, with what the user has declared.

    If `pos_label` is a list, all its labels are positive and all the others negative.
    """
    if isinstance(pos_label, list | tuple):
        unknown = unlabelled(found, declared, column, pos_label)
        known = sorted((label for label in found if label not in unknown), key=str)
        return grouped_classes(column, known, list(pos_label))._replace(unknown=tuple(unknown))
    named = [pos_label] if np.ndim(pos_label) == 0 else []
    named += [rule_labels[0], *parts_of(rule_labels[1])] if rule_labels else []
    unknown = unlabelled(found, declared, column, named)
    negatives = set(map(identity, declared.negative)) - set(map(identity, named[:1]))
    kept = [label for label in found if label not in unknown]
    others = [label for label in kept if identity(label) not in negatives]
    if len(others) < 2:
        others += [label for label in kept if label not in others][: 2 - len(others)]
    classes = (
        match_classes(others, rule_labels, pos_label) if rule_labels else name_classes(others, pos_label)
    )
    if clash := [label for label in classes.positives if identity(label) in negatives]:
        raise InputError(
            f"negative names {listed(clash)}, the usual positive label. Say which is with pos_label."
        )
    return classes._replace(unknown=tuple(unknown))


def unlabelled(
    found: Sequence[Any], declared: Declarations, column: Any, named: Collection[Any]
) -> list[Any]:
    """Those of the labels `found` that stand for a missing one. It stops at one that seems to, and was not assigned.

    `named` are the labels that the user or a rule has named as classes.
    """
    classes = set(map(identity, (*named, *declared.negative)))
    others = [label for label in found if identity(label) not in classes]
    doubtful = [label for label in others if _looks_unknown(label, found[:_MOST_COMPARED])]
    codes = {*map(identity, declared.label_codes(column)), *MISSING_WORDS}
    absent = [label for label in others if identity(label) in codes]
    # The code -1 of a measurement must not take -1 from the labels -1 and 1.
    if len(found) - len(absent) < 2:
        absent = [label for label in absent if label in doubtful]
    if unassigned := [label for label in doubtful if label not in absent]:
        where = "The labels include" if column is None else f"Column {shown(column)} has the label"
        raise ChoiceError(
            f"{where} {listed(unassigned)}, which seems to mean that the class is not known.",
            Way("To leave such rows out", "missing", unassigned, column),
            Way("If they are negative", "negative", unassigned),
        )
    _refuse_two_yeses([label for label in others if label not in absent], found, named, column)
    return absent


def _refuse_two_yeses(
    others: Sequence[Any], found: Sequence[Any], named: Collection[Any], column: Any
) -> None:
    """Beside the positive label "yes", a "Y" or a 1 would be taken for a negative."""
    if len(found) < 3 or _SPELLINGS_OF_YES.isdisjoint(map(identity, named)):
        return
    if alike := [label for label in others if identity(label) in (*_SPELLINGS_OF_YES, 1)]:
        raise ChoiceError(
            f"{'The labels include' if column is None else f'Column {shown(column)} also has'} {listed(alike)}, which "
            "seems to be positive too. If so, spell the positive label in one way.",
            Way("If not", "negative", alike),
        )


def _looks_unknown(label: Any, found: Sequence[Any]) -> bool:
    text = str(identity(label)).replace("_", " ")
    if _UNKNOWN.fullmatch(text) or text in ("", "?"):
        return True
    if _CODE.fullmatch(text):
        rest = [identity(other) for other in found if not _CODE.fullmatch(str(identity(other)))]
        few = all(isinstance(other, str) or other in range(_FEW_CLASSES + 1) for other in rest)
        return len(rest) >= 2 and few and text != "-1"
    return len(found) > 2 and bool(_THIRD.fullmatch(text))
