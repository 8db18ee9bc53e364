"""Whole audits, from Python and from the command."""

import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

import assay
from assay.ablation import audit


def houses(n=500):
    """A price that follows the area, of which some are unknown and written as 9999."""
    rng = np.random.default_rng(0)
    area, age = rng.normal(100, 15, n).round(1), rng.normal(40, 8, n).round(1)
    price = (3 * area - age + rng.normal(0, 10, n)).round(2)
    return pd.DataFrame({"area": np.where(rng.random(n) < 0.06, 9999, area), "age": age}).assign(
        price=price
    )


def actions(result):
    return dict(result.decisions.select("check_name, action").fetchall())


def assert_the_study_file_gives_the_same(cli):
    cli("ablate", "audit/study.yml", "--out", "again")
    for name in ("effects", "decisions", "recommended", "slice_effects"):
        assert pq.read_table(f"audit/{name}.parquet") == pq.read_table(f"again/{name}.parquet")
    assert Path("audit/recipe.yml").read_text() == Path("again/recipe.yml").read_text()


def test_the_command_writes_a_recipe_that_applies_and_a_study_that_runs_again(cli):
    rows = houses()
    rows.to_csv("my houses.csv", sep=";", decimal=",")
    reading = "--decimal", ","
    options = "--target", "price", "--estimator", "Ridge", "--workers", 1
    run = cli("audit", "my houses.csv", *options, *reading)
    assert re.search(r"1 check on a model of price, by mae\. .* 15 trainings, .* to \d", run.stderr)
    assert "assay apply 'my houses.csv' --recipe audit/recipe.yml" in run.stderr
    assert Path("audit/report.html").exists()

    cli("apply", "my houses.csv", "--recipe", "audit/recipe.yml", "--out", "c.parquet", *reading)
    clean = pd.read_parquet("c.parquet")
    assert len(clean) == len(rows)
    assert list(clean.area != rows.area) == list(rows.area == 9999)
    assert_the_study_file_gives_the_same(cli)


def test_a_sampled_table_with_checks_of_ones_own_runs_again(cli, monkeypatch):
    monkeypatch.setattr(audit, "MOST_ROWS", 400)
    monkeypatch.setattr(audit, "_MOST_ROWS_FOR_FOLDS", 300)
    houses(900).to_parquet("houses.parquet")
    Path("checks.yml").write_text("checks: [{column: area, lt: 1000, repair: median}]")
    options = "--target", "price", "--estimator", "Ridge", "--workers", 1, "--seed", 3
    run = cli("audit", "houses.parquet", *options, "--checks", "checks.yml")
    assert "400 of the 900 rows" in " ".join((run.stdout + run.stderr).split())
    assert pq.read_table("audit/rows.parquet").shape == (400, 3)
    (check,) = yaml.safe_load(Path("audit/recipe.yml").read_text())["checks"]
    assert (check["action"], check["value"]) == ("repair", pytest.approx(100, abs=3))
    assert_the_study_file_gives_the_same(cli)


def test_the_command_refuses_at_once_to_write_over_its_checks(cli):
    houses().to_csv("houses.csv")
    Path("study.yml").write_text("checks: [{column: area, lt: 1000}]")
    options = "--target", "price", "--checks", "study.yml", "--out", "."
    run = cli("audit", "houses.csv", *options, exit=2)
    assert run.stderr.startswith("Error: study.yml is an input")


def test_text_dates_categories_and_missing_values_are_taken_as_they_come():
    rng = np.random.default_rng(0)
    size = rng.normal(50, 10, 300)
    rows = pd.DataFrame(
        {
            "size": [f"{v:.3f}" if i % 30 else "?" for i, v in enumerate(size)],
            "town": pd.Categorical(rng.choice(["Ayr", "Bath", "Cork"], 300)),
            "sold": pd.Timestamp("2024-01-01", tz="UTC")
            + pd.to_timedelta(rng.integers(0, 300, 300), "D"),
            "is_new": pd.array(rng.choice([True, False, None], 300), "boolean"),
            "band": pd.cut(size + rng.normal(0, 3, 300), [0, 45, 55, 200], labels=list("SML")),
        }
    )
    rows.loc[::40, "band"] = None
    result = assay.audit(rows, "band", estimator="RidgeClassifier", workers=1)
    assert result.metric == "macro_f1"
    assert set(actions(result)) == {"size_is_number", "is_new_present", "band_present"}
    # Only the size tells the band, and guessing would score a third.
    assert result.evaluations.filter("version = 'full'").avg("value").fetchall()[0][0] > 0.55


def test_a_table_with_no_fault_is_scored_and_left_alone(cli):
    rows = houses(120).query("area < 9999").assign(price=lambda rows: rows.price > 260)
    rows.to_parquet("houses.parquet")
    run = cli("audit", "houses.parquet", "--target", "price", "--workers", 1)
    assert "No fault was found" in run.stdout + run.stderr
    assert "assay apply" not in run.stderr
    scores = duckdb.sql("select metric, min(value) from 'audit/evaluations.parquet' group by 1")
    assert scores.fetchall() == [("auc", pytest.approx(0.9, abs=0.1))]
    cli("apply", "houses.parquet", "--recipe", "audit/recipe.yml", "--out", "clean.parquet")
    assert pq.read_table("clean.parquet").to_pylist() == pq.read_table("houses.parquet").to_pylist()


def test_copies_do_not_leak():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(200, 3)), columns=list("abc"))
    rows = pd.concat([noise.assign(y=rng.random(200) < 0.5)] * 3, ignore_index=True)
    nearest = {"name": "KNeighborsClassifier", "params": {"n_neighbors": 1}}
    result = assay.audit(rows.reset_index(), "y", estimator=nearest, workers=1)
    score = result.evaluations.filter("version = 'full'").avg("value").fetchall()[0][0]
    assert score == pytest.approx(0.5, abs=0.12)


def test_many_copies_of_a_row_count_as_one_piece_of_evidence():
    rows = houses(150)
    check = {"column": "area", "lt": 9999, "repair": "median"}
    result = assay.audit(
        pd.concat([rows] * 9), "price", estimator="Ridge", checks=[check], workers=1
    )
    low, high = result.decisions.filter("action = 'repair'").select("low, high").fetchall()[0]
    # The gain of a row has a standard deviation of about 27: 150 rows give 8.6, and 1,350 give 2.9.
    assert high - low == pytest.approx(8.6, rel=0.3)


def test_two_faults_that_hide_each_other_are_both_repaired():
    rows = houses(800)
    rows.loc[::15, "area"] = -9999
    checks = [
        {"name": "not_high", "column": "area", "lt": 9999, "repair": "median"},
        {"name": "not_low", "column": "area", "gt": -9999, "repair": "median"},
    ]
    result = assay.audit(rows, "price", estimator="Ridge", checks=checks, workers=1)
    assert not result.effects.filter("verdict = 'helps' and variant <> 'recommended'").fetchall()
    assert actions(result) == {"not_high": "repair", "not_low": "repair"}
    assert result.recommended.select("high").fetchall()[0][0] < -15
    assert assay.apply(rows, result.recipe).df().area.between(40, 160).all()
