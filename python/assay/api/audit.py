"""From a table and a target to decisions, with no study to write."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.ablation.audit import Audit, design
from assay.ablation.plan import Plan
from assay.ablation.result import AblationResult
from assay.ablation.runner import run_study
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
    ablation = {"holdout": holdout, "by": by, "tolerance": tolerance, "max_repeats": max_repeats}
    with opened(source, con) as table:
        designed = design(
            table, target, key, features, estimator, metric, checks, seed=seed, **ablation
        )
        title = f"Audit of {table.files[0].name}" if table.files else "Audit"
        return run_audit(designed, title, workers, Path(cache).expanduser() if cache else None)


def run_audit(
    designed: Audit,
    title: str,
    workers: int | None = None,
    cache: Path | None = None,
    folder: Path | None = None,
) -> AblationResult:
    """Run the study, and write the tolerance that it used into its settings."""
    import loky

    session, ablation = designed.table.session, designed.settings["ablation"]

    def opener(source: Source) -> Table:
        return source if isinstance(source, Table) else open_table(session, source)

    plan = Plan(session, designed.settings | {"table": designed.table}, folder, opener)
    plan.title = title
    plan.remarks[:0] = designed.notes
    relative = None if "tolerance" in ablation else TOLERANCE
    result = run_study(plan, workers or loky.cpu_count(), cache=cache, relative_tolerance=relative)
    if result.tolerance:
        ablation["tolerance"] = result.tolerance
    return result
