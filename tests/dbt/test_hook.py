"""The Python model that calls a study's hook."""

import re
import sys

import pytest
import yaml
from tests.engines.comparing import assert_same_table
from tests.engines.manual import follow_the_page
from tests.engines.project import DbtFailed


@pytest.fixture(scope="module")
def followed(engine, tmp_path_factory):
    return follow_the_page(engine, tmp_path_factory.mktemp("manual"))


def test_load_results_takes_the_scores_that_dbt_built(engine, followed, cli, tmp_path):
    for name in "orders", "price_errors":
        engine.query(f"copy {followed.schema}.{name} to '{tmp_path}/{name}.parquet'")
    settings = yaml.safe_load((followed.folder / "dbt_project.yml").read_text())
    study = settings["vars"]["assay_studies"]["orders"] | {"table": "orders.parquet"}
    (tmp_path / "study.yml").write_text(yaml.safe_dump(study))
    [loaded] = cli("load-results", "study.yml", "price_errors.parquet", "--format", "json").json
    [built] = followed.records("assay_effects")
    for name in "delta", "low", "high", "verdict":
        assert loaded[name] == pytest.approx(built[name])


def test_the_hook_in_the_docs_gives_the_effects_of_the_query(engine, followed):
    project = followed
    effects = f"select * exclude (built_at) from {project.schema}.assay_stratum_effects"
    expected = engine.query(effects)
    settings = (project.folder / "dbt_project.yml").read_text()
    project.write(
        "dbt_project.yml", settings.replace("results: price_errors", "evaluate: pricing:evaluate")
    )
    project.dbt("run", "--select", "assay_hook_inputs+")
    assert project.records("assay_hook_results")
    assert_same_table(engine.query(effects), expected)


HOOKS = """
def count(train, *, seed):
    assert train.column_names == ["id", "day", "a b"]
    return len(train)

def held(train, *, seed, holdout):
    return {"total": sum(holdout["id"].to_pylist()), "first": train["id"][0].as_py()}
"""
ROWS = """select (9 - i)::integer as id, date '2024-01-01' + i::integer as day, i % 3 as "a b"
    from range(10) as t (i)"""


@pytest.fixture
def hooked(project):
    project.write("hooks_of_shop.py", HOOKS)
    project.write("models/rows.sql", "{{ config(materialized='ephemeral') }}" + ROWS)
    project.write("models/known.sql", 'select 0 as "a b" union all select 1')
    project.write("models/later.sql", f"select * replace (id + 100 as id) from ({ROWS})")
    project.write(
        "dbt_project.yml",
        """
name: shop
profile: shop
vars:
  assay_studies:
    looked_up:
      model: rows
      key: id
      checks:
        - {name: known, column: a b, in_table: known}
        - {name: recent, column: day, ge: 2024-01-03}
      ablation: {evaluate: "hooks_of_shop:count", control: none, repeats: 1}
    held_out:
      model: rows
      key: id
      ablation:
        evaluate: hooks_of_shop:held
        holdout: {model: later}
        strategies: [{drop_groups: {column: a b, values: [0]}}]
        control: none
        repeats: 1
""",
    )
    return project


def test_hooks_get_their_own_tables_wherever_dbt_starts(hooked, tmp_path_factory):
    folder, hooked.folder = hooked.folder, tmp_path_factory.mktemp("elsewhere")
    hooked.dbt("run", "--project-dir", str(folder), "--profiles-dir", str(folder))
    scores = {
        (row["study"], row["version"], row["metric"]): row["value"]
        for row in hooked.records("assay_evaluations")
    }
    assert scores == {
        ("looked_up", "full", "score"): 10,
        ("looked_up", "known", "score"): 7,
        ("looked_up", "recent", "score"): 8,
        ("held_out", "full", "total"): 1045,
        ("held_out", "full", "first"): 0,
        ("held_out", "a b=0", "total"): 1045,
        ("held_out", "a b=0", "first"): 1,
    }


def test_without_the_python_package_only_the_hook_fails(hooked, monkeypatch):
    monkeypatch.setitem(sys.modules, "assay.ablation.dbt", None)
    with pytest.raises(DbtFailed, match=r"(?s)^assay_hook_results: .*pip install"):
        hooked.dbt("run")
    assert hooked.records("assay_plan")


def test_a_dry_run_calls_no_hook(hooked):
    hooked.write("hooks_of_shop.py", "raise RuntimeError")
    hooked.dbt("run", "--empty")
    assert hooked.records("assay_evaluations") == []


TRAINED = """
import pyarrow as pa
import pyarrow.compute as pc

def size(train, *, seed):
    return len(train)

def mean(train, *, seed, holdout):
    guess = pc.mean(train["y"]).as_py()
    return pa.table({"id": holdout["id"], "prediction": [guess] * len(holdout)})

def broken(train, *, seed):
    raise ValueError("no such feature")
"""


def test_hooks_train_on_the_rows_that_dbt_chose_and_fail_apart(project):
    # These 20 hours start at 09:00 in Tokyo, and at midnight in UTC.
    hours = (
        "select i as id, timestamptz '2024-01-01 00:00+00' + to_hours(i) as ts from range(20) t(i)"
    )
    project.write("models/hours.sql", hours)
    copies = "select i % 38 as id, if(i >= 38, 500, i % 3) as y from range(40) t(i)"
    project.write("models/copies.sql", copies)
    tests = [{"name": "copies", "columns": [{"name": "id", "data_tests": ["unique"]}]}]
    project.write("models/copies.yml", {"models": tests})
    project.write("trained_in_shop.py", TRAINED)
    once = {"control": None, "repeats": 1}
    late = {"model": "hours", "key": "id", "checks": [{"name": "late", "expr": "hour(ts) >= 9"}]}
    folded = {"target": "y", "metrics": ["mae"], "holdout": {"folds": 2}}
    project.configure(
        assay_studies={
            "zoned": late | {"ablation": once | {"evaluate": "trained_in_shop:size"}},
            "broken": late | {"ablation": once | {"evaluate": "trained_in_shop:broken"}},
            "copies": {"model": "copies", "key": "id", "dbt_tests": True}
            | {"ablation": once | folded | {"evaluate": "trained_in_shop:mean"}},
        }
    )
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    for zone, passing in [("Asia/Tokyo", 15), ("UTC", 11)]:
        profiles["shop"]["outputs"]["test"]["settings"] = {"TimeZone": zone}
        project.write("profiles.yml", profiles)
        results = project.attempt("run", "-s", "+assay_evaluations", "assay_sound_results")
        [failure] = [result.message for result in results if result.status != "success"]
        assert re.search("(?s)study 'broken': .*no such feature", failure)
        [planned] = project.records("assay_versions", study="zoned", version="late")
        [trained] = project.records("assay_evaluations", study="zoned", version="late")
        assert trained["value"] == passing == 20 - planned["n_removed"]

    errors = {
        r["version"]: r["value"] for r in project.records("assay_evaluations", study="copies")
    }
    assert errors["unique_copies_id"] < 1 < 40 < errors["full"]
