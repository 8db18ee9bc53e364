import itertools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from tests.ablation.studies import (
    IN_RANGE,
    by,
    flagged,
    removed,
    rows,
    sensor_study,
    sensors,
    trained_on,
)

import assay


def variants(table, checks, strategies):
    seen, _ = trained_on(table, checks, strategies, control=None, repeats=1)
    return {
        version: removed(table, train) for (version, _), train in seen.items() if version != "full"
    }


def test_drop_checks_removes_their_union():
    table, checks = flagged(a={1, 2}, b={2, 3}, c={9})
    found = variants(
        table, checks, lambda s: s.drop_checks(["b", "a"]).drop_checks("c", name="mine")
    )
    assert found == {"a+b": {1, 2, 3}, "mine": {9}}


def test_drop_groups():
    table = pa.table({"id": range(6), "g": ["a", "it's {{ x }}", None, "a", "(unset)", None]})
    every = {"g=a": {0, 3}, "g=it's {{ x }}": {1}, "g=(unset)": {2, 5}, 'g="(unset)"': {4}}
    assert variants(table, [], lambda s: s.drop_groups("g")) == every
    assert (
        variants(table, [], lambda s: s.drop_groups("g", table["g"].unique().to_pylist())) == every
    )


def test_many_groups_must_be_listed():
    with pytest.raises(assay.AssayError, match="finds 300 groups in id, and takes at most 50"):
        sensor_study().drop_groups("id").plan()
    assert len(rows(sensor_study().drop_groups("id", range(60)).plan())) == 62


def test_sweep_check():
    table = pa.table({"id": range(10), "reading": [10 * i for i in range(10)]})
    found = variants(
        table,
        [IN_RANGE],
        lambda s: s.sweep_check("in_range", "max", [60, 75.5]).sweep_check("in_range", "min", [5]),
    )
    assert found == {
        "in_range[max=60]": {7, 8, 9},
        "in_range[max=75.5]": {8, 9},
        "in_range[min=5]": {0, 5, 6, 7, 8, 9},
    }


def test_sweep_score_removes_exact_shares_and_never_a_missing_score():
    table = pa.table({"id": range(10), "q": [5, 1, None, 2, 2, 2, float("nan"), 9, 8, 7]})
    found = variants(
        table,
        [],
        lambda s: (
            s.sweep_score("q", shares=[0.3])
            .sweep_score("q", shares=[0.2], remove="highest")
            .sweep_score("q", cutoffs=[5])
            .sweep_score("q", cutoffs=[8], remove="highest")
        ),
    )
    lowest = found.pop("q[lowest=0.3]")
    assert len(lowest) == 3 and {1} < lowest < {1, 3, 4, 5}
    assert found == {"q[highest=0.2]": {7, 8}, "q[below=5]": {1, 3, 4, 5}, "q[above=8]": {7}}


def injected(kind, column):
    table = sensors().append_column("note", pa.array([f"note {i:03}" for i in range(300)]))
    seen, result = trained_on(
        table, [IN_RANGE], lambda s: s.inject(kind, column, rates=[0.1]), repeats=2
    )
    (version,) = by(result.effects, "variant")
    return table, [seen[version, seed] for seed in range(2)]


@pytest.mark.parametrize(
    ("kind", "column", "expected"),
    [
        ("null", "reading", lambda old: [None] * 30),
        ("truncate", "note", lambda old: ["note"] * 30),
        ("reading + 1000", "reading", lambda old: [value + 1000 for value in old]),
        ("shuffle", "note", lambda old: old),
    ],
)
def test_injection_corrupts_valid_rows_anew_in_each_repeat(kind, column, expected):
    table, trains = injected(kind, column)
    changed = []
    for train in trains:
        assert train.schema == table.schema
        assert train.drop_columns(column) == table.drop_columns(column)
        old, new = table[column].to_pylist(), train[column].to_pylist()
        ids = [i for i in range(300) if old[i] != new[i]]
        assert len(ids) == 30 and not any(i % 24 == 2 for i in ids)
        assert sorted(str(new[i]) for i in ids) == sorted(map(str, expected([old[i] for i in ids])))
        changed.append(ids)
    assert changed[0] != changed[1]


def test_injected_duplicates():
    _, (train, _) = injected("duplicate", None)
    assert np.bincount(np.bincount(train["id"].to_numpy())).tolist() == [0, 270, 30]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_injection_keeps_a_frames_types(library):
    frame = sensors().to_pandas().astype({"sensor": "category"}).set_axis(range(600, 300, -1))
    frame = frame if library == "pandas" else pl.from_pandas(frame)
    study = lambda s: s.inject("null", "sensor", rates=[0.1]).inject("id / 2", "id", rates=[0.1])  # noqa: E731
    seen, _ = trained_on(frame, [IN_RANGE], study, repeats=1)
    train = seen["inject_null_sensor[rate=0.1]", 0]
    assert list(train.dtypes) == list(frame.dtypes)
    assert sum(map(pd.isna, train["sensor"].to_list())) == 30
    assert any(value % 1 for value in seen["inject_sql_id[rate=0.1]", 0]["id"].to_list())


def harmed_by_missing(train, *, seed):
    noise = np.random.default_rng([seed, train["reading"].null_count]).normal(0, 0.001)
    return 2 * train["reading"].null_count / len(train) + noise


def test_injections_get_the_paired_test_and_thresholds_follow_the_harm():
    checks = [IN_RANGE, {"name": "present", "column": "reading", "not_null": True}]
    study = sensor_study(checks=checks, evaluate=harmed_by_missing)
    study.inject("null", "reading", "present", [0.05, 0.1, 0.2])
    study.inject("reading + 100", "reading", "in_range", [0.1]).inject(
        "shuffle", "reading", "in_range", [0.1]
    )
    result = study.run()
    scores = {
        v: [r["value"] for r in g]
        for v, g in itertools.groupby(rows(result.evaluations), lambda r: r["version"])
    }
    effect = rows(result.effects)[0]
    assert effect["p"] == pytest.approx(
        stats.ttest_rel(scores[effect["variant"]], scores["full"]).pvalue
    )
    assert effect["verdict"] == "hurts"

    found, harmless, passing = rows(result.suggest_thresholds(0.1))
    assert [found[n] for n in ("slope", "warn", "error")] == pytest.approx(
        [2, 0.025, 0.05], rel=0.01
    )
    assert (harmless["error"], harmless["reason"]) == (None, "the injected faults do no clear harm")
    assert passing["reason"] == "the injected rows do not fail the check"
    assert "inject at higher rates" in rows(result.suggest_thresholds(0.5))[0]["reason"]


def test_thresholds_need_an_injection():
    with pytest.raises(assay.AssayError, match="Add an inject strategy"):
        sensor_study().run().suggest_thresholds(0.1)


@pytest.mark.parametrize(("k", "method"), [(1, "exact"), (4, "exact"), (6, "sampled")])
def test_shapley_recovers_additive_effects(k, method):
    flags = {f"c{i}": set(range(10 * i, 10 * i + i + 1)) for i in range(k)}
    table, checks = flagged(**flags)

    def hook(train, *, seed):
        return seed - sum(i // 10 - 2 for i in removed(table, train))

    study = assay.Ablation(table, checks, "id", evaluate=hook, repeats=2, control=None)
    values = rows(study.shapley().run().shapley)
    assert [v["value"] for v in values] == pytest.approx([(2 - i) * (i + 1) for i in range(k)])
    assert {v["method"] for v in values} == {method}


@pytest.mark.parametrize("orders", [None, 30])
def test_shapley_matches_the_mean_over_all_orders_and_adds_up(orders):
    flags = {"a": set(range(12)), "b": set(range(8, 15)), "c": {0, 50}, "idle": set()}
    table, checks = flagged(**flags)

    def gain(names):
        return len(set().union(*map(flags.get, names))) ** 0.5

    exact = {
        name: np.mean(
            [
                gain(o[: o.index(name) + 1]) - gain(o[: o.index(name)])
                for o in itertools.permutations(flags)
            ]
        )
        for name in flags
    }
    study = assay.Ablation(
        table, checks, "id", evaluate=lambda train, seed: (100 - len(train)) ** 0.5
    )
    result = study.shapley(orders=orders).run()
    values = by(result.shapley, "check_name")
    assert sum(v["value"] for v in values.values()) == pytest.approx(
        rows(result.effects)[0]["delta_vs_full"]
    )
    for name, value in values.items():
        assert value["low"] - 1e-9 <= exact[name] <= value["high"] + 1e-9
        assert (value["high"] - value["low"] > 1e-9) == (orders is not None and name != "idle")


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda s: s.drop_checks(["in_rang"]), "Did you mean 'in_range'"),
        (lambda s: s.sweep_check("in_range", "upper", [1]), "param cannot be 'upper'.*min, max"),
        (lambda s: s.sweep_check("in_range", "max", [-20]), "sweep_check.*-20"),
        (lambda s: s.sweep_score("reading"), "either `shares` or `cutoffs`"),
        (lambda s: s.sweep_score("sensor", shares=[0.1]), "'sensor' must hold numbers"),
        (lambda s: s.inject("truncate", "reading", rates=[0.1]), "truncate cuts text"),
        (lambda s: s.inject("nul", "reading", rates=[0.1]), "no column 'nul'"),
        (lambda s: s.inject("null", "reading", rates=[5]), "above 0 and below 1"),
        (
            lambda s: s.inject("1", "id", rates=[0.1]).inject("2", "id", rates=[0.1]),
            "give one of them a `name`",
        ),
        (lambda s: s.drop_groups("sensor").drop_groups("sensor", ["a"]), "in one call"),
        (
            lambda s: s.drop_groups("id", range(600)).drop_groups("reading", range(600)),
            "more than 1000 variants",
        ),
    ],
)
def test_mistakes(strategy, message):
    with pytest.raises(assay.AssayError, match=message):
        strategy(sensor_study()).plan()
