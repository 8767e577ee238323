"""Write a rule as JSON and read it back. Every later release must still read each format that was ever written."""

import json
import math
import re
from collections.abc import Sequence
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.codes import Codes
from maxwidth._columns.column import Column, read_column
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._columns.scale import Scale, zone
from maxwidth._rules.segments import Segments

FORMAT = 2
MOST_BYTES = 64 * 2**20

_OPTIONAL = ("feature", "equal", "dtype")
_UNITS = "|".join(NANOSECONDS)
_DTYPE = re.compile(rf"u?int64|timedelta64\[(?:{_UNITS})\]|datetime64\[(?:{_UNITS})\]")
_ZONED = re.compile(r"datetime64\[(s|ms|us|ns), ([^\]]{1,64})\]")


def write_cuts(
    segments: Segments, labels: tuple[Any, Any], feature: str | None, codes: Codes
) -> dict[str, Any]:
    """In format 1 where that can hold it, so that earlier releases open it too."""
    saved = _write(segments, labels, feature, starts_positive=segments.starts_positive)
    return (
        {"format": FORMAT, "kind": "cuts", **saved, "missing_codes": list(codes)}
        if codes
        else {"format": 1} | saved
    )


def write_bands(
    segments: Segments, labels: tuple[Any, ...], feature: str | None, order: tuple[Any, ...], codes: Codes
) -> dict[str, Any]:
    more = {"order": [json_value(label) for label in order], "missing_codes": list(codes)}
    return {"format": FORMAT, "kind": "bands"} | _write(segments, labels, feature) | more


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


def saved_rule(text: str | bytes) -> dict[str, Any]:
    """The rule's object in a saved rule or a saved result, if this release reads its format."""
    saved = parsed(text)
    return checked_format(saved.get("rule", saved) if isinstance(saved, dict) else saved)


def checked_format(saved: Any) -> dict[str, Any]:
    if not isinstance(saved, dict):
        raise InputError(f"A saved rule must be a JSON object; got {shown(saved)}.")
    if "rule_out" in saved:  # from release 0.1
        raise InputError("This is a grey zone. Each of its fields 'rule_out' and 'rule_in' is a saved rule.")
    version = saved.get("format", 1)
    if type(version) is not int or not 1 <= version <= FORMAT:
        later = type(version) is int and version > FORMAT
        raise InputError(
            f"The rule has format {shown(version)}, and this release reads formats 1 to {FORMAT}."
            + (" Upgrade maxwidth to open it." if later else "")
        )
    return saved


def kind_of_saved(saved: dict[str, Any]) -> Any:
    """Format 1 names no kind, and holds cuts."""
    if saved.get("format", 1) > 1 and "kind" not in saved:
        raise InputError(f"The saved rule has format {saved['format']}, but lacks the field 'kind'.")
    return saved.get("kind", "cuts")


def check_fields(saved: dict[str, Any], required: Sequence[str], optional: Sequence[str] = ()) -> None:
    if lacking := [field for field in required if field not in saved]:
        raise InputError(f"The saved rule lacks the field {listed(lacking)}.")
    if unknown := [field for field in saved if field not in (*required, *optional)]:
        raise InputError(
            f"The saved rule has the unknown field {listed(unknown)}; it may have {listed([*required, *optional])}."
        )


def read_cuts(saved: dict[str, Any]) -> Segments:
    later = ("kind", "missing_codes") if saved.get("format", 1) > 1 else ()
    check_fields(saved, ("format", "cuts", "starts_positive", "labels"), (*_OPTIONAL, *later))
    return _read(saved, saved["starts_positive"])


def read_bands(saved: dict[str, Any]) -> Segments:
    check_fields(saved, ("format", "kind", "cuts", "labels"), (*_OPTIONAL, "order", "missing_codes"))
    return _read(saved, False)


def _read(saved: dict[str, Any], starts_positive: Any) -> Segments:
    cuts = _read_keys(saved["cuts"], _read_scale(saved.get("dtype")))
    return Segments.checked(cuts, starts_positive, saved.get("equal"))


def parsed(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes):
        raise InputError(f"A saved rule must be JSON text; got a {type(text).__name__}.")
    if len(text) > MOST_BYTES:
        raise InputError(f"A saved rule may have at most {MOST_BYTES // 2**20} MiB.")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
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
