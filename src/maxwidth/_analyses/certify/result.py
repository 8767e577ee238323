"""`Validation`: the certificate of a rule that was given, as a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from typing import TYPE_CHECKING, Any, Self

from maxwidth._analyses.bands.result import RiskBands
from maxwidth._analyses.cutoff.result import Fit
from maxwidth._analyses.groups.differences import GroupDifferences
from maxwidth._analyses.groups.differences_section import differences_section
from maxwidth._analyses.groups.each_group import Group
from maxwidth._analyses.panel.result import PanelFit
from maxwidth._analyses.score.result import ScoreFit
from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.text_layout import Notes, Part, TextTable
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.roc import Auc
from maxwidth._rules.cuts import Rule
from maxwidth._rules.panel import Panel
from maxwidth._rules.score import Score
from maxwidth._show.brief import HEADLINE, headline_cells
from maxwidth._show.development import development_sections
from maxwidth._show.page import Page, Section
from maxwidth._show.result import Result
from maxwidth._show.small_groups import shown_group

if TYPE_CHECKING:
    import polars


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Validation(Result, Certificate):
    """How a given yes/no rule does on some rows. It is a `Certificate`, so `.sensitivity.bound` and the rest are here.

    Attributes
    ----------
    rule, certificate, notices
        As in `Fit`.
    groups
        With `by`, the `Certificate` in each group.
    differences
        With `by`, the `GroupDifferences`.
    bands, auc
        As in `ScoreFit`. Only a score has `bands`, and a panel has no `auc`.
    """

    __module__ = "maxwidth"
    _hold_columns = ("_by",)

    _judged: Fit | PanelFit | ScoreFit
    _by: str | None = None
    _tried: tuple[tuple[Any, ...], ...] = ()  # each `Group`, as a plain tuple
    differences: GroupDifferences | None = None

    @classmethod
    def _of(
        cls,
        judged: Fit | PanelFit | ScoreFit,
        by: str | None = None,
        groups: Sequence[Group[Fit, Certificate]] = (),
        differences: GroupDifferences | None = None,
    ) -> Self:
        return cls(
            **vars(judged.certificate),
            differences=differences,
            _judged=judged,
            _by=by,
            _tried=tuple(map(tuple, groups)),
            _censored=judged._censored,
        )

    @property
    def rule(self) -> Rule | Panel | Score:
        return self._judged.rule

    @property
    def certificate(self) -> Certificate:
        return self._judged.certificate

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self._judged.notices

    @property
    def bands(self) -> RiskBands | None:
        return getattr(self._judged, "bands", None)

    @property
    def auc(self) -> Auc | None:
        return getattr(self._judged, "auc", None)

    @property
    def groups(self) -> dict[Any, Certificate]:
        return {group.name: group.pooled for group in self._groups if group.pooled}

    @property
    def _groups(self) -> list[Group[Fit, Certificate]]:
        return list(starmap(Group, self._tried))

    def candidates(self) -> "polars.DataFrame":
        """As `Fit.candidates`, on these rows."""
        if not isinstance(self._judged, Fit):
            raise InputError("Only a rule on one column has a table of every cut.")
        return self._judged.candidates()

    @property
    def _outcome(self) -> str | None:
        return self._judged._outcome

    def to_dict(self) -> dict[str, Any]:
        saved = self._judged.to_dict()
        if self._by is None:
            return saved
        groups = [
            {
                "group": one.saved_name,
                "certificate": one.pooled and one.pooled.to_dict(),
                "reason": one.reason,
            }
            for one in self._groups
        ]
        return saved | {
            "by": self._by,
            "groups": groups,
            "differences": self.differences and self.differences.to_dict(),
        }

    def _page(self) -> Page:
        page = self._judged._page()
        after = [*development_sections(self._development), *page.after]
        if self._by is not None:
            methods = f"The rule was also evaluated in each group of {self._by}."
            after.append(Section("Groups", _groups_summary(self._by, self._groups), methods))
            if self.differences:
                after.append(differences_section(self.differences, self._by, "at that cut", with_rates=True))
        return replace(page, after=after)

    def __repr__(self) -> str:
        return f"<Validation of: {self.rule._sentence()}>"

    def __eq__(self, other: object) -> bool:
        """As certificates."""
        return self.certificate == (other.certificate if isinstance(other, Validation) else other)

    def __hash__(self) -> int:
        return hash(self.certificate)


def _groups_summary(by: str, groups: Sequence[Group[Fit, Certificate]]) -> list[Part]:
    rows = [
        [
            shown_group(group.name, own.rows),
            *(f"{count:,}" for count in (own.rows, own.tp + own.fn)),
            *headline_cells(own),
        ]
        for group in groups
        if (own := group.pooled)
    ]
    return [
        "The rule in each group; each figure is followed by its limit, which holds on its own",
        TextTable([[by, "rows", "positives", *HEADLINE], *rows], "<>>>>>"),
        Notes([group.lacking("figures", by) for group in groups if group.reason]),
    ]
