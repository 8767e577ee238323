"""`PanelFit`, a panel with its evidence, and `PanelStability`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

from maxwidth._analyses.panel.page import panel_page, stability_page
from maxwidth._base.notice import Notice
from maxwidth._evidence.certificate import Certificate
from maxwidth._fit.options import Options
from maxwidth._rules.panel import Panel
from maxwidth._show.page import Page
from maxwidth._show.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class PanelStability(Result):
    """How much a panel owes to chance. These are estimates, not guarantees.

    Attributes
    ----------
    columns
        For each column that was ever chosen, the share of the `repeats` in which it was, the commonest first.
    sizes
        The same for each number of conditions.
    """

    __module__ = "maxwidth"
    _hold_columns = ("columns",)

    columns: dict[str, float]
    sizes: dict[int, float]
    repeats: int

    @classmethod
    def of_panels(cls, panels: Sequence[Panel]) -> Self:
        columns = Counter(str(name) for panel in panels for name in panel.features).most_common()
        sizes = sorted(Counter(len(panel.conditions) for panel in panels).items())
        return cls(
            {name: times / len(panels) for name, times in columns},
            {size: times / len(panels) for size, times in sizes},
            len(panels),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "repeats": self.repeats,
            "columns": self.columns,
            "sizes": {str(size): share for size, share in self.sizes.items()},
        }

    def _page(self) -> Page:
        return stability_page(self)

    def __repr__(self) -> str:
        return f"<PanelStability over {self.repeats:,} halves of the rows>"


@dataclass(frozen=True, eq=False, repr=False)
class PanelFit(Result):
    """A panel with its evidence. Printing it gives the checklist and a summary.

    Attributes
    ----------
    rule, certificate, notices
        As in `Fit`. The certificate's `margin` maps columns to their margins, if any has one.
    single, single_certificate
        The best panel of one condition, and its certificate on the same rows. Both are None if no single column meets
        the targets.
    skipped
        For each column that was not tried, the reason.
    learned_on
        How many rows chose the conditions.
    stability
        With `repeats`, the `PanelStability`.
    """

    __module__ = "maxwidth"
    _tells_labels_apart = True
    _deploys = True

    rule: Panel
    certificate: Certificate
    notices: tuple[Notice, ...]
    single: Panel | None = None
    single_certificate: Certificate | None = None
    skipped: dict[str, Notice] = field(default_factory=dict)
    learned_on: int | None = None
    _: KW_ONLY
    stability: PanelStability | None = None
    _profiles: tuple[tuple[Any, ...], ...]  # each a `Profile` as plain data
    _options: Options | None = None  # None for a panel that was given
    _asked: dict[str, Any] = field(default_factory=dict)  # its "max_conditions" and "holdout"
    _roles: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        single = self.single_certificate
        saved = {
            "rule": self.rule.to_dict(),
            "notices": list(self.notices),
            "certificate": self.certificate.to_dict(),
            "single": {"rule": self.single.to_dict(), "certificate": single.to_dict()}
            if self.single and single
            else None,
            "skipped": self.skipped,
            "learned_on": self.learned_on,
            "roles": dict(self._roles or {}),
        }
        return saved | ({"stability": self.stability.to_dict()} if self.stability else {})

    def _page(self) -> Page:
        return panel_page(self)

    def __repr__(self) -> str:
        return f"<PanelFit: {self.rule._sentence()}>"
