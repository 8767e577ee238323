"""`maxwidth fit`: its flags."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from maxwidth._cli import flags
from maxwidth._cli.fit_job import Extras, Outputs, run_fit
from maxwidth._cli.flags import COLUMNS, GUARANTEE, OUTPUT, flag
from maxwidth._cli.output import check_outputs, tell
from maxwidth._cli.progress import passes
from maxwidth._files.opening import open_table
from maxwidth._files.paths import find_files
from maxwidth._files.reading import Reading
from maxwidth._files.rows import FileRows, Roles
from maxwidth._files.scratch import scratch_files
from maxwidth._fitting.options import METHODS, OBJECTIVES, read_margins
from maxwidth._learners.problem import DIRECTIONS

_RULE, _TARGETS, _MORE = "Rule", "Guaranteed targets", "Further questions"


def fit(
    files: flags.Files,
    label: flags.Label,
    feature: Annotated[
        list[str] | None,
        flag(
            "The column of measurements. Several are ranked; without it, every numeric column is.",
            COLUMNS,
            "COL",
        ),
    ] = None,
    positive: flags.Positive = None,
    counts: flags.Counts = None,
    sample_weight: flags.Weights = None,
    method: Annotated[str, flag(f"The learner: {', '.join(METHODS)}.", _RULE, "NAME")] = "auto",
    max_cuts: Annotated[
        int | None, flag("At most this many cuts: 6 for auto, 1 for min-error.", _RULE, "K")
    ] = None,
    direction: Annotated[
        str | None, flag(f"Where the positives lie: {', '.join(DIRECTIONS)}.", _RULE, "WHERE")
    ] = None,
    objective: Annotated[
        str, flag(f"{' or '.join(OBJECTIVES)}, in which both classes weigh the same.", _RULE, "NAME")
    ] = "error",
    cost_ratio: Annotated[
        float | None, flag("The cost of a missed positive, in false alarms.", _RULE, "R")
    ] = None,
    min_sensitivity: Annotated[float | None, flag("The share of positives to find.", _TARGETS, "P")] = None,
    min_specificity: Annotated[float | None, flag("The share of negatives to clear.", _TARGETS, "P")] = None,
    min_ppv: Annotated[float | None, flag("The share of positive calls to get right.", _TARGETS, "P")] = None,
    min_npv: Annotated[float | None, flag("The share of negative calls to get right.", _TARGETS, "P")] = None,
    grey_zone: Annotated[
        bool,
        flag("Give the first two targets a cut each, and retest between.", _TARGETS, None, "--grey-zone"),
    ] = False,
    margin: Annotated[
        list[str] | None,
        flag(f"{flags.MARGIN_HELP} COL=X is for one column, and may be repeated.", GUARANTEE, "X"),
    ] = None,
    confidence: flags.Confidence = 0.95,
    prevalence: flags.Prevalence = None,
    holdout: Annotated[
        float | None, flag("Keep this share of the rows to certify on.", GUARANTEE, "P")
    ] = None,
    seed: Annotated[int, flag("Seeds --holdout and --stability.", GUARANTEE, "N")] = 0,
    domain: Annotated[
        tuple[str, str] | None,
        flag("The least and greatest possible value. It adds the paper's bounds.", GUARANTEE, "A B"),
    ] = None,
    by: Annotated[
        str | None, flag("Also fit each group, and try the pooled rule in it.", _MORE, "COL")
    ] = None,
    stability: Annotated[bool, flag("Also fit bootstrap resamples.", _MORE, None, "--stability")] = False,
    repeats: Annotated[
        int | None, flag("How many resamples: 1,000. It implies --stability.", _MORE, "N")
    ] = None,
    save: Annotated[Path | None, flag("Save the rule with its evidence.", OUTPUT, "RULE.json")] = None,
    plot: Annotated[
        Path | None, flag("Draw the classes and cuts: .png, .svg or .pdf.", OUTPUT, "FILE.png")
    ] = None,
    report: Annotated[Path | None, flag("Write a self-contained report.", OUTPUT, "FILE.html")] = None,
    as_json: flags.Json = False,
    missing: flags.Missing = None,
    sheet: flags.Sheet = None,
    encoding: flags.Encoding = "utf-8",
    header_row: flags.HeaderRow = None,
    decimal: flags.Decimal = None,
    dates: flags.Dates = None,
) -> None:
    """Learn a cut-off or a range from a file, with a guarantee that allows for the search."""
    given = dict(  # noqa: C408
        method=method,
        max_cuts=max_cuts,
        direction=direction,
        objective=objective,
        margin=_margins(margin or ()),
        confidence=confidence,
        cost_ratio=cost_ratio,
        prevalence=prevalence,
        min_sensitivity=min_sensitivity,
        min_specificity=min_specificity,
        min_ppv=min_ppv,
        min_npv=min_npv,
        holdout=holdout,
        seed=seed,
        domain=domain and [flags.typed_value("domain", end) for end in domain],
    )
    options, margins = read_margins(sample_weight is not None, given)
    reading = Reading(sheet, encoding, header_row, decimal, dates, tuple(missing or ()))
    files = find_files(files)
    check_outputs(files, save, plot, report)
    extras = Extras(grey_zone, by, 1000 if stability and repeats is None else repeats)
    outputs = Outputs(save, plot, report, as_json)
    with scratch_files() as scratch:
        features = feature or []
        wanted = [name for name in (label, *features, counts, sample_weight, by) if name]
        table = open_table(files, reading, wanted, scratch, passes())
        rows = FileRows(table, Roles(label, positive or (), counts, sample_weight), scratch)
        run_fit(rows, features, margins, options, extras, outputs)


def _margins(typed: Sequence[str]) -> dict[str | None, Any]:
    """By column, and under None the one for all the others."""
    margins: dict[str | None, Any] = {}
    for column, _, amount in (text.rpartition("=") for text in typed):
        if (column or None) in margins:
            tell(
                f"Note: --margin was given twice{column and f' for {column}'}. Only the last value, {amount}, is used."
            )
        margins[column or None] = flags.number_or_text(amount)
    return margins
