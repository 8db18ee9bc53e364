from collections import Counter

import duckdb
import numpy as np
import pyarrow as pa
import pytest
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


def test_sensors_plan_and_verdict():
    study = sensor_study(control=assay.Stratified(by="sensor")).drop_each()
    plan = [(r["version"], r["kind"], r["n_removed"], r["evaluations"]) for r in rows(study.plan())]
    assert plan == [
        ("full", "baseline", 0, 5),
        ("in_range", "variant", 13, 5),
        ("control_13", "control", 13, 5),
    ]
    assert by(study.plan(), "version")["in_range"]["share_removed"] == pytest.approx(13 / 300)
    assert by(study.run().effects, "variant")["in_range"]["verdict"] == "helps"


def test_sensors_controls_keep_the_mix_and_differ_by_repeat():
    table = sensors()
    seen, _ = trained_on(table, [IN_RANGE], lambda s: s, control=assay.Stratified("sensor"), seed=7)
    draws = [removed(table, seen["control_13", seed]) for seed in range(7, 12)]
    assert [Counter("aab"[i % 3] for i in draw) for draw in draws] == [{"a": 9, "b": 4}] * 5
    assert len(set(map(frozenset, draws))) == 5


def test_a_matched_control_takes_the_mix_of_its_variant():
    table, checks = flagged(bad={3, 7, 11, 15, 0}, worse={1, 2, 4, 5, 6})
    seen, _ = trained_on(table, checks, lambda s: s, control=assay.Matched("site"))
    for name, in_y in [("bad", 4), ("worse", 0)]:
        for seed in range(5):
            draw = removed(table, seen[f"control_5_{name}", seed])
            assert (len(draw), sum(i % 4 == 3 for i in draw)) == (5, in_y)


def test_variants_of_one_size_share_a_control_and_twins_are_evaluated_once():
    table, checks = flagged(a={1, 2}, b={3, 4}, c={1, 2})
    seen, result = trained_on(table, checks, lambda s: s.drop_each(), repeats=3)
    assert {version for version, _ in seen} == {"full", "a", "b", "control_2"}
    plan = by(result.plan, "version")
    assert (plan["c"]["same_as"], plan["c"]["evaluations"]) == ("a", 0)
    assert sum(row["evaluations"] for row in plan.values()) == len(seen) == 12
    assert [row["value"] for row in rows(result.evaluations) if row["version"] == "c"] == [98] * 3


def test_a_variant_of_no_rows_or_all_rows_is_left_out_with_a_note():
    table, checks = flagged(nothing=set(), everything=set(range(100)), some={1})
    study = assay.Ablation(table, checks, "id", evaluate=lambda train, seed: len(train))
    with pytest.warns(UserWarning, match="is left out"):
        assert list(by(study.plan(), "version")) == ["full", "some", "control_1"]
    assert study.run().notes[:2] == [
        "nothing is left out: it removes no row.",
        "everything is left out: it removes every row.",
    ]


@pytest.mark.parametrize(
    "control", ["size_matched", assay.Stratified("site"), assay.Matched("site")]
)
def test_all_but_controls_add_random_rows_to_the_other_checks(control):
    others, own = set(range(0, 40, 4)), {0, 43, 47, 51, 55, 59, 63}
    table, checks = flagged(a=others, b=own)
    seen, _ = trained_on(table, checks, lambda s: s.drop_all_but_each(), control=control)
    assert removed(table, seen["all_but_b", 0]) == others
    assert removed(table, seen["all", 0]) == others | own
    for seed in range(5):
        extra = removed(table, seen["control_all_but_b", seed]) - others
        assert len(extra) == 6 == 90 - len(seen["control_all_but_b", seed])
        if control != "size_matched":
            # 25 of the 90 kept rows are at y, so 6 rows take 1.67 there.
            assert sum(i % 4 == 3 for i in extra) == (6 if control == assay.Matched("site") else 2)


def test_the_holdout_is_the_test_part_of_a_split_and_is_never_cleaned():
    held = assay.split(flagged()[0], {"train": 0.8, "test": 0.2}, by="site", key="id", seed=3)
    test = [row["id"] for row in rows(held) if row["split"] == "test"]
    training = [i for i in range(100) if i not in test]
    table, checks = flagged(bad={*training[:8], *test[:2]})
    calls = []

    def hook(train, *, seed, holdout, variant):
        calls.append((variant, len(train), holdout["id"].to_pylist()))
        assert not set(train["id"].to_pylist()) & set(test)
        return 1

    table = table.append_column("split", pa.array(["mine"] * 100))
    holdout = {"share": 0.2, "by": ["site"]}
    result = assay.Ablation(table, checks, "id", evaluate=hook, holdout=holdout, seed=3).run()
    assert {call[:2] for call in calls} == {("full", 80), ("bad", 72), ("control_8", 72)}
    assert all(call[2] == test for call in calls)
    assert [(r["part"], r["n"], r["failed"]) for r in rows(result.checks)] == [
        ("training", 80, 8),
        ("holdout", 20, 2),
    ]


def test_draws_depend_on_keys_alone():
    table = sensors()
    shuffled = table.take(np.random.default_rng(0).permutation(300))
    as_text = shuffled.set_column(0, "id", shuffled["id"].cast(pa.string()))
    settings = {"control": assay.Stratified("sensor"), "holdout": {"share": 0.2}, "repeats": 2}
    drawn = [
        {name: set(map(int, train["id"].to_pylist())) for name, train in seen.items()}
        for seen, _ in (
            trained_on(t, [IN_RANGE], lambda s: s, **settings) for t in (table, as_text)
        )
    ]
    assert drawn[0] == drawn[1]


def test_a_control_is_frozen():
    """Stored results and caches rest on these rows."""
    seen, _ = trained_on(sensors(), [IN_RANGE], lambda s: s, control=assay.Stratified("sensor"))
    frozen = [55, 85, 88, 111, 114, 116, 128, 130, 149, 170, 180, 210, 220]
    assert sorted(removed(sensors(), seen["control_13", 1])) == frozen


def test_a_database_table_comes_in_key_order_and_its_connection_is_left_alone():
    con = duckdb.connect()
    con.from_arrow(sensors()).order("id desc").create("readings")
    seen, _ = trained_on("readings", [IN_RANGE], lambda s: s, con=con, repeats=1)
    assert seen["full", 0]["id"].to_pylist() == list(range(300))
    assert con.sql("select name from (show all tables)").fetchall() == [("readings",)]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"key": "sensor"}, "the key sensor=. is repeated"),
        ({"key": "idd"}, "no column 'idd'. Did you mean 'id'"),
        ({"holdout": {"table": sensors().slice(5, 2)}}, r"key 5 is in both .*\(2 such rows"),
        ({"holdout": {"share": 0.001}}, "holdout has no rows|test"),
        ({"holdout": {"share": 25}}, "holdout.share must be a number above 0 and below 1"),
        ({"holdout": {"shar": 0.2}}, "Did you mean 'share'"),
        ({"control": "matched"}, "control must be size_matched"),
        ({"control": assay.Stratified("sensr")}, "no column 'sensr'"),
        ({"repeats": 0}, "repeats must be a whole number from 1 to 1000"),
        ({"by": ["sensor"]}, "needs a holdout"),
        ({"by": ["sensr"], "holdout": {"share": 0.2}}, "no column 'sensr'"),
        (
            {"by": "sensor", "holdout": {"share": 0.2}, "strata": [{"name": "x"}]},
            "does not declare",
        ),
        (
            {
                "by": "sensor",
                "holdout": {"share": 0.2},
                "strata": [{"name": "sensor", "values": ["a"]}],
            },
            "'b' of 'sensor' is not declared",
        ),
        ({"checks": [IN_RANGE | {"name": "full"}]}, "kept for the full table"),
        ({"checks": []}, "has no checks"),
        ({"source": sensors().slice(0, 0)}, "no training rows"),
    ],
)
def test_mistakes_are_refused_before_any_training(changes, message):
    with pytest.raises(assay.AssayError, match=message):
        sensor_study(**changes).plan()
