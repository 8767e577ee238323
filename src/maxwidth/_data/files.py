"""The columns of a file as sources of rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, shown, unused_name
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.declarations import values_for
from maxwidth._columns.groups import MOST_GROUPS, too_many_groups
from maxwidth._columns.labels import Classes
from maxwidth._columns.ordering import in_natural_order
from maxwidth._files.cells.categories import read_categories
from maxwidth._files.cells.clusters import check_independent, cluster_names
from maxwidth._files.cells.labels import FileLabels, read_file_labels, read_ordered_labels
from maxwidth._files.cells.measurement import coding_of, read_measurement
from maxwidth._files.cells.text import Measurement
from maxwidth._files.cells.usable import require_a_row
from maxwidth._files.copies import refuse_copies
from maxwidth._files.formats.parquet import sink
from maxwidth._files.opening import LARGE_ROWS
from maxwidth._files.partitions import Partitions
from maxwidth._files.roles import Roles, check_declared, kept_roles, read_amounts
from maxwidth._files.rule_columns import measurement_for
from maxwidth._files.table.reading import typed_codes
from maxwidth._files.table.scratch import Scratch, naming_scratch
from maxwidth._files.table.table import Table, key
from maxwidth._rules.bands import Bands, boundary_labels
from maxwidth._rules.kind import ColumnUse
from maxwidth._rules.kinds import AnyRule
from maxwidth._rules.panel import Panel
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.block import Block
from maxwidth._sources.source import GroupSources, Source
from maxwidth._tally.rows import ChooseClasses, Rows, read_rows


class FileRows:
    """A table with its labels, counts and weights, from which any column can be taken as the feature."""

    def __init__(
        self,
        table: Table,
        roles: Roles,
        scratch: Scratch,
        rule_labels: tuple[Any, Any] | None = None,
        use: ColumnUse | None = None,
    ) -> None:
        """A rule that is to be judged brings its labels, and its `use` of the feature."""
        check_declared(table, roles)
        refuse_copies(table, roles.counts)
        label = -1 if roles.label is None else table.find(roles.label)
        self.table, self.classes = (
            table,
            read_ordered_labels(table, label, roles.order) if roles.order else {},
        )
        if roles.label is None or roles.order:
            self.labels = FileLabels(pl.lit(False), (False, True), 1, ())
        else:
            self.labels = read_file_labels(table, label, roles.positives, rule_labels)
        self.notices = (*table.account(), *self.labels.notices)
        self._label, self.distinct_labels = label, self.labels.distinct
        self.measurement = cache(partial(_read_feature, table, use))
        self.taken, self.amounts, self._scratch = {label}, {}, scratch
        self._usable: set[str] = set()  # the features that are known to have a row
        self.block: Block | None = None  # of the candidates, if they are many
        self._names, self._spool = {"y": table.name(label) if label >= 0 else "label"}, cache(scratch)
        for role, name in (("counts", roles.counts), ("sample_weight", roles.sample_weight)):
            if name is not None:
                index = table.find(name)
                self.amounts[role] = read_amounts(table, index, whole=role == "counts")
                if role == "sample_weight" and (
                    idle := table.survey(idle=(self.amounts[role] == 0).sum())["idle"]
                ):
                    self.notices += (
                        Notice("zero_weights", f"{counted(idle, 'row')} with a weight of 0 played no part."),
                    )
                self.taken.add(index)
                self._names[role] = table.name(index)
        if roles.cluster is not None:
            index = table.find(roles.cluster)
            self.amounts["cluster"], self._names["cluster"] = cluster_names(table, index), table.name(index)
            self.taken.add(index)
        elif not table.reading.independent and roles.sample_weight is None:
            self._check_independent(roles)
        self.roles = kept_roles(table, roles)

    def _check_independent(self, roles: Roles) -> None:
        table, taken, groups = self.table, set(self.taken), pl.col("row") * 0
        if roles.by:
            taken.add(by := table.find(roles.by))
            groups = groups if table.dtype(by).is_nested() else pl.col(key(by)).to_physical()
        elif roles.files_are_batches and "file" in table.schema:
            groups = pl.col("file")
        features = list(map(table.find, roles.features))
        check_independent(table, self.class_places(1), groups, features, self.amounts.get("counts"), taken)

    def source(self, feature: str) -> Source:
        """All the rows, with the file's notices. The source of a large table lasts until the next is made."""
        if self.block and feature in self.block.places:
            source: Source = self.block.source(feature, coding_of(self.table, self.table.find(feature)))
            source.info = replace(source.info, notices=self.notices, roles=self.roles)
            return source
        source = self._source_of(feature, self._converted(feature, self._spool), self.table.rows)
        source.info = replace(source.info, notices=(*self.notices, *self.measurement(feature).notices))
        return source

    def boundary_source(self, feature: str, place: int) -> Source:
        """The rows of the ordered classes, of which those from this place on are positive.

        Rows of two classes, as for a grey zone, are the same at every boundary.
        """
        if not self.classes:
            return self.source(feature)
        order, positive = list(self.classes), self._class_place >= place
        self.labels = FileLabels(positive, boundary_labels(order, order[place]), len(order), ())
        return self.source(feature)

    def require_a_row(self, features: Sequence[int]) -> None:
        if self._label >= 0:
            labelled = self.class_places(1).is_not_null()
            require_a_row(self.table, features, self._label, labelled)

    def _converted(self, feature: str, spool: Scratch, **more: pl.Expr) -> pl.LazyFrame:
        table = self.table
        if table.find(feature) == self._label:
            self.measurement(feature)  # a column of text is better refused as that
            raise InputError(f"Column {shown(feature)} is the label, so it cannot be the feature too.")
        if feature not in self._usable:
            self.require_a_row([table.find(feature)])
            self._usable.add(feature)
        frame = table.frame.select(
            x=self.measurement(feature).values, y=self.labels.positive, **self.amounts, **more
        )
        if not (table.large and table.is_text and table.rows > LARGE_ROWS):
            return frame
        with table.display(), naming_scratch():  # so that the text is converted once, and not in every scan
            sink(frame, path := spool(), compression="lz4")
        return pl.scan_parquet(path, glob=False)

    def _source_of(self, feature: str, frame: pl.LazyFrame | pl.DataFrame, rows: int) -> Source:
        source: Source
        table, measurement = self.table, self.measurement(feature)
        classes, name = Classes(self.labels.labels, (True,)), table.unique_name(table.find(feature))
        if table.large and rows > LARGE_ROWS:
            import narwhals

            from maxwidth._sources.engines.engine_source import EngineSource

            lazy = narwhals.from_native(frame.lazy())
            source = EngineSource(lazy, self._names | {"x": name}, lambda _: classes, table.display)
        else:
            columns = (table.collect(frame) if isinstance(frame, pl.LazyFrame) else frame).to_dict()
            source = ArraySource(
                read_rows(
                    choose=lambda _: classes,
                    feature=name,
                    **{role: as_array(one) for role, one in columns.items()},
                )
            )
        source.info = replace(source.info, coding=measurement.coding, asks=True, roles=self.roles)
        if censoring := measurement.censoring:
            source.info = replace(source.info, settled=censoring.settled, measured=censoring.inner)
        return source

    def side_by_side(self, features: Sequence[str], most: int) -> tuple[dict[str, Any], Rows] | None:
        """Several columns, and the places in them of the rows that have a label. None if there are over `most` rows."""
        values = {f"x{place}": self.measurement(name).values for place, name in enumerate(features)}
        frame = self.table.frame.select(**values, y=self.labels.positive, **self.amounts)
        if len(table := self.table.collect(frame.head(most + 1))) > most:
            return None
        columns, classes = table.to_dict(), Classes(self.labels.labels, (True,))
        named = {name: columns.pop(place) for name, place in zip(features, values, strict=True)}
        rows = read_rows(
            np.arange(len(table)), choose=lambda _: classes, feature=None, coding=None, **columns
        )
        for name in features:
            if censoring := self.measurement(name).censoring:
                censoring.check_ranks()
        return named, rows

    def as_frame(
        self, columns: Mapping[str, pl.Expr], labels: pl.Expr | None = None
    ) -> tuple[Any, dict[str, str], ChooseClasses]:
        """Some columns as a lazy frame, the names of those that play other roles in it, and its classes."""
        others = {"y": self.labels.positive if labels is None else labels, **self.amounts}
        roles = {role: unused_name(self._names[role], list(columns)) for role in others}
        roles = {
            role: name if list(roles.values()).count(name) == 1 else f"{name} ({role})"
            for role, name in roles.items()
        }
        frame = self.table.frame.select(**{**columns, **{roles[role]: one for role, one in others.items()}})
        return frame, roles, lambda _: Classes(self.labels.labels, (True,))

    def class_places(self, last: int) -> pl.Expr:
        """Each row's place in the order of the classes. Of two classes, the positive one has the `last`."""
        return self._class_place if self.classes else self.labels.positive.cast(pl.Int32) * last

    @cached_property
    def _class_place(self) -> pl.Expr:
        cells = pl.Series(
            [cell for own in self.classes.values() for cell in own], dtype=self.table.dtype(self._label)
        )
        places = [place for place, own in enumerate(self.classes.values()) for _ in own]
        return pl.col(key(self._label)).replace_strict(cells, places, default=None, return_dtype=pl.Int32)

    def codes(self) -> Codes:
        """Those that --missing gives for every column."""
        comma = self.table.decimal_commas or self.table.reading.decimal == "comma"
        return typed_codes(values_for(self.table.reading.missing, None), comma)

    def only_real(self, feature: str) -> Coding:
        """What is left to know of a column that has been converted."""
        return Coding(real=self.measurement(feature).coding.real)

    def is_censored(self, feature: str) -> bool:
        return self.measurement(feature).censoring is not None

    def group_sources(self, feature: str, by: str, known: Coding | None = None) -> GroupSources:
        """Rows with no group make one of their own. The groups are read as a rule has `known` them."""
        table = self.table
        groups = read_categories(table, table.find(by), known, are_groups=True)
        if len(groups.cells) > MOST_GROUPS:
            raise too_many_groups(by)
        names = in_natural_order(groups.cells)
        places = pl.Series(list(map(names.index, groups.cells)), dtype=pl.Int32)
        parts = Partitions(
            table, self._converted(feature, self._scratch, group=groups.as_one_of(places, len(names)))
        )

        def source(place: int) -> Source:
            return self._source_of(feature, parts.rows_of(place), parts.sizes[place])

        each = {
            name: partial(source, place) for place, name in enumerate([*names, None]) if place in parts.sizes
        }
        return GroupSources(each, groups.coding)


def rows_for_rule(
    table: Table, roles: Roles, scratch: Scratch, rule: AnyRule, has_labels: bool = True
) -> FileRows:
    """The rows as a rule reads them and, if it `has_labels` of its own, under its classes."""
    use = None if isinstance(rule, Panel) else rule._uses[0]
    if not isinstance(rule, Bands):
        return FileRows(table, roles, scratch, rule.labels if has_labels else None, use)
    if roles.positives and not rule._two_classes:
        raise InputError("--positive is for two classes. The rows must have the labels of the rule's order.")
    roles = roles if rule._two_classes else replace(roles, order=rule.order)
    return FileRows(table, roles, scratch, rule._two_classes, use)


def _read_feature(table: Table, use: ColumnUse | None, feature: str) -> Measurement:
    index = table.find(feature)
    if table.is_categories(index):
        raise InputError(
            f"Column {shown(feature)} holds categories, which have no order to cut. A panel takes them."
        )
    return measurement_for(table, index, use) if use else read_measurement(table, index)


def as_array(column: pl.Series) -> Any:
    """Floats and truth values need no Narwhals, which takes longer to import than a small file takes to fit."""
    if column.dtype == pl.Boolean:
        return (
            np.ma.array(column.fill_null(False).to_numpy(), mask=column.is_null().to_numpy())
            if column.has_nulls()
            else column.to_numpy()
        )
    return column.to_numpy() if column.dtype == pl.Float64 else column
