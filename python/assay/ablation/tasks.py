"""Turns the rows that the macros chose into the frames of each evaluation."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa

from assay.ablation import hook_frames
from assay.ablation.hook_frames import Frame, Mask, Positions
from assay.ablation.plan import Plan
from assay.io.sources import POSITION, Source, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, render

_NO_ROWS: Positions = np.array([], dtype=np.int64)
# The repeats of a small table share a query, since planning it takes longer than running it.
_ROWS_PER_QUERY = 1_000_000


@dataclass(frozen=True)
class Task:
    """One evaluation."""

    version: str
    repeat: int
    seed: int
    rows_id: str
    """The same for the same training rows of one table."""
    train: Callable[[], Frame]
    """Makes the training frame, which a cached result never needs."""


class Tasks:
    """A study's evaluations, with frames in one form."""

    def __init__(self, plan: Plan, form: str) -> None:
        self.plan = plan
        self.form = form
        self._injections = {
            variant["version"]: variant["injection"]
            for variant in plan.ablation["variants"]
            if variant["injection"]
        }
        if form == "keys" and any(i["kind"] != "duplicate" for i in self._injections.values()):
            raise AssayError("keys alone cannot carry injected values. Pass whole rows instead.")

    def __iter__(self) -> Iterator[Task]:
        """Fixed versions come first, so that each one's frame is made once."""
        plan = self.plan
        repeats = range(plan.ablation["repeats"])
        flagged = self._positions(f"select *, 0 as repeat from {plan.flags}")
        for version in plan.planned:
            if not version["n_drawn"]:
                made = self._without(flagged.get((version["flagged"], 0), _NO_ROWS))
                yield from (self._task(version, repeat, *made) for repeat in repeats)
        drawing = [version for version in plan.planned if version["n_drawn"]]
        step = max(1, _ROWS_PER_QUERY // plan.n_rows)
        for first in repeats[::step] if drawing else ():
            batch = repeats[first : first + step]
            drawn = self._positions(plan.draws(batch))
            for repeat, version in product(batch, drawing):
                name = version["version"]
                fixed = flagged.get((version["flagged"], 0), _NO_ROWS)
                made = (
                    self._injected(name, repeat, drawn[name, repeat])
                    if name in self._injections
                    else self._without(fixed, drawn[name, repeat])
                )
                yield self._task(version, repeat, *made)

    def __len__(self) -> int:
        return sum(version["evaluations"] for version in self.plan.planned)

    @cached_property
    def whole(self) -> Frame:
        return self._frame(self.plan.source, self.plan.table, self.plan.rows)

    @cached_property
    def holdout(self) -> Frame | None:
        plan = self.plan
        if plan.holdout and plan.holdout_table:
            return self._frame(plan.holdout_source, plan.holdout_table, plan.holdout)
        return hook_frames.kept(self.whole, ~self._is_training) if plan.holdout else None

    @cached_property
    def holdout_keys(self) -> pa.Table | None:
        """The key's columns and `assay_row`, in the order of `holdout`."""
        if not self.plan.holdout:
            return None
        return self._in_order([*self.plan.study["key"], "assay_row"], self.plan.holdout)

    def data_id(self) -> list[str]:
        """Changes with anything in the data or the holdout that a hook could see."""
        plan = self.plan
        parts = [self.form, json.dumps(plan.key)]
        for relation, frame in [(plan.rows, self.whole), (plan.holdout, self.holdout)]:
            if relation:
                (row,) = plan.session.rows(render("_fingerprint", relation))
                parts += [row["fingerprint"], hook_frames.shape_of(frame)]
        return parts

    @cached_property
    def _is_training(self) -> Mask:
        mask = np.ones(self.plan.n_rows, dtype=bool)
        if self.holdout_keys is not None and not self.plan.holdout_table:
            mask[self.holdout_keys["assay_row"].to_numpy()] = False
        return mask

    def _task(
        self, version: dict[str, Any], repeat: int, rows_id: str, train: Callable[[], Frame]
    ) -> Task:
        seed = self.plan.ablation["seed"] + repeat
        return Task(version["version"], repeat, seed, rows_id, train)

    def _without(self, *removed: Positions) -> tuple[str, Callable[[], Frame]]:
        mask = self._is_training.copy()
        for positions in removed:
            mask[positions] = False
        rows_id = hashlib.sha256(np.packbits(mask).tobytes()).hexdigest()
        return rows_id, cache(lambda: hook_frames.kept(self.whole, mask))

    def _injected(
        self, version: str, repeat: int, chosen: Positions
    ) -> tuple[str, Callable[[], Frame]]:
        plan, injection = self.plan, self._injections[version]
        column = injection["column"]

        def train() -> Frame:
            columns = ["assay_row", column] if column else ["assay_row"]
            table = plan.session.register(pa.table({"assay_row": chosen}))
            sql = render(
                "_changed_rows", plan.training, table, plan.study, version, repeat, columns
            )
            rows = self._in_order(columns, f"({sql})")
            frame = hook_frames.taken(self.whole, rows["assay_row"].to_numpy())
            return hook_frames.replaced(frame, column, rows[column]) if column else frame

        others, _ = self._without(chosen)
        return json.dumps([others, injection, plan.ablation["seed"], repeat]), train

    def _positions(self, sql: str) -> dict[tuple[str, int], Positions]:
        versions, repeats, positions = self.plan.session.arrow(
            f"select version, repeat, list(assay_row) from ({sql}) group by all"
        ).columns
        return {
            (version.as_py(), repeat.as_py()): rows.values.to_numpy()
            for version, repeat, rows in zip(versions, repeats, positions, strict=True)
        }

    def _frame(self, source: Source, table: Table, relation: str) -> Frame:
        if table.positioned and hook_frames.library_of(source) == self.form:
            return hook_frames.selectable(source)
        keys = self.plan.key or [POSITION]
        columns = keys if self.form == "keys" else list(table.columns)
        rows = self._in_order([*columns, "assay_row"], relation).drop_columns("assay_row")
        return hook_frames.from_arrow(rows, self.form)

    def _in_order(self, columns: list[str], relation: str) -> pa.Table:
        """A plain scan keeps the order, which is much cheaper to confirm than to make."""
        names = ", ".join(map(identifier, columns))
        rows = self.plan.session.arrow(f"select {names} from {relation}")
        positions = rows["assay_row"].to_numpy()
        if (positions[:-1] <= positions[1:]).all():
            return rows
        return rows.take(np.argsort(positions, kind="stable"))
