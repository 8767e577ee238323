"""Put the library's stops and notices to someone who sees a page, and no arguments."""

import re
from collections.abc import Iterator
from typing import Any

from maxwidth._app.form import QUESTIONS
from maxwidth._app.request import can_be_answered
from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._show.spelling import with_words

_LABELS = {one.name: one.label for question in QUESTIONS.values() for one in question.fields}
# What a way's button says, where its own words are only a condition.
_ACTIONS = {
    "negative": "count them as negative",
    "categories": "treat them as names",
    "independent": "go on",
    "cluster": "group the rows by that column",
    "counts": "count them so",
    "sample_weight": "weigh the rows",
    "pos_label": "take it as the event",
}
_WHOLE_ANSWERS = {"missing": "Leave those out as missing", "real": "Keep those as real readings"}
_QUESTIONS = {
    "sheet": "Which sheet should be read?",
    "encoding": "If it is text, in which language or encoding was it saved?",
    "decimal": "How are its numbers written?",
    "dates": "How are its dates written?",
    "pos_label": "Which value is it?",
}


def in_plain_words(message: str) -> str:
    def words(argument: str) -> str:
        return f"“{_LABELS[argument]}”" if argument in _LABELS else argument.replace("_", " ")

    return with_words(message, words)


def stop_of(error: InputError, fields: list[str]) -> dict[str, Any]:
    """A message, and a button for each answer that the page can give: in one of its `fields`, or beside them."""
    if isinstance(error, ChoiceError):
        message, *ways = error.args
        ways = [way._replace(when=_on_a_button(way)) for way in ways]
    else:
        message, ways = str(error), list(_offered(error))
    if ways:  # whose buttons take the place of the sentences that name arguments
        sentences = re.split(r"(?<=[.?]) (?=[A-Z])", message)
        message = " ".join(one for one in sentences if in_plain_words(one) == one) or message
    buttons = [
        {
            "words": way.when,
            "argument": way.argument,
            "value": None if way.value is ... else way.value,
            "column": way.column,
            "is_field": way.argument in fields,
        }
        for way in ways
        if way.argument in fields or (can_be_answered(way.argument) and way.value is not ...)
    ]
    question = _QUESTIONS.get(ways[0].argument if ways else "", "What should be done?")
    return {"message": in_plain_words(message), "question": question, "buttons": buttons}


def _on_a_button(way: Way) -> str:
    if way.argument == "by":
        return f"Group them by ranges, at {' and '.join(map(str, way.value))}"
    if way.argument in _WHOLE_ANSWERS:
        return _WHOLE_ANSWERS[way.argument]
    if way.when.startswith("To "):
        return way.when[3:4].upper() + way.when[4:]
    return f"{way.when}: {_ACTIONS.get(way.argument, 'go on')}"


def _offered(error: BaseException | None) -> Iterator[Way]:
    """An error that names a file was raised in the place of the one that knew the answers."""
    while isinstance(error, InputError):
        yield from error._ways
        error = error.__context__
