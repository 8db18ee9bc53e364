"""The package among dbt's own options, and the kinds of table that a warehouse has."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.engines import studies
from tests.engines.marks import without_jvm
from tests.engines.project import DbtFailed, Project

pytestmark = pytest.mark.engines

NOTES = ["{{ x }}", "${y}", "{# z #}", "007", "other"]
ROWS = pa.table({"id": range(20), "Part": ["a", "b"] * 10, "note": NOTES * 4})
STUDY = {
    "source": ["raw", "notes"],
    "key": "id",
    "checks": [{"name": "listed", "column": "note", "in_set": NOTES[:4]}],
}


def with_notes(engine, folder, **properties):
    project = Project(folder, engine)
    engine.load(project.schema, "notes", ROWS)
    source = {"name": "raw", "schema": project.schema, "tables": [{"name": "notes", **properties}]}
    project.write("models/raw.yml", {"sources": [source]})
    return project


@without_jvm
def test_a_dry_run_builds_every_model(engine, tmp_path):
    rows = "source('fixtures', 'awkward')"
    models = {
        "drawn": f"assay.sample({rows}, n=10, by='site', key='id', min_per_stratum=1)",
        "listed": f"assay.sample({rows}, by='site', key='id', allocation={{'a': 1}})",
        "dealt": f"assay.folds({rows}, 3, bins={{'id': 2}}, key='id')",
        "grouped": f"assay.folds({rows}, 2, group='part')",
        "kept": f"assay.folds({rows}, 3, key='id', previous=ref('dealt'))",
        "compared": f"assay.compare({rows}, {rows}, key='id', rates='flag')",
        "masked": f"assay.check({rows}, [{{'column': 'site', 'in_table': ref('sites')}}])",
    }
    project = studies.prepare(engine, tmp_path)
    for name, call in models.items():
        project.write(f"models/{name}.sql", f"{{{{ {call} }}}}")
    project.dbt("run", "--empty")
    for name in *models, "rich_training", "assay_effects":
        assert project.records(name) == []


@pytest.mark.only_on("spark", "trino")
def test_a_dry_run_lists_a_table_s_columns(engine, tmp_path):
    project = with_notes(engine, tmp_path)
    project.configure(assay_studies={"notes": STUDY})
    project.dbt("run", "--empty")
    assert [row["n"] for row in project.records("assay_checks")] == [0]


@without_jvm
def test_a_table_that_dbt_cannot_list_keeps_its_columns(engine, tmp_path):
    if engine.name == "duckdb":
        pq.write_table(ROWS, tmp_path / "notes.parquet")
        location = {"meta": {"external_location": str(tmp_path / "notes.parquet")}}
        project = with_notes(engine, tmp_path, config=location)
        engine.query(f"drop table {project.schema}.notes")
    else:
        project = with_notes(engine, tmp_path, identifier="kept")
        schema = project.schema
        engine.query(f"create materialized view {schema}.kept as select * from {schema}.notes")
    inject = {"inject": {"kind": "null", "column": "note", "rates": [0.25]}}
    project.write("models/training.sql", "{{ assay.training_rows('notes', 'listed') }}")
    ablation = {"strategies": ["drop_each", inject], "repeats": 1}
    project.configure(assay_studies={"notes": STUDY | {"ablation": ablation}})
    project.dbt("run")
    training = sorted(project.records("training"), key=lambda row: row["id"])
    assert training == [row for row in ROWS.to_pylist() if row["note"] != "other"]


def test_templates_in_values_stay_text(engine, tmp_path):
    escaped = [f"{{% raw %}}{note}{{% endraw %}}" for note in NOTES[:3]] + ["007"]
    arguments = {"key": "id", "checks": [{"column": "note", "in_set": escaped}]}
    test = {"name": "listed", "arguments": arguments}
    project = with_notes(engine, tmp_path, data_tests=[{"assay.checks_pass": test}])
    project.configure(assay_studies={"{{ notes }}": STUDY})
    project.dbt("run")
    assert [(r["study"], r["failed"]) for r in project.records("assay_checks")] == [
        ("{{ notes }}", 4)
    ]
    assert [(result.status, result.failures) for result in project.attempt("test")] == [("fail", 4)]


def test_tests_under_a_quoted_column(engine, tmp_path):
    tests = [
        {"assay.keeps_mix": {"arguments": {"by": "note"}}},
        {"assay.no_leakage": {"arguments": {"key": "id"}}},
        {"assay.checks_pass": {"arguments": {"checks": [{"in_set": ["a", "b"]}]}}},
    ]
    column = {"name": "Part", "quote": True, "data_tests": tests}
    project = with_notes(engine, tmp_path, columns=[column])
    assert [result.status for result in project.dbt("test")] == ["pass"] * 3


@without_jvm
@pytest.mark.parametrize(
    "settings",
    [
        {"key": "nots", "ablation": {}},
        {"checks": [{"column": "nots", "not_null": True}]},
        {"rollup": {"means": "id", "by": "nots"}},
        {"ablation": {"holdout": {"share": 0.25, "by": "nots"}}},
        {"ablation": {"control": {"stratified": "nots"}}},
    ],
    ids=["key", "check", "rollup", "holdout", "control"],
)
def test_a_misspelt_column_is_named(engine, tmp_path, settings):
    project = with_notes(engine, tmp_path)
    project.configure(assay_studies={"notes": STUDY | settings})
    with pytest.raises(DbtFailed, match=r"""["`']nots["`']"""):
        project.dbt("run")
