"""`Data` from a data frame of any engine."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from maxwidth._base.errors import InputError, unknown_name
from maxwidth._base.notice import Notice
from maxwidth._base.wording import shown
from maxwidth._columns.coding import PLAIN, Coding
from maxwidth._columns.declarations import values_for
from maxwidth._columns.identifiers import SAMPLED_ROWS
from maxwidth._columns.names import read_for_fit
from maxwidth._data.classes import choose_classes, one_class
from maxwidth._data.data import Screened, SideBySide, TableData, Wide
from maxwidth._data.header import note_header
from maxwidth._data.roles import Roles
from maxwidth._rules.bands import ranges_of
from maxwidth._rules.kind import RuleKind
from maxwidth._sources.block import Block
from maxwidth._sources.engines.frames import Frame
from maxwidth._sources.engines.identifiers import check_independent
from maxwidth._sources.engines.wide import wide_source
from maxwidth._sources.source import GroupSources, Source, not_screened
from maxwidth._sources.wide import WideSource
from maxwidth._tally.rows import UNLABELLED, ChooseClasses, chosen_once, read_rows


class FrameData(TableData):
    def __init__(self, frame: Frame, roles: Roles) -> None:
        self.frame, self._declared = frame, frame.declared
        self.names = list(frame.kinds())
        note_header(self.names)
        # A saved rule has only the text of a name, which in pandas may be a number.
        self._by_text = {str(name): name for name in self.names}
        roles = roles.as_saved(self.names, self._declared.independent)
        self.roles = roles = replace(
            roles,
            label=self._column("y", roles.label),
            **{role: self._column(role, name) for role, name in roles.amounts.items()},
            by=self._column("by", roles.by),
            features=[self._column("x", name) for name in roles.features],
        )
        for name in self._declared.columns:
            if name not in self._by_text:
                raise unknown_name("column", name, list(self._by_text))
        self.feature = next(iter(roles.features), None)
        self.classes = roles.order
        self.kept_roles = self._declared.roles(roles.label, roles.counts, roles.cluster) | roles.inherited
        self._choices: dict[Any, ChooseClasses] = {}  # for each feature, whose groups share its classes
        self._block: Block | None = None
        if not roles.in_batches:
            self.check_independent()

    def _column(self, role: str, given: Any) -> Any:
        if given is None:
            return None
        name = (
            self._by_text.get(given, given) if isinstance(given, str) and given not in self.names else given
        )
        self.frame.check(role, name)
        return name

    def check_independent(self) -> None:
        roles = self.roles
        if roles.cluster is None and roles.sample_weight is None and not self._declared.independent:
            features = [name for name in roles.features if name != roles.by]
            check_independent(
                self.frame, roles.label, features, roles.counts, None if roles.edges else roles.by
            )

    def _choose(self, boundary: int = 1) -> ChooseClasses:
        if self.roles.label is None:
            return one_class
        return choose_classes(self.roles, self._declared, self.roles.label, boundary)

    def source(self, feature: Any, boundary: int = 1) -> Source:
        source: Source
        if self._block and feature in self._block.places:
            source = self._block.source(feature, self._declared.coding(feature))
            source.info = replace(source.info, roles=self.kept_roles)
            return source
        self._choices[feature] = chosen_once(self._choose(boundary))
        return self._source_in(self.frame, feature)

    def _source_in(self, rows: Frame, feature: Any) -> Source:
        roles = self.roles
        label = UNLABELLED if roles.label is None else roles.label
        known = roles.evidence.rule._uses[0].coding if roles.evidence else PLAIN
        source = rows.source(
            self._choices[feature], self._column("x", feature), label, known, **roles.amounts
        )
        source.info = replace(source.info, roles=self.kept_roles)
        return source

    def _groups(self, feature: Any, known: Coding | None) -> GroupSources:
        parts = self.frame.groups(self.roles.by, known)

        def source(name: Any) -> Source:
            return self._source_in(parts[name](), feature)

        return GroupSources({name: partial(source, name) for name in parts}, (known or PLAIN).knowing(parts))

    def _ranges(self, feature: Any, coding: Coding) -> GroupSources:
        by = self.roles.by
        coding = self._declared.coding(by, coding)
        parts = self.frame.ranges(by, ranges_of(str(by), coding))

        def source(name: Any) -> Source:
            return self._source_in(parts[name](), feature)

        return GroupSources({name: partial(source, name) for name in parts}, coding)

    def _is_names(self, column: Any) -> bool:
        return str(column) in self._declared.categories or self.frame.kinds()[column] != "numbers"

    def screened(self) -> Screened:
        frame, roles = self.frame, self.roles
        chosen, skipped = [], {}
        for name in roles.features:
            frame.refuse_stray_words(name)
            if name == roles.label:
                skipped[str(name)] = Notice("label", "It is the label.")
            else:
                chosen.append(name)
        taken = roles.columns
        for name, kind in () if roles.features else frame.kinds().items():
            if name in taken:
                continue
            if kind == "numbers" or (kind is None and frame.holds_readings(name)):
                chosen.append(name)
            else:
                skipped[str(name)] = not_screened(kind)
        columns = {str(name): name for name in chosen}
        if all(name is None for name in roles.amounts.values()):
            choose = chosen_once(self._choose())
            self._block = frame.block(columns, roles.label, choose)
            self._choices |= dict.fromkeys(self._block.places if self._block else (), choose)
        return Screened(list(columns), skipped, self._block)

    def side_by_side(
        self, features: Sequence[Any], most: int, of_any_kind: Sequence[Any] = ()
    ) -> SideBySide | None:
        roles, declared = self.roles, self._declared
        others = {
            role: name for role, name in {"y": roles.label, **roles.amounts}.items() if name is not None
        }
        names = [self._column("x", name) for name in (*features, *of_any_kind)]
        if (
            columns := self.frame.in_memory([*others.items(), *(("x", name) for name in names)], most)
        ) is None:
            return None
        places = np.arange(len(columns[0]))
        given: dict[str, Any] = {"y": UNLABELLED} | dict(zip(others, columns, strict=False))
        labelled = read_rows(places, choose=self._choose(), **given)
        pairs = list(zip(map(str, names), columns[len(others) :], strict=True))
        named = dict(pairs[: len(features)])
        read = {
            name: read_for_fit(cells, name, declared.coding(name), name in declared.categories)
            for name, cells in pairs[len(features) :]
        }
        return SideBySide(named, labelled, {name: declared.coding(name) for name in named}, read)

    def first_values(self, name: Any) -> Any:
        return self.frame.first_rows([self._column("x", name)], SAMPLED_ROWS)[0]

    def wide(self, measured: bool = False) -> Wide:
        roles, nested = self.roles, self.frame.nested()
        features, skipped = roles.features, {}
        if not features:
            taken = [*roles.columns, *nested]
            features = [name for name in self.names if name not in taken]
            skipped = dict.fromkeys(map(str, nested), Notice("nested", "Its cells are no single values."))
        for name in features:
            if name == roles.label or name in nested:
                reason = "the label" if name == roles.label else "nested"
                raise InputError(f"Column {shown(name)} cannot be a feature: it is {reason}.")
        if not features:
            raise InputError("There is no usable column besides the label.")
        codings = {name: self._declared.coding(name) for name in features}
        common_codes = values_for(self._declared.missing, None)
        source = wide_source(
            self.frame, codings, self._wide_roles(), self._choose(), common_codes, measured=measured
        )
        return Wide(source, list(map(str, features)), skipped, self._declared)

    def wide_for(self, rule: RuleKind) -> WideSource:
        uses = {
            name: use._replace(coding=self._declared.coding(use.name, use.coding))
            for name, use in zip(self.roles.features, rule._uses, strict=True)
        }
        return wide_source(self.frame, uses, self._wide_roles(), self._choose(), ())

    def _wide_roles(self) -> dict[str, Any]:
        return {"y": self.roles.label, "counts": self.roles.counts, "cluster": self.roles.cluster}
