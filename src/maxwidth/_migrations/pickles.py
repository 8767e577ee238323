"""Open the pickles of earlier releases.

The first ones name private classes that have since moved. Each such name is answered by a stand-in that turns into the
plain data which `_show/pickling.py` writes today. Newer pickles name only public classes and the estimators' modules.
"""

import re
import sys
from types import ModuleType
from typing import Any

from maxwidth._base.notice import Notice
from maxwidth._migrations import could_be_places

# Each kind of earlier notice that quotes a reading, and what a report says in its place.
_QUOTES = {
    r"The value .*?, (in [\d,]+ rows?.*?, lies apart[^.]*\.).*": r"A value, \1",
    r"The values .*?, (in [\d,]+ rows?.*?, lie apart[^.]*\.).*": r"Some values, \1",
    r"(of the rows are tied) at .*?(, and a cut)": r"\1\2",
}
_MODULES = (
    *(f"_values.{name}" for name in ("domain", "margin", "scale", "segments", "tally")),
    *(
        "_values",
        "_certificate",
        "_certificate.figures",
        "_fitting",
        "_fitting.bootstrap",
        "_fitting.options",
    ),
)


class _Fields(dict[str, Any]):
    def __setstate__(self, state: dict[str, Any]) -> None:
        self.update(state)


class _Options(dict[str, Any]):
    def __setstate__(self, state: dict[str, Any]) -> None:
        self.update(
            state | state["terms"] | {f"min_{name}": level for name, level in state["targets"].items()}
        )


class _Spread:
    def __new__(cls, *values: float) -> Any:
        return values


def _stand_in(name: str) -> Any:
    if not name[0].isupper():
        raise AttributeError(name)
    return {"Options": _Options, "Spread": _Spread}.get(name, _Fields)


def register() -> None:
    for name in _MODULES:
        module = sys.modules[f"maxwidth.{name}"] = ModuleType(f"maxwidth.{name}")
        vars(module).update(__getattr__=_stand_in, __path__=[])


def upgraded_result(state: dict[str, Any]) -> dict[str, Any]:
    """Notices, and the reasons for skipping a column, were plain texts."""
    if "notices" in state:
        state["notices"] = tuple(map(_notice, state["notices"]))
    if "skipped" in state:
        reasons = dict(state["skipped"])
        state["skipped"] = type(state["skipped"])((name, _notice(reason)) for name, reason in reasons.items())
    return state


def upgraded_rule(state: dict[str, Any]) -> dict[str, Any]:
    """A rule on one column kept its codes for missing values, and nothing else on how that was read."""
    if "_coding" not in state:
        state["_coding"] = {"by_place": could_be_places(state["_segments"]["keys"].tolist())}
    return state


def upgraded_threshold(state: dict[str, Any]) -> dict[str, Any]:
    """A `WidthThresholdClassifier` scored rows by the method that its parameter named."""
    return {"_fitted_response": state["response_method"]} | state


def _notice(text: str) -> Notice:
    if isinstance(text, Notice):
        return text
    in_a_report = text
    for quote, instead in _QUOTES.items():
        in_a_report = re.sub(quote, instead, in_a_report, flags=re.DOTALL)
    return Notice("from_an_earlier_release", text, in_a_report)
