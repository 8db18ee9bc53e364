"""The Python model that calls a study's hook."""

import sys

import pytest
from tests.engines.comparing import assert_same_table
from tests.engines.manual import follow_the_page
from tests.engines.project import DbtFailed


def test_the_hook_in_the_docs_gives_the_effects_of_the_query(engine, tmp_path):
    project = follow_the_page(engine, tmp_path)
    expected = project.table("assay_stratum_effects")
    settings = (project.folder / "dbt_project.yml").read_text()
    project.write(
        "dbt_project.yml", settings.replace("results: price_errors", "evaluate: pricing:evaluate")
    )
    project.dbt("run", "--select", "assay_hook_inputs+")
    assert project.records("assay_hook_results")
    assert_same_table(project.table("assay_stratum_effects"), expected)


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
