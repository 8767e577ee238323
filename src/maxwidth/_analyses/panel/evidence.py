"""Certify a panel that was given."""

from dataclasses import replace
from typing import Any

from maxwidth._analyses.panel.profiles import profiles_of
from maxwidth._analyses.panel.result import PanelFit
from maxwidth._analyses.wide.evidence import count_given, rows_for, wide_certificate, wide_notices
from maxwidth._base.errors import whole
from maxwidth._base.notice import Notice
from maxwidth._data.data import TableData
from maxwidth._evidence.bases.held_out import HeldOut
from maxwidth._evidence.bases.panel_search import PanelSearch
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import Options
from maxwidth._rules.panel import Panel
from maxwidth._sources.wide import Margins


def columns_tried(searched: Any, in_table: int, evidence: Evidence, held_out: bool) -> int | None:
    """By default, all those beside the label: of this table, or of the panel's own if that had more."""
    columns = whole("searched", max(in_table - 1, evidence.searched) if searched is None else searched, 1)
    return None if held_out else columns


def certify_panel(
    panel: Panel, evidence: Evidence, data: TableData, options: Options, margins: Margins, columns: int | None
) -> PanelFit:
    """`columns` is how many could have been tried on these rows, or None if they were held out."""
    source, rows, margins = rows_for(panel, data, options, margins)
    count = count_given(panel, source, margins)
    basis = HeldOut() if columns is None else PanelSearch.of_panel(panel, columns)
    # The limits of a search do not cover a choice of rows that depends on the panel.
    void = bool(count.uncalled) and columns is not None
    certificate = wide_certificate(panel, count, rows, basis, replace(options.terms, void=void), margins)
    notices = wide_notices(panel, certificate, count, rows, None)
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
