"""A study whose scores come from the user's own job."""

import pytest
from tests.engines.project import DbtFailed, Project

STUDY = {
    "source": ["job", "readings"],
    "key": "id",
    "checks": [
        {"name": "small", "column": "reading", "lt": 17},
        {"name": "idle", "column": "reading", "ge": 0},
    ],
    "rollup": {"means": ["reading"]},
    "ablation": {"results": {"source": ["job", "results"]}, "repeats": 3},
}


@pytest.fixture(scope="module")
def planned(engine, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("planned"), engine)
    engine.query("create schema job")
    engine.query("create table job.readings as select i as id, i as reading from range(20) t (i)")
    tables = [{"name": "readings"}, {"name": "results"}]
    project.write("models/job.yml", {"sources": [{"name": "job", "tables": tables}]})
    project.write("models/training.sql", "{{ assay.training_rows('sensors') }}")
    project.configure(assay_studies={"sensors": STUDY})
    project.dbt("build", "--exclude", "assay_scores+")
    engine.query(f"""
        create table job.complete as
        select plan_id, version, assay_repeat as repeat, 'rows' as metric, count(*) as value
        from {project.schema}.training join {project.schema}.assay_plan on version = assay_version
        group by all""")
    return project


def score(project, results):
    project.engine.query(f"create or replace table job.results as {results}")
    project.dbt("run", "--select", "assay_scores+")


def test_before_the_job_has_run(planned):
    planned.engine.query("drop table if exists job.results")
    planned.dbt("compile", "--select", "assay_scores")
    with pytest.raises(DbtFailed, match=r"results\W* does not exist\. Run `dbt build --exclude"):
        planned.dbt("run", "--select", "assay_scores")


def test_the_rollups_of_a_table_do_not_wait_for_results(project):
    project.write("models/readings.sql", "select i as id, i as reading from range(20) t (i)")
    project.write("models/job.yml", {"sources": [{"name": "late", "tables": [{"name": "scores"}]}]})
    ablation = {"results": {"source": ["late", "scores"]}, "holdout": {"share": 0.25}}
    study = STUDY | {"source": None, "model": "readings", "ablation": ablation}
    project.configure(assay_studies={"sensors": study})
    assert [r.node.name for r in project.attempt("build") if r.status == "error"] == [
        "assay_scores"
    ]
    for name in "assay_rollups", "assay_worst_strata":
        assert [(row["n"], row["point"]) for row in project.records(name)] == [(20, 9.5)]


def test_row_scores_without_their_key_are_told_its_name(project):
    project.write("models/readings.sql", "select i as id, i as reading from range(20) t (i)")
    project.write(
        "models/scores.sql",
        """select plan_id, version, 0 as repeat, 'error' as metric, 1 as value, id as misnamed
        from {{ ref('assay', 'assay_plan') }}, ({{ assay.holdout_rows('sensors') }})""",
    )
    ablation = {"results": "scores", "holdout": {"share": 0.25}, "repeats": 1}
    study = STUDY | {"source": None, "model": "readings", "ablation": ablation}
    project.configure(assay_studies={"sensors": study})
    with pytest.raises(DbtFailed, match=r"needs the key's columns beside it: id\."):
        project.dbt("run", "--select", "+assay_scores")


def test_complete_results_give_effects(planned):
    score(planned, "from job.complete")
    [effect] = planned.records("assay_effects")
    assert (effect["variant"], effect["mean"], effect["delta_vs_full"]) == ("small", 17, -3)


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ("from job.complete where (version, repeat) <> ('small', 2)", "lack .* small, repeat 2"),
        ("from job.complete union all from job.complete", "more than once"),
        ("select * exclude (plan_id) from job.complete", "no column 'plan_id'"),
    ],
)
def test_faulty_results_are_refused(planned, results, message):
    with pytest.raises(DbtFailed, match=message):
        score(planned, results)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("training_rows('sensor')", "Did you mean 'sensors'"),
        ("training_rows('sensors', 'smal')", "no version 'smal'"),
        ("training_rows('sensors', 'small', 3)", "from 0 to 2, not 3"),
        ("holdout_rows('sensors')", "has no holdout"),
    ],
)
def test_rows_that_are_not_in_the_plan(planned, call, message):
    with pytest.raises(DbtFailed, match=message):
        planned.dbt("show", "--inline", f"{{{{ assay.{call} }}}}")


def test_one_changed_value_makes_results_stale(planned):
    planned.engine.query("update job.readings set reading = 1 where id = 0")
    planned.dbt("run", "--select", "assay_plan")
    with pytest.raises(DbtFailed, match="Train again on the current plan"):
        score(planned, "from job.complete")
    planned.engine.query("update job.readings set reading = 0 where id = 0")
    planned.dbt("run", "--select", "assay_plan")
    score(planned, "from job.complete")
