"""The certificate of a rule on several columns, and its notices."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from maxwidth._analyses.wide.request import margins_for
from maxwidth._analyses.wide.suspects import code_notices_of
from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._data.data import TableData
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.bases.units import Clustered
from maxwidth._evidence.certificate import Certificate, build_certificate
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._evidence.text import small_print
from maxwidth._fit.notices.evidence import evidence_notices
from maxwidth._fit.options import Options
from maxwidth._rules.several_columns import SeveralColumnsRule, unseen_notices
from maxwidth._sources.wide import CallCount, Countable, Margins, WideRows, WideSource
from maxwidth._tally.rows import ColumnInfo


def wide_certificate(
    rule: SeveralColumnsRule,
    count: CallCount,
    rows: WideRows,
    basis: Basis,
    terms: GuaranteeTerms,
    margins: Margins,
    targets: Mapping[str, float] | None = None,
) -> Certificate:
    """`rows` are any of the table's."""
    counts, times = count.counted
    if rows.clusters is None:
        counts = Counts(*(int(np.sum(one)) for one in counts))
    else:
        basis = Clustered(basis, times)
    found = build_certificate(
        counts,
        Target(targets, basis) if targets else basis,
        replace(terms, margin=Margin()),
        rows.missing + count.uncalled,
    )
    own = {
        name: str(one) if one.is_duration else one.value
        for name, one in margins.items()
        if any(other.feature == name and other.direction for other in rule._tests)
    }
    return replace(found, margin=own) if own else found


def wide_notices(
    rule: SeveralColumnsRule,
    certificate: Certificate,
    count: CallCount,
    rows: WideRows,
    options: Options | None,
    has_both: bool = False,
) -> list[Notice]:
    info = ColumnInfo(Scale(), rows.labels, None, rows.missing, weighted=False, unmeasured=(0, 0))
    return [
        *unlabelled_notices(rows, rule.features),
        *evidence_notices(certificate, info, options, has_both),
        *unseen_notices(rule, count.unseen),
    ]


def unlabelled_notices(rows: WideRows, features: Iterable[Any]) -> Iterator[Notice]:
    """It stops if those rows are unlike the others in one of the rule's `features`."""
    for name in features:
        if uneven := rows.uneven_labels.get(name):
            raise uneven.refusal(name)
    if rows.missing:
        were = "was" if rows.missing == 1 else "were"
        yield Notice("rows_missing", f"{counted(rows.missing, 'row')} with no label {were} left out.")


def rows_for(
    rule: SeveralColumnsRule, data: TableData, options: Options, margins: Margins
) -> tuple[WideSource, WideRows, Margins]:
    """The rows on which to certify a rule that is given, some or all of them in memory, and each column's margin."""
    if options.direction or options.fixed_cuts is not None:
        raise InputError(f"direction and max_cuts are for a rule on one column, and not for a {rule.kind}.")
    for name in margins.keys() - set(rule.features):
        raise unknown_name("feature", name, rule.features)
    source = data.wide_for(rule)
    rows = source.sample(options.seed)
    code_notices_of(rows, (), asks=True)
    return source, rows, margins_for(rows, margins, options.margin)


def count_given(rule: SeveralColumnsRule, source: Countable, margins: Margins) -> CallCount:
    [count] = source.count([rule], margins)
    if count.uncalled and not len(count.counted.times):
        raise InputError(f"{rule._no_call_text(count.uncalled)} No other row is left to certify it on.")
    return count


def conditions_text(certificate: Certificate) -> str:
    """The small print, with the margin of each column."""
    text = small_print(certificate)
    if isinstance(certificate.margin, dict) and certificate.margin:
        margins = ", ".join(f"{name} {Margin.of(one)}" for name, one in certificate.margin.items())
        text += f" The margins are: {margins}."
    return text.strip()
