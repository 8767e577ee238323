"""A rule as a Python function that needs only the standard library."""

from maxwidth._columns.groups import spelling
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions, Switch, Votes
from maxwidth._rules.saved import json_value

_MISSING = '("nan", "NaN", "NaT", "<NA>", "--")'
_GROUP = """absent = group is None or (not isinstance(group, str) and str(group) in ("nan", "NaT", "<NA>"))
if getattr(group, "tzinfo", None):
    group = group.replace(tzinfo=None) - group.utcoffset()
group = int(group) if isinstance(group, float) and group.is_integer() else group
group = str(group) if isinstance(group, str) else str(group).removesuffix(".0")
group = None if absent else group.removesuffix("+00:00").removesuffix(" 00:00:00")"""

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


def python_function(rule: Conditions | Switch, column: str) -> str:
    plain, cases = (rule.otherwise, rule.cases) if isinstance(rule, Switch) else (rule, {})
    scale, arguments = plain.cuts.scale, "x, group" if isinstance(rule, Switch) else "x"
    imports = _TIME_IMPORTS if scale.is_datetime else _DURATION_IMPORTS if scale.unit else ""
    conversion = _TIME if scale.is_datetime else _DURATION if scale.unit else _NUMBER
    in_group = f" in a group of {rule.by!r}" if isinstance(rule, Switch) else ""
    lines = [f"# The label for a value of {column!r}{in_group}, or None if it is missing."]
    lines += _unless_missing(f"x is None or str(x) in {_MISSING}")
    if words := [code.strip().lower() for code in plain.coding.codes if isinstance(code, str)]:
        lines += _unless_missing(f"isinstance(x, str) and x.strip().lower() in {words!r}")
    lines += conversion.splitlines()
    if codes := [int(code) if code.denominator == 1 else float(code) for code in plain.coded.amounts()]:
        lines += _unless_missing(f"x in {codes!r}")
    if isinstance(rule, Switch):
        lines += _GROUP.splitlines()
    for name, own in cases.items():
        lines += [f"if group == {spelling(name)!r}:" if name is not None else "if group is None:"]
        lines += [f"    {line}" for line in _tests(own)]
    return imports + "\n    ".join([f"def predict({arguments}):", *lines, *_tests(plain)]) + "\n"


def python_votes(rule: Votes) -> str:
    """Each condition is a function inside the one that is exported."""
    imports, lines = (
        "",
        ["# The label for a row, which is a mapping from the names of columns to values.", "held = 0"],
    )
    for one in rule.votes:
        if isinstance(one.test, Conditions) and not (len(one.test.cuts.keys) or one.coding.codes):
            own = ["def meets(x):", f"    return None if x is None or str(x) in {_MISSING} else 0"]
        elif isinstance(one.test, Conditions):
            needed, _, body = python_function(one.test, one.feature).partition("def predict(x):\n")
            imports, own = max(imports, needed, key=len), ["def meets(x):", *body.splitlines()[1:]]
        else:
            answer = f"return None if group is None else group in {list(map(spelling, one.test))!r}"
            own = ["def meets(group):", *(f"    {line}" for line in (*_GROUP.splitlines(), answer))]
        lines += [
            "",
            *own,
            "",
            f"met = meets(row[{one.feature!r}])",
            f"held += {int(bool(one.if_missing))} if met is None else met",
        ]
    negative, positive = (repr(json_value(label)) for label in rule.labels)
    lines.append(f"return {positive} if held >= {rule.at_least} else {negative}")
    return imports + "def predict(row):\n" + "".join(f"    {line}\n" if line else "\n" for line in lines)


def _unless_missing(test: str) -> list[str]:
    return [f"if {test}:", "    return None"]


def _tests(rule: Conditions) -> list[str]:
    *labels, last = (repr(json_value(label)) for label in rule.outcomes)
    lines = []
    for key, above, label in zip(rule.cuts.keys, rule.cuts.equal_above, labels, strict=True):
        lines += [f"if x {'<' if above else '<='} {_cut(key, rule.cuts.scale)}", f"    return {label}"]
    return [*lines, f"return {last}"]


def _cut(key: float, scale: Scale) -> str:
    if scale.is_float:
        return f"{float(key)!r}:"
    return f"{scale.amount(key)}:" + (f"  # {scale.text(key)}" if scale.unit else "")
