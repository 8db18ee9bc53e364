import re

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.ablation.studies import IN_RANGE, rows, sensor_study, sensors, trained_on

import assay

SHUFFLED = sensors().take(np.random.default_rng(0).permutation(300))


@pytest.mark.parametrize(
    ("source", "pass_as", "kind"),
    [
        (SHUFFLED, None, pa.Table),
        (SHUFFLED.to_pandas(), None, pd.DataFrame),
        (pl.from_arrow(SHUFFLED), None, pl.DataFrame),
        (pl.from_arrow(SHUFFLED).lazy(), None, pl.DataFrame),
        (pa.table(pl.from_arrow(SHUFFLED)), None, pa.Table),
        ("file", None, pa.Table),
        ("file", "pandas", pd.DataFrame),
        (SHUFFLED.to_pandas(), "polars", pl.DataFrame),
        (pl.from_arrow(SHUFFLED), "relation", duckdb.DuckDBPyRelation),
        ("file", "keys", pa.Table),
    ],
)
def test_rows_arrive_in_input_order_in_the_form_asked_for(source, pass_as, kind, tmp_path):
    if isinstance(source, str):
        pq.write_table(SHUFFLED, source := tmp_path / "t.parquet", row_group_size=50)
    seen, _ = trained_on(source, [IN_RANGE], lambda s: s, pass_as=pass_as, repeats=1)
    train = seen["in_range", 0]
    assert isinstance(train, kind)
    train = (
        pa.Table.from_pandas(train, preserve_index=False)
        if kind is pd.DataFrame
        else pa.table(train)
    )
    assert train.column_names == (["id"] if pass_as == "keys" else SHUFFLED.column_names)
    assert train["id"].to_pylist() == [i for i in SHUFFLED["id"].to_pylist() if i % 24 != 2]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_what_a_hook_does_to_its_frames_reaches_no_other_call(library):
    table = sensors().append_column("tags", pa.array([[1]] * 300))
    frame = pd.DataFrame(table.to_pydict()) if library == "pandas" else pl.from_arrow(table)

    def vandal(train, *, seed, holdout):
        total = sum(len(tags) for part in (train, holdout) for tags in part["tags"])
        assert total == len(train) + len(holdout)
        for part in (train, holdout):
            if library == "pandas":
                part["tags"].iloc[0].append(2)
                del part["reading"]
            else:
                part.drop_in_place("reading")
        return total

    sensor_study(frame, evaluate=vandal, holdout={"share": 0.2}).run()
    assert pa.table(frame).to_pydict() == table.to_pydict()


def test_without_a_key_rows_are_scored_in_the_holdouts_order():
    def hook(train, *, seed, holdout):
        assert train.column_names == holdout.column_names == sensors().column_names
        return {"error": holdout["reading"]}

    holdout = {"table": sensors().slice(0, 6).set_column(0, "id", pa.array(range(300, 306)))}
    result = sensor_study(key=None, evaluate=hook, holdout=holdout, by="sensor").run()
    (cell,) = rows(result.rollups.filter("version = 'full' and sensor = 'b'"))
    assert cell["point"] == pytest.approx(np.mean(sensors()["reading"].take([2, 5])))


def test_rows_that_no_evaluation_scores_do_not_count():
    def hook(train, *, seed, holdout):
        return {
            "id": holdout["id"],
            "error": [1 if s == "a" else None for s in holdout["sensor"].to_pylist()],
        }

    result = sensor_study(evaluate=hook, holdout={"share": 0.2, "by": "sensor"}).run()
    assert {(row["n"], row["point"]) for row in rows(result.rollups)} == {(40, 1)}
    assert result.notes[-1] == "Holdout rows with no error do not count (20)."


def per_row(holdout, values=0.5):
    return pd.DataFrame({"id": holdout["id"].to_numpy(), "error": values})


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        (lambda h: 1, lambda h: float("nan"), "infinite value for the metric error"),
        (lambda h: 1, lambda h: np.float32("inf"), "infinite value for the metric error"),
        (lambda h: 1, lambda h: None, "None. Return a number"),
        (lambda h: 1, lambda h: {"loss": 1}, "hold the metric loss"),
        (
            lambda h: 1,
            lambda h: {"error": 1, "more": 2},
            "metric more .* the first evaluation did not give",
        ),
        (lambda h: 1, lambda h: {"error": 1, "model": "linear"}, "a str for 'model'"),
        (lambda h: 1, per_row, "in the wrong form"),
        (per_row, lambda h: per_row(h)[1:], "59 rows .* among the 60"),
        (per_row, lambda h: per_row(h).assign(id=0), "more than once|0 of them"),
        (per_row, lambda h: per_row(h).drop(columns="id"), "without the key 'id'"),
        (per_row, lambda h: per_row(h).assign(note="x"), "in the column 'note'"),
        (per_row, lambda h: per_row(h, [np.nan] + [1] * 59), "infinite value for the metric error"),
        (
            per_row,
            lambda h: {"id": h["id"], "error": [None] + [1] * 59},
            "leave rows without a value",
        ),
    ],
)
def test_a_bad_result_stops_the_run_with_its_version_and_seed(good, bad, message, tmp_path):
    def hook(train, *, seed, holdout, variant):
        return (bad if (variant, seed) == ("in_range", 2) else good)(holdout)

    with pytest.raises(assay.AssayError, match=message) as caught:
        sensor_study(evaluate=hook, holdout={"share": 0.2}, cache=tmp_path).run()
    assert re.search("in_range.*seed 2", str(caught.value))


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        (lambda train: 1, r"evaluate\(train, \*, seed\)"),
        (lambda train, seed, holdout: 1, "the study has none"),
        (None, "evaluate must be a function"),
        ({"sklearn": {"targt": "x"}}, "Did you mean 'target'"),
    ],
)
def test_a_hook_that_cannot_be_called(hook, message):
    with pytest.raises(assay.AssayError, match=message):
        sensor_study(evaluate=hook).run()


@pytest.mark.parametrize(
    ("hook", "expected"),
    [
        (lambda train, seed: 1, (True, False)),
        (lambda train, seed: np.random.default_rng(seed).random(), (True, True)),
        (lambda train, seed: np.random.default_rng().random(), (False, True)),
    ],
)
def test_check_determinism(hook, expected):
    (found,) = rows(sensor_study(evaluate=hook).check_determinism())
    assert (found["deterministic"], found["uses_seed"]) == expected


def test_the_ready_made_hook_brings_its_metric_and_direction():
    x = np.arange(400.0)
    table = pa.table({"id": range(400), "x": x, "y": np.where(x % 20 == 0, 9999, 2 * x)})
    hook = assay.sklearn_evaluator("y", estimator="LinearRegression")
    checks = [{"name": "no_placeholder", "column": "y", "ne": 9999}]
    result = assay.Ablation(table, checks, "id", evaluate=hook, holdout={"share": 0.25}).run()
    assert result.higher_is_better == {"mean_absolute_error": False}
    assert rows(result.effects)[0]["verdict"] == "helps"
