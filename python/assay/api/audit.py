"""From a table and a target to decisions, with no study to write."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.ablation.audit import Audit, design
from assay.ablation.plan import Plan
from assay.ablation.result import AblationResult
from assay.ablation.runner import run_study
from assay.io.notes import note
from assay.io.sources import Source, Table, open_table, opened
from assay.runtime.session import Connection

__all__ = ["audit", "run_audit"]

TOLERANCE = 0.02
"""Of the full table's distance from a perfect score."""


def audit(
    source: Source,
    target: str,
    key: str | Sequence[str] | None = None,
    features: str | Sequence[str] | None = None,
    estimator: Any = None,
    metric: str | None = None,
    checks: Sequence[Mapping[str, Any]] | None = None,
    *,
    group: str | Sequence[str] | None = None,
    order_by: str | None = None,
    holdout: Mapping[str, Any] | None = None,
    by: Any = None,
    tolerance: float | None = None,
    max_repeats: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    con: Connection | None = None,
) -> AblationResult:
    """Find a table's faults, and test which removals and repairs help to predict `target`.

    By default the checks are suggested, the model is gradient boosting, the metric suits the
    target, and every core is used. The result has the `decisions` and a `recipe` for `apply`.
    """
    drawing: dict[str, Any] = {"group": group, "order_by": order_by, "holdout": holdout}
    ablation = {"by": by, "tolerance": tolerance, "max_repeats": max_repeats, "seed": seed}
    with opened(source, con) as table:
        designed = design(
            table, target, key, features, estimator, metric, checks, **drawing, **ablation
        )
        return run_audit(designed, workers, Path(cache).expanduser() if cache else None)


def run_audit(
    designed: Audit, workers: int | None = None, cache: Path | None = None
) -> AblationResult:
    """Run the study, and write the tolerance that it used into its settings."""
    import loky

    session, ablation = designed.table.session, designed.settings["ablation"]

    def opener(source: Source) -> Table:
        return source if isinstance(source, Table) else open_table(session, source)

    def foresee(trainings: int, seconds: float) -> None:
        model, n = ablation["evaluate"]["sklearn"], len(designed.settings["checks"])
        if trainings:
            note(
                f"Testing {n} check{'s' * (n != 1)} on a model of {model['target']}, by"
                f" {model['scoring']}. That takes at least {trainings:,} trainings, and roughly"
                f" {_span(seconds)}."
            )

    plan = Plan(session, designed.settings | {"table": designed.table}, None, opener)
    plan.title = designed.title
    plan.remarks[:0] = designed.notes
    result = run_study(
        plan,
        loky.cpu_count() if workers is None else workers,
        cache=cache,
        relative_tolerance=None if "tolerance" in ablation else TOLERANCE,
        foresee=foresee,
    )
    if result.tolerance:
        ablation["tolerance"] = result.tolerance
    return result


def _span(seconds: float) -> str:
    """How many actions stand out, and so need controls and repeats, is not known yet."""
    unit, amount = ("seconds", seconds) if seconds < 60 else ("minutes", seconds / 60)
    return f"{math.ceil(amount)} to {math.ceil(4 * amount) + 1} {unit}"
