"""A rule as an Excel formula."""

import math
import re
from collections.abc import Mapping
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._rules.conditions import Conditions, Switch, Vote, Votes
from maxwidth._rules.exports.sql_numbers import may_be_for_booleans
from maxwidth._rules.segments import Segments

# Excel's own limits.
_MOST_NESTED, _LONGEST_FORMULA, _LONGEST_TEXT = 64, 8192, 255
_LAST_COLUMN, _LAST_ROW = "XFD", 1_048_576
_DAYS_BEFORE_1970 = 25_569
_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})")
# A sheet as a formula may hold it: in quotes, or one word, perhaps after a [workbook].
_SHEET = re.compile(r"'([^']|'')+'|(\[[\w.]+\])?[^\W\d][\w.]*")


def excel_formula(rule: Conditions | Switch, column: str | None, group_column: str | None) -> str:
    return _checked(_formula(rule, column, group_column, '""'))


def excel_votes(rule: Votes, columns: Mapping[str, str]) -> str:
    features = list(dict.fromkeys(one.feature for one in rule.votes))
    if len(features) > 26 or (columns and len(columns) < len(features)):
        raise InputError(f"For Excel, give the cell or the table's column of each of {listed(features)}.")

    def vote(one: Vote) -> str:
        column, missing = columns.get(one.feature), str(int(bool(one.if_missing)))
        cell = (
            _reference(column, one.feature) if column else f"{chr(ord('A') + features.index(one.feature))}2"
        )
        if isinstance(one.test, Conditions):
            return _formula(
                one.test._replace(feature=one.feature if column else None), column or cell, None, missing
            )
        tests = ",".join(_is_named(cell, name) for name in one.test)
        return f"IF({_is_named(cell, None)},{missing},{f'IF(OR({tests}),1,0)' if tests else 0})"

    negative, positive = map(_label, rule.labels)
    return _checked(f"IF({'+'.join(map(vote, rule.votes)) or 0}>={rule.at_least},{positive},{negative})")


def _formula(rule: Conditions | Switch, column: str | None, group_column: str | None, missing: str) -> str:
    plain, cases = (rule.otherwise, rule.cases) if isinstance(rule, Switch) else (rule, {})
    every = [*cases.values(), plain]
    depth = max(place + len(one.cuts.keys) for place, one in enumerate(every, 1)) + len(plain.coded.keys[:1])
    if depth > _MOST_NESTED:
        size = f"{len(cases):,} groups" if cases else f"{len(plain.cuts.keys):,} cuts"
        raise InputError(f"Excel nests at most {_MOST_NESTED} functions, and the rule has {size}.")
    cell = _reference(column, plain.feature) if column else "A2"
    present, (value, codes) = f"ISNUMBER({cell})", _comparable(plain.coded, cell)
    if all(may_be_for_booleans(one.cuts) for one in every):  # to Excel, TRUE and FALSE are no numbers
        present, value = f"OR({present},ISLOGICAL({cell}))", f"{value}*1"

    def nested(own: Conditions) -> str:
        *labels, formula = map(_label, own.outcomes)
        cuts = _comparable(own.cuts, cell)[1]
        for cut, above, label in reversed(list(zip(cuts, own.cuts.equal_above, labels, strict=True))):
            formula = f"IF({value}{'<' if above else '<='}{cut},{label},{formula})"
        return formula

    formula = nested(plain)
    if isinstance(rule, Switch):
        group = _reference(group_column, rule.by) if group_column else "B2"
        for name, own in reversed(cases.items()):
            formula = f"IF({_is_named(group, name)},{nested(own)},{formula})"
    if codes:
        formula = f"IF(OR({','.join(f'{value}={code}' for code in codes)}),{missing},{formula})"
    return f"IF({present},{formula},{missing})"


def _is_named(cell: str, name: Any) -> str:
    """= would ignore the letter case."""
    spelt = "" if name is None else str(name).upper() if isinstance(name, bool) else str(name)
    return f"EXACT({cell},{_label(name if type(name) is float else spelt)})"


def _checked(formula: str) -> str:
    formula = f"={formula}"
    if len(formula) > _LONGEST_FORMULA:
        raise InputError(
            f"Excel takes formulas of at most {_LONGEST_FORMULA:,} characters; this has {len(formula):,}."
        )
    return formula


def _reference(column: str, feature: str | None) -> str:
    """A cell, or a table's column. A name like CA125 is a column if it is the feature's, or follows an @."""
    if feature not in (column, column.upper()):
        if column.startswith("@") and _cell(column[1:]):
            column = column[1:]
        elif cell := _cell(column):
            return cell
    return "[@[{}]]".format(re.sub(r"[][#'@]", r"'\g<0>", column))


def _cell(text: str) -> str | None:
    """A cell such as b2 or My Sheet!$B$2, as a formula spells it. None if Excel has no such cell."""
    sheet, mark, cell = text.rpartition("!")
    found = _CELL.fullmatch(cell)
    if not found or (mark and not sheet):
        return None
    if found[1].upper().rjust(3) > _LAST_COLUMN or int(found[2]) > _LAST_ROW:
        return None
    if sheet and (not _SHEET.fullmatch(sheet) or _CELL.fullmatch(sheet)):
        sheet = "'{}'".format(sheet.replace("'", "''"))
    return sheet + mark + cell.upper()


def _comparable(segments: Segments, cell: str) -> tuple[str, list[str]]:
    scale = segments.scale
    if scale.is_float:
        return cell, [scale.text(key).upper() for key in segments.keys]
    # A cell holds a time as a fraction of a day, which is exact only once rounded to milliseconds.
    milliseconds = [amount / NANOSECONDS["ms"] for amount in segments.amounts()]
    if not scale.unit or scale.timezone or any(amount.denominator > 1 for amount in milliseconds):
        raise InputError(
            "Excel keeps 15 digits, whole milliseconds and no time zones, so it cannot hold these cuts. "
            "Export to 'sql' or 'python'."
        )
    origin = _DAYS_BEFORE_1970 * 86_400_000 if scale.is_datetime else 0
    return f"ROUND({cell}*86400000,0)", [str(int(amount) + origin) for amount in milliseconds]


def _label(label: Any) -> str:
    if isinstance(label, int) or (isinstance(label, float) and math.isfinite(label)):
        return str(label).upper()
    text = str(label)
    parts = [text[start : start + _LONGEST_TEXT] for start in range(0, len(text) or 1, _LONGEST_TEXT)]
    return "&".join('"{}"'.format(part.replace('"', '""')) for part in parts)
