"""The certificate of a panel, and the certifying of one that was given."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from maxwidth._analyses.panel.profiles import profiles_of
from maxwidth._analyses.panel.request import margins_for
from maxwidth._analyses.panel.result import PanelFit
from maxwidth._base.errors import InputError, unknown_name, whole
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted
from maxwidth._columns.column import Column
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._data.data import TableData
from maxwidth._evidence.bases.basis import Basis
from maxwidth._evidence.bases.clustered import Clustered
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.bases.target import Target
from maxwidth._evidence.certificate import Certificate, build_certificate
from maxwidth._evidence.counts import Counts
from maxwidth._evidence.saved import Evidence
from maxwidth._evidence.terms import GuaranteeTerms
from maxwidth._fit.notices.evidence import evidence_notices
from maxwidth._fit.notices.missing_codes import code_notices
from maxwidth._fit.options import Options
from maxwidth._rules.panel import Panel, unseen_notices
from maxwidth._sources.wide import Margins, PanelCount, WideRows
from maxwidth._tally.rows import ColumnInfo
from maxwidth._tally.sorting import sorted_tally


def panel_certificate(
    panel: Panel,
    count: PanelCount,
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
        if any(other.feature == name and other.direction for other in panel.conditions)
    }
    return replace(found, margin=own) if own else found


def panel_notices(
    certificate: Certificate,
    count: PanelCount,
    rows: WideRows,
    options: Options | None,
    has_both: bool = False,
) -> list[Notice]:
    info = ColumnInfo(Scale(), rows.labels, None, rows.missing, False, (0, 0))
    notices = []
    if rows.missing:
        notices.append(
            Notice(
                "rows_missing",
                f"{counted(rows.missing, 'row')} with no label {'was' if rows.missing == 1 else 'were'} left out.",
            )
        )
    return [*notices, *evidence_notices(certificate, info, options, has_both), *unseen_notices(count.unseen)]


def columns_tried(searched: Any, in_table: int, evidence: Evidence, held_out: bool) -> int | None:
    """By default, all those beside the label: of this table, or of the panel's own if that had more."""
    columns = whole("searched", max(in_table - 1, evidence.searched) if searched is None else searched, 1)
    return None if held_out else columns


def certify_panel(
    panel: Panel, evidence: Evidence, data: TableData, options: Options, margins: Margins, columns: int | None
) -> PanelFit:
    """`columns` is how many could have been tried on these rows, or None if they were held out."""
    if options.direction or options.fixed_cuts is not None:
        raise InputError(
            "direction and max_cuts are for a rule on one column. A panel's limits cover every panel."
        )
    for name in margins.keys() - set(panel.features):
        raise unknown_name("feature", name, panel.features)
    source = data.wide_for(panel)
    rows = source.sample(options.seed)
    list(code_notices_of(rows, (), True))  # which stops at an unmistakable code
    margins = margins_for(scales_of(rows), margins, options.margin)
    [count] = source.count([panel], margins)
    basis = HeldOut() if columns is None else PanelSearch.of_panel(panel, columns)
    if count.uncalled and not len(count.counted.times):
        raise InputError(f"{panel._no_call_text(count.uncalled)} No other row is left to certify it on.")
    # The limits of a search do not cover a choice of rows that depends on the panel.
    void = bool(count.uncalled) and columns is not None
    certificate = panel_certificate(panel, count, rows, basis, replace(options.terms, void=void), margins)
    notices = panel_notices(certificate, count, rows, None)
    if count.uncalled:
        limits = " The others have limits only if they are new to the panel, and certified as held out."
        notices.insert(
            0,
            Notice(
                "no_call",
                f"{panel._no_call_text(count.uncalled)} They were left out.{limits if void else ''}",
            ),
        )
    return PanelFit(
        rule=Panel(panel.conditions, panel.at_least, rows.labels, panel.missing_codes)._read_as(
            panel._codings
        ),
        certificate=evidence.judged(certificate),
        notices=(*data.notices_for(panel), *notices),
        _profiles=profiles_of(panel, rows),
        _roles=data.kept_roles,
    )


def scales_of(rows: WideRows) -> dict[str, Scale | None]:
    return {name: cells.scale if isinstance(cells, Column) else None for name, cells in rows.columns.items()}


def code_notices_of(rows: WideRows, but: Collection[str], asks: bool) -> Iterator[Notice]:
    for name, cells in rows.columns.items():
        if isinstance(cells, Column) and name not in but and not cells.absent().all():
            own = rows.of_one_column(cells)
            info = replace(own.info, feature=name, coding=rows.codings[name], asks=asks)
            yield from code_notices(
                sorted_tally(own.among(slice(None, None, 1 + len(own.keys) // SAMPLED_ROWS))), info
            )
