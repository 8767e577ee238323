"""What the public results share: printing, and for some a plot, a report and a saved file."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maxwidth._api.pickling import PublicResult
from maxwidth._base.errors import InputError
from maxwidth._base.text_layout import Part, as_text
from maxwidth._base.wording import shown
from maxwidth._evidence.saved import same_findings
from maxwidth._files.writing.file_kinds import SAVED
from maxwidth._files.writing.saving import check_replaceable, json_text, save_text
from maxwidth._show.page import Presentation

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Shown(PublicResult, ABC):
    """A result that prints its summary, and shows it with real tables in a notebook."""

    @abstractmethod
    def _parts(self) -> Sequence[Part]: ...

    def _repr_html_(self) -> str:
        from maxwidth._show.report import parts_html

        return parts_html(self._parts())

    def __str__(self) -> str:
        return as_text(self._parts())


class Saveable(ABC):
    """A result that has a rule."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def save(self, path: str | PathLike[str]) -> None:
        """Write the rule with its evidence, as `--save` does: the JSON of `to_dict()`, which `maxwidth.load` opens.

        It replaces an earlier saved rule, and raises `InputError` for any other file that is there.
        """
        if not isinstance(path, str | PathLike):
            raise InputError(f"save takes the path of a file; got {shown(path)}.")
        check_replaceable(Path(path), SAVED)
        save_text(Path(path), json_text(self.to_dict()))


class Presented(Shown):
    @abstractmethod
    def _presentation(self) -> Presentation: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the result."""
        return next(iter(self._presentation().plots.values())).draw(ax)

    def to_html(self) -> str:
        """A page that works offline, with tables, plots, and methods and results paragraphs."""
        from maxwidth._show.report import plain_report

        return plain_report(self._presentation())

    def _parts(self) -> list[Part]:
        return self._presentation().summary

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._presentation().title}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Presented) and same_findings(self.to_dict(), other.to_dict())

    def __hash__(self) -> int:
        return hash(repr(self))
