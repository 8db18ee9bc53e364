"""Folds, the latest rows, and copies, which must never be on both sides."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.ablation.studies import IN_RANGE, rows, sensor_study, sensors

import assay


def sides(table, checks, holdout, key="id", **settings):
    """The ids that each (version, seed, fold) trained on and scored, and the result."""
    seen = {}

    def hook(train, *, seed, holdout, variant, fold):
        seen[variant, seed, fold] = [set(part["id"].to_pylist()) for part in (train, holdout)]
        return {"id": holdout["id"], "loss": np.ones(len(holdout))}

    settings = {"repeats": 1, "evaluate": hook, "holdout": holdout} | settings
    return seen, assay.Ablation(table, checks, key, **settings).run()


def test_each_repeat_is_a_whole_cross_validation_over_the_folds_of_assay_folds():
    seen, result = sides(sensors(), [IN_RANGE], {"folds": 3, "by": "sensor"}, repeats=2, seed=4)
    drawn = rows(assay.folds(sensors(), 3, by="sensor", key="id", seed=4))
    everyone, failing = set(range(300)), set(range(2, 300, 24))
    assert len(seen) == 3 * 2 * 3 == sum(row["evaluations"] for row in rows(result.plan))
    for seed in (4, 5):
        gone = set()
        for fold in (1, 2, 3):
            held = {row["id"] for row in drawn if row["fold"] == fold}
            assert seen["full", seed, fold] == [everyone - held, held]
            assert seen["in_range", seed, fold] == [everyone - held - failing, held]
            gone |= everyone - held - seen["control_13", seed, fold][0]
        assert len(gone) == 13, "a control's rows are chosen once, over the whole table"
    assert {row["n"] for row in rows(result.rollups)} == {300}


def test_a_holdout_of_the_latest_rows():
    table = sensors().append_column("day", pa.array([299 - i for i in range(300)]))
    seen, _ = sides(table, [IN_RANGE], {"share": 0.25, "order_by": "day"})
    assert seen["full", 0, None] == [set(range(75, 300)), set(range(75))]


def doubled():
    random = np.random.default_rng(0)
    x, y = random.normal(size=400), random.integers(0, 2, 400)
    return pa.table({"id": range(800), "x": np.tile(x, 2), "y": np.tile(y, 2)})


@pytest.mark.parametrize("holdout", [{"share": 0.25}, {"folds": 2}])
def test_copies_that_a_check_finds_teach_nothing_about_the_holdout(holdout):
    hook = assay.sklearn_evaluator(
        "y", estimator={"name": "KNeighborsClassifier", "params": {"n_neighbors": 1}}
    )
    checks = [{"name": "once", "unique": ["x", "y"]}]
    result = assay.Ablation(
        doubled(), checks, "id", evaluate=hook, holdout=holdout, repeats=3
    ).run()
    (effect,) = rows(result.effects)
    assert effect["mean"] == pytest.approx(0.5, abs=0.12)
    assert effect["verdict"] == "inconclusive" and result.notes == []


def test_copies_stay_together_across_checks_and_groups():
    ids = np.arange(600)
    table = pa.table({"id": ids, "a": ids // 2, "b": np.where(ids % 6 < 4, (ids + 1) // 2, -ids)})
    table = table.append_column("shop", pa.array(np.where(ids % 6 > 2, ids // 6, -1 - ids)))
    checks = [{"unique": ["a"]}, {"unique": ["b"], "where": "id % 6 > 0"}]
    seen, _ = sides(table, checks, {"share": 0.3, "group": "shop"})
    _, held = seen["full", 0, None]
    assert 100 < len(held) < 260
    assert held == {i for i in ids if i // 6 * 6 in held}, "each six rows are one chain"


def test_a_chain_that_is_too_long_is_refused():
    ids = np.arange(200)
    table = pa.table({"id": ids, "a": ids // 2, "b": (ids + 1) // 2})
    with pytest.raises(assay.AssayError, match="long chains"):
        sides(table, [{"unique": ["a"]}, {"unique": ["b"]}], {"share": 0.5})


def test_a_unique_check_that_finds_no_copy_moves_no_row():
    table = sensors().append_column("serial", pa.array([None] * 100 + list(range(200))))
    checked, _ = sides(table, [IN_RANGE, {"unique": ["serial"]}], {"share": 0.25})
    plain, _ = sides(table, [IN_RANGE], {"share": 0.25})
    assert checked["full", 0, None] == plain["full", 0, None]


def test_other_twins_are_counted():
    seen, result = sides(doubled(), [{"column": "x", "lt": 2}], {"share": 0.25})
    trained, held = seen["full", 0, None]
    twins = sum((i + 400) % 800 in trained for i in held)
    assert result.notes[0].startswith(f"{twins} of the 200 scored rows equal a training row")


def test_a_holdout_table_that_was_cut_from_the_training_table_is_refused():
    table = doubled().slice(0, 400)
    with pytest.raises(assay.AssayError, match="100 of the 100 rows of the holdout are also"):
        sides(table, [{"column": "x", "lt": 2}], {"table": table.slice(0, 100)}, key=None)
    with pytest.raises(assay.AssayError, match="check 'once', 50 rows of the holdout are copies"):
        sides(table, [{"name": "once", "unique": "x"}], {"table": doubled().slice(400, 50)})


def test_rows_that_are_equal_by_chance_are_no_leak():
    values = np.random.default_rng(0).integers(0, 6, size=(2, 500))
    table = pa.table({"a": values[0], "b": values[1]})
    holdout = {"table": table.slice(400)}
    study = assay.Ablation(table.slice(0, 400), [{"column": "a", "lt": 5}], holdout=holdout)
    assert len(rows(study.plan())) == 3


def test_scores_in_another_order_are_refused_where_there_is_no_key():
    def hook(train, *, seed, holdout):
        held = holdout.sort_by("sensor")
        return {"sensor": held["sensor"], "error": held["reading"]}

    with pytest.raises(assay.AssayError, match="another order, as its column 'sensor' shows"):
        sensor_study(key=None, evaluate=hook, holdout={"share": 0.2}).run()


def test_an_export_carries_the_fold(tmp_path):
    def hook(train, *, seed, holdout):
        return abs(np.mean(train["reading"].to_numpy()) - np.median(holdout["reading"].to_numpy()))

    study = sensor_study(evaluate=hook, holdout={"folds": 3}, repeats=3)
    manifest = study.export(tmp_path)
    results = []
    for one in manifest["evaluations"]:
        train, held = (pq.read_table(tmp_path / one[part]) for part in ("file", "holdout"))
        value = hook(train, seed=one["seed"], holdout=held)
        results.append(one | {"plan_id": manifest["plan_id"], "metric": "error", "value": value})
    assert rows(study.load_results(pa.Table.from_pylist(results)).effects) == [
        pytest.approx(row) for row in rows(study.run().effects)
    ]
    with pytest.raises(assay.AssayError, match=r"lack the metric error .* repeat 0, fold 1"):
        study.load_results(pa.Table.from_pylist(results[1:]))
