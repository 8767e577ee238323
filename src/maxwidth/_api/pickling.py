"""Pickle a result as plain data, so that no file names a private class and any later release can open it."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any, Self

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


class PublicResult:
    """The public face of a record from a lower layer: the same fields, with methods that show them."""

    @classmethod
    def _of(cls, record: Any, **changes: Any) -> Self:
        return cls(**{one.name: getattr(record, one.name) for one in fields(record)} | changes)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: asdict(value) if name in _MAKERS and value else value for name, value in vars(self).items()
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(
            {
                name: _MAKERS[name](**value) if name in _MAKERS and value else value
                for name, value in state.items()
            }
        )
