"""A study as Python code states it."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import pyarrow as pa

from assay.ablation.exports import export_study, load_results
from assay.ablation.plan import Plan
from assay.ablation.result import AblationResult
from assay.ablation.runner import run_of, run_study
from assay.ablation.settings import validated
from assay.io.sources import Source, open_table
from assay.io.sources.databases import connection_of
from assay.runtime.session import Connection, Relation, Session

Names = str | Sequence[str]
Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Stratified:
    """A control that removes rows in the training table's mix of these strata."""

    by: Any


@dataclass(frozen=True)
class Matched:
    """A control that removes rows in the mix of those that its variant removes."""

    by: Any


class Ablation:
    """A study of what removing or repairing the rows that fail checks does to a model.

    Each strategy is a method that adds variants to the study and returns it. With none, the study
    is `drop_each`, and also `repair_each` if a check has a repair. No data is read until the study
    is planned, run or exported.

    Args:
        source: The table.
        checks: The checks, as `check` takes them.
        key: The columns that identify a row. By default, the row's position.
        evaluate: The hook, `evaluate(train, *, seed, holdout)`, which trains a model and scores it.
            `sklearn_evaluator` makes one.
        metric: The metric on which decisions are made. By default, the first.
        higher_is_better: A boolean, or a mapping by metric. It is known for the usual names, such
            as `accuracy` and `rmse`.
        control: How the random rows are drawn: "size_matched", `Stratified`, `Matched` or None.
        repeats: How often each version is trained, or "auto".
        max_repeats: The most repeats that "auto" may use. By default, 20.
        tolerance: A change in `metric` that is too small to matter.
        target: The column to predict. Predictions and repairs need it.
        metrics: What to compute from a hook's predictions, as `performance` names it.
        weight: A column that says how much each holdout row counts.
        positive: The positive class. By default true, 1, or the greater of two.
        threshold: The least chance that predicts the positive class.
        slices: True, or a list of columns, to search for the rows that each variant hurts.
        seed: Draws the holdout and the controls. Repeat r gives the hook `seed + r`.
        holdout: The rows that are scored: `{"share": 0.25}`, `{"folds": 5}` or `{"table": source}`.
        by: The strata in which effects are measured.
        strata: Their declared values, as `rollup` takes them.
        min_n: The holdout rows that a stratum needs for a verdict.
        pass_as: What the hook gets: "arrow", "pandas", "polars", "relation" or "keys". By default,
            the type of `source`.
        cache: A folder in which results are stored, and from which they are reused.
        evaluate_version: Any value. Change it to stop stored results from being reused.
        con: The connection on which `source` names a table.
    """

    def __init__(
        self,
        source: Source,
        checks: Sequence[Mapping[str, Any]] = (),
        key: Names | None = None,
        *,
        evaluate: Callable[..., Any] | str | Mapping[str, Any] | None = None,
        metric: str | None = None,
        higher_is_better: bool | Mapping[str, bool] | None = None,
        control: str | Stratified | Matched | Mapping[str, Any] | None = "size_matched",
        repeats: int | Literal["auto"] = 5,
        max_repeats: int | None = None,
        tolerance: float | None = None,
        target: str | None = None,
        metrics: Names | None = None,
        weight: str | None = None,
        positive: object = None,
        threshold: float = 0.5,
        slices: bool | Names | None = None,
        seed: int = 0,
        holdout: Mapping[str, Any] | None = None,
        by: Any = None,
        strata: Sequence[Mapping[str, Any]] | None = None,
        min_n: int = 30,
        pass_as: str | None = None,
        cache: Folder | None = None,
        evaluate_version: object = None,
        con: Connection | None = None,
    ) -> None:
        if isinstance(control, Stratified | Matched):
            control = {"matched" if isinstance(control, Matched) else "stratified": control.by}
        ablation = {
            "evaluate": evaluate,
            "evaluate_version": evaluate_version,
            "pass_as": pass_as,
            "metric": metric,
            "higher_is_better": higher_is_better,
            "control": control,
            "repeats": repeats,
            "max_repeats": max_repeats,
            "tolerance": tolerance,
            "target": target,
            "metrics": metrics,
            "weight": weight,
            "positive": positive,
            "threshold": threshold,
            "slices": slices,
            "seed": seed,
            "holdout": holdout,
            "by": by,
            "min_n": min_n,
        }
        self._settings = {"table": source, "key": key, "checks": checks, "strata": strata}
        self._settings["ablation"] = ablation
        self._cache, self._con = cache, con
        self._folder: Path | None = None
        validated(self._with(strategies=[]))

    @classmethod
    def from_file(cls, path: Folder, *, cache: Folder | None = None) -> Self:
        """The study in a YAML file, whose folder holds its data and its hook."""
        from assay.io.yaml_files import read_yaml

        study = cls(None, cache=cache)
        study._settings, study._folder = read_yaml(Path(path)), Path(path).parent.absolute()
        validated(study._settings)
        return study

    def drop_each(self, names: Names | None = None) -> Self:
        """A variant for each check, or each of `names`, without the rows that fail it."""
        return self.add("drop_each", names=names)

    def drop_all(self) -> Self:
        """The variant `all`, without the rows that fail any check."""
        return self.add("drop_all")

    def drop_all_but_each(self, names: Names | None = None) -> Self:
        """Ask what each check, or each of `names`, adds to all the others."""
        return self.add("drop_all_but_each", names=names)

    def drop_checks(self, names: Names, name: str | None = None) -> Self:
        """One variant, without the rows that fail any of these checks."""
        return self.add("drop_checks", names=names, name=name)

    def drop_groups(self, column: str, values: Sequence[object] | None = None) -> Self:
        """A variant without each value of a column. Above 50 groups, list the `values`."""
        return self.add("drop_groups", column=column, values=values)

    def sweep_check(self, name: str, param: str, values: Sequence[object]) -> Self:
        """A variant for each value of a check's `param`: `min` or `max` of a range, or its kind."""
        return self.add("sweep_check", name=name, param=param, values=values)

    def sweep_score(
        self,
        column: str,
        shares: Sequence[float] | None = None,
        cutoffs: Sequence[float] | None = None,
        remove: str = "lowest",
    ) -> Self:
        """Variants without the lowest or highest scores: by `shares` of rows, or `cutoffs`."""
        return self.add("sweep_score", column=column, shares=shares, cutoffs=cutoffs, remove=remove)

    def inject(
        self,
        kind: str,
        column: str | None = None,
        check: str | None = None,
        rates: Sequence[float] | None = None,
        name: str | None = None,
    ) -> Self:
        """Corrupt valid rows at each rate: `null`, `shuffle`, `truncate`, `duplicate`, or SQL."""
        return self.add("inject", kind=kind, column=column, check=check, rates=rates, name=name)

    def inject_each(self, names: Names | None = None, rates: Sequence[float] | None = None) -> Self:
        """For each check, or each of `names`, inject the fault that it guards against."""
        return self.add("inject_each", names=names, rates=rates)

    def shapley(self, names: Names | None = None, orders: int | None = None) -> Self:
        """Share out the joint effect: exactly up to five checks, else from sampled `orders`."""
        return self.add("shapley", names=names, orders=orders)

    def repair_each(self, names: Names | None = None) -> Self:
        """A variant for each repair of each check, or of each of `names`."""
        return self.add("repair_each", names=names)

    def add(self, strategy: str, **arguments: object) -> Self:
        """Add any strategy by its name, with the arguments that a study file gives it."""
        earlier = self._settings["ablation"].get("strategies", [])
        settings = self._with(strategies=[*earlier, {strategy: arguments}])
        validated(settings)
        self._settings = settings
        return self

    def plan(self) -> Relation:
        """The versions that would be evaluated. Variants that are left out are warned of."""
        with self._plan() as plan:
            for note in plan.notes:
                warnings.warn(note, stacklevel=2)
            return plan.session.result(f"from {plan.steps['plan']}")

    def run(
        self,
        workers: int | None = None,
        *,
        pool: str = "processes",
        executor: Executor | None = None,
    ) -> AblationResult:
        """Evaluate every version, `workers` at a time, in a `pool` or on an `executor`."""
        cache = None if self._cache is None else Path(self._cache).expanduser()
        with self._plan() as plan:
            return run_study(plan, workers, pool, executor, cache)

    def check_determinism(self) -> Relation:
        """For each metric: whether one seed gives one score, and another seed another."""
        with self._plan() as plan, run_of(plan) as run:
            found = plan.session.register(pa.Table.from_pylist(run.repeatability()))
            return plan.session.result(f"from {found}")

    def export(self, folder: Folder, *, keys_only: bool = False) -> dict[str, Any]:
        """Write the rows of every evaluation, for training elsewhere. Returns the manifest."""
        with self._plan() as plan:
            return export_study(plan, Path(folder), keys_only)

    def load_results(self, results: Source) -> AblationResult:
        """The result of training elsewhere, from an export's folder or a table of scores."""
        with self._plan() as plan:
            return load_results(plan, results, partial(open_table, plan.session))

    def _with(self, **changes: object) -> dict[str, Any]:
        return {**self._settings, "ablation": {**self._settings["ablation"], **changes}}

    @contextmanager
    def _plan(self) -> Iterator[Plan]:
        con = self._con or connection_of(self._settings.get("table"))
        with Session(con) as session:
            yield Plan(session, self._settings, self._folder)
