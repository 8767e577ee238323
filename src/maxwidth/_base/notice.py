"""`Notice`, a remark on a result."""

from typing import Self


class Notice(str):
    """A sentence about a result that deserves a second look, with a code for its kind.

    It is a `str`, and compares, prints and goes into JSON as its sentence does.

    Attributes
    ----------
    code
        The kind of notice, such as "rows_missing". A program should test this, since the wording may change.
    in_a_report
        The wording for a report, which others will read. It quotes no row and names no folder.

    Examples
    --------
    >>> notice = Notice("title_rows", "Row 1 is a title: 'Ward 7'.", "Row 1 is a title.")
    >>> notice.code, notice.in_a_report
    ('title_rows', 'Row 1 is a title.')
    """

    __module__ = "maxwidth"

    code: str
    in_a_report: str

    def __new__(cls, code: str, sentence: str, in_a_report: str | None = None) -> Self:
        notice = super().__new__(cls, sentence)
        notice.code = code
        notice.in_a_report = str(sentence) if in_a_report is None else in_a_report
        return notice

    def _within(self, code: str, before: str, after: str = "") -> "Notice":
        """A longer notice that has this one in it, in both wordings. An f-string would lose that for a report."""
        parts = before, self, after
        return Notice(code, "".join(parts), "".join(getattr(part, "in_a_report", part) for part in parts))

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str]]:
        return type(self), (self.code, str(self), self.in_a_report)
