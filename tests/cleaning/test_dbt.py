"""dbt gives the suggestions that Python does, and takes a recipe from a var."""

import json

import pytest
from tests.engines.cases.cleaning import TABLES
from tests.engines.engines import started
from tests.engines.project import DbtFailed, Project

import assay

DIRTY = TABLES["cleaning_dirty"]


@pytest.fixture(
    scope="module", params=["duckdb", pytest.param("postgres", marks=pytest.mark.engines)]
)
def engine(request):
    with started(request.param) as running:
        running.load("raw", "dirty", DIRTY)
        yield running


@pytest.fixture
def project(engine, tmp_path):
    project = Project(tmp_path, engine)
    project.write("models/raw.yml", {"sources": [{"name": "raw", "tables": [{"name": "dirty"}]}]})
    project.write("models/dirty.sql", "select * from {{ source('raw', 'dirty') }}")
    return project


def test_suggestions_and_a_recipe_from_a_var(project):
    checks = assay.suggest(DIRTY, "won")
    steps = [
        c | {"action": "repair", "repair": c["repair"][0]}
        for c in checks
        if "not_null" not in c and "repair" in c
    ]
    recipe = {"format": 1, "target": "won", "checks": steps}
    suggested = "assay._literal(tojson(assay.suggest(ref('dirty'), 'won')))"
    project.write("models/suggested.sql", f"select {{{{ {suggested} }}}} as checks")
    project.write("models/clean.sql", "{{ assay.apply(ref('dirty'), var('recipe')) }}")
    project.configure(recipe=recipe)
    project.dbt("compile")
    project.dbt("run")

    assert json.loads(project.records("suggested")[0]["checks"]) == checks
    assert project.table("clean")[0] == DIRTY.column_names
    expected = assay.apply(DIRTY, recipe).select('id, grams, "select"').fetchall()
    assert (
        sorted((row["id"], row["grams"], row["select"]) for row in project.records("clean"))
        == expected
    )


def test_a_cte_is_refused(project):
    project.write("models/found.sql", "{{ assay.profile('some_cte') }}")
    with pytest.raises(DbtFailed, match="columns of some_cte cannot be listed"):
        project.dbt("run", "--select", "found")
