"""`maxwidth panel`."""

from typing import Annotated, Any

from maxwidth._analyses.panel.fitting import choices_in_halves, fit_panel_on
from maxwidth._analyses.panel.function import PanelFit
from maxwidth._analyses.panel.page import choices_summary
from maxwidth._analyses.panel.request import PANEL_OPTIONS, check_named, read_request
from maxwidth._analyses.panel.search.learner import MOST_CONDITIONS, PanelShape
from maxwidth._analyses.panel.stability import ColumnChoices
from maxwidth._base.errors import InputError
from maxwidth._base.wording import shown
from maxwidth._cli import flags
from maxwidth._cli.declared_flags import with_flags
from maxwidth._cli.delivery import Outputs, deliver_presented
from maxwidth._cli.flags import COLUMNS, MORE, flag
from maxwidth._cli.inputs import opened
from maxwidth._cli.progress import progress_bar
from maxwidth._columns.declarations import Declarations
from maxwidth._data.file_columns import panel_columns
from maxwidth._data.files import FileRows
from maxwidth._files.roles import Roles
from maxwidth._files.rule_columns import rule_columns
from maxwidth._files.table.reading import Reading
from maxwidth._files.table.table import Table
from maxwidth._fit.options import GUARANTEE, Options
from maxwidth._show.section import Section


@with_flags("reading", Reading)
@with_flags("given", Options, *PANEL_OPTIONS)
def panel(
    files: flags.Files,
    label: flags.Label,
    *,
    feature: Annotated[
        list[str] | None,
        flag("A column to try. It may be repeated; by default all are tried.", COLUMNS, "COL"),
    ] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    cluster: flags.Cluster = None,
    max_conditions: Annotated[
        int, flag(f"At most this many conditions, up to {MOST_CONDITIONS}.", "Rule", "K")
    ] = 3,
    direction: Annotated[
        list[str] | None,
        flag("Only higher, or only lower, values of a column may count.", "Rule", "COL=WHERE"),
    ] = None,
    require: Annotated[list[str] | None, flag("A column that must have a condition.", "Rule", "COL")] = None,
    given: dict[str, Any],
    holdout: Annotated[
        float, flag("Keep this share of the rows to certify on; 0 for none.", GUARANTEE, "P")
    ] = 0.3,
    stability: Annotated[
        bool, flag("Also say how often each column is chosen.", MORE, None, "--stability")
    ] = False,
    repeats: Annotated[
        int | None, flag("On how many halves of the rows: 200. It implies --stability.", MORE, "N")
    ] = None,
    save: flags.Save = None,
    plot: flags.Plot = None,
    report: flags.Report = None,
    as_json: flags.Json = False,
    reading: dict[str, Any],
) -> None:
    """Learn a short checklist over several columns: positive when at least j of k conditions hold."""
    from maxwidth._sources.engines.frames import Frame
    from maxwidth._sources.engines.wide import wide_source

    directions = {column: way for column, _, way in (text.rpartition("=") for text in direction or ())}
    if "" in directions:
        raise InputError(
            f"--direction takes a column and a way, as in --direction age=higher; got {shown(directions[''])}."
        )
    request, outputs = (
        read_request(max_conditions, directions, require, holdout, given),
        Outputs(save, plot, None, report, as_json),
    )
    with opened(files, Reading.of(reading), [label, *(feature or ()), counts, cluster], outputs) as (
        table,
        scratch,
    ):
        request = request._replace(shape=_as_in_file(request.shape, table))
        rows = FileRows(
            table, Roles(label, positive or (), counts, None, cluster, features=feature or ()), scratch
        )
        columns, codings, skipped = panel_columns(rows, feature or ())
        if not columns:
            raise InputError(
                " ".join(["There is no usable column besides the label.", *list(skipped.values())[:1]])
            )
        check_named(request.shape, list(columns))
        frame, roles, choose = rows.as_frame(columns)
        declared = Declarations(
            categories=tuple(name for name in columns if table.is_categories(table.find(name)))
        )
        source = wide_source(Frame(frame, declared), codings, roles, choose, rows.codes(), table.display)
        with progress_bar("Searching") as progress:
            found = fit_panel_on(source, request, bool(feature), skipped, progress, declared)
        read = rule_columns(
            table, found.rule, list(map(str, found.rule.features))
        )  # refuses what censoring hides
        after = []
        if stability or repeats is not None:
            with progress_bar("Learning again") as progress:
                panels = choices_in_halves(
                    source, request, bool(feature), 200 if repeats is None else repeats, progress, declared
                )
            choices = ColumnChoices.of_panels(panels)
            methods = (
                f"The choice of columns was repeated on {len(panels):,} random halves of the observations."
            )
            after.append(
                Section("Stability", choices_summary(choices), {"stability": choices.to_dict()}, methods)
            )
        notices = (
            *rows.notices,
            *read.notices,
            *found.notices,
        )
        deliver_presented(PanelFit._of(found, notices=notices, _roles=rows.roles), outputs, after)


def _as_in_file(shape: PanelShape, table: Table) -> PanelShape:
    def name(typed: str) -> str:
        return table.unique_name(table.find(typed))

    margins, directions = (
        {name(typed): one for typed, one in shape.margins.items()},
        {name(typed): way for typed, way in shape.directions.items()},
    )
    return PanelShape(shape.most, margins, directions, list(map(name, shape.required)))
