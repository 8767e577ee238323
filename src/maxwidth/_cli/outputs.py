"""The flags that say what a command writes and prints, and the delivery of its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from maxwidth._base.declared import option
from maxwidth._base.errors import InputError, choice
from maxwidth._cli.command import TYPED
from maxwidth._cli.flags import OUTPUT
from maxwidth._cli.output import check_outputs, show
from maxwidth._files.writing.cuts_table import CUTS, TABLE_ENDINGS, save_cuts
from maxwidth._files.writing.file_kinds import PICTURE, PICTURE_ENDINGS, PREDICTIONS, REPORT, SAVED
from maxwidth._show.result import Result
from maxwidth._show.spelling import with_flag_names

PLOTS = (
    *("classes", "roc", "precision-recall", "cuts", "width", "flow", "decision-curve", "groups", "forest"),
    *("calibration", "bands", "survival", "statistic"),
)
# For a command whose result has no table of figures, and no other cuts.
NO_FIGURES = ("all_figures", "cuts_table")


def _flag(typed: Any, metavar: str | None, help: str) -> Any:
    return option(False if typed is bool else None, lambda _, value: value, typed, metavar, OUTPUT, help)


@dataclass(frozen=True, kw_only=True)
class Outputs:
    save: Path | None = _flag(Path, "RULE.json", "Save the rule with its evidence.")
    plot: Path | None = _flag(Path, "FILE.png", "Draw a plot: .png, .svg, .pdf or .tiff.")
    plot_kind: str | None = _flag(str, "NAME", f"Which plot: {', '.join(PLOTS)}. By default the first.")
    report: Path | None = _flag(Path, "FILE.html", "Write a report that works offline.")
    cuts_table: Path | None = _flag(
        Path, "FILE.csv", "Write every cut with its figures: .csv, .xlsx or .parquet."
    )
    names: Mapping[str, str] | None = _flag(
        list[str], "COL=TEXT", "What to call a column or a label in text and plots. It may be repeated."
    )
    rows_are: str | None = _flag(str, "WORD", "What to call the rows, such as patients.")
    all_figures: bool = _flag(
        bool, None, "Print every figure, and not only those that the request was about."
    )
    as_json: bool = _flag(bool, None, "Print JSON in place of text.")
    predictions: Path | None = None

    def __post_init__(self) -> None:
        if self.plot:
            choice("The ending of --plot", self.plot.suffix.lower(), PICTURE_ENDINGS)
            choice("--plot-kind", self.plot_kind or PLOTS[0], PLOTS)
        elif self.plot_kind:
            raise InputError("--plot-kind needs --plot, with the name of the file to draw in.")
        if self.cuts_table:
            choice("The ending of --cuts-table", self.cuts_table.suffix.lower(), TABLE_ENDINGS)

    def check(self, inputs: Sequence[str | Path]) -> None:
        kinds = [
            (self.save, SAVED),
            (self.plot, PICTURE),
            (self.report, REPORT),
            (self.cuts_table, CUTS),
            (self.predictions, PREDICTIONS),
        ]
        check_outputs(inputs, kinds)

    def deliver(self, result: Result) -> None:
        """Write the files that were asked for, and print the result. A refusal comes before any is written."""
        result._made_by(TYPED.get(), result._header)
        if self.cuts_table and not hasattr(result, "candidates"):
            raise InputError("--cuts-table is for a rule of cuts on one column, with a yes/no label.")
        cuts = self.cuts_table and (self.cuts_table, result.candidates())  # type: ignore[attr-defined]
        with result._shown_as(self.names, self.rows_are) as named:
            if self.plot:
                named._save_plot(self.plot, self.plot_kind)
            if self.report:
                named._save_report(self.report, with_flag_names)
        if self.save:
            result._save_json(self.save)
        if cuts:
            save_cuts(*cuts)
        with result._shown_as(self.names, self.rows_are, with_outcome=False) as named:
            show(result if self.as_json else named, self.as_json, self.all_figures)
