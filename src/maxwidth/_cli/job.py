"""What the commands that analyse files share: open the files, show progress, and deliver the result."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import maxwidth as mw
from maxwidth._base.declared import options_of
from maxwidth._base.errors import InputError, choice
from maxwidth._cli.command import TYPED
from maxwidth._cli.flags import PLOTS
from maxwidth._cli.output import check_outputs, show
from maxwidth._cli.progress import Bar
from maxwidth._cli.spelling import with_flag_names
from maxwidth._columns.declarations import Declarations
from maxwidth._files.damage import file_errors
from maxwidth._files.writing.file_kinds import PICTURE, PICTURE_ENDINGS, PREDICTIONS, REPORT, SAVED
from maxwidth._show.result import Result


@dataclass(frozen=True, kw_only=True)
class Outputs:
    save: Path | None = None
    plot: Path | None = None
    plot_kind: str | None = None
    report: Path | None = None
    predictions: Path | None = None
    as_json: bool = False

    def __post_init__(self) -> None:
        if self.plot:
            choice("The ending of --plot", self.plot.suffix.lower(), PICTURE_ENDINGS)
            choice("--plot-kind", self.plot_kind or PLOTS[0], PLOTS)
        elif self.plot_kind:
            raise InputError("--plot-kind needs --plot, with the name of the file to draw in.")

    def check(self, inputs: Sequence[str | Path]) -> None:
        kinds = [
            (self.save, SAVED),
            (self.plot, PICTURE),
            (self.report, REPORT),
            (self.predictions, PREDICTIONS),
        ]
        check_outputs(inputs, kinds)

    def deliver(self, result: Result) -> None:
        """Write the files that were asked for, and print the result."""
        result._made_by(TYPED.get())
        if self.plot:
            result._plot(self.plot_kind)  # which refuses a kind that it lacks, before anything is written
        if self.save:
            result._save_json(self.save)
        if self.plot:
            result.save(self.plot, kind=self.plot_kind)
        if self.report:
            result._save_report(self.report, with_flag_names)
        show(result, self.as_json)


class Job:
    """Give `files` and the `declared` arguments to a public function, and its result to `deliver`."""

    def __init__(
        self,
        paths: Sequence[str],
        reading: Mapping[str, Any],
        outputs: Outputs,
        rule_file: Path | None = None,
    ) -> None:
        """`reading` has the flags that say how to read the files, and what their rows mean."""
        self._outputs, self._open = outputs, ExitStack()
        self._open.enter_context(file_errors())
        self.bar = self._open.enter_context(Bar())
        self.declared = {name: value for name, value in reading.items() if name in options_of(Declarations)}
        of_files = {name: value for name, value in reading.items() if name not in self.declared}
        self.files = self._open.enter_context(mw.read(paths, **of_files, around_scan=self.bar.scan))
        outputs.check([*self.files.paths, *filter(None, [rule_file])])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: Any) -> None:
        self._open.__exit__(*raised)

    def deliver(self, result: Result) -> None:
        self.bar.hide()
        self._outputs.deliver(result)
