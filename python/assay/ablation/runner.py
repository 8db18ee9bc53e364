"""Runs a study's evaluations, and keeps each result as it arrives."""

import json
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from pickle import PicklingError
from typing import Any

import numpy as np
import pyarrow as pa

from assay.ablation import hook_frames
from assay.ablation.cache import Cache
from assay.ablation.hooks import Hook, loaded, wanted_by
from assay.ablation.identity import Identity
from assay.ablation.plan import Plan
from assay.ablation.pools import executing
from assay.ablation.result import AblationResult
from assay.ablation.scores import Returned, Scores, refuse_unlike, scores_of
from assay.ablation.tasks import Task, Tasks
from assay.runtime.errors import AssayError, HookError
from assay.runtime.progress import counting


class Run:
    """One pass over a study's evaluations."""

    def __init__(self, plan: Plan, function: Callable[..., Any]) -> None:
        self.plan = plan
        pass_as = plan.ablation["pass_as"] or getattr(function, "pass_as", None)
        self.tasks = Tasks(plan, hook_frames.form_for(plan.source, pass_as))
        wanted = wanted_by(function, plan.holdout is not None)
        self.hook = Hook(function, self.tasks.form, plan.key, wanted)
        self.metric: str | None = plan.ablation["metric"] or getattr(function, "metric", None)
        self.reused = 0
        self._identity = Identity(function, just_imported=isinstance(plan.evaluate, str))
        self._cache: Cache | None = None
        self._finished: dict[str, Scores] = {}

    def evaluate(
        self, executor: Executor, width: int, cache: Path | None = None, reuse: bool = True
    ) -> pa.Table:
        """Every score: version, repeat, metric, assay_row and value."""
        self._cache = None if cache is None else self._open_cache(cache)
        try:
            with counting(len(self.tasks), "Evaluating") as advance:
                names = self._submit_all(executor, width, reuse, advance)
        except BaseException as error:
            self._keep(error)
            raise
        finally:
            self._identity.has_run()
        return self._long(names)

    def repeatability(self) -> list[dict[str, Any]]:
        """Compares the full table's scores with the first seed, that again, and the next."""
        task = next(iter(self.tasks))
        scores = []
        with executing() as (executor, _):
            for seed in (task.seed, task.seed, task.seed + 1):
                again = replace(task, seed=seed)
                scores.append(self._accept(again, self._submit(executor, again)).values)
        first, second, other = scores
        return [
            {
                "metric": name,
                "deterministic": first[name].equals(second[name]),
                "uses_seed": not first[name].equals(other[name]),
            }
            for name in first.column_names
        ]

    def _submit_all(
        self, executor: Executor, width: int, reuse: bool, advance: Callable[[], None]
    ) -> dict[tuple[str, int], str]:
        """Returns the name of the result for each version and repeat."""
        names: dict[tuple[str, int], str] = {}
        under_way: dict[Future[Returned], Task] = {}
        failures: list[AssayError] = []
        begun = set()

        def collect(most: int) -> None:
            while len(under_way) > most:
                for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                    task = under_way.pop(future)
                    try:
                        scores = self._accept(task, future)
                        if self._cache:
                            self._cache.put(self._name(task), scores)
                    except AssayError as error:
                        failures.append(error)
                    advance()

        for task in self.tasks:
            name = names[task.version, task.repeat] = self._name(task)
            if name in begun:
                advance()
            elif reuse and self._cache and (stored := self._cache.get(name)):
                self._record(task, stored)
                self.reused += 1
                advance()
            else:
                under_way[self._submit(executor, task)] = task
                collect(most=width - 1)
            begun.add(name)
            if failures:
                break
        collect(most=0)
        if failures:
            raise failures[0]
        return names

    def _name(self, task: Task) -> str:
        version = task.version if "variant" in self.hook.wanted else None
        return json.dumps([task.rows_id, task.seed, version])

    def _submit(self, executor: Executor, task: Task) -> Future[Returned]:
        holdout = self.tasks.holdout if "holdout" in self.hook.wanted else None
        train = task.train()
        with _blaming_hook(task):
            return executor.submit(self.hook, train, holdout, task.version, task.seed)

    def _accept(self, task: Task, future: Future[Returned]) -> Scores:
        with _blaming_hook(task):
            returned = future.result()
        with _naming(task):
            scores = scores_of(returned, self.metric, self.plan.key, self.tasks.holdout_keys)
        self._record(task, scores)
        return scores

    def _record(self, task: Task, scores: Scores) -> None:
        with _naming(task):
            refuse_unlike(scores, next(iter(self._finished.values()), scores), self.metric)
        self._finished[self._name(task)] = scores

    def _open_cache(self, folder: Path) -> Cache:
        settings = [self.plan.ablation["evaluate_version"], self.metric]
        return Cache(folder, [self.tasks.data_id(), self._identity.text, settings])

    def _keep(self, error: BaseException) -> None:
        """Without a cache, finished work goes to a new one, which only this user can read."""
        if self._cache or not self._finished:
            return
        with suppress(AssayError, OSError):
            folder = tempfile.mkdtemp(prefix="assay-cache-")
            cache = self._open_cache(Path(folder))
            for name, scores in self._finished.items():
                cache.put(name, scores)
            error.add_note(
                f"{len(self._finished)} finished evaluations are kept. To reuse them, pass"
                f" cache={folder!r}."
            )

    def _long(self, names: dict[tuple[str, int], str]) -> pa.Table:
        """In the order of the plan, whatever the order in which the results came."""
        first = self._finished[names["full", 0]]
        metrics = first.values.column_names
        keys = self.tasks.holdout_keys
        rows = keys["assay_row"] if first.per_row and keys else pa.nulls(1, pa.int64())
        evaluation = np.repeat(np.arange(len(names), dtype=np.int32), len(metrics) * len(rows))
        metric = np.tile(np.repeat(np.arange(len(metrics), dtype=np.int32), len(rows)), len(names))
        versions, repeats = map(pa.array, zip(*names, strict=True))
        columns = (self._finished[name].values.select(metrics) for name in names.values())
        values = [chunk for table in columns for column in table.columns for chunk in column.chunks]
        return pa.table(
            {
                "version": versions.dictionary_encode().take(evaluation),
                "repeat": repeats.take(evaluation),
                "metric": pa.DictionaryArray.from_arrays(metric, metrics),
                "assay_row": rows.take(np.tile(np.arange(len(rows)), len(names) * len(metrics))),
                "value": pa.concat_arrays(values),
            }
        )


def run_study(
    plan: Plan,
    workers: int | None = None,
    pool: str = "processes",
    executor: Executor | None = None,
    cache: Path | None = None,
    reuse: bool = True,
) -> AblationResult:
    with run_of(plan) as run, executing(workers, pool, executor) as (executor, width):
        summaries = plan.summaries()  # They may fail, which must not come after the training.
        scores = run.evaluate(executor, width, cache, reuse)
        return AblationResult(plan, summaries, scores, run.hook.function, run.reused)


@contextmanager
def run_of(plan: Plan) -> Iterator[Run]:
    with loaded(plan.evaluate, plan.folder) as function:
        yield Run(plan, function)


def _where(task: Task) -> str:
    return f"on the version {task.version!r} with seed {task.seed}"


@contextmanager
def _naming(task: Task) -> Iterator[None]:
    try:
        yield
    except AssayError as error:
        raise AssayError(f"{_where(task)}, the hook returned {error}") from None


@contextmanager
def _blaming_hook(task: Task) -> Iterator[None]:
    try:
        yield
    except AssayError as error:
        raise AssayError(f"{_where(task)}: {error}") from None
    except PicklingError as error:
        raise HookError(
            "the hook cannot be sent to another process. Use threads as the pool, or one worker."
        ) from error
    except Exception as error:
        raise HookError(
            f"the hook failed {_where(task)}: {type(error).__name__}: {error}"
        ) from error
