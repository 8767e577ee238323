"""Work out the formulas that the export writes, as Excel does."""

import ast
import math
import operator
import re
from datetime import date, datetime, timedelta
from functools import cache

ERROR = object()  # such as #N/A
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.GtE: operator.ge,
}


class Failure(Exception):
    pass


def in_excel(formula, *cells, from_1904=False):
    """The formula's value where A2, B2 and so on hold these cells. None is an empty one."""
    origin = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)

    def stored(cell):
        if isinstance(cell, date):
            cell = datetime.fromisoformat(cell.isoformat()) - origin
        if isinstance(cell, float) and math.isnan(cell):
            return ERROR
        return cell / timedelta(days=1) if isinstance(cell, timedelta) else cell

    names = {f"{chr(ord('A') + place)}2": stored(cell) for place, cell in enumerate(cells)}
    names |= {"TRUE": True, "FALSE": False}

    def attempt(node):
        try:
            return value(node)
        except Failure:
            return ERROR

    def call(name, first, *rest):
        if name == "IF":
            return value(rest[0] if value(first) else rest[1])
        if name == "IFERROR":
            return value(rest[0]) if (found := attempt(first)) is ERROR else found
        if name in ("ISNUMBER", "ISLOGICAL"):
            return type(attempt(first)) in ((bool,) if name == "ISLOGICAL" else (int, float))
        assert len(rest) < 255, "Excel takes at most 255 arguments"
        arguments = [value(node) for node in (first, *rest)]
        return stored(date(*arguments)) if name == "DATE" else _FUNCTIONS[name](*arguments)

    def value(node):
        match node:
            case ast.Name(name):
                if names[name] is ERROR:
                    raise Failure
                return names[name]
            case ast.Call(ast.Name("NA"), []):
                raise Failure
            case ast.Call(ast.Name(name), arguments):
                return call(name, *arguments)
            case ast.Set(items):
                return [value(item) for item in items]
            case ast.BinOp(left, ast.BitAnd(), right):
                return _text(value(left)) + _text(value(right))
            case ast.Compare(left, [ast.Eq()], [right]):
                return _each(_equal, value(left), value(right))
            case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                return _OPERATORS[type(sign)](_number(value(left)), _number(value(right)))
        return ast.literal_eval(node)

    return value(_parsed(formula))


@cache
def _parsed(formula):
    """Excel's syntax is near enough to Python's."""

    def translated(found):
        return "==" if found[0] == "=" else repr(found[1].replace('""', '"'))

    return ast.parse(re.sub(r'"((?:[^"]|"")*)"|(?<![<>])=', translated, formula[1:]), mode="eval").body


def _text(cell):
    if isinstance(cell, bool):
        return str(cell).upper()
    return "" if cell is None else cell if isinstance(cell, str) else f"{cell:.15G}"


def _number(cell):
    if not isinstance(cell, str):
        return cell or 0
    if not re.fullmatch(r"[-+]?\d+\.?\d*(E[-+]?\d+)? ?%?", text := cell.strip().upper()):
        raise Failure
    return float(text.strip("% ") + "e-2") if text.endswith("%") else float(text)


def _equal(left, right):
    if isinstance(left, str) or isinstance(right, str):
        return type(left) is type(right) and left.lower() == right.lower()
    return (left or 0) == (right or 0)


def _each(test, left, right):
    return [test(left, one) for one in right] if isinstance(right, list) else test(left, right)


_FUNCTIONS = {
    "CHOOSE": lambda place, *values: values[int(place) - 1],
    "OR": lambda *tests: any(any(test) if isinstance(test, list) else test for test in tests),
    "EXACT": lambda left, right: _each(lambda one, other: _text(one) == _text(other), left, right),
    "LOWER": lambda cell: _text(cell).lower(),
    "TRIM": lambda cell: re.sub(" +", " ", _text(cell).strip(" ")),
    "VALUE": _number,
    "ROUND": round,
}
