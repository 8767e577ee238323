"""A rule as a Python function that needs only the standard library."""

import re

from maxwidth._base.wording import folded
from maxwidth._columns.coded import spells_a_number
from maxwidth._columns.coding import FRACTION
from maxwidth._columns.scale import Scale
from maxwidth._rules.conditions import Conditions, Switch, Vote, Votes
from maxwidth._rules.exports.lookups import Lookup
from maxwidth._rules.saved import json_value

# How pandas and NumPy print a missing time and a masked value.
_OTHER_BLANKS = ("nat", "--")

_ENDING = r"(?<=[^\W\d])\.$|\.0+$"
_SPELT = f'''def spelt(cell):
    # A category's text, and the same with letter case, spaces and the like evened out.
    if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "NaN", "NaT", "<NA>", "--")):
        return None, ""
    if getattr(cell, "tzinfo", None):
        cell = cell.replace(tzinfo=None) - cell.utcoffset()
    text = str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
    loose = " ".join(unicodedata.normalize("NFKC", text).split()).casefold()
    return text, re.sub(r"{_ENDING}", "", loose)
'''

# The lines that turn x into an exact Python number, which for times and durations is nanoseconds.
_NUMBER = """x = x.item() if hasattr(x, "item") else x
whole = isinstance(x, int) or (2**53 <= abs(float(x)) <= 2**64 and x == int(x))
x = int(x) if whole else float(x)"""

_TIME = r"""moment = datetime.fromisoformat(str(x))
since = moment - datetime(1970, 1, 1, tzinfo=moment.tzinfo and timezone.utc)
nanoseconds = re.search(r"\.\d{6}(\d{3})", str(x))
x = since // timedelta(microseconds=1) * 1000 + (int(nanoseconds[1]) if nanoseconds else 0)"""

_DURATION = """if hasattr(x, "astype"):
    x = int(x.astype("m8[ns]").astype("int64"))
else:
    x = x // timedelta(microseconds=1) * 1000 + getattr(x, "nanoseconds", 0)"""


def python_function(rule: Conditions | Switch, column: str) -> str:
    plain = rule.otherwise if isinstance(rule, Switch) else rule
    in_group = f" in a group of {rule.by!r}" if isinstance(rule, Switch) else ""
    missing = repr(json_value(plain.if_missing))
    lines = [f"# The label for a value of {column!r}{in_group}, or {missing} if it is missing."]
    lines += _reading(plain, missing)
    if isinstance(rule, Switch) and rule.ranges:
        ranges, cases = rule.numbered
        lines += [
            "",
            "def range_of(x):",
            *_indented([*_reading(ranges, str(len(cases))), *_tests(ranges)]),
            "",
        ]
        for number, own in enumerate(cases, 1):
            lines += [f"if range_of(group) == {number}:", *_indented(_tests(own))]
    elif isinstance(rule, Switch):
        lines += _looked_up(Lookup.of_groups(rule, lambda own: "\n".join(_tests(own))), "group")
    else:
        lines += _tests(rule)
    has_names = (isinstance(rule, Switch) and not rule.ranges) or bool(plain.coding.levels)
    return _module("x, group" if isinstance(rule, Switch) else "x", lines, [plain.cuts.scale], has_names)


def python_votes(rule: Votes) -> str:
    """Each condition, or each item, is a function inside the one that is exported."""
    answer = "total" if rule.at_least is None else "label"
    votes, vote = ("points", "item") if rule.are_points else ("met", "meets")
    lines = [
        f"# The {answer} for a row, which is a mapping from the names of columns to values.",
        f"{votes} = []",
    ]
    for one in rule.votes:
        lines += [
            "",
            f"def {vote}(x):",
            *_indented(_vote(one)),
            "",
            f"{votes}.append({vote}(row[{one.feature!r}]))",
        ]
    lines += _added_up(rule) if rule.are_points else _counted(rule)
    scales = [one.test.cuts.scale for one in rule.votes if isinstance(one.test, Conditions)]
    has_names = any(Lookup.of_vote(one, "", "") for one in rule.votes)
    return _module("row", lines, scales, has_names)


def _counted(rule: Votes) -> list[str]:
    negative, positive = (repr(json_value(label)) for label in rule.labels)
    lines = [f"if met.count(1) >= {rule.at_least}:", f"    return {positive}"]
    if any(one.if_missing is None or one.coding.levels for one in rule.votes):
        lines.append(f"if met.count(1) + met.count(None) >= {rule.at_least}:  # a blank would decide")
        lines.append("    return None")
    return [*lines, f"return {negative}"]


def _added_up(rule: Votes) -> list[str]:
    lines = ["if None in points:  # a blank that has no points", "    return None"]
    if rule.at_least is None:
        return [*lines, "return sum(points)"]
    negative, positive = (repr(json_value(label)) for label in rule.labels)
    return [*lines, f"return {positive} if sum(points) >= {rule.at_least} else {negative}"]


def _module(arguments: str, body: list[str], scales: list[Scale], has_names: bool) -> str:
    has_times = any(scale.is_datetime for scale in scales)
    imports = {
        "import re": has_times or has_names,
        "import unicodedata": has_names,
        "from datetime import datetime, timedelta, timezone": has_times,
        "from datetime import timedelta": not has_times and any(scale.unit for scale in scales),
    }
    head = "\n".join(line for line, is_needed in imports.items() if is_needed)
    inner = [*_SPELT.split("\n"), *body] if has_names else body
    function = "\n".join([f"def predict({arguments}):", *_indented(inner)])
    return f"{head}\n\n\n{function}\n".lstrip()


def _vote(vote: Vote) -> list[str]:
    missing = str(vote.if_missing)
    if lookup := Lookup.of_vote(vote, missing, "None"):
        return _looked_up(lookup, "x", "return ")
    assert isinstance(vote.test, Conditions)
    return [*_reading(vote.test, missing), *_tests(vote.test)]


def _reading(rule: Conditions, missing: str) -> list[str]:
    """The lines that return `missing` if x is no reading, and otherwise make it a number."""
    scale, coding = rule.cuts.scale, rule.coding
    if coding.levels:
        return []
    words = (*(text for text in coding.missing_texts if not spells_a_number(text)), *_OTHER_BLANKS)
    lines = [f"if x is None or str(x).strip().lower() in {words!r}:", f"    return {missing}"]
    texts = [code.strip().lower() for code in coding.codes if isinstance(code, str) and spells_a_number(code)]
    if texts:
        lines += [f"if isinstance(x, str) and x.strip().lower() in {texts!r}:", f"    return {missing}"]
    if coding.per_cent:
        exponent = ' + "e-2"' if coding.per_cent == FRACTION else ""
        lines += ['if str(x).strip().endswith("%"):', f'    x = x.strip("% "){exponent}']
    lines += (_TIME if scale.is_datetime else _DURATION if scale.unit else _NUMBER).splitlines()
    if codes := [int(code) if code.denominator == 1 else float(code) for code in rule.coded.amounts()]:
        lines += [f"if x in {codes!r}:", f"    return {missing}"]
    return lines


def _looked_up(lookup: Lookup, cell: str, prefix: str = "") -> list[str]:
    """An outcome is some lines or, after the `prefix`, a value."""
    lines = [f"text, loose = spelt({cell})"]
    for match in lookup.matches(_folded):
        ways = (("text", match.exact), ("loose", match.loose))
        tests = [f"{name} in {texts!r}" for name, texts in ways if texts]
        lines += [f"if {' or '.join(tests)}:", *_indented(f"{prefix}{match.outcome}".split("\n"))]
    return [*lines, *f"{prefix}{lookup.otherwise}".split("\n")]


def _folded(text: str) -> list[str]:
    return [re.sub(_ENDING, "", folded(text))]


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines]


def _tests(rule: Conditions) -> list[str]:
    if rule.coding.levels:
        missing = repr(json_value(rule.if_missing))
        levels = Lookup.of_levels(rule, lambda label: repr(json_value(label)), missing, "None")
        return _looked_up(levels, "x", "return ")
    *labels, last = (repr(json_value(label)) for label in rule.outcomes)
    lines = []
    for key, above, label in zip(rule.cuts.keys, rule.cuts.equal_above, labels, strict=True):
        lines += [f"if x {'<' if above else '<='} {_cut(key, rule.cuts.scale)}", f"    return {label}"]
    return [*lines, f"return {last}"]


def _cut(key: float, scale: Scale) -> str:
    if scale.is_float:
        return f"{float(key)!r}:"
    return f"{scale.amount(key)}:" + (f"  # {scale.text(key)}" if scale.unit else "")
