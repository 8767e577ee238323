"""The public functions for a panel."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from maxwidth._analyses.panel.evidence import PanelEvidence, certify_panel, columns_tried
from maxwidth._analyses.panel.fitting import choices_in_halves, fit_panel_on
from maxwidth._analyses.panel.page import choices_summary, present_panel
from maxwidth._analyses.panel.request import PanelRequest, check_named, column_names, read_request
from maxwidth._analyses.panel.stability import ColumnChoices
from maxwidth._api.given_rows import checked_frame, yes_or_no
from maxwidth._base.errors import InputError
from maxwidth._base.progress import Progress
from maxwidth._base.text_layout import Part
from maxwidth._base.wording import shown
from maxwidth._columns.declarations import Declarations, values_for
from maxwidth._evidence.certificate import Certificate
from maxwidth._evidence.saved import Evidence
from maxwidth._fit.options import read_margins
from maxwidth._show.page import Presentation
from maxwidth._show.result import Presented, Saveable, Shown
from maxwidth._sources.wide import WideSource
from maxwidth._tally.rows import ChooseClasses

if TYPE_CHECKING:
    from maxwidth._sources.engines.frames import Frame


class PanelFit(PanelEvidence, Presented, Saveable):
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
    """

    __module__ = "maxwidth"

    def _presentation(self) -> Presentation:
        return present_panel(self)

    def __repr__(self) -> str:
        return f"<PanelFit: {self.rule._sentence()}>"


class PanelStability(ColumnChoices, Shown):
    """How much a panel owes to chance. These are estimates, not guarantees.

    Attributes
    ----------
    columns
        For each column that was ever chosen, the share of the `repeats` in which it was, the commonest first.
    sizes
        The same for each number of conditions.
    """

    __module__ = "maxwidth"

    def _parts(self) -> list[Part]:
        return choices_summary(self)

    def __repr__(self) -> str:
        return f"<PanelStability over {self.repeats:,} halves of the rows>"


def fit_panel(
    frame: Any,
    *,
    label: Any,
    features: Sequence[Any] | None = None,
    max_conditions: int = 3,
    holdout: float | None = 0.3,
    direction: Mapping[Any, str] | None = None,
    require: Sequence[Any] = (),
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    progress: Progress | None = None,
    missing: Any = None,
    real: Any = None,
    negative: Any = None,
    categories: Any = None,
    independent: bool = False,
    **options: Any,
) -> PanelFit:
    """Learn a short checklist over several columns: positive when at least j of k conditions hold.

    If the rows are drawn independently from the population on which the panel will be used, each bound in the
    certificate is true with probability at least `confidence`. A row with a missing value is used like any other.

    Parameters
    ----------
    frame
        Any data frame that `fit_table` takes. From a lazy one of over 200,000 rows, the panel is learned on a seeded
        sample, and counted on all the other rows in one scan.
    label, features, counts, cluster
        Names of columns. By default every other column is tried, except identifiers, row numbers and copies of the
        label.
    max_conditions
        At most this many conditions, from 1 to 8. Fewer are kept if more do not clearly help.
    holdout
        The share of the rows that is kept from the search, to certify on. With None or 0, all the rows choose the
        panel, and the limits allow for that; they are then wider.
    direction
        For some columns, whether only "higher" or only "lower" values may count towards a positive call.
    require
        Columns that must each have a condition.
    progress
        Called with the steps done so far, and None.
    categories
        Columns whose numbers, or whose codes such as P007, are names of categories that future rows will have too.
    missing, real, negative, independent
        As in `fit_table`.
    pos_label, **options
        As in `fit`: `objective`, `cost_ratio`, `prevalence`, the targets, `confidence` and `seed`. `margin` maps
        columns to their margins.

    Examples
    --------
    >>> import polars as pl
    >>> frame = pl.DataFrame({"heat": [1, 9, 1, 9], "oil": ["ok", "ok", "low", "low"], "n": [100] * 4})
    >>> print(fit_panel(frame.with_columns(fault=pl.Series([0, 1, 1, 1])), label="fault", counts="n").rule)
    1 when any of these 2 holds, otherwise 0:
      [ ] heat > 5
      [ ] oil is 'low'
    """
    request = read_request(max_conditions, direction, require, holdout, options)
    declared = Declarations.among(locals())
    source, skipped = _source(frame, request, declared, label, features, pos_label, counts, cluster)
    found = fit_panel_on(source, request, features is not None, skipped, progress, declared)
    return PanelFit._of(found, _roles=declared.roles(label, counts, cluster))


def panel_stability(
    frame: Any,
    label: Any,
    repeats: int,
    progress: Progress | None,
    declared: Declarations,
    *,
    features: Sequence[Any] | None = None,
    max_conditions: int = 3,
    direction: Any = None,
    require: Sequence[Any] = (),
    pos_label: Any = None,
    counts: Any = None,
    cluster: Any = None,
    **options: Any,
) -> PanelStability:
    request = read_request(max_conditions, direction, require, options.pop("holdout", None), options)
    source = _source(frame, request, declared, label, features, pos_label, counts, cluster)[0]
    return PanelStability.of_panels(
        choices_in_halves(source, request, features is not None, repeats, progress, declared)
    )


def certify_on_frame(
    evidence: Evidence,
    table: "Frame",
    roles: dict[str, Any],
    choose: ChooseClasses,
    given: dict[str, Any],
    searched: Any,
    held_out: bool,
) -> Certificate:
    from maxwidth._sources.engines.wide import wide_source

    options, margins = read_margins(False, given)
    names = {str(name): name for name in table.kinds()}
    uses = {
        names.get(str(use.name), use.name): use._replace(coding=table.declared.coding(use.name, use.coding))
        for use in evidence.rule._uses
    }
    source = wide_source(table, uses, roles, choose, ())
    columns = columns_tried(searched, len(names), evidence, held_out)
    return certify_panel(evidence, source, options, margins, columns).certificate


def _source(
    frame: Any,
    request: PanelRequest,
    declared: Declarations,
    label: Any,
    features: Any,
    pos_label: Any,
    counts: Any,
    cluster: Any,
) -> tuple[WideSource, dict[str, str]]:
    from maxwidth._sources.engines.wide import wide_source

    amounts = {"counts": counts, "cluster": cluster}
    table = checked_frame(
        frame, declared, label, amounts, None if features is None else column_names(features)
    )
    table.check("y", label)
    roles = {"y": label, **amounts}
    nested = table.nested()
    if features is None:
        features = [name for name in table.kinds() if name not in (*roles.values(), *nested)]
        skipped = dict.fromkeys(map(str, nested), "Its cells are no single values.")
    else:
        features, skipped = column_names(features), {}
    for name in features:
        table.check("x", name)
        if name in (label, *nested):
            raise InputError(
                f"Column {shown(name)} cannot be a feature: it is {'the label' if name == label else 'nested'}."
            )
    if not features:
        raise InputError("There is no usable column besides the label.")
    check_named(request.shape, list(map(str, features)))
    codings = {name: declared.coding(name) for name in features}
    choose, common = yes_or_no(declared, label, pos_label), values_for(declared.missing, None)
    return wide_source(table, codings, roles, choose, common), skipped
