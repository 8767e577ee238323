"""Cut-offs with a safety margin and a guarantee that survives the search."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from maxwidth import _old_pickles
from maxwidth._version import VERSION as _VERSION

if TYPE_CHECKING:
    from maxwidth import theory as theory
    from maxwidth._analyses.certify.function import certify as certify
    from maxwidth._analyses.panel.function import PanelFit as PanelFit
    from maxwidth._analyses.panel.function import PanelStability as PanelStability
    from maxwidth._analyses.panel.function import fit_panel as fit_panel
    from maxwidth._analyses.planning.function import samples as samples
    from maxwidth._analyses.watch.findings import Alarm as Alarm
    from maxwidth._analyses.watch.findings import Check as Check
    from maxwidth._analyses.watch.findings import Shift as Shift
    from maxwidth._analyses.watch.function import Watch as Watch
    from maxwidth._analyses.watch.function import watch as watch
    from maxwidth._api.arrays import fit as fit
    from maxwidth._api.arrays import grey_zone as grey_zone
    from maxwidth._api.arrays import stability as stability
    from maxwidth._api.decisions import Grades as Grades
    from maxwidth._api.decisions import GroupFit as GroupFit
    from maxwidth._api.decisions import Limits as Limits
    from maxwidth._api.decisions import fit_by as fit_by
    from maxwidth._api.decisions import grade as grade
    from maxwidth._api.decisions import limits as limits
    from maxwidth._api.frames import compare as compare
    from maxwidth._api.frames import fit_table as fit_table
    from maxwidth._api.frames import screen as screen
    from maxwidth._api.results import Comparison as Comparison
    from maxwidth._api.results import Fit as Fit
    from maxwidth._api.results import GreyZone as GreyZone
    from maxwidth._api.results import SampleSize as SampleSize
    from maxwidth._api.results import Screening as Screening
    from maxwidth._api.results import Stability as Stability
    from maxwidth._base.errors import InputError as InputError
    from maxwidth._base.notice import Notice as Notice
    from maxwidth._estimators.panel import PanelClassifier as PanelClassifier
    from maxwidth._estimators.threshold import WidthThresholdClassifier as WidthThresholdClassifier
    from maxwidth._estimators.width import WidthClassifier as WidthClassifier
    from maxwidth._evidence.certificate import Certificate as Certificate
    from maxwidth._evidence.figure import Figure as Figure
    from maxwidth._evidence.partial_auc import PartialAuc as PartialAuc
    from maxwidth._evidence.roc import Auc as Auc
    from maxwidth._evidence.widths import PaperBounds as PaperBounds
    from maxwidth._rules.bands import Bands as Bands
    from maxwidth._rules.by_group import GroupRule as GroupRule
    from maxwidth._rules.cuts import Rule as Rule
    from maxwidth._rules.kinds import load as load
    from maxwidth._rules.panel import Panel as Panel
    from maxwidth._rules.panel_condition import Condition as Condition

__version__ = _VERSION
_old_pickles.register()

_HOMES = {
    "Alarm": "_analyses.watch.findings",
    "Auc": "_evidence.roc",
    "Bands": "_rules.bands",
    "Certificate": "_evidence.certificate",
    "Check": "_analyses.watch.findings",
    "Comparison": "_api.results",
    "Condition": "_rules.panel_condition",
    "Figure": "_evidence.figure",
    "Fit": "_api.results",
    "Grades": "_api.decisions",
    "GreyZone": "_api.results",
    "GroupFit": "_api.decisions",
    "GroupRule": "_rules.by_group",
    "InputError": "_base.errors",
    "Limits": "_api.decisions",
    "Notice": "_base.notice",
    "Panel": "_rules.panel",
    "PanelClassifier": "_estimators.panel",
    "PanelFit": "_analyses.panel.function",
    "PanelStability": "_analyses.panel.function",
    "PaperBounds": "_evidence.widths",
    "PartialAuc": "_evidence.partial_auc",
    "Rule": "_rules.cuts",
    "SampleSize": "_api.results",
    "Screening": "_api.results",
    "Shift": "_analyses.watch.findings",
    "Stability": "_api.results",
    "Watch": "_analyses.watch.function",
    "WidthClassifier": "_estimators.width",
    "WidthThresholdClassifier": "_estimators.threshold",
    "certify": "_analyses.certify.function",
    "compare": "_api.frames",
    "fit": "_api.arrays",
    "fit_by": "_api.decisions",
    "fit_panel": "_analyses.panel.function",
    "fit_table": "_api.frames",
    "grade": "_api.decisions",
    "grey_zone": "_api.arrays",
    "limits": "_api.decisions",
    "load": "_rules.kinds",
    "samples": "_analyses.planning.function",
    "screen": "_api.frames",
    "stability": "_api.arrays",
    "theory": "theory",
    "watch": "_analyses.watch.function",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    """Each name is imported on first use, so that nobody waits for scikit-learn who does not need it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'maxwidth' has no attribute {name!r}")
    module = _import_module(f"maxwidth.{_HOMES[name]}")
    return globals().setdefault(name, module if name == "theory" else getattr(module, name))


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
