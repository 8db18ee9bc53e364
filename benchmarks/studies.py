"""What an ablation costs besides training, and what a second worker gains."""

import random

import polars as pl
from benchmarks import data
from benchmarks.measuring import ASSAY, against, agree, beside, call, command

import assay

REPEATS = 5
CHECKS = [{"name": f"c{i}", "column": f"x{i}", "ge": 0.01 * (i + 1)} for i in range(6)]


def hook(train, seed):
    return len(train)


def with_assay(frame):
    result = assay.Ablation(frame, CHECKS, "id", evaluate=hook, repeats=REPEATS).run()
    result.effects.fetchall()
    return [value for (value,) in result.evaluations.select("value").fetchall()]


def with_sets(frame):
    """Rows to remove are Python sets of row numbers, and each frame is an `is_in` filter."""
    numbered = frame.with_row_index()

    def without(rows):
        return numbered.filter(~pl.col("index").is_in(list(rows))).drop("index")

    scores = [hook(frame, seed) for seed in range(REPEATS)]
    for check in CHECKS:
        failing = set(numbered.filter(pl.col(check["column"]) < check["ge"])["index"].to_list())
        variant = without(failing)
        for seed in range(REPEATS):
            control = set(random.Random(seed).sample(range(len(frame)), len(failing)))
            scores += [hook(variant, seed), hook(without(control), seed)]
    return scores


def overhead(scale):
    rows = int(5e6 * scale)
    path = data.table(rows, f"id site {CHECKS}")
    ours, theirs = (
        call(study, sorted, lambda: pl.read_parquet(path)) for study in (with_assay, with_sets)
    )
    yield beside(f"Six checks, {rows:,} rows of Polars, a free hook", ours, "Sets", theirs, 2)
    size = call(pl.read_parquet, pl.DataFrame.estimated_size, lambda: path, budget=0).answer
    ratio = against(ours.memory / size, at_most=3)
    yield {"Work": f"The same, memory over the table's {size / 1e6:,.0f} MB", **ratio}


def workers(scale):
    out = data.FOLDER / "study"
    study = [ASSAY, "ablate", data.ROOT / "examples/flights/study.yml", "--out", out]
    scores = "select value from result order by version, repeat"
    one, two = (
        command(
            [*study, "--cache", out / "cache", "--workers", count],
            lambda: data.numbers(scores, out / "evaluations.parquet"),
        )
        for count in (1, 2)
    )
    agree(one.answer, two.answer)
    yield {
        "Work": "`assay ablate` of the flights on two workers",
        "Peer": "One worker",
        "assay's time": two.time,
        "Peer's time": one.time,
        **against(one.seconds / two.seconds, at_least=1.7),
    }


CASES = {"overhead": overhead, "workers": workers}
