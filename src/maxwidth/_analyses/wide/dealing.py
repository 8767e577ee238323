"""Deal a table's rows into those that choose a rule and those on which it is counted."""

from collections.abc import Iterator
from typing import NamedTuple

from maxwidth._base.notice import Notice
from maxwidth._sources.wide import Countable, OtherRows, WideRows, WideSource


class Dealt(NamedTuple):
    """`every` has all the rows or, if the table is large, a sample. Of those, the rows that are `seen` choose the rule.

    The rule is `counted` on the rows that were held out or, with no `holdout`, on them all.
    """

    every: WideRows
    seen: WideRows
    unseen: WideRows | None  # held-out rows that are in memory
    counted: Countable
    holdout: float | None
    sampled: bool

    def notices(self, kind: str) -> Iterator[Notice]:
        if self.sampled:
            yield Notice(
                "sampled",
                f"The table is large, so the {kind} was learned on a sample of {self.seen.rows:,} rows, and then "
                f"counted on all the {'others' if self.holdout else 'rows'}.",
            )


def deal(source: WideSource, holdout: float | None, seed: int, needs_unseen: bool = False) -> Dealt:
    """A large table holds out all that its sample lacks. The sample is split only if one `needs_unseen` rows."""
    every = source.sample(seed)
    sampled = every.lines < source.lines
    # A line that stands for several rows was not drawn as they were, so the rest would be no fair hold-out.
    if not holdout or (sampled and every.counts is not None and every.clusters is None):
        return Dealt(every, every, None, source, None, sampled)
    if sampled and not needs_unseen:
        return Dealt(every, every, None, OtherRows(source, every), holdout, sampled)
    seen, unseen = every.split(holdout, every.generator(seed))
    return Dealt(every, seen, unseen, OtherRows(source, every) if sampled else unseen, holdout, sampled)
