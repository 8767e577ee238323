"""A rule as a Python function that needs only the standard library."""

from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions
from maxwidth._rules.saved import json_value

# The lines that turn x into an exact Python number, which for times and durations is nanoseconds.
_NUMBER = """x = x.item() if hasattr(x, "item") else x
whole = isinstance(x, int) or (2**53 <= abs(float(x)) <= 2**64 and x == int(x))
x = int(x) if whole else float(x)"""

_TIME_IMPORTS = "import re\nfrom datetime import datetime, timedelta, timezone\n\n\n"
_TIME = r"""moment = datetime.fromisoformat(str(x))
since = moment - datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone.utc)
nanoseconds = re.search(r"\.\d{6}(\d{3})", str(x))
x = since // timedelta(microseconds=1) * 1000 + (int(nanoseconds[1]) if nanoseconds else 0)"""

_DURATION_IMPORTS = "from datetime import timedelta\n\n\n"
_DURATION = """if hasattr(x, "astype"):
    x = int(x.astype("m8[ns]").astype("int64"))
else:
    x = x // timedelta(microseconds=1) * 1000 + getattr(x, "nanoseconds", 0)"""


def python_function(rule: Conditions, column: str) -> str:
    segments, scale = rule.cuts, rule.cuts.scale
    imports = _TIME_IMPORTS if scale.is_datetime else _DURATION_IMPORTS if scale.unit else ""
    conversion = _TIME if scale.is_datetime else _DURATION if scale.unit else _NUMBER
    lines = [
        f"# The label for a value of {column!r}, or None if it is missing.",
        'if x is None or str(x) in ("nan", "NaN", "NaT", "<NA>", "--"):',
        "    return None",
        *conversion.splitlines(),
    ]
    *labels, last = (repr(json_value(label)) for label in rule.outcomes)
    for key, above, label in zip(segments.keys, segments.equal_above, labels, strict=True):
        lines += [f"if x {'<' if above else '<='} {_cut(key, scale)}", f"    return {label}"]
    return imports + "\n    ".join(["def predict(x):", *lines, f"return {last}"]) + "\n"


def _cut(key: float, scale: Scale) -> str:
    if scale.is_float:
        return f"{float(key)!r}:"
    return f"{scale.amount(key)}:" + (f"  # {scale.text(key)}" if scale.unit else "")
