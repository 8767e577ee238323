"""A rule as an Excel formula."""

import math
import re
from collections.abc import Mapping
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any

from maxwidth._base.errors import InputError
from maxwidth._base.wording import listed, shown
from maxwidth._columns.coding import POINTS
from maxwidth._columns.durations import NANOSECONDS
from maxwidth._rules.conditions import Conditions, Switch, Vote, Votes
from maxwidth._rules.exports.lookups import Lookup
from maxwidth._rules.exports.sql_numbers import may_be_for_booleans
from maxwidth._rules.segments import Segments

# Excel's own limits.
_MOST_NESTED, _LONGEST_FORMULA, _LONGEST_TEXT = 64, 8192, 255
_LAST_COLUMN, _LAST_ROW = "XFD", 1_048_576
# A cell holds a time as a fraction of a day, which is exact only once rounded to milliseconds. A workbook counts its
# days from 1900 or from 1904, and DATE knows which.
_SINCE_1970 = "ROUND(({}-DATE(1970,1,1))*86400000,0)"
_CELL = re.compile(r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,6})")
# A sheet as a formula may hold it: in quotes, or one word, perhaps after a [workbook].
_SHEET = re.compile(r"'([^']|'')+'|(\[[\w.]+\])?[^\W\d][\w.]*")


def excel_formula(rule: Conditions | Switch, column: str | None, group_column: str | None) -> str:
    plain = rule.otherwise if isinstance(rule, Switch) else rule
    cell = _reference(column, plain.feature) if column else "A2"
    if not isinstance(rule, Switch):
        formula = _if_present(_labelled(rule, cell, [rule]), cell, [rule], _if_missing(rule))
        return _checked(formula, f"{len(rule.cuts.keys):,} cuts")
    group = _reference(group_column, rule.by) if group_column else "B2"
    if _place(group) == _place(cell):
        raise InputError(
            f"{cell} cannot hold both the value and its group. Name the group's cell in group_column."
        )
    every = [*rule.cases.values(), plain]
    if rule.ranges:
        ranges, cases = rule.numbered
        number = _if_present(_labelled(ranges, group, [ranges]), group, [ranges], _if_missing(ranges))
        formula = f"CHOOSE({number},{','.join(_labelled(own, cell, every) for own in cases)})"
    else:
        formula = _looked_up(Lookup.of_groups(rule, lambda own: _labelled(own, cell, every)), group)
    return _checked(_if_present(formula, cell, every, '""'), f"{len(rule.cases):,} groups")


def excel_votes(rule: Votes, columns: Mapping[str, str]) -> str:
    features = list(dict.fromkeys(one.feature for one in rule.votes))
    if len(columns) < len(features) and (columns or len(features) > 26):
        raise InputError(f"For Excel, give the cell or the table's column of each of {listed(features)}.")
    cells = {
        name: _reference(columns[name], name) if columns else f"{chr(ord('A') + place)}2"
        for place, name in enumerate(features)
    }
    if len(set(map(_place, cells.values()))) < len(cells):
        raise InputError(f"Each of {listed(features)} needs its own cell; got {listed(cells.values())}.")

    def total(if_unknown: str) -> str:
        return "+".join(_vote(one, cells[one.feature], if_unknown) for one in rule.votes) or "0"

    if rule.are_points:
        formula = total("NA()")
        if rule.at_least is not None:
            formula = f"IF({formula}>={rule.at_least},{_label(rule.labels[1])},{_label(rule.labels[0])})"
        return _checked(f'IFERROR({formula},"")', f"{len(rule.votes):,} items")
    negative, positive = map(_label, rule.labels)
    least, most = total("0"), total("1")
    if most != least:  # a blank may decide
        negative = f'IF({most}>={rule.at_least},"",{negative})'
    return _checked(f"IF({least}>={rule.at_least},{positive},{negative})", f"{len(rule.votes):,} conditions")


def _vote(vote: Vote, cell: str, if_unknown: str) -> str:
    missing = if_unknown if vote.if_missing is None else str(vote.if_missing)
    if lookup := Lookup.of_vote(vote, missing, if_unknown):
        return _looked_up(lookup, cell)
    assert isinstance(vote.test, Conditions)
    return _if_present(_labelled(vote.test, cell, [vote.test]), cell, [vote.test], missing)


def _labelled(rule: Conditions, cell: str, every: list[Conditions]) -> str:
    """The label of a cell that has a reading. `every` has all the conditions that read it."""
    if rule.coding.levels:
        return _looked_up(Lookup.of_levels(rule, _label, _if_missing(rule), '""'), cell)
    *labels, formula = map(_label, rule.outcomes)
    value = _reading(cell, every)[1]
    cuts = _literals(rule.cuts, rule.coding.per_cent == POINTS)
    for cut, above, label in reversed(list(zip(cuts, rule.cuts.equal_above, labels, strict=True))):
        formula = f"IF({value}{'<' if above else '<='}{cut},{label},{formula})"
    return formula


def _if_missing(rule: Conditions) -> str:
    return '""' if rule.if_missing is None else _label(rule.if_missing)


def _if_present(formula: str, cell: str, every: list[Conditions], missing: str) -> str:
    rule = every[-1]
    if rule.coding.levels:
        return formula
    present, value = _reading(cell, every)
    in_points = rule.coding.per_cent == POINTS
    codes = dict.fromkeys([*_literals(rule.coded, False), *_literals(rule.coded, in_points)])
    if codes:
        formula = f"IF(OR({','.join(f'{value}={code}' for code in codes)}),{missing},{formula})"
    return f"IF({present},{formula},{missing})"


def _reading(cell: str, every: list[Conditions]) -> tuple[str, str]:
    """Whether a cell has a reading, and that reading as a number."""
    scale = every[-1].cuts.scale
    if scale.unit:
        milliseconds = _SINCE_1970.format(cell) if scale.is_datetime else f"ROUND({cell}*86400000,0)"
        return f"ISNUMBER({cell})", milliseconds
    if every[-1].coding.per_cent:  # the text 7.5% too
        return f'ISNUMBER(VALUE({cell}&""))', f"VALUE({cell})"
    if all(may_be_for_booleans(one.cuts) for one in every):  # to Excel, TRUE and FALSE are no numbers
        return f"OR(ISNUMBER({cell}),ISLOGICAL({cell}))", f"{cell}*1"
    return f"ISNUMBER({cell})", cell


def _looked_up(lookup: Lookup, cell: str) -> str:
    if zoned := [moment for moment in lookup.moments if moment.tzinfo]:
        raise InputError(
            f"Excel has no time zones, so it cannot match {shown(str(zoned[0]))}. Export to 'sql' or 'python'."
        )
    formula = lookup.otherwise
    for match in reversed(lookup.matches(lambda text: [re.sub(" +", " ", text.strip(" ")).lower()])):
        tests = [f"{_loosely(cell)}={texts}" for texts in _arrays(match.loose)]
        tests += [f'EXACT(IFERROR({cell}&"",""),{texts})' for texts in _arrays(match.exact)]
        tests += [f"IFERROR({_holds(cell, value)},FALSE)" for value in match.values]
        formula = f"IF({_any(tests)},{match.outcome},{formula})"
    return formula


def _loosely(cell: str) -> str:
    """An error such as #N/A is a blank."""
    return f'IFERROR(LOWER(TRIM({cell})),"")'


def _arrays(texts: list[str]) -> list[str]:
    """One array can have more terms than OR, but none that is written in parts."""
    short = [_label(text) for text in texts if len(text) <= _LONGEST_TEXT]
    long = [_label(text) for text in texts if len(text) > _LONGEST_TEXT]
    return [f"{{{','.join(short)}}}", *long] if len(short) > 1 else [*short, *long]


def _any(tests: list[str]) -> str:
    return tests[0] if len(tests) == 1 and "{" not in tests[0] else f"OR({','.join(tests)})"


def _holds(cell: str, value: bool | float | datetime) -> str:
    """Excel prints these in its own language, and a time as a number. = would take a blank for FALSE."""
    if not isinstance(value, datetime):
        return f"EXACT({cell},{_label(value)})"
    if value.time() == time():
        return f"{cell}=DATE({value.year},{value.month},{value.day})"
    return f"{_SINCE_1970.format(cell)}={round((value - datetime(1970, 1, 1)) / timedelta(milliseconds=1))}"


def _checked(formula: str, size: str) -> str:
    formula = f"={formula}"
    brackets = re.findall(r'"[^"]*"|\[@\[(?:\'.|[^]])*\]\]|\'[^\']*\'|([()])', formula)
    if max(accumulate({"(": 1, ")": -1, "": 0}[one] for one in brackets), default=0) > _MOST_NESTED:
        raise InputError(f"Excel nests at most {_MOST_NESTED} functions, and the rule has {size}.")
    if len(formula) > _LONGEST_FORMULA:
        raise InputError(
            f"Excel takes formulas of at most {_LONGEST_FORMULA:,} characters; this has {len(formula):,}."
        )
    return formula


def _place(reference: str) -> str:
    return reference.replace("$", "").casefold()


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


def _literals(segments: Segments, in_points: bool) -> list[str]:
    """A cell that shows 7.5% holds 0.075."""
    scale = segments.scale
    if scale.is_float:
        texts = map(scale.text, segments.keys)
        return [str(Decimal(text).scaleb(-2)) if in_points else text.upper() for text in texts]
    milliseconds = [amount / NANOSECONDS["ms"] for amount in segments.amounts()]
    if not scale.unit or scale.timezone or any(amount.denominator > 1 for amount in milliseconds):
        raise InputError(
            "Excel keeps 15 digits, whole milliseconds and no time zones, so it cannot hold these cuts. "
            "Export to 'sql' or 'python'."
        )
    return [str(int(amount)) for amount in milliseconds]


def _label(label: Any) -> str:
    if isinstance(label, int) or (isinstance(label, float) and math.isfinite(label)):
        return str(label).upper()
    text = str(label)
    parts = [text[start : start + _LONGEST_TEXT] for start in range(0, len(text) or 1, _LONGEST_TEXT)]
    return "&".join('"{}"'.format(part.replace('"', '""')) for part in parts)
