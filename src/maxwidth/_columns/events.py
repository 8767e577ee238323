"""Which codes of a column mean that the event happened, and which that the time is censored."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.wording import listed, shown
from maxwidth._columns.labels import Classes, joint_label, parts_of
from maxwidth._columns.spellings import identity

_EVENT = {
    1,
    "yes",
    "y",
    "true",
    "event",
    "dead",
    "death",
    "died",
    "deceased",
    "1:deceased",
    "relapse",
    "failed",
}
_CENSORED = {0, "no", "n", "false", "censored", "alive", "living", "0:living"}
# These say only yes or no, so their meaning is in the column's name.
_BARE = {0, 1, "yes", "no", "y", "n", "true", "false"}
_MOST_CODES = 12


class EventCodes(NamedTuple):
    """The codes that the user has declared `censored`, and the two labels of an earlier cohort if there was one."""

    censored: Sequence[Any] = ()
    earlier: Sequence[Any] = ()

    def classes(self, column: Any, found: Sequence[Any], chosen: Sequence[Any]) -> Classes:
        """`chosen` are the codes that the user gave for the event. A code is never taken for censoring by a guess."""
        found = sorted(found, key=str)
        if len(found) > _MOST_CODES and not chosen:
            raise InputError(
                f"Column {shown(column)} has {len(found):,} different values, where the event should have a few codes, "
                "such as 0 and 1. Check that it is not the time."
            )
        events, censored = ({identity(code) for code in codes} for codes in (chosen, self.censored))
        if both := events & censored:
            raise InputError(f"pos_label and censored both name {listed(both)}.")
        if absent := [code for code in chosen if identity(code) not in map(identity, found)]:
            raise InputError(
                f"There are no events: no row of column {shown(column)} is {shown(absent[0])}. It holds "
                f"{listed(found)}."
            )
        open_ = [code for code in found if identity(code) not in events | censored]
        if not events:
            events, earlier_censored = self._usual(column, found, open_)
            censored |= earlier_censored
        open_ = [code for code in open_ if identity(code) not in events | censored | _CENSORED]
        if open_ and len(found) > len(events) + 1:
            raise ChoiceError(
                f"Column {shown(column)} also holds {listed(open_)}, which may be another kind of event.",
                Way("To count such rows as censored", "censored", open_),
                Way(
                    "To count them as events too",
                    "pos_label",
                    [*(one for one in found if identity(one) in events), *open_],
                ),
            )
        positives = [code for code in found if identity(code) in events]
        others = [code for code in found if code not in positives]
        return Classes(
            (joint_label(others) if others else "censored", joint_label(positives)), tuple(positives)
        )

    def _usual(self, column: Any, found: Sequence[Any], open_: Sequence[Any]) -> tuple[set[Any], set[Any]]:
        """The codes of the event, and any that are known to be of censoring, where the user has named none."""
        known = set(map(identity, open_))
        if self.earlier:
            censored, events = ({*map(identity, parts_of(label))} for label in self.earlier)
            if known <= censored | events and known & events:
                return events & known, censored
        if not known or (known <= _CENSORED and not (_marks_censoring(column) and known <= _BARE)):
            raise InputError(
                f"There are no events: column {shown(column)} holds only {listed(found)}. If the event is there, name "
                "its code with pos_label=."
            )
        if _marks_censoring(column) and known <= _BARE:
            events, is_plain = known, False
        else:
            events = known - _CENSORED
            is_plain = events <= _EVENT
        if len(events) == 1 and (is_plain or len(open_) < len(found)):
            return events, set()
        possible = [code for code in open_ if identity(code) not in _CENSORED - _BARE]
        raise ChoiceError(
            f"Column {shown(column)} holds {listed(found)}, and does not say which means that the event happened.",
            *(Way(f"If {shown(code)} does", "pos_label", code) for code in possible[:4]),
        )


def _marks_censoring(column: Any) -> bool:
    """In a column named "censored", "alive" or "event_free", a 1 may well mean that there was no event."""
    words = ("cens", "cnsr", "alive", "surviv", "living", "free", "active", "retained")
    return any(word in str(column).lower() for word in words)
