"""Pickle a result as plain data, so that no file names a private class and any later release can open it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from typing import Any

from maxwidth._base.compiled import Array, identical
from maxwidth._columns.domain import Domain
from maxwidth._columns.margin import Margin
from maxwidth._columns.scale import Scale
from maxwidth._fit.options import Options
from maxwidth._tally.tally import Tally


def _tally(low: Array, high: Array, **totals: Any) -> Tally:
    return Tally(low, low if identical(low, high) else high, **totals)


def _options(margin: Any, domain: Any, **others: Any) -> Options:
    known = {one.name: others[one.name] for one in fields(Options) if one.name in others}
    domain = domain and Domain(**domain | {"scale": Scale(**domain["scale"])})
    return Options(**known, margin=Margin(**margin), domain=domain)


# How each private field is made again from the dictionary of its own fields.
_MAKERS: dict[str, Callable[..., Any]] = {
    "_tally": _tally,
    "_held_out": _tally,
    "_scale": Scale,
    "_options": _options,
}


def to_plain(state: Mapping[str, Any]) -> dict[str, Any]:
    """A result's fields, without the way back to its files."""
    return {
        name: asdict(value) if name in _MAKERS and value else value
        for name, value in state.items()
        if name != "_source_again"
    }


def from_plain(state: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _MAKERS[name](**value) if name in _MAKERS and value else value for name, value in state.items()
    }
