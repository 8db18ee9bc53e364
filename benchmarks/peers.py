"""assay beside the tools that people use for the same work."""

import json
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pointblank as pb
import polars as pl
import pyarrow as pa
from benchmarks import data, slices
from benchmarks.measuring import ASSAY, against, beside, call, command
from fairlearn.metrics import MetricFrame, selection_rate
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import train_test_split

import assay

SHARES = {"train": 0.75, "test": 0.25}


def table(names, scale, real):
    """A table's path and its number of rows."""
    rows = int((5e6 if real else 10e6) * scale)
    return data.flights(rows) if real else data.table(rows, names), rows


def split(key, targets, scale, real=False):
    path, rows = table(f"{key} site score", scale, real)

    def scikit_learn():
        frame = pd.read_parquet(path)
        codes, _ = pd.factorize(frame["site"])
        return train_test_split(frame, train_size=0.75, stratify=codes, random_state=0)[0]

    def polars(rank):
        in_train = (rank <= (pl.len() * 0.75).round()).over("site")
        part = pl.when(in_train).then(pl.lit("train")).otherwise(pl.lit("test"))
        return pl.scan_parquet(path).with_columns(split=part).collect()

    window = f"""
        select *, case when row_number() over (partition by site order by hash({key}))
            <= round(0.75 * count(*) over (partition by site)) then 'train' else 'test' end as split
        from '{path}'"""
    peers = {
        "scikit-learn": scikit_learn,
        "Polars, ranking a hash": lambda: polars(pl.col(key).hash(0).rank("ordinal")),
        "Polars, shuffling": lambda: polars(pl.int_range(1, pl.len() + 1).shuffle(0)),
        "DuckDB, window query": lambda: duckdb.connect().sql(window).to_arrow_table(),
    }

    def trained(result):
        result = pa.table(result)
        only = "where split = 'train'" if "split" in result.column_names else ""
        return data.numbers(
            f"select count(*) from result {only} group by site order by site", result
        )

    ours = call(lambda _: assay.split(path, SHARES, "site", key).to_arrow_table(), trained)
    kind = "integer" if key == "id" else "text"
    work = f"Split {rows:,} rows, {len(ours.answer)} strata, {kind} key"
    for peer, target in targets.items():
        theirs = call(lambda _, run=peers[peer]: run(), trained)
        # The tools may round a stratum's quota differently, by one row.
        yield beside(work, ours, peer, theirs, target, slack=1 / 200 if real else 40 / rows)


def parts(scale):
    path, rows = table("", scale, real=True)

    def scikit_learn(frame):
        codes, _ = pd.factorize(frame["site"])
        return train_test_split(frame, train_size=0.75, stratify=codes, random_state=0)

    def polars(frame):
        in_train = (pl.col("id").hash(0).rank("ordinal") <= (pl.len() * 0.75).round()).over("site")
        return frame.with_columns(train=in_train).partition_by("train", include_key=False)

    for library, read, peer, theirs, target in [
        ("pandas", pd.read_parquet, "scikit-learn", scikit_learn, 4),
        ("Polars", pl.read_parquet, "Polars, ranking a hash", polars, 2),
    ]:
        ours, theirs = (
            call(work, lambda sides: sorted(map(len, sides)), partial(read, path))
            for work in (lambda frame: assay.parts(frame, SHARES, "site", "id").values(), theirs)
        )
        work = f"`parts` of {rows:,} rows, {library} to {library}"
        yield beside(work, ours, peer, theirs, target, slack=1e-4)


def rollup(scale, real=False):
    keys = ["site", "shift", "device"]
    path, rows = table("site shift device ok score", scale, real)

    def polars(_):
        scan, score = pl.scan_parquet(path), pl.col("score")
        measures = [pl.len(), pl.col("ok").mean(), score.mean(), score.std().alias("sd")]
        grains = [scan.group_by(grain).agg(measures) for grain in [*keys, keys]]
        return pl.collect_all([scan.select(measures), *grains])

    ours = call(
        lambda _: assay.rollup(path, "ok", "score", keys).to_arrow_table(),
        lambda cells: sorted(cells["point"].drop_null().to_pylist()),
    )
    theirs = call(
        polars,
        lambda grains: sorted(
            x for g in grains for m in ("ok", "score") for x in g[m].drop_nulls()
        ),
    )
    yield beside(
        f"Roll up {rows:,} rows: a rate, a mean, 3 keys", ours, "Polars", theirs, 2 if real else 3
    )


def checks(scale, real=False):
    path, rows = table(str(data.CHECKS), scale, real)
    listed = data.FLIGHT_CHECKS if real else data.CHECKS

    def pointblank(frame):
        validation = (
            pb.Validate(frame)
            .col_vals_between("score", 1, 99)
            .col_vals_not_null("age")
            .col_vals_ge("age", 18)
            .col_vals_in_set("site", listed[3]["in_set"])
            .col_vals_lt("shift", 2)
            .col_vals_regex("code", listed[5]["regex"])
        )
        return validation.interrogate(collect_extracts=False, collect_tbl_checked=False).n_failed()

    for kind, given, opened in [
        ("Parquet", lambda: path, pl.read_parquet),
        ("a Polars frame", lambda: pl.read_parquet(path), lambda frame: frame),
    ]:
        ours = call(
            lambda source: assay.check_summary(source, listed).to_arrow_table(),
            lambda summary: summary["failed"].to_pylist(),
            given,
        )
        theirs = call(
            lambda x, opened=opened: pointblank(opened(x)), lambda n: [*n.values()], given
        )
        yield beside(f"Six checks on {rows:,} rows of {kind}", ours, "pointblank", theirs, 2)


def touchstone(rows, scored, target, scale):
    rows = max(2000, int(rows * scale))
    run, out = data.records(rows, scored), data.FOLDER / "cells.parquet"
    by = ["--by", "site", "--by", "device"]

    def estimates():
        cells = json.loads((data.FOLDER / "estimates.json").read_text())["estimates"]
        return sorted(cell["point"] for cell in cells)

    ours = command(
        [ASSAY, "rollup", run, *by, "--out", out],
        lambda: data.numbers("select point from result where n > 0 order by 1", out),
    )
    program = ASSAY.with_name("touchstone")
    theirs = command([program, "estimate", run, *by, "--out", data.FOLDER], estimates)
    work = f"`assay rollup` on {rows:,} records{' with a score' if scored else ''}"
    yield beside(work, ours, "Touchstone", theirs, target)
    if not scored:
        ratio = against(theirs.memory / ours.memory, at_least=4)
        yield {"Work": "The same, by memory", "Peer": "Touchstone", **ratio}


def fairlearn(scale):
    rows, keys = int(1e6 * scale), ["site", "device"]
    given = partial(pd.read_parquet, data.table(rows, "site device ok"))

    def metric_frame(frame):
        return MetricFrame(
            metrics=selection_rate,
            y_true=frame["ok"],
            y_pred=frame["ok"],
            sensitive_features=frame[keys],
        )

    ours = call(
        lambda frame: assay.rollup(frame, "ok", by=keys, sets=[[], keys]).to_arrow_table(),
        lambda cells: sorted(cells["point"].to_pylist()),
        given,
    )
    theirs = call(
        metric_frame, lambda rates: sorted(np.append(rates.by_group, rates.overall)), given
    )
    yield beside(f"Rates by two keys, {rows:,} rows of pandas", ours, "fairlearn", theirs, 50)


def performance(scale):
    rows, keys = int(1e6 * scale), ["site", "device"]
    given = partial(pd.read_parquet, data.table(rows, "site device ok confidence"))
    for name, metric, predicted in [
        ("auc", roc_auc_score, lambda chances: chances),
        ("f1", f1_score, lambda chances: chances >= 0.5),
    ]:
        ours = call(
            lambda frame, name=name: assay.performance(
                frame, "ok", "confidence", [name], keys, sets=[[], keys]
            ).to_arrow_table(),
            lambda cells: sorted(cells["point"].to_pylist()),
            given,
        )
        theirs = call(
            lambda frame, metric=metric, predicted=predicted: MetricFrame(
                metrics=metric,
                y_true=frame["ok"],
                y_pred=predicted(frame["confidence"]),
                sensitive_features=frame[keys],
            ),
            lambda found: sorted(np.append(found.by_group, found.overall)),
            given,
        )
        work = f"`performance`, {name} by two keys, {rows:,} rows of pandas"
        yield beside(work, ours, "fairlearn", theirs, 20)


CASES = {
    "split": partial(
        split,
        "id",
        {
            "scikit-learn": 8,
            "Polars, ranking a hash": 2,
            "Polars, shuffling": 1,
            "DuckDB, window query": 3,
        },
    ),
    "split_text": partial(split, "text_id", {"scikit-learn": 2}),
    "rollup": rollup,
    "checks": checks,
    "touchstone": partial(touchstone, 1_000_000, False, 25),
    "touchstone_scores": partial(touchstone, 10_000, True, 15),
    "fairlearn": fairlearn,
    "performance": performance,
    "slices": slices.beside_sliceline,
}
FLIGHTS = {
    "split": partial(split, "id", {"scikit-learn": 2, "Polars, ranking a hash": 2}, real=True),
    "split_text": partial(split, "text_id", {"scikit-learn": 2}, real=True),
    "parts": parts,
    "rollup": partial(rollup, real=True),
    "checks": partial(checks, real=True),
}
