"""What it takes to reach a decision: trainings, and the time around them."""

import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from benchmarks import data
from benchmarks.measuring import ASSAY, Failed, Measured, against, call, command

import assay

N_CHECKS = 20
CLASSIC = 5 * (1 + 2 * N_CHECKS)
CHECKS = [{"name": f"c{i}", "expr": f"fault <> {i}"} for i in range(N_CHECKS)]
FEATURES = [f"x{i}" for i in range(6)]


def faulty(rows, seed):
    """Each check flags about 1% of the rows. Those of the first two have a wrong target."""
    random = np.random.default_rng([2027, seed])
    x = random.normal(size=(len(FEATURES), rows))
    shares = np.linspace(0.005, 0.015, N_CHECKS)[::-1]
    fault = random.choice(N_CHECKS + 1, rows, p=[*shares, 1 - shares.sum()])
    y = 2 * x[0] + x[1] + random.normal(size=rows) + 30 * (fault < 2)
    return pa.table(
        {"id": range(rows), **dict(zip(FEATURES, x, strict=True)), "fault": fault, "y": y}
    )


def decide(table, estimator, repeats, workers=None):
    """The checks whose rows are to be removed, and the trainings that it took."""
    hook = assay.sklearn_evaluator("y", FEATURES, estimator, "mean_absolute_error")
    study = assay.Ablation(
        table, CHECKS, "id", evaluate=hook, holdout={"share": 0.25}, repeats=repeats
    )
    result = study.run(workers)
    removed = result.decisions.filter("action = 'remove'").select("check_name").fetchall()
    return [name for (name,) in removed], result.trained


def trainings(scale):
    bagging = {"name": "BaggingRegressor", "params": {"n_estimators": 3}}
    bagging["params"]["estimator"] = assay.sklearn_evaluator("y", estimator="Ridge").estimator
    for kind, estimator, target in [("ignores", "Ridge", 3), ("uses", bagging, 2)]:
        counts = []
        for seed in range(3):
            removed, trained = decide(faulty(int(8000 * scale), seed), estimator, "auto")
            if removed != ["c0", "c1"]:
                raise Failed(f"auto removes the rows of {removed}")
            counts.append(trained)
        yield {
            "Work": f"Trainings for 20 checks, where the model {kind} its seed (most of 3 tables)",
            "Peer": "The classic plan",
            "assay": str(max(counts)),
            "The peer": str(CLASSIC),
            **against(CLASSIC / max(counts), at_least=target),
        }


def boosting(scale):
    table, timed = faulty(int(100_000 * scale), 0), []
    for repeats, workers in [("auto", 2), (5, 1)]:
        start = time.perf_counter()
        removed, _ = decide(table, None, repeats, workers)
        timed.append(Measured(time.perf_counter() - start, answer=removed))
    ours, theirs = timed
    if ours.answer != theirs.answer:
        raise Failed(
            f"auto removes the rows of {ours.answer}, and the fixed plan of {theirs.answer}"
        )
    yield {
        "Work": f"The same with gradient boosting on {len(table):,} rows, on two workers",
        "Peer": "The classic plan on one",
        "assay": ours.time,
        "The peer": theirs.time,
        **against(theirs.seconds / ours.seconds, at_least=4),
    }


def free_hook(train, *, seed, holdout):
    return {"id": holdout["id"], "loss": holdout["y"]}


def own_time(scale):
    def study(table):
        settings = {"evaluate": free_hook, "holdout": {"share": 0.25}, "higher_is_better": False}
        return assay.Ablation(table, CHECKS, "id", **settings).run().effects.fetchall()

    rows = int(200_000 * scale)
    ours = call(study, len, lambda: faulty(rows, 0))
    yield {
        "Work": f"assay's own time: the classic plan on {rows:,} rows, with a free hook",
        "assay": ours.time,
    }


def audit(scale):
    rows = int(1e6 * scale)
    random = np.random.default_rng(2027)
    x = random.normal(10, 2, size=(29, rows))
    y = x[:5].sum(axis=0) + np.sin(x[5]) + random.normal(size=rows)
    for column, value in enumerate([9999, -999, 0, np.nan]):
        x[column, random.random(rows) < 0.02] = value
    y[random.random(rows) < 0.005] *= 100
    path = data.FOLDER / "audited.parquet"
    pq.write_table(pa.table({f"x{i}": column for i, column in enumerate(x)} | {"y": y}), path)
    ours = command(
        [ASSAY, "audit", path, "--target", "y", "--out", data.FOLDER / "audit"], budget=0
    )
    met = ours.seconds < 300 and ours.memory < 4e9
    yield {
        "Work": f"`assay audit` of {rows:,} rows and 30 columns, five of them faulty",
        "assay": f"{ours.time}, {ours.megabytes}",
        "Target": f"5 minutes and 4 GB, {'met' if met else '**missed**'}",
    }


CASES = {"trainings": trainings, "boosting": boosting, "own_time": own_time, "audit": audit}
