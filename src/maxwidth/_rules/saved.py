"""Write a rule as JSON, and read it back once `_migrations` has brought it to today's format."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import read_codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column, read_column
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.scale import Scale, zone
from maxwidth._migrations.files import FORMAT, upgraded
from maxwidth._rules.segments import Segments

MOST_BYTES = 64 * 2**20

_OPTIONAL = ("feature", "equal", "dtype", "missing_codes", "read_as")
_UNITS = "|".join(NANOSECONDS)
_DTYPE = re.compile(rf"u?int64|timedelta64\[(?:{_UNITS})\]|datetime64\[(?:{_UNITS})\]")
_ZONED = re.compile(r"datetime64\[(s|ms|us|ns), ([^\]]{1,64})\]")


def write_cuts(
    segments: Segments, labels: tuple[Any, Any], feature: str | None, coding: Coding
) -> dict[str, Any]:
    own = _write(segments, labels, feature, starts_positive=segments.starts_positive)
    return {"format": FORMAT, "kind": "cuts"} | own | _write_coding(coding)


def write_bands(
    segments: Segments, labels: tuple[Any, ...], feature: str | None, order: tuple[Any, ...], coding: Coding
) -> dict[str, Any]:
    own = _write(segments, labels, feature) | {"order": [json_value(label) for label in order]}
    return {"format": FORMAT, "kind": "bands"} | own | _write_coding(coding)


def _write_coding(coding: Coding) -> dict[str, Any]:
    saved = coding.to_dict()
    return {"missing_codes": saved.pop("missing_codes", []), "read_as": saved}


def read_coding(saved: dict[str, Any]) -> Coding:
    """How a saved rule on one column reads that column."""
    return Coding.from_dict(saved.get("read_as", {})).with_codes(read_codes(saved.get("missing_codes", ())))


def _write(segments: Segments, labels: tuple[Any, ...], feature: str | None, **more: Any) -> dict[str, Any]:
    scale = segments.scale
    saved = {
        "feature": feature,
        "cuts": segments.keys.tolist() if scale.is_float else [scale.text(key) for key in segments.keys],
        "equal": list(segments.equal),
        **more,
        "labels": [json_value(label) for label in labels],
    }
    if not scale.is_float:
        saved["dtype"] = scale.dtype.replace("]", f", {scale.timezone}]") if scale.timezone else scale.dtype
    return saved


def json_value(value: Any) -> Any:
    """A value as it is if strict JSON can hold it, else as text."""
    fits = isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))
    return value if fits else str(value)


def saved_rule(whole: Any) -> dict[str, Any]:
    """The rule's own object, in a saved rule or a saved result."""
    saved = whole.get("rule", whole) if isinstance(whole, dict) else whole
    if not isinstance(saved, dict):
        raise InputError(f"A saved rule must be a JSON object; got {shown(saved)}.")
    if "rule_out" in saved:
        raise InputError("This is a grey zone. Each of its fields 'rule_out' and 'rule_in' is a saved rule.")
    check_fields(saved, ("format", "kind"), list(saved))
    return saved


def check_fields(saved: dict[str, Any], required: Sequence[str], optional: Sequence[str] = ()) -> None:
    if lacking := [field for field in required if field not in saved]:
        raise InputError(f"The saved rule lacks the field {listed(lacking)}.")
    if unknown := [field for field in saved if field not in (*required, *optional)]:
        raise InputError(
            f"The saved rule has the unknown field {listed(unknown)}; it may have {listed([*required, *optional])}."
        )


def read_cuts(saved: dict[str, Any]) -> Segments:
    check_fields(saved, ("format", "kind", "cuts", "starts_positive", "labels"), _OPTIONAL)
    return read_segments(saved, saved["starts_positive"])


def read_bands(saved: dict[str, Any]) -> Segments:
    check_fields(saved, ("format", "kind", "cuts", "labels"), (*_OPTIONAL, "order"))
    return read_segments(saved, False)


def read_segments(saved: dict[str, Any], starts_positive: Any) -> Segments:
    cuts = _read_keys(saved["cuts"], _read_scale(saved.get("dtype")))
    return Segments.checked(cuts, starts_positive, saved.get("equal"))


def parsed(text: str | bytes) -> Any:
    """Read saved JSON text, and bring it to today's format."""
    if not isinstance(text, str | bytes):
        raise InputError(f"A saved rule must be JSON text; got a {type(text).__name__}.")
    if len(text) > MOST_BYTES:
        raise InputError(f"A saved rule may have at most {MOST_BYTES // 2**20} MiB.")
    try:
        return upgraded(json.loads(text, object_pairs_hook=_without_repeats))
    except InputError:
        raise
    except (RecursionError, ValueError) as error:
        raise InputError(f"The saved rule is not valid JSON: {error}.") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"The saved rule has the field {shown(name)} twice.")
        fields[name] = value
    return fields


def _read_scale(dtype: Any) -> Scale:
    if dtype is None or dtype == "float64":
        return Scale()
    if isinstance(dtype, str) and _DTYPE.fullmatch(dtype):
        return Scale(dtype)
    if isinstance(dtype, str) and (zoned := _ZONED.fullmatch(dtype)):
        try:
            zone(zoned[2])
        except InputError as error:
            raise InputError(f"The field 'dtype' cannot be used. {error}") from None
        return Scale(f"datetime64[{zoned[1]}]", zoned[2])
    raise InputError(
        f"dtype must be int64, uint64, datetime64[unit] or timedelta64[unit]; got {shown(dtype)}."
    )


def _read_keys(cuts: Any, scale: Scale) -> Column:
    kinds, wanted = ((int, float), "numbers") if scale.is_float else ((str,), "texts, since there is a dtype")
    if not isinstance(cuts, list) or any(type(cut) not in kinds for cut in cuts):
        raise InputError(f"cuts must be a list of {wanted}; got {shown(cuts)}.")
    if scale.is_float:
        return read_column(cuts, "cuts")
    return Column(scale.as_keys([scale.parse("cuts", cut) for cut in cuts]), scale)
