"""Decides which evaluations a study needs, round by round, and has them trained."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from assay.ablation import hook_frames
from assay.ablation.hooks import Hook, loaded, prepare, wanted_by
from assay.ablation.identity import Identity
from assay.ablation.plan import Plan
from assay.ablation.pools import executing
from assay.ablation.result import AblationResult
from assay.ablation.scoreboard import Scoreboard
from assay.ablation.settings import with_hooks_scoring
from assay.ablation.tasks import Evaluation, Tasks
from assay.ablation.trainer import Trainer
from assay.ablation.trials import try_together
from assay.runtime.errors import AssayError

Foresee = Callable[[int, float], None]
"""Is told the fewest trainings that the variants need, and roughly the seconds that those take."""

_PASSES_OVER_SCORES = 6


class Run:
    """One pass over a study."""

    def __init__(self, plan: Plan, function: Callable[..., Any]) -> None:
        self.plan = plan
        self.notes: list[str] = []
        pass_as = plan.ablation["pass_as"] or getattr(function, "pass_as", None)
        self.tasks = Tasks(plan, hook_frames.form_for(plan.source, pass_as))
        wanted = wanted_by(function, plan.holdout is not None)
        told = {name: plan.ablation[name] for name in ("weight", "positive", "threshold")}
        prepare(function, self.tasks.sides, key=plan.key, **told)
        identity = Identity(function, just_imported=isinstance(plan.evaluate, str))
        self.board = Scoreboard(plan, with_hooks_scoring(plan.study, function), function)
        hook = Hook(function, self.tasks.form, plan.key, wanted)
        self.trainer = Trainer(hook, identity, self.tasks, self.board)

    def evaluate(
        self,
        executor: Executor,
        width: int,
        cache: Path | None = None,
        reuse: bool = True,
        relative_tolerance: float | None = None,
        foresee: Foresee | None = None,
    ) -> None:
        """Fill the scoreboard. See `Scoreboard.set_tolerance` for a relative one."""
        with self.trainer.working(executor, width, cache, reuse):
            pace = self._pace(width) if foresee else 0
            done = self._first_round()
            if foresee:
                foresee(*self._forecast(pace, width))
            if relative_tolerance:
                self.board.set_tolerance(relative_tolerance)
            while wanted := [one for one in self._wanted() if one not in done]:
                self.board.add(self.trainer.train(wanted))
                done.update(wanted)
            try_together(self.board, self.tasks, self.trainer)

    def repeatability(self) -> list[dict[str, Any]]:
        """Compares the full table's scores with the first seed, that again, and the next."""
        task = next(self.tasks.of(self.tasks.evaluations(["full"], [0])))
        with executing() as (executor, _):
            first, second, other = (
                self.trainer.train_once(replace(task, seed=task.seed + step), executor)
                for step in (0, 0, 1)
            )
        return [
            {
                "metric": name,
                "deterministic": first.close_to(second, name),
                "uses_seed": not first.close_to(other, name),
            }
            for name in first.names
        ]

    def _pace(self, width: int) -> float:
        """The seconds that a worker takes for one training, timed on those of the first round."""
        first, second = (self.tasks.evaluations(["full"], [repeat]) for repeat in (0, 1))
        needed = first + second[:2]
        # The first training of each worker also waits for it to start.
        warming = width if len(needed) > width else 0
        if warming:
            self.trainer.train(needed[:warming])
        began = time.monotonic()
        self.trainer.train(needed)
        return (time.monotonic() - began) / math.ceil((len(needed) - warming) / width)

    def _forecast(self, pace: float, width: int) -> tuple[int, float]:
        """With a quick model the statistics take most of the time, so they are timed too."""
        variants = [name for name, row in self.plan.planned.items() if row["kind"] == "variant"]
        count = len(self.tasks.evaluations(variants, range(1 if self.trainer.ignores_seed else 2)))
        steps = self.board.steps
        sql = steps.render(
            "_ablation_evaluations", *map(steps.get, ("scores", "versions", "holdout"))
        )
        began = time.monotonic()
        self.board.session.rows(sql)
        judging = (time.monotonic() - began) * len(variants) * _PASSES_OVER_SCORES
        return count, pace * math.ceil(count / width) + judging

    def _first_round(self) -> set[Evaluation]:
        if not self.plan.ablation["auto"]:
            evaluations = self.tasks.whole_plan()
        else:
            # Two folds tell as well as all of them whether the seed matters.
            first, second = (self.tasks.evaluations(["full"], [repeat]) for repeat in (0, 1))
            self.trainer.train(first + second[:2])
            self.trainer.ignores_seed = all(map(self.trainer.agree, first, second[:2]))
            evaluations = first + second
        self.board.add(self.trainer.train(evaluations))
        return set(evaluations)

    def _wanted(self) -> list[Evaluation]:
        ablation = self.plan.ablation
        confirms = ablation["holdout_kind"] == "share" and self.trainer.gives_numbers
        if not ablation["auto"] and not confirms:
            return []
        wanted = []
        for version, repeat, fold in self.board.wanted(self.trainer.ignores_seed):
            if fold is None:
                wanted += self.tasks.evaluations([version], [repeat])
            elif not confirms or self._has_other_holdouts():
                wanted.append(Evaluation(version, repeat, fold))
        return wanted

    def _has_other_holdouts(self) -> bool:
        if not self.notes:
            try:
                self.tasks.holdout_keys(1)
            except AssayError as error:
                self.notes.append(f"Other holdouts cannot be drawn to confirm a verdict: {error}")
        return not self.notes


def run_study(
    plan: Plan,
    workers: int | None = None,
    pool: str = "processes",
    executor: Executor | None = None,
    cache: Path | None = None,
    reuse: bool = True,
    relative_tolerance: float | None = None,
    foresee: Foresee | None = None,
) -> AblationResult:
    with (
        loaded(plan.evaluate, plan.folder) as function,
        executing(workers, pool, executor, function) as (executor, width),
    ):
        run = Run(plan, function)
        run.evaluate(executor, width, cache, reuse, relative_tolerance, foresee)
    trainer = run.trainer
    notes = run.notes + trainer.notes
    return AblationResult(plan, run.board, notes, trainer.reused, trainer.trained)


@contextmanager
def run_of(plan: Plan) -> Iterator[Run]:
    with loaded(plan.evaluate, plan.folder) as function:
        yield Run(plan, function)
