"""`Result`: what every analysis returns. From its `to_dict` and its `Page` follow all the ways of showing it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from maxwidth._base.errors import InputError, choice
from maxwidth._base.rows_are import rows_called
from maxwidth._base.text_layout import as_text
from maxwidth._base.wording import shown
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.saved import same_findings
from maxwidth._files.writing.file_kinds import PICTURE, PICTURE_ENDINGS, REPORT, SAVED, with_keys
from maxwidth._files.writing.saving import check_replaceable, json_text, replacing, save_text
from maxwidth._migrations.pickles import upgraded_result
from maxwidth._rules.kind import RuleKind
from maxwidth._show.development import Development
from maxwidth._show.naming import Naming
from maxwidth._show.page import Page, Plot
from maxwidth._show.pickling import from_plain, to_plain
from maxwidth._show.small_groups import for_others

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CENSORED = "A reading beyond the instrument's range counted as just beyond its limit."
_ROLES = {"label", "time", "adjust"}  # whose columns a page may name

Names: TypeAlias = Mapping[Any, str] | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(ABC):
    """What every analysis returns. Printing it gives a summary, and a notebook shows that with real tables.

    Two results are equal if they found the same, whatever the columns that held the labels were called.
    """

    __module__ = "maxwidth"
    _deploys: ClassVar[bool] = False  # whether it is saved so that its rule can be put to use
    _tells_labels_apart: ClassVar[bool] = False
    # The fields that hold the name of a column or of a label, a list of such, or a mapping from them.
    _hold_columns: ClassVar[tuple[str, ...]] = ()
    _hold_labels: ClassVar[tuple[str, ...]] = ()

    _call: str | None = None  # the Python, or the command, that made it
    _header: tuple[str, ...] = ()  # the columns of its table, any of which the user may give a name
    _censored: bool = False  # whether some readings were written as beyond an instrument's range
    _development: Development = ()  # if it is of a saved rule on new rows

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON: what `save` writes, and what the command prints with `--json`."""

    @abstractmethod
    def _page(self) -> Page: ...

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        kind: str | None = None,
        names: Names = None,
        rows_are: str | None = None,
    ) -> "Axes":
        """Draw the result. Where it has several plots, `kind` names one, such as "roc". The rest is as in `to_html`."""
        with self._shown_as(names, rows_are) as named:
            return named._plot(kind).draw(ax)

    def to_html(self, *, names: Names = None, rows_are: str | None = None) -> str:
        """A report that works offline, with tables, plots, methods and results paragraphs, and the call that made it.

        It is made to be sent to others, so no single row can be read from it.

        Parameters
        ----------
        names
            What to call some columns and labels, as in `{"tau": "Tau (pg/mL)", 1: "demented"}`.
        rows_are
            What to call the rows, in the plural, such as "patients".
        """
        with self._shown_as(names, rows_are) as named:
            return named._report()

    def save(
        self,
        path: str | PathLike[str],
        *,
        kind: str | None = None,
        names: Names = None,
        rows_are: str | None = None,
    ) -> None:
        """Write the result as JSON or, by the ending of `path`, its report (.html) or a plot (.png, .svg, .pdf, .tiff).

        The JSON is that of `to_dict()`. Where it has a rule, `maxwidth.load` opens it. The other arguments are as in
        `plot`, and change no JSON. An earlier report, picture or saved rule is replaced by one of its sort, and any
        other file raises `InputError`.
        """
        if not isinstance(path, str | PathLike):
            raise InputError(f"save takes the path of a file; got {shown(path)}.")
        file = Path(path)
        if file.suffix.lower() in PICTURE_ENDINGS:
            with self._shown_as(names, rows_are) as named:
                named._save_plot(file, kind)
        elif kind is not None:
            raise InputError(f"kind names a plot, so {path} must end in .png, .svg, .pdf or .tiff.")
        elif file.suffix.lower() in (".html", ".htm"):
            with self._shown_as(names, rows_are) as named:
                named._save_report(file)
        elif file.suffix.lower() in (".csv", ".tsv", ".xlsx", ".parquet"):
            raise InputError(
                f"A result is no table, so it is not written as {file.suffix}. End the name in .json or, for each "
                "row's call, use predict."
            )
        else:
            self._save_json(file)

    @property
    def _outcome(self) -> str | None:
        """The column of labels, where the page leaves it to the report to name that."""
        roles = getattr(self, "_roles", None) or {}
        return roles.get("label") if self._tells_labels_apart else None

    @contextmanager
    def _shown_as(self, names: Names, rows_are: str | None, with_outcome: bool = True) -> Iterator[Self]:
        """A copy that is only for showing, within the block."""
        naming = Naming.of(names, self._outcome if with_outcome else None)
        named = self._renamed(naming) if names or rows_are or naming.outcome else self
        naming.check(self._header)
        with rows_called(rows_are, [*naming.met, *naming.texts, *naming.names.values()]):
            yield named

    def _renamed(self, naming: Naming) -> Self:
        named = object.__new__(type(self))
        for name, value in vars(self).items():
            if name in self._hold_columns and value is not None:
                value = _with_names(value, naming.column)
            elif name in self._hold_labels:
                value = _with_names(value, naming.label)
            elif name == "_roles" and value:
                value = value | {
                    role: _with_names(value[role], naming.column) for role in value.keys() & _ROLES
                }
            vars(named)[name] = _renamed(value, naming)
        return named

    def _public_fields(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self) if not one.name.startswith("_")}

    def _plot(self, kind: str | None) -> Plot:
        plots = self._page().every_plot()
        return plots[choice("The kind of plot, for this result,", kind or next(iter(plots)), plots)]

    def _report(self, spell: Callable[[str], str] = str) -> str:
        from maxwidth._show.report import report

        with for_others():
            return report(self._report_page(), self._call, spell)

    def _report_page(self) -> Page:
        page = self._page()
        if outcome := self._outcome:
            title = page.title if page.title.startswith(f"{outcome} ") else f"{outcome}: {page.title}"
            page = replace(page, title=title, methods=f"The outcome was {outcome}. {page.methods}")
        if self._censored:
            page = replace(page, methods=f"{page.methods} {_CENSORED}")
        return page

    def _save_json(self, path: Path) -> None:
        saved = self.to_dict()
        check_replaceable(path, SAVED if self._deploys else with_keys(saved))
        save_text(path, json_text(saved))

    def _save_report(self, path: Path, spell: Callable[[str], str] = str) -> None:
        """`spell` puts the arguments that a notice names as the reader would type them."""
        check_replaceable(path, REPORT)
        save_text(path, self._report(spell))

    def _save_plot(self, path: Path, kind: str | None) -> None:
        from maxwidth._show.pictures import save_plot

        plot = self._plot(kind)
        check_replaceable(path, PICTURE)
        with replacing(path) as file:
            save_plot(plot.draw, file, path.suffix[1:].lower(), plot.size)

    def _made_by(self, call: str, header: tuple[str, ...]) -> Self:
        """Record the call and its table's columns, in this new result and in those that it holds."""
        vars(self).update(_call=call, _header=header)
        for name, value in vars(self).items():
            if isinstance(value, Result):
                value._made_by(call if name.startswith("_") else f"{call}.{name}", header)
            elif isinstance(value, dict | tuple) and not name.startswith("_"):
                for place, one in value.items() if isinstance(value, dict) else enumerate(value):
                    if isinstance(one, Result):
                        one._made_by(f"{call}.{name}[{place!r}]", header)
        return self

    def __str__(self) -> str:
        return as_text(self._page().summary())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._page().title}>"

    def _repr_html_(self) -> str:
        from maxwidth._show.report import parts_html

        return parts_html(self._page().summary())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return repr(self) == repr(other) and same_findings(self.to_dict(), other.to_dict())

    def __hash__(self) -> int:
        return hash(repr(self))

    def __getstate__(self) -> dict[str, Any]:
        return to_plain({one.name: getattr(self, one.name) for one in fields(self)})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(from_plain(upgraded_result(state)))


def _renamed(value: Any, naming: Naming) -> Any:
    """With every rule and result in it renamed."""
    if isinstance(value, Result):
        return value._renamed(naming)
    if isinstance(value, RuleKind):
        return naming.rule(value)
    if isinstance(value, Certificate) and isinstance(value.margin, dict):
        return replace(value, margin=_with_names(value.margin, naming.column))
    if type(value) is dict:
        return {key: _renamed(one, naming) for key, one in value.items()}
    return tuple(_renamed(one, naming) for one in value) if type(value) is tuple else value


def _with_names(value: Any, rename: Callable[[Any], Any]) -> Any:
    if isinstance(value, Mapping):
        return {rename(name): one for name, one in value.items()}
    return list(map(rename, value)) if isinstance(value, list) else rename(value)
