"""The work of one tab. It runs in a process of its own, so that it can be cancelled at any moment."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any, TypeAlias

import maxwidth as mw
from maxwidth._app.request import SIDES, Request, answered, request_of
from maxwidth._app.stops import in_plain_words
from maxwidth._base.errors import InputError, choice
from maxwidth._base.text_layout import Notes
from maxwidth._files import examples
from maxwidth._show.page import reworded
from maxwidth._show.pictures import save_plot
from maxwidth._show.report import parts_html

Message: TypeAlias = Mapping[str, Any]

EXAMPLES = {"cancer.csv": examples.breast_cancer, "follow_up.csv": examples.follow_up}


@dataclass
class _Shown:
    """The result that is on the page, and the number of the message that asked for it."""

    number: int
    request: Request
    result: Any


class Desk:
    """Each action takes what the page `sent` and the `files` that the server holds for it, and gives its replies."""

    def __init__(self, folder: Path, tell: Callable[[Message], None]) -> None:
        self._folder, self._tell = folder, tell
        self._shown: _Shown | None = None
        self._first: _Shown | None = None  # the same, before any cut was moved

    def example(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        EXAMPLES[files["data"].name]().write_csv(files["data"])
        yield from self.preview(sent, files)

    def preview(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        found = mw.read(files["data"], **answered(sent["answers"])[0]).preview()
        yield {
            "preview": found
            | {"name": files["data"].name, "notices": list(map(in_plain_words, found["notices"]))}
        }

    def run(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        self._shown = self._first = None
        yield from self._show(sent["number"], request_of(sent, files["data"], files.get("rule")))

    def move(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        shown = _numbered(self._first, sent["of"])
        fit = getattr(shown.result, "best", shown.result)
        side = choice("The side", sent["side"], SIDES)
        searched = 1 if isinstance(fit, mw.SurvivalFit) else fit.certificate.searched
        request = shown.request.moved(fit.rule.feature, side, str(sent["cut"]).strip(), searched)
        yield from self._show(sent["number"], request)

    def check(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        """Whether a file is a saved rule, as soon as it is chosen."""
        path = files[sent["slot"]]
        try:
            mw.load(path)
        except InputError:
            raise InputError(
                f"{path.name} is not a rule that this version of maxwidth can open. Choose a file that the "
                "button “Saved rule” gave."
            ) from None
        yield {"is_rule": True}

    def apply(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        reading, declared = answered(sent["answers"])
        rule = files["saved"] if sent["saved"] else _numbered(self._shown, sent["of"]).result
        codes = {name: declared[name] for name in ("missing", "real") if name in declared}
        calls = mw.predict(rule, mw.read(files["second"], **reading), **codes)
        name = "calls.xlsx" if files["second"].suffix.lower() == ".xlsx" else "calls.csv"
        calls.save(self._output(name))
        yield {"calls": {"name": name, "notices": list(map(in_plain_words, calls.notices))}}

    def figures(self, sent: Message, files: Mapping[str, Path]) -> Iterator[Message]:
        """For the owner of the data, so they are drawn from the rows themselves."""
        shown = _numbered(self._shown, sent["of"])
        words = shown.request.shown_as
        with (
            shown.result._shown_as(words.get("names"), words.get("rows_are")) as named,
            zipfile.ZipFile(self._output("figures.zip"), "w") as archive,
        ):
            plots = named._page().every_plot()
            for done, (kind, plot) in enumerate(plots.items()):
                self._progress(done, len(plots))
                try:
                    save_plot(plot.draw, picture := BytesIO(), "png", plot.size)
                except InputError:  # as for the other cuts of a rule that has none
                    continue
                archive.writestr(f"{kind}.png", picture.getvalue())
        yield {"file": "figures.zip"}

    def _show(self, number: int, request: Request) -> Iterator[Message]:
        """The figures come first, and the report when its pictures are drawn."""
        result = request.run(self._progress)
        python = request.python(result)
        result._made_by(request.command_line, result._header)
        words = request.shown_as
        with result._shown_as(words.get("names"), words.get("rows_are")) as named:
            parts = named._page().summary()
            summary = parts_html(reworded(parts, in_plain_words))
        private = [
            in_plain_words(notice)
            for part in parts
            if isinstance(part, Notes)
            for notice in part.notices
            if notice != notice.in_a_report
        ]
        result.save(self._output("rule.json"))
        self._shown = _Shown(number, request, result)
        self._first = self._first or self._shown
        rule = mw.load(self._folder / "out" / "rule.json")
        yield {
            "result": {
                "summary": summary,
                "private": private,
                "cut": _cut_of(result, request),
                "columns": rule.features,
                "excel": _exported(rule, "excel"),
                "sql": _exported(rule, "sql"),
                "command": request.command_line,
                "python": python,
            }
        }
        with result._shown_as(words.get("names"), words.get("rows_are")) as named:
            named._save_report(self._output("report.html"), in_plain_words)
        yield {"report": "report.html"}

    def _progress(self, done: int, total: int | None) -> None:
        self._tell({"progress": [done, total]})

    def _output(self, name: str) -> Path:
        (path := self._folder / "out" / name).unlink(missing_ok=True)
        return path


def _numbered(shown: _Shown | None, number: Any) -> _Shown:
    if shown is None or shown.number != number:
        raise InputError("That result is no longer here. Get it again.")
    return shown


def _side_of(rule: Any) -> str | None:
    """Where the positives lie, for a rule of one cut."""
    if not isinstance(rule, mw.Rule) or len(rule.cuts) != 1:
        return None
    sides = ("at_most", "below") if rule.starts_positive else ("above", "at_least")
    return sides[rule.equal == ("above",)]


def _cut_of(result: Any, request: Request) -> dict[str, str] | None:
    """The cut that can be moved, if there is one. A saved rule has terms of its own, which a typed cut would lack."""
    fit = getattr(result, "best", result)
    if (
        request.rule_file
        or not isinstance(fit, mw.Fit | mw.Validation | mw.SurvivalFit)
        or (side := _side_of(fit.rule)) is None
    ):
        return None
    cuts = fit.rule._flagging_cuts
    assert cuts
    return {
        "called": "High risk" if isinstance(fit, mw.SurvivalFit) else "Positive",
        "feature": str(fit.rule.features[0]),
        "side": side,
        "text": cuts.scale.text(cuts.keys[0]),
    }


def _exported(rule: Any, language: str) -> str:
    """Where a language cannot hold the rule, the reason takes its place."""
    try:
        return rule.export(language)
    except InputError as error:
        return in_plain_words(str(error))
