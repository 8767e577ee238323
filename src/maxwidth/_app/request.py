"""Turn what a page sent into one call, and into the command and the Python that make the same call."""

import inspect
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import maxwidth as mw
from maxwidth._app.form import QUESTIONS, Field
from maxwidth._base.errors import InputError
from maxwidth._base.progress import Progress
from maxwidth._base.wording import shown
from maxwidth._columns.typed import number_or_text, typed_value
from maxwidth._show.spelling import flag_words

_READING = ("sheet", "encoding", "header_row", "decimal", "dates")
_BY_COLUMN = ("missing", "real")
_LISTS = ("negative", "categories", "censored")
# All that an answer may set. None of them is a path.
_ANSWERED = (
    *_READING,
    *_BY_COLUMN,
    *_LISTS,
    "independent",
    "pos_label",
    "counts",
    "sample_weight",
    "sampling_weight",
)
# Fields that say something of another.
_NEEDS = {"edges": "by", "feature_name": "feature", "label_name": "label"}
SIDES = ("above", "at_least", "below", "at_most")
# A moved cut is judged on the same terms, and has no use for what chose the first.
_KEPT_BY_A_MOVE = (
    *_ANSWERED,
    *("label", "cluster", "by", "margin", "prevalence", "confidence"),
    *("time", "event", "horizon", "adjust"),
)


@dataclass(frozen=True)
class Request:
    """`limit` is a typed cut by its side, and `shown_as` has the arguments of `to_html`."""

    command: str
    data: Path
    reading: Mapping[str, Any]
    arguments: Mapping[str, Any]
    shown_as: Mapping[str, Any]
    rule_file: Path | None = None
    limit: Mapping[str, str] = field(default_factory=dict)

    def run(self, progress: Progress) -> mw.Result:
        function, files = self._function, mw.read(self.data, **self.reading)
        first = [self.rule_file or self._typed_rule, files] if self.command == "certify" else [files]
        reports = {"progress": progress} if "progress" in inspect.signature(function).parameters else {}
        return function(*first, **self.arguments, **reports)

    def moved(self, feature: str, side: str, cut: str, searched: int) -> "Request":
        """The same rows and terms, for another cut. The rows have helped to choose that one."""
        arguments = {name: value for name, value in self.arguments.items() if name in _KEPT_BY_A_MOVE}
        arguments |= {"feature": feature} | ({"searched": searched} if searched > 1 else {})
        return replace(self, command="certify", arguments=arguments, rule_file=None, limit={side: cut})

    @property
    def command_line(self) -> str:
        given = {"rule": self.rule_file and self.rule_file.name, **self.limit, **self.arguments}
        given |= {**self.reading, **self.shown_as, "report": "report.html", "compare": None}
        flags = (
            word for name, value in given.items() if value is not None for word in flag_words(name, value)
        )
        return shlex.join(["maxwidth", self.command, self.data.name, *flags])

    def python(self, result: mw.Result) -> str:
        lines = ["import maxwidth", ""]
        for side, text in self.limit.items():
            value = typed_value(side, text)
            lines[:0] = [] if isinstance(value, int | float) else ["import datetime", "import numpy as np"]
            lines.append(f"rule = maxwidth.Rule.where({side}={value!r})")
        words = "".join(f", {name}={value!r}" for name, value in self.shown_as.items())
        return "\n".join([*lines, f"result = {result._call}", f"result.save('report.html'{words})"])

    @property
    def _function(self) -> Callable[..., mw.Result]:
        functions: dict[str, Callable[..., mw.Result]] = {
            "fit": mw.screen if "features" in self.arguments else mw.fit_table,
            "survival": mw.fit_survival,
            "score": mw.fit_score,
            "bands": mw.risk_bands,
            "limits": mw.limits,
            "certify": mw.certify,
        }
        return functions[self.command]

    @property
    def _typed_rule(self) -> mw.Rule:
        return mw.Rule.where(**{side: typed_value("The cut-off", text) for side, text in self.limit.items()})


def request_of(sent: Mapping[str, Any], data: Path, rule_file: Path | None) -> Request:
    command = sent["question"]
    values = {one.name: _value(one, sent["values"].get(one.name)) for one in QUESTIONS[command].fields}
    values = {name: value for name, value in values.items() if value is not None}
    reading, declared = answered(sent["answers"])
    labels = {one.name: one.label for one in QUESTIONS[command].fields}
    for name, needed in _NEEDS.items():
        if name in values and needed not in values:
            raise InputError(f"“{labels[name]}” needs a column under “{labels[needed]}”.")
    names = {
        values[role]: text for role in ("feature", "label") if (text := values.pop(f"{role}_name", None))
    }
    shown_as = {"names": names or None, "rows_are": values.pop("rows_are", None)}
    if edges := values.pop("edges", None):
        values["by"] = {values["by"]: _edges(edges)}
    if others := [name for name in values.pop("others", ()) if name != values["feature"]]:
        values |= {"features": [values.pop("feature"), *others], "compare": True}
    for name in values.keys() & {"percentiles", "held_out"}:
        values[name] = True
    if "max_cuts" in values:
        values["max_cuts"] = int(values["max_cuts"])
    side, cut = values.pop("side", None), values.pop("cut", None)
    rule_file = rule_file if values.pop("rule", None) else None
    if command == "certify" and (cut is None) == (rule_file is None):
        raise InputError("Choose a saved rule, or type a cut-off.")
    request = Request(
        command,
        data,
        reading,
        values,
        {name: value for name, value in shown_as.items() if value},
        rule_file,
        {side: cut} if cut else {},
    )
    taken = inspect.signature(request._function).parameters
    return replace(request, arguments=values | {name: one for name, one in declared.items() if name in taken})


def answered(answers: Sequence[Mapping[str, Any]]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of `read`, and those of an analysis, from the answers to its stops."""
    given: dict[str, Any] = {}
    for answer in answers:
        name, value = answer["argument"], answer["value"]
        if name not in _ANSWERED:
            raise InputError(f"There is no answer {shown(name)}.")
        if name in _BY_COLUMN:
            given.setdefault(name, {}).setdefault(answer["column"], []).extend(value)
        elif name in _LISTS:
            given.setdefault(name, []).extend(value)
        else:
            given[name] = value
    return {name: given.pop(name) for name in _READING if name in given}, given


def can_be_answered(argument: str) -> bool:
    return argument in _ANSWERED


def _value(field: Field, sent: Any) -> Any:
    """None where the field was left empty."""
    if isinstance(sent, list):
        return list(map(str, sent)) or None
    if sent is None or not (text := str(sent).strip()):
        return None
    if field.kind == "choice" and text not in dict(field.choices):
        raise InputError(f"{field.label} cannot be {shown(text)}.")
    if field.kind == "percent":
        return _share(field, text)
    if field.kind == "value":
        return number_or_text(text)
    return text if field.kind == "text" else str(sent)  # the name of a column may end in a space


def _edges(text: str) -> list[Any]:
    """A comma between digits could be a decimal mark, so it parts nothing."""
    edges = [number_or_text(one) for one in re.split(r",?\s+|;", text) if one]
    if any(isinstance(one, str) for one in edges):
        raise InputError(
            f"Write the edges of the groups as numbers, such as 18.5; 25; 30. Got {shown(text)}."
        )
    return edges


def _share(field: Field, text: str) -> float:
    least, most = field.between
    try:
        if least < (per_cent := Decimal(text.removesuffix("%"))) < most:
            return float(per_cent / 100)
    except InvalidOperation:
        pass
    raise InputError(f"“{field.label}” must be a number between {least} and {most}; got {shown(text)}.")
