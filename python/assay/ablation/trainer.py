"""Calls a hook for each evaluation that has no result yet, and keeps results as they arrive."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from pickle import PicklingError

import pyarrow as pa
import pyarrow.compute as pc

from assay.ablation.cache import Cache
from assay.ablation.hooks import Hook
from assay.ablation.identity import Identity
from assay.ablation.read_files import Files
from assay.ablation.scoreboard import Scoreboard, Scored, long_form
from assay.ablation.scores import Returned, Scores, scores_of
from assay.ablation.tasks import Evaluation, Task, Tasks
from assay.runtime.errors import AssayError, HookError
from assay.runtime.progress import counting

# Results that come faster than this are checked together, in one query.
_SECONDS_BETWEEN_CHECKS = 1.0
# Sums that are taken in parallel differ in their last digits.
_ROUNDING = 1e-9

_Answer = Future[tuple[Returned, Files]]


class Trainer:
    def __init__(self, hook: Hook, identity: Identity, tasks: Tasks, board: Scoreboard) -> None:
        self.ignores_seed = False
        """If so, evaluations with the same rows share a result."""
        self.trained = 0
        self.reused = 0
        self.notes: list[str] = []
        self._hook, self._identity, self._tasks, self._board = hook, identity, tasks, board
        self._seed: int = board.ablation["seed"]
        self._settings = [board.ablation["evaluate_version"], board.ablation["metric"]]
        self._names: dict[Evaluation, str] = {}
        self._finished: dict[str, Scores] = {}
        self._files: dict[str, Files] = {}
        self._unchecked: list[Evaluation] = []
        self._checked_at = 0.0
        self._first_in_fold: dict[int | None, Evaluation] = {}
        self._cache: Cache | None = None
        self._trusts_cache: bool | None = None

    @property
    def gives_numbers(self) -> bool:
        return any(scores.numbers for scores in self._finished.values())

    @contextmanager
    def working(
        self, executor: Executor, width: int, cache: Path | None, reuse: bool
    ) -> Iterator[None]:
        """Train on `executor`, `width` at a time. After a failure, finished work is kept."""
        self._executor, self._width = executor, width
        self._cache = None if cache is None else self._open_cache(cache)
        self._trusts_cache = None if reuse else False
        try:
            yield
        except BaseException as error:
            self._keep(error)
            raise
        finally:
            self._identity.has_run()

    def train(self, evaluations: Sequence[Evaluation]) -> pa.Table:
        """Their scores in long form, in this order whatever the order in which they came."""
        new = [one for one in evaluations if one not in self._names]
        with counting(len(new), "Training") as advance:
            self._submit_all(new, advance)
        self._check()
        return self._long([self._scored(one) for one in evaluations])

    def train_once(self, task: Task, executor: Executor) -> Scores:
        """A result that is neither looked up nor stored."""
        self._executor = executor
        scores, _ = self._read(task, self._submit(task))
        self._board.refuse_faulty(self._long([self._scored(task.evaluation, scores)]), aligned=True)
        return scores

    def all_scores(self) -> pa.Table:
        return self._long(list(map(self._scored, self._names)))

    def agree(self, one: Evaluation, other: Evaluation) -> bool:
        first, second = (self._finished[self._names[each]] for each in (one, other))
        return first.same_as(second, _ROUNDING)

    def _submit_all(self, evaluations: list[Evaluation], advance: Callable[[], None]) -> None:
        under_way: dict[_Answer, Task] = {}
        failures: list[AssayError] = []
        begun = set(self._finished)

        def collect(most: int) -> None:
            while len(under_way) > most:
                for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                    try:
                        self._accept(under_way.pop(future), future)
                    except AssayError as error:
                        failures.append(error)
                    advance()

        for task in self._tasks.of(evaluations):
            name = self._names[task.evaluation] = self._name(task)
            if name in begun or self._reuse(task):
                advance()
            else:
                under_way[self._submit(task)] = task
                collect(most=self._width - 1)
            begun.add(name)
            if failures:
                break
        collect(most=0)
        if failures:
            raise failures[0]

    def _name(self, task: Task) -> str:
        """All that the hook is told of an evaluation."""
        wanted = self._hook.wanted
        version = _shown(task.evaluation.version) if "variant" in wanted else None
        seed = self._seed if self.ignores_seed else task.seed
        fold = [task.evaluation.fold] if "fold" in wanted else []
        return json.dumps([task.rows.id, seed, version, *fold])

    def _submit(self, task: Task) -> _Answer:
        version, _, fold = task.evaluation
        holdout = task.rows.holdout() if "holdout" in self._hook.wanted else None
        train = task.rows.train()
        self.trained += 1
        with _blaming_hook(task):
            return self._executor.submit(
                self._hook, train, holdout, _shown(version), task.seed, fold
            )

    def _read(self, task: Task, answer: _Answer) -> tuple[Scores, Files]:
        with _blaming_hook(task):
            returned, files = answer.result()
        evaluation, plan = task.evaluation, self._tasks.plan
        keys = self._tasks.holdout_keys(evaluation.fold)
        try:
            scores, rows = scores_of(returned, self._board.ablation, plan.key, keys)
        except AssayError as error:
            raise AssayError(f"{_where(task)}, the hook returned {error}") from None
        if evaluation.fold is not None and not plan.ablation["folds"]:
            return Scores(None, scores.numbers), files  # Other holdouts confirm bare numbers alone.
        if rows is not None and scores.rows is not None:
            self._board.refuse_faulty(self._long([(evaluation, scores, rows)]), aligned=False)
            scores = Scores(scores.rows.take(pc.sort_indices(rows)), scores.numbers)
        return scores, files

    def _accept(self, task: Task, answer: _Answer) -> None:
        self._store(task, *self._read(task, answer))
        if time.monotonic() - self._checked_at > _SECONDS_BETWEEN_CHECKS:
            self._check()

    def _store(self, task: Task, scores: Scores, files: Files | None = None) -> None:
        """A result with no `files` came from the cache."""
        name = self._names[task.evaluation]
        self._finished[name] = scores
        self._unchecked.append(task.evaluation)
        if files is not None:
            self._files[name] = files
            if self._cache:
                self._cache.put(name, scores, files)

    def _check(self) -> None:
        """Hold the new results against the first of each fold. None is kept if one is faulty."""
        new, self._unchecked = self._unchecked, []
        for one in new:
            self._first_in_fold.setdefault(one.fold, one)
        held = dict.fromkeys([*self._first_in_fold.values(), *new])
        try:
            if new:
                self._board.refuse_faulty(self._long(list(map(self._scored, held))), aligned=True)
        except AssayError:
            for name in map(self._names.__getitem__, new):
                del self._finished[name]
                if self._cache:
                    self._cache.discard(name)
            self._first_in_fold.clear()
            raise
        self._checked_at = time.monotonic()

    def _reuse(self, task: Task) -> bool:
        """Whether the task now has its result, from the cache or from testing the cache."""
        if self._cache is None or self._trusts_cache is False:
            return False
        if (stored := self._cache.get(self._names[task.evaluation])) is None:
            return False
        if self._trusts_cache is None:
            fresh, files = self._read(task, self._submit(task))
            self._trusts_cache = fresh.same_as(stored, _ROUNDING) or self._excuse(task, fresh)
            if not self._trusts_cache:
                self._cache.clear()
                self._store(task, fresh, files)
                return True
        self._store(task, stored)
        self.reused += 1
        return True

    def _excuse(self, task: Task, fresh: Scores) -> bool:
        """A hook that never gives the same scores twice is trusted if its user versions it."""
        if fresh.same_as(self._read(task, self._submit(task))[0], _ROUNDING):
            self.notes.append("No stored result was reused: the hook now gives other scores.")
            return False
        if self._board.ablation["evaluate_version"] is None:
            self.notes.append(
                "No stored result was reused: one seed gives two scores, so a change to what the"
                " hook reads would not show. Seed all that is random, or set `evaluate_version`."
            )
        return self._board.ablation["evaluate_version"] is not None

    def _scored(self, evaluation: Evaluation, scores: Scores | None = None) -> Scored:
        keys = self._tasks.holdout_keys(evaluation.fold)
        rows = None if keys is None else keys["assay_row"]
        return evaluation, scores or self._finished[self._names[evaluation]], rows

    def _long(self, scored: list[Scored]) -> pa.Table:
        return long_form(scored, predicts=bool(self._board.ablation["metrics"]))

    def _open_cache(self, folder: Path) -> Cache:
        return Cache(folder, [self._tasks.data_id(), self._identity.text, self._settings])

    def _keep(self, error: BaseException) -> None:
        """Without a cache, finished work goes to a new one, which only this user can read."""
        if self._cache or not self._finished:
            return
        with suppress(AssayError, OSError):
            folder = tempfile.mkdtemp(prefix="assay-cache-")
            cache = self._open_cache(Path(folder))
            for name, scores in self._finished.items():
                cache.put(name, scores, self._files[name])
            error.add_note(
                f"{len(self._finished)} finished evaluations are kept. To reuse them, pass"
                f" cache={folder!r}."
            )


def _shown(version: str) -> str:
    """No variant's name starts like that of a trial of several actions."""
    return "recommended" if version.startswith("assay_") else version


def _where(task: Task) -> str:
    version, _, fold = task.evaluation
    in_fold = "" if fold is None else f" in fold {fold}"
    return f"on the version {_shown(version)!r} with seed {task.seed}{in_fold}"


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
