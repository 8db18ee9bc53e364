"""Repairs, the actions that are tried together, and the recipe."""

import statistics

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from tests.ablation.studies import by, flagged, rows

import assay


def placeholders(n=600):
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, n))
    y = 2 * x + z + random.normal(size=n) / 4
    x[::10], z[3::15] = 9999, -999
    return pd.DataFrame({"id": range(n), "x": x, "z": z, "y": y})


CHECKS = [
    {"name": "real_x", "column": "x", "lt": 9999, "repair": ["median", "missing"]},
    {"name": "real_z", "column": "z", "gt": -999, "repair": {"value": 0}},
]


@pytest.mark.parametrize("holdout", [{"share": 0.3}, {"folds": 2}, "table"])
def test_a_fill_is_learned_from_the_training_rows_alone_and_the_target_stays(holdout):
    table, seen = placeholders(), []
    checks = [CHECKS[0], {"name": "low_y", "column": "y", "lt": 3, "repair": "clip"}]

    def hook(train, *, seed, holdout, variant):
        seen.append((variant, train, holdout))
        return holdout[["id"]].assign(loss=1.0)

    source = table
    if holdout == "table":
        source, holdout = table[:400], {"table": table[400:]}
    study = assay.Ablation(
        source, checks, "id", evaluate=hook, target="y", holdout=holdout, repeats=1
    )
    study.repair_each().run()
    assert {"real_x[median]", "real_x[missing]", "low_y[clip]"} < {name for name, _, _ in seen}
    for name, train, held in seen:
        given = table.loc[held.index]
        assert held["y"].equals(given["y"]) and held["id"].equals(given["id"])
        if name == "real_x[median]":
            known = table["x"][train.index]
            fill = statistics.median_low(known[known < 9999])
            assert train["x"].equals(known.replace(9999, fill))
            assert held["x"].equals(given["x"].replace(9999, fill))
        elif name == "real_x[missing]":
            assert held["x"].isna().equals(given["x"] == 9999)
        elif name == "low_y[clip]":
            assert train["y"].max() < 3 < held["y"].max()


def test_from_placeholders_to_a_cleaned_table(tmp_path):
    table = placeholders()
    hook = assay.sklearn_evaluator("y", estimator="LinearRegression", scoring="rmse")
    study = assay.Ablation(table, CHECKS, "id", evaluate=hook, holdout={"folds": 3}, repeats="auto")
    result = study.run()
    decisions = by(result.decisions, "check_name")
    assert [row["action"] for row in decisions.values()] == ["repair", "repair"]

    (together,) = rows(result.recommended)
    assert by(result.effects, "variant")["recommended"] == together
    assert together["high"] < min(row["delta"] for row in decisions.values()) / 2
    assert "recommended" in by(result.plan, "version").keys() & by(result.evaluations, "version")

    result.write(tmp_path / "out")
    cleaned = assay.apply(table, tmp_path / "out/recipe.yml").df()
    assert cleaned.equals(assay.apply(table, result.recipe).df())
    assert len(cleaned) == 600 and cleaned["x"].max() < 9 and cleaned["z"].min() > -9


def decided(score):
    """The actions on three checks, where `score` gets the names of those whose rows are gone."""
    failing = {"a": range(10), "b": range(10, 20), "c": range(20, 30)}
    table, checks = flagged(200, **{name: set(ids) for name, ids in failing.items()})

    def hook(train, *, seed):
        left = set(train["id"].to_pylist())
        gone = "".join(name for name, ids in failing.items() if not left & set(ids))
        return score[gone] + np.random.default_rng([seed, *left]).normal() / 1000

    result = assay.Ablation(table, checks, "id", evaluate=hook, higher_is_better=True).run()
    return [row["action"] for row in rows(result.decisions)], result


def test_an_action_that_spoils_the_others_or_adds_nothing_is_dropped():
    alone = {"": 0, "a": 1, "b": 3, "c": 2}
    actions, result = decided(alone | {"bc": 1, "ab": 4})
    assert actions == ["remove", "remove", "keep"]
    assert "makes the other chosen actions worse" in rows(result.decisions)[2]["reason"]
    (together,) = rows(result.recommended)
    assert (together["n_removed"], together["delta"]) == (20, pytest.approx(4, abs=0.01))
    assert list(by(result.effects, "variant")) == ["a", "b", "c"]

    actions, result = decided(alone | {"bc": 3, "ab": 3})
    assert actions == ["keep", "remove", "keep"]
    assert rows(result.recommended)[0]["delta"] == pytest.approx(3, abs=0.01)


def test_where_nothing_helps_nothing_is_recommended():
    actions, result = decided({"": 0, "a": -1, "b": 0, "c": 0})
    assert actions == ["keep", "undecided", "undecided"]
    assert rows(result.recommended) == []
    table, _ = flagged(200, a={0}, b={1}, c={2})
    assert assay.apply(table, result.recipe).to_arrow_table().num_rows == 200


@pytest.mark.parametrize(
    ("checks", "settings", "message"),
    [
        (CHECKS, {}, "needs `target`"),
        ([{"column": "id", "gt": 5, "repair": "median"}], {"target": "y"}, "change the key"),
        ([CHECKS[0] | {"repair": {"expr": "xx"}}], {"target": "y"}, "Did you mean"),
        (CHECKS, {"target": "yy"}, "no column 'yy'"),
    ],
)
def test_mistakes_are_refused_before_any_training(checks, settings, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.Ablation(pa.table(placeholders()), checks, "id", **settings).plan()
