"""integration_tests/ on DuckDB, where one `dbt build` also calls the flights study's hook."""

import duckdb
import pytest
import yaml
from tests.engines.comparing import assert_same_table
from tests.engines.integration import KnownAnswers
from tests.engines.project import ROOT, Project, copy_of


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    project = Project(copy_of("integration_tests", tmp_path_factory.mktemp("copy")), engine)
    project.dbt("deps")
    project.dbt("build")
    return project


class TestOnDuckDB(KnownAnswers):
    pass


def test_flights_are_as_from_the_command(built, cli):
    study = ROOT / "examples" / "flights" / "study.yml"
    cli("ablate", study, "--out", "results")
    for name in "effects", "stratum_effects", "evaluations":
        expected = duckdb.read_parquet(f"results/{name}.parquet")
        actual = built.engine.query(
            f"select * exclude (study, built_at) from {built.schema}.assay_{name}"
            " where study = 'flights'"
        )
        assert actual[1]
        assert_same_table(actual, (expected.columns, expected.fetchall()))


@pytest.mark.parametrize("folder", ["integration_tests", "examples/spark"])
def test_each_copy_of_the_flights_study_is_the_example(folder):
    example = yaml.safe_load((ROOT / "examples/flights/study.yml").read_text())
    project = yaml.safe_load((ROOT / folder / "dbt_project.yml").read_text())
    copy = project["vars"]["assay_studies"]["flights"]
    del example["table"], copy["model"]
    if copy["ablation"].pop("results", None):
        del example["ablation"]["evaluate"]
    assert copy == example


def test_the_flights_model_is_the_parent_of_every_result(built):
    below = built.dbt("ls", "--select", "flights+", "--resource-type", "model", "--output", "name")
    assert set(built.dbt("ls", "--select", "package:assay", "--output", "name")) < set(below)
