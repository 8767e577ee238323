"""The rows that each promise is about, and its share in each batch that has any of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from maxwidth._base.compiled import Array
from maxwidth._columns.groups import spelling
from maxwidth._data.sampling import has_the_rest
from maxwidth._rules.kind import Question
from maxwidth._sources.calls import Calls, Readings

# These are shares of the rows that got one call. A cluster weighs in them by the part of its rows that got it.
GIVEN_A_CALL = ("ppv", "npv", "wrong", "risk")


class Counted(NamedTuple):
    """In each batch, the rows that are in a share, and those that it is of. A cluster counts as its own share."""

    hits: Array
    rows: Array

    @property
    def others(self) -> "Counted":
        return Counted(self.rows - self.hits, self.rows)


class Part(NamedTuple):
    """The lines of `Calls` that one question is about.

    `places` are those of the batches in which it has rows, and `batch` indexes them. So the work on a group does not
    grow with the batches of other groups. All the rows of a cluster are in the batch of its last.
    """

    places: Array
    batch: Array
    cluster: Array | None
    rows: Array  # with sampling weights, the labelled ones' weights over the greatest
    flagged: Array  # or, for a question about a risk band, whether it is in that band
    positive: Array
    called: Array
    judged: Array  # whether it has both a call and a label
    lacks: Array
    plain: Array  # the rows, each counted once
    sums: Mapping[str, Array]
    is_a_sample: bool  # whether there are sampling weights, and the rows that were passed over are absent

    @property
    def before_labels(self) -> "Part":
        """For a share that needs no label. Every row counts once, unless only a sample is there."""
        return self if self.is_a_sample else self._replace(rows=self.plain)

    def size(self, check: str) -> Array:
        """In each batch, the rows or clusters that a share rests on, whatever their weights."""
        unweighted = self._replace(rows=np.where(self.rows > 0, self.plain, 0))
        return (unweighted.share(check) if check == "cost" else unweighted.counted(*self._lines(check))).rows

    def share(self, check: str) -> Counted:
        if check == "cost":
            loss, priced = (self.sums.get(name, 0 * self.rows) for name in ("loss", "priced"))
            return self._in_batches(loss, priced, priced)
        return self.counted(*self._lines(check), self.called if check in GIVEN_A_CALL else None)

    def _lines(self, check: str) -> tuple[Array, Array]:
        """Those that are in a share, and those that it is of."""
        flagged, positive, judged = self.flagged, self.positive, self.judged
        return {
            "sensitivity": (flagged, judged & positive),
            "specificity": (~flagged, judged & ~positive),
            "ppv": (positive, judged & flagged),
            "wrong": (~positive, judged & flagged),
            "accepted": (flagged, self.called),
            "risk": (positive, judged & flagged),
            "share": (flagged, self.called),
            "npv": (~positive, judged & ~flagged),
            "error": (flagged != positive, judged),
            "flagged": (flagged, self.called),
            "missing": (self.lacks, np.ones_like(judged)),
            "uncalled": (~self.called, np.ones_like(judged)),
        }[check]

    def counted(self, inside: Array, of: Array, whole: Array | None = None) -> Counted:
        """`inside` says whether each line is in the share, or what part of it is.

        A cluster's `whole` lines, which are by default those that the share is `of`, count as 1 together.
        """
        rows = np.where(of, self.rows, 0)
        return self._in_batches(inside * rows, rows, rows if whole is None else np.where(whole, self.rows, 0))

    def _in_batches(self, hits: Array, rows: Array, whole: Array) -> Counted:
        batch = self.batch
        if self.cluster is not None:
            sizes = np.maximum(np.bincount(self.cluster, whole), 1)
            hits, rows = np.bincount(self.cluster, hits) / sizes, np.bincount(self.cluster, rows) / sizes
            batch = last_batches(self.cluster, batch)
        return Counted(np.bincount(batch, hits, len(self.places)), np.bincount(batch, rows, len(self.places)))


def parts_of(questions: Sequence[Question], calls: Calls) -> Iterator[tuple[Question, Part]]:
    batch = calls.batch
    if calls.cluster is not None:
        batch = last_batches(calls.cluster, batch)[calls.cluster]
    is_a_sample = "mass" in calls.sums and not has_the_rest(
        calls.rows[calls.truth < 0].sum(), calls.sums["passed_over"].sum()
    )
    for question, lines in zip(questions, _lines_of(questions, calls), strict=True):
        places, own = np.unique(batch[lines], return_inverse=True)
        call, truth = calls.call[lines], calls.truth[lines]
        cluster = None if calls.cluster is None else np.unique(calls.cluster[lines], return_inverse=True)[1]
        part = Part(
            places,
            own,
            cluster=cluster,
            rows=calls.sums.get("mass", calls.rows)[lines],
            flagged=call >= question.place if question.band is None else calls.band[lines] == question.band,
            positive=truth >= question.place,
            called=call >= 0,
            judged=(call >= 0) & (truth >= 0),
            lacks=calls.lacks[lines],
            plain=calls.rows[lines],
            sums={name: one[lines] for name, one in calls.sums.items()},
            is_a_sample=is_a_sample,
        )
        yield question, part


def _lines_of(questions: Sequence[Question], calls: Calls) -> Iterator[Array]:
    order = np.argsort(calls.group, kind="stable")
    members = np.split(order, np.searchsorted(calls.group[order], np.arange(1, len(calls.groups))))
    by_spelling: dict[str | None, list[Array]] = {}
    for name, lines in zip(calls.groups, members, strict=True):
        by_spelling.setdefault(spelling(name), []).append(lines)
    for question in questions:
        names = [name for name in question.group if name in by_spelling]
        if question.others or not question.group:
            names = sorted(by_spelling.keys() - set(question.group), key=str)
        yield np.concatenate([order[:0], *(lines for name in names for lines in by_spelling[name])])


def last_batches(cluster: Array, batch: Array) -> Array:
    """The last batch in which each cluster has a row."""
    last = np.zeros(cluster.max(initial=-1) + 1, dtype=np.int64)
    np.maximum.at(last, cluster, batch)
    return last


def repeated(readings: Readings, sizes: Array) -> Counted:
    """In every batch, how many readings would on average equal a reference, if their order were drawn at random.

    The first is the reference for the others. Its own is drawn from the latest earlier batch that has readings.
    `sizes` are the readings in each batch, some of which an engine may have left out of `readings`.
    """
    batch, weight, square = readings.batch, readings.rows, readings.rows
    if readings.cluster is not None:
        last = last_batches(readings.cluster, batch)
        totals = np.bincount(readings.cluster, weight)
        cluster, value, rows = _summed(readings.cluster, readings.value, weight)
        weight = rows / totals[cluster]
        batch, square = last[cluster], weight**2
        sizes = np.bincount(last, totals > 0, len(sizes))
    else:
        value = readings.value
    with_itself = np.bincount(batch, square, len(sizes))
    value, batch, weight = _summed(value, batch, weight)
    within = (np.bincount(batch, weight**2, len(sizes)) - with_itself) / np.maximum(sizes, 1)
    share = weight / sizes[batch]
    turn = np.cumsum(sizes > 0)[batch]
    follows = (np.diff(value) == 0) & (np.diff(turn) == 1)
    across = np.bincount(batch[1:], share[1:] * share[:-1] * follows, len(sizes))
    return Counted((within + across).clip(0, sizes), sizes)


def _summed(first: Array, second: Array, amounts: Array) -> tuple[Array, Array, Array]:
    """The distinct pairs of two columns of codes, in rising order, and the amount at each."""
    width = second.max(initial=0) + 1
    pairs, which = np.unique(first * width + second, return_inverse=True)
    return pairs // width, pairs % width, np.bincount(which, amounts, len(pairs))
