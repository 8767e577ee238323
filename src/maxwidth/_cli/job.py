"""What the commands that analyse files share: open the files, show progress, and deliver the result."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import maxwidth as mw
from maxwidth._base.declared import options_of
from maxwidth._cli.outputs import Outputs
from maxwidth._cli.progress import Bar
from maxwidth._columns.declarations import Declarations
from maxwidth._files.damage import file_errors
from maxwidth._show.result import Result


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
