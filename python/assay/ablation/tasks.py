"""Turns the rows that the macros chose into the frames of each evaluation."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from assay.ablation import hook_frames
from assay.ablation.hook_frames import Frame, Mask, Positions
from assay.ablation.plan import Plan
from assay.io.sources import POSITION, Source, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, literal, render

_NO_ROWS: Positions = np.array([], dtype=np.int64)
# The repeats of a small table share a query, since planning it takes longer than running it.
_ROWS_PER_QUERY = 1_000_000


class Evaluation(NamedTuple):
    version: str
    repeat: int
    fold: int | None = None


@dataclass(frozen=True)
class Rows:
    """What an evaluation trains on and scores. Frames are made on demand: a cache needs none."""

    id: str
    """The same for the same rows and values of one table."""
    train: Callable[[], Frame]
    holdout: Callable[[], Frame | None]
    holdout_id: str
    """The same for the same holdout frame."""


@dataclass(frozen=True)
class Task:
    evaluation: Evaluation
    seed: int
    rows: Rows


@dataclass(frozen=True)
class _Side:
    """A holdout, and the rows that are left to train on."""

    is_training: Mask
    keys: pa.Table | None
    """The key's columns and `assay_row`, in the order of the holdout."""
    training_sql: str
    holdout_sql: str | None
    holdout: Callable[[], Frame | None]


class Tasks:
    """A study's evaluations, with frames in one form."""

    def __init__(self, plan: Plan, form: str) -> None:
        self.plan, self.form = plan, form
        self.combinations: dict[str, list[str]] = {}
        """Versions outside the plan, each with the variants whose actions it takes."""
        self._variants = {variant["version"]: variant for variant in plan.ablation["variants"]}
        self._side = cache(self._side_of)
        changes = [v["injection"] or v["repair"] for v in self._variants.values()]
        if form == "keys" and any(change and change["column"] for change in changes):
            raise AssayError(
                "keys alone cannot carry injected or repaired values. Pass whole rows instead."
            )

    def evaluations(self, versions: Iterable[str], repeats: Iterable[int]) -> list[Evaluation]:
        k = self.plan.ablation["folds"]
        folds = range(1, k + 1) if k else [None]
        return [Evaluation(v, r, f) for v in versions for r in repeats for f in folds]

    def whole_plan(self) -> list[Evaluation]:
        return self.evaluations(self.plan.planned, range(self.plan.ablation["repeats"]))

    def of(self, evaluations: Sequence[Evaluation]) -> Iterator[Task]:
        """Fixed versions come first, fold by fold, so that each one's frame is made once."""
        plan = self.plan
        places = {name: place for place, name in enumerate([*plan.planned, *self.combinations])}
        drawing = {name for name, version in plan.planned.items() if version["n_drawn"]}
        fixed = [one for one in evaluations if one.version not in drawing]
        fixed.sort(key=lambda one: (places[one.version], one.fold or 0, one.repeat))
        for (version, fold), same in groupby(fixed, lambda one: (one.version, one.fold)):
            rows = self._fixed(self.combinations.get(version, [version]), fold)
            yield from (self._task(one, rows) for one in same)

        drawn = [one for one in evaluations if one.version in drawing]
        drawn.sort(key=lambda one: (one.repeat, places[one.version], one.fold or 0))
        step = max(1, _ROWS_PER_QUERY // plan.n_rows)
        for _, some in groupby(drawn, lambda one: one.repeat // step):
            batch = list(some)
            chosen = self._draws(batch)
            for one in batch:
                yield self._task(one, self._drawn(one, chosen[one.version, one.repeat]))

    @cached_property
    def whole(self) -> Frame:
        return self._frame(self.plan.source, self.plan.table, self.plan.rows)

    def holdout_keys(self, fold: int | None) -> pa.Table | None:
        return self._side(fold).keys

    def sides(self) -> tuple[Frame, Frame | None]:
        """All the rows that are trained on, and all that are scored."""
        side = self._side(None)
        return hook_frames.kept(self.whole, side.is_training), side.holdout()

    def data_id(self) -> list[str]:
        """Changes with anything in the data or the holdout that a hook could see."""
        plan = self.plan
        parts = [self.form, json.dumps(plan.key)]
        holdout = None if plan.ablation["folds"] else plan.holdout
        for relation, frame in [(plan.rows, self.whole), (holdout, self._side(None).holdout())]:
            if relation:
                (row,) = plan.session.rows(render("_fingerprint", relation))
                parts += [row["fingerprint"], hook_frames.shape_of(frame)]
        return parts

    def _task(self, evaluation: Evaluation, rows: Rows) -> Task:
        return Task(evaluation, self.plan.ablation["seed"] + evaluation.repeat, rows)

    def _side_of(self, fold: int | None) -> _Side:
        """In a study that has a holdout and no folds, a fold is one of its other holdouts."""
        plan, steps = self.plan, self.plan.steps
        training, holdout = steps["training"], plan.holdout
        is_training = np.ones(plan.n_rows, dtype=bool)
        if fold is not None:
            is_training = self._side(None).is_training.copy()
            holdout, training = (
                render("_fold_part", training, self._folds, fold, part)
                for part in ("holdout", "training")
            )
        if holdout is None:
            return _Side(is_training, None, training, None, lambda: None)
        keys = self._in_order([*plan.study["key"], "assay_row"], holdout)
        if table := plan.holdout_table:
            own = cache(lambda: self._frame(plan.holdout_source, table, holdout))
            return _Side(is_training, keys, training, holdout, own)
        is_held = np.zeros(plan.n_rows, dtype=bool)
        is_held[keys["assay_row"].to_numpy()] = True
        if fold is not None or not plan.ablation["folds"]:
            is_training &= ~is_held
        held = cache(lambda: hook_frames.kept(self.whole, is_held))
        return _Side(is_training, keys, training, holdout, held)

    @cached_property
    def _folds(self) -> str:
        steps = self.plan.steps
        if self.plan.ablation["folds"]:
            return steps["held_out"]
        return self.plan.session.store(f"from {steps['other_holdouts']}")

    @cached_property
    def _flagged(self) -> dict[tuple[str, int], Positions]:
        return self._positions(f"select *, 0 as repeat from {self.plan.steps['flags']}")

    def _draws(self, evaluations: list[Evaluation]) -> dict[tuple[str, int], Positions]:
        steps = self.plan.steps
        names = ", ".join(map(literal, {one.version for one in evaluations}))
        versions = f"(from {steps['versions']} where version in ({names}))"
        repeats = sorted({one.repeat for one in evaluations})
        inputs = steps["pool"], steps["flags"], versions
        return self._positions(steps.render("_ablation_draws", *inputs, repeats=repeats))

    def _fixed(self, versions: list[str], fold: int | None) -> Rows:
        """The rows after the actions of some versions."""
        repairs = [self._variants[v] for v in versions if self._variants.get(v, {}).get("repair")]
        repairing = {variant["version"] for variant in repairs}
        removed = [self._flagged.get((v, 0), _NO_ROWS) for v in versions if v not in repairing]
        rows = self._without(removed, fold)
        return self._repaired(rows, repairs, removed, fold) if repairs else rows

    def _drawn(self, evaluation: Evaluation, chosen: Positions) -> Rows:
        version, repeat, fold = evaluation
        variant = self._variants.get(version)
        if variant is None:
            flagged = self._flagged.get((self.plan.planned[version]["flagged"], 0), _NO_ROWS)
            return self._without([flagged, chosen], fold)
        column = variant["injection"]["column"]

        def train() -> Frame:
            columns = ["assay_row", column] if column else ["assay_row"]
            inputs = self._side(fold).training_sql, self._listed(chosen), variant, repeat, columns
            rows = self._in_order(columns, f"({self.plan.steps.render('_injected_rows', *inputs)})")
            frame = hook_frames.taken(self.whole, rows["assay_row"].to_numpy())
            return hook_frames.replaced(frame, column, rows[column]) if column else frame

        others = self._without([chosen], fold)
        id = json.dumps([others.id, variant["injection"], self.plan.ablation["seed"], repeat])
        return Rows(id, train, others.holdout, others.holdout_id)

    def _without(self, removed: list[Positions], fold: int | None) -> Rows:
        side = self._side(fold)
        mask = side.is_training.copy()
        for positions in removed:
            mask[positions] = False
        held = "" if fold is None else _digest(np.packbits(side.is_training))
        train = cache(lambda: hook_frames.kept(self.whole, mask))
        return Rows(_digest(np.packbits(mask)) + held, train, side.holdout, held)

    def _repaired(
        self, rows: Rows, repairs: list[dict[str, Any]], removed: list[Positions], fold: int | None
    ) -> Rows:
        steps, side = self.plan.steps, self._side(fold)
        flags = steps["flags"]
        holdout_flags = (steps.get("holdout_flags") if fold is None else None) or flags
        of_features = call("_feature_repairs", repairs, steps.study) if side.holdout_sql else []

        @cache
        def training() -> str:
            gone = self._listed(np.concatenate([_NO_ROWS, *removed]))
            return f"({render('_part', side.training_sql, gone, 'training')})"

        def repaired(frame: Frame, sql: object, failing: str, variants: list[Any]) -> Frame:
            names = list(dict.fromkeys(variant["repair"]["column"] for variant in variants))
            columns = ["assay_row", *names]
            inputs = sql, failing, training(), flags, variants, columns
            values = self._in_order(columns, f"({steps.render('_repaired_rows', *inputs)})")
            for name in names:
                frame = hook_frames.replaced(frame, name, values[name])
            return frame

        train = cache(lambda: repaired(rows.train(), training(), flags, repairs))
        id = json.dumps([rows.id, [self._repair_id(variant["version"]) for variant in repairs]])
        if not of_features:
            return Rows(id, train, rows.holdout, rows.holdout_id)
        held = cache(lambda: repaired(rows.holdout(), side.holdout_sql, holdout_flags, of_features))
        return Rows(id, train, held, id)

    def _repair_id(self, version: str) -> list[object]:
        """Its description has the repair, the check and the check's bounds."""
        failing = np.sort(self._flagged[version, 0])
        target = self.plan.ablation["target"]
        return [self._variants[version]["description"], target, _digest(failing)]

    def _listed(self, positions: Positions) -> str:
        return self.plan.session.register(pa.table({"assay_row": positions}))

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


def _digest(values: np.ndarray[Any, Any]) -> str:
    return hashlib.sha256(values.tobytes()).hexdigest()
