"""Put the library's stops and notices to someone who sees a page, and no arguments."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from maxwidth._app.form import QUESTIONS, Field
from maxwidth._app.request import can_be_answered
from maxwidth._base.errors import ChoiceError, InputError, Way
from maxwidth._base.wording import shown
from maxwidth._show.spelling import with_words

# Where two questions have a field of one name, that of the first. The page's script draws the last two.
_FIELDS = {one.name: one for question in reversed(QUESTIONS.values()) for one in question.fields} | {
    "missing": Field("missing", "A value that means missing", "text"),
    "header_row": Field("header_row", "Not read as it should be?", "text"),
}
_SENTENCE_END = re.compile(r"(?<=[.?]) (?=[A-Z])")
# What a way's button says, where its own words are only a condition.
_ACTIONS = {
    "negative": "count them as negative",
    "categories": "treat them as names",
    "independent": "go on",
    "cluster": "group the rows by that column",
    "counts": "count them so",
    "sample_weight": "weigh the rows",
}
_WHOLE_ANSWERS = {"missing": "Leave those out as missing", "real": "Keep those as real readings"}
_QUESTIONS = {
    "sheet": "Which sheet should be read?",
    "encoding": "If it is text, in which language or encoding was it saved?",
    "decimal": "How are its numbers written?",
    "dates": "How are its dates written?",
    "pos_label": "Which value is it?",
    "features": "For the time to an event, choose “Find a survival cut” above. Or else:",
}


def in_plain_words(message: str) -> str:
    """With the page's own name for each argument, up to any advice that the page has no field for."""
    first, *others = _SENTENCE_END.split(message)
    kept = takewhile(lambda sentence: _named(sentence) <= _FIELDS.keys(), others)
    message = with_words(" ".join([first, *kept]), _words)
    message = message.replace(", but x holds ", ", but the measurement holds ")
    subject, must, rest = message.partition(" must ")  # as in "margin must be 0 or more"
    return f"{_words(subject, [])}{must}{rest}" if subject in _FIELDS else message


def _named(sentence: str) -> set[str]:
    """The arguments that it names."""
    found = set()

    def note(argument: str, _: list[str]) -> str:
        found.add(argument)
        return ""

    with_words(sentence, note)
    return found


def _words(argument: str, texts: list[str]) -> str:
    if (field := _FIELDS.get(argument)) is None:
        return " ".join([argument.replace("_", " "), *texts])
    if not texts:
        return f"“{field.label}”"
    choices = dict(field.choices)
    values = (choices.get("yes" if text == "True" else text, text) for text in texts)
    return f"“{', '.join(values)}” under “{field.label}”"


def stop_of(error: InputError, fields: list[str]) -> dict[str, Any]:
    """A message, and a button for each answer that the page can give: in one of its `fields`, or beside them."""
    if isinstance(error, ChoiceError):
        message, *ways = error.args
        ways = [way._replace(when=_on_a_button(way)) for way in ways]
    else:
        message, ways = str(error), list(_offered(error))
    if ways:  # whose buttons take the place of the sentences that name arguments
        message = " ".join(one for one in _SENTENCE_END.split(message) if not _named(one)) or message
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
    if way.argument == "pos_label":
        return f"{shown(way.value)} means that it happened"
    return f"{way.when}: {_ACTIONS.get(way.argument, 'go on')}"


def _offered(error: BaseException | None) -> Iterator[Way]:
    """An error that names a file was raised in the place of the one that knew the answers."""
    while isinstance(error, InputError):
        yield from error._ways
        error = error.__context__
