"""`Data` from files. Its cells are read as people wrote them, and a large table is streamed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from maxwidth._base.errors import InputError
from maxwidth._base.notice import Notice
from maxwidth._base.wording import counted, shown, unused_name
from maxwidth._columns.codes import Codes
from maxwidth._columns.coding import Coding
from maxwidth._columns.column import Column
from maxwidth._columns.declarations import Declarations, values_for
from maxwidth._columns.groups import MOST_GROUPS, too_many_groups
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._columns.labels import Classes
from maxwidth._columns.names import Names, read_for_fit
from maxwidth._columns.ordering import in_natural_order
from maxwidth._columns.ranges import range_names
from maxwidth._data.data import Screened, SideBySide, TableData, Wide
from maxwidth._data.file_columns import as_array, panel_columns, screened_columns
from maxwidth._data.file_roles import check_declared, kept_roles, read_amounts, with_saved_roles
from maxwidth._data.header import note_header
from maxwidth._data.read import Opened
from maxwidth._data.roles import Roles, several
from maxwidth._files.cells.categories import is_declared_names, read_categories
from maxwidth._files.cells.clusters import check_independent, cluster_names
from maxwidth._files.cells.labels import FileLabels, read_file_labels, read_ordered_labels
from maxwidth._files.cells.measurement import coding_of, kind_of, read_measurement
from maxwidth._files.cells.text import Measurement
from maxwidth._files.cells.usable import require_a_row
from maxwidth._files.copies import refuse_copies
from maxwidth._files.formats.parquet import sink
from maxwidth._files.opening import LARGE_ROWS
from maxwidth._files.partitions import Partitions
from maxwidth._files.rule_columns import measurement_for, rule_columns
from maxwidth._files.table.reading import typed_codes
from maxwidth._files.table.scratch import naming_scratch
from maxwidth._files.table.table import Table, key
from maxwidth._rules.bands import boundary_labels, ranges_of
from maxwidth._rules.kind import ColumnUse, RuleKind
from maxwidth._sources.arrays import ArraySource
from maxwidth._sources.block import Block
from maxwidth._sources.source import GroupSources, Source
from maxwidth._sources.wide import WideSource
from maxwidth._tally.rows import read_rows


class FileData(TableData):
    def __init__(self, opened: Opened, roles: Roles) -> None:
        self.table, self._scratch = opened
        table = self.table
        self.roles = roles = with_saved_roles(table, roles)
        check_declared(table, roles)
        refuse_copies(table, roles.counts)
        self.names = table.names
        note_header(self.names)
        self.feature = next(iter(roles.features), None)
        self._label = -1 if roles.label is None else table.find(roles.label)
        self._cells_of_classes: dict[Any, list[Any]] = {}
        self.labels = self._read_labels()
        self.classes = list(self._cells_of_classes)
        self.notices = (*table.account(), *self.labels.notices)
        uses = dict(zip(roles.features, roles.evidence.rule._uses, strict=True)) if roles.evidence else {}
        self.measurement = cache(partial(_read_feature, table, uses))
        self.taken = {self._label}  # the columns that cannot be features
        self.amounts: dict[str, pl.Expr] = {}
        self._role_names = {"y": table.name(self._label) if self._label >= 0 else "label"}
        for role, name in roles.amounts.items():
            if name is not None:
                self._read_amounts(role, table.find(name))
        if roles.cluster is None and roles.sample_weight is None and not table.reading.independent:
            self._check_independent(roles)
        self.kept_roles = kept_roles(table, roles) | roles.inherited
        self._usable: set[str] = set()  # the features that are known to have a row
        self._block: Block | None = None
        self._spool = cache(self._scratch)

    def _read_labels(self) -> FileLabels:
        roles = self.roles
        if roles.label is not None and roles.order:
            self._cells_of_classes = read_ordered_labels(self.table, self._label, roles.order)
        if roles.label is None or roles.order:
            return FileLabels(pl.lit(False), (False, True), 1, ())
        # A rule that was written down with no labels says only "positive" and "negative".
        is_bare = roles.evidence is not None and not roles.evidence.whole and roles.rule_labels == (0, 1)
        positives = list(map(str, several(roles.pos_label)))
        return read_file_labels(
            self.table, self._label, positives, None if is_bare else roles.rule_labels, roles.events
        )

    def _read_amounts(self, role: str, index: int) -> None:
        table = self.table
        if role == "cluster":
            self.amounts[role] = cluster_names(table, index)
        else:
            self.amounts[role] = read_amounts(table, index, whole=role == "counts")
        if role == "sample_weight" and (idle := table.survey(idle=(self.amounts[role] == 0).sum())["idle"]):
            self.notices += (
                Notice("zero_weights", f"{counted(idle, 'row')} with a weight of 0 played no part."),
            )
        self.taken.add(index)
        self._role_names[role] = table.name(index)

    def _check_independent(self, roles: Roles) -> None:
        table = self.table
        taken = set(self.taken)
        groups = pl.col("row") * 0
        if roles.by:
            taken.add(by := table.find(roles.by))
            groups = groups if roles.edges or table.dtype(by).is_nested() else pl.col(key(by)).to_physical()
        elif roles.in_batches and "file" in table.schema:
            groups = pl.col("file")
        features = list(map(table.find, roles.features))
        check_independent(table, self.class_places(1), groups, features, self.amounts.get("counts"), taken)

    def name(self, given: Any) -> str:
        return self.table.unique_name(self.table.find(str(given)))

    def source(self, feature: str, boundary: int = 1) -> Source:
        """The source of a large table lasts until the next is made."""
        if self.classes:
            labels = boundary_labels(self.classes, self.classes[boundary])
            self.labels = FileLabels(self._class_place >= boundary, labels, len(self.classes), ())
        if self._block and feature in self._block.places:
            source: Source = self._block.source(feature, coding_of(self.table, self.table.find(feature)))
            source.info = replace(source.info, notices=self.notices, roles=self.kept_roles)
            return source
        source = self._source_of(feature, self._converted(feature, self._spool), self.table.rows)
        source.info = replace(source.info, notices=(*self.notices, *self.measurement(feature).notices))
        return source

    def source_again(self, feature: str) -> Callable[[], Source]:
        return partial(self.source, feature)

    def require_a_row(self, features: Sequence[int]) -> None:
        if self._label >= 0:
            labelled = self.class_places(1).is_not_null()
            require_a_row(self.table, features, self._label, labelled)

    def _converted(self, feature: str, spool: Callable[[], Path], **more: pl.Expr) -> pl.LazyFrame:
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
        name = self.name(feature)
        if table.large and rows > LARGE_ROWS:
            import narwhals

            from maxwidth._sources.engines.engine_source import EngineSource

            lazy = narwhals.from_native(frame.lazy())
            source = EngineSource(lazy, self._role_names | {"x": name}, self.choose, table.display)
        else:
            columns = (table.collect(frame) if isinstance(frame, pl.LazyFrame) else frame).to_dict()
            source = ArraySource(
                read_rows(
                    choose=self.choose,
                    feature=name,
                    **{role: as_array(one) for role, one in columns.items()},
                )
            )
        source.info = replace(source.info, coding=measurement.coding, asks=True, roles=self.kept_roles)
        if censoring := measurement.censoring:
            source.info = replace(source.info, settled=censoring.settled, measured=censoring.inner)
        return source

    def _groups(self, feature: str, known: Coding | None) -> GroupSources:
        """Rows with no group make one of their own."""
        table, by = self.table, self.roles.by
        groups = read_categories(table, table.find(by), known, are_groups=True)
        if len(groups.cells) > MOST_GROUPS:
            raise too_many_groups(by)
        names = in_natural_order(groups.cells)
        places = pl.Series(list(map(names.index, groups.cells)), dtype=pl.Int32)
        return self._in_groups(feature, names, groups.as_one_of(places, len(names)), groups.coding)

    def _ranges(self, feature: str, coding: Coding) -> GroupSources:
        by = self.name(self.roles.by)
        measurement = measurement_for(self.table, self.table.find(by), ranges_of(by, coding)._uses[0])
        values, names = measurement.values, range_names(coding.edges)
        if not self.table.frame.select(values).collect_schema().dtypes()[0].is_numeric():
            raise InputError(f"Column {shown(by)} must hold numbers, to be grouped by edges.")
        values = values.cast(pl.Float64)  # or else Polars would round the edges to a column's float32
        place = pl.sum_horizontal([values >= edge for edge in coding.edges], ignore_nulls=False)
        place = pl.when(values.is_not_nan()).then(place).fill_null(len(names)).cast(pl.Int32)
        return self._in_groups(feature, names, place, replace(measurement.coding, edges=coding.edges))

    def _is_names(self, column: str) -> bool:
        index = self.table.find(column)
        return is_declared_names(self.table, index) or kind_of(self.table, index) != "numbers"

    def _in_groups(self, feature: str, names: list[Any], place: pl.Expr, coding: Coding) -> GroupSources:
        """A row's `place` is among the `names`, or just after them."""
        parts = Partitions(self.table, self._converted(feature, self._scratch, group=place))

        def source(place: int) -> Source:
            return self._source_of(feature, parts.rows_of(place), parts.sizes[place])

        each = {
            name: partial(source, place) for place, name in enumerate([*names, None]) if place in parts.sizes
        }
        return GroupSources(each, coding)

    def screened(self) -> Screened:
        columns = list(dict.fromkeys(map(self.name, self.roles.features)))
        skipped = dict[str, Notice]()
        if not columns:
            columns, skipped, self._block = screened_columns(self)
        return Screened(columns, skipped, self._block, self.labels.distinct)

    def side_by_side(
        self, features: Sequence[Any], most: int, of_any_kind: Sequence[Any] = ()
    ) -> SideBySide | None:
        features = list(dict.fromkeys(map(self.name, features)))
        values = {f"x{place}": self.measurement(name).values for place, name in enumerate(features)}
        others, their_codings, _ = panel_columns(self, of_any_kind) if of_any_kind else ({}, {}, {})
        values |= {f"other{place}": one for place, one in enumerate(others.values())}
        frame = self.table.frame.select(**values, y=self.labels.positive, **self.amounts)
        if len(table := self.table.collect(frame.head(most + 1))) > most:
            return None
        columns = table.to_dict()
        named = {name: columns.pop(place) for name, place in zip(features, values, strict=False)}
        read = {
            name: self._either(name, columns.pop(f"other{at}"), their_codings[name])
            for at, name in enumerate(others)
        }
        rows = read_rows(np.arange(len(table)), choose=self.choose, feature=None, coding=None, **columns)
        for name in features:
            if censoring := self.measurement(name).censoring:
                censoring.check_ranks()
        # The values have been converted, so all that is left to know is which of them are real.
        codings = {name: Coding(real=self.measurement(name).coding.real) for name in features}
        return SideBySide(named, rows, codings, read)

    def _either(self, name: str, cells: pl.Series, coding: Coding) -> Column | Names:
        import narwhals

        is_names = self.table.is_categories(self.table.find(name))
        return read_for_fit(narwhals.from_native(cells, series_only=True), name, coding, is_names)

    def first_values(self, name: Any) -> Any:
        values = self.table.frame.select(self.measurement(self.name(name)).values).head(SAMPLED_ROWS)
        return as_array(self.table.collect(values).to_series())

    def wide(self, measured: bool = False) -> Wide:
        table = self.table
        columns, codings, skipped = panel_columns(self, self.roles.features, measured)
        declared = Declarations(
            categories=tuple(name for name in columns if table.is_categories(table.find(name)))
        )
        comma = table.decimal_commas or table.reading.decimal == "comma"
        common_codes = typed_codes(values_for(table.reading.missing, None), comma)
        return Wide(
            self._wide_source(columns, codings, declared, common_codes, measured),
            list(columns),
            skipped,
            declared,
        )

    def wide_for(self, rule: RuleKind) -> WideSource:
        table, names = self.table, self.roles.features
        self.require_a_row(list(map(table.find, names)))
        columns = dict(zip(names, rule_columns(table, rule, names).values, strict=True))
        uses = {
            name: use._replace(coding=coding_of(table, table.find(name), coding=use.coding))
            for name, use in zip(names, rule._uses, strict=True)
        }
        return self._wide_source(columns, uses, Declarations(), ())

    def _wide_source(
        self,
        columns: Mapping[str, pl.Expr],
        reading: Mapping[str, ColumnUse | Coding],
        declared: Declarations,
        codes: Codes,
        measured: bool = False,
    ) -> WideSource:
        from maxwidth._sources.engines.frames import Frame
        from maxwidth._sources.engines.wide import wide_source

        frame, roles = self.as_frame(columns, self.labels.positive)
        return wide_source(
            Frame(frame, declared), reading, roles, self.choose, codes, self.table.display, measured=measured
        )

    def notices_for(self, rule: RuleKind) -> list[Notice]:
        return [*self.notices, *rule_columns(self.table, rule, list(map(str, rule.features))).notices]

    def choose(self, _: Sequence[Any]) -> Classes:
        """The classes of labels that have been read as true or false."""
        return Classes(self.labels.labels, (True,))

    def as_frame(
        self, columns: Mapping[str, pl.Expr], labels: pl.Expr
    ) -> tuple[pl.LazyFrame, dict[str, str]]:
        """Some columns as a lazy frame, and the names of those that play other roles in it."""
        others = {"y": labels, **self.amounts}
        roles = {role: unused_name(self._role_names[role], list(columns)) for role in others}
        roles = {
            role: name if list(roles.values()).count(name) == 1 else f"{name} ({role})"
            for role, name in roles.items()
        }
        frame = self.table.frame.select(**{**columns, **{roles[role]: one for role, one in others.items()}})
        return frame, roles

    def class_places(self, last: int) -> pl.Expr:
        """Each row's place in the order of the classes. Of two classes, the positive one has the `last`."""
        return self._class_place if self.classes else self.labels.positive.cast(pl.Int32) * last

    @cached_property
    def _class_place(self) -> pl.Expr:
        cells = pl.Series(
            [cell for own in self._cells_of_classes.values() for cell in own],
            dtype=self.table.dtype(self._label),
        )
        places = [place for place, own in enumerate(self._cells_of_classes.values()) for _ in own]
        return pl.col(key(self._label)).replace_strict(cells, places, default=None, return_dtype=pl.Int32)


def _read_feature(table: Table, uses: Mapping[str, ColumnUse], feature: str) -> Measurement:
    index, use = table.find(feature), uses.get(feature)
    if table.is_categories(index):
        raise InputError(
            f"Column {shown(feature)} holds categories, which have no order to cut. A panel takes them."
        )
    return measurement_for(table, index, use) if use else read_measurement(table, index)
