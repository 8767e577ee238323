"""COMPATIBILITY: open the pickles of release 0.1, which name private classes that have since moved.

Each such name is answered by a stand-in that turns into the plain data which `_api/pickling.py` writes today. Newer
pickles name only public classes, so nothing need ever be added here. The estimators' modules are named too: should
they move, list them here.
"""

import sys
from types import ModuleType
from typing import Any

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
