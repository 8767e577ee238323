"""The answer to a further question, such as how a rule does in each group, in each form that it is given in."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from maxwidth._base.text_layout import Part


class Section(NamedTuple):
    """`data` joins the JSON, and `methods` and `findings` join the report's two paragraphs."""

    heading: str
    parts: Sequence[Part]
    data: Mapping[str, Any] | None = None
    methods: str = ""
    findings: str = ""
