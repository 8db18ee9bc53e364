"""dbt's own tests and daily builds on the other engines, and the commands that reach PostgreSQL."""

from pathlib import Path

import pytest
from tests.engines import tested as project_with_tests
from tests.engines.daily import DayAfterDay, rows, two_days
from tests.engines.marks import without_jvm
from tests.engines.project import Project

pytestmark = pytest.mark.engines


@pytest.fixture(scope="module")
def warehouse(engine):
    if engine.name == "duckdb":
        pytest.skip("`make test` builds it on DuckDB")
    return engine


@pytest.fixture(scope="module")
def tested(warehouse, tmp_path_factory):
    return project_with_tests.build(warehouse, tmp_path_factory.mktemp("tested"))


@pytest.fixture(scope="module")
def daily(warehouse, tmp_path_factory):
    return two_days(warehouse, tmp_path_factory.mktemp("daily"))


@pytest.mark.only_on("postgres", "trino")
class TestFlaggedRows(project_with_tests.FlaggedRows):
    pass


@without_jvm
class TestDayAfterDay(DayAfterDay):
    pass


HOOK = """
import pyarrow as pa
import pyarrow.compute as pc

def evaluate(train, *, seed, holdout):
    guess = pc.mean(train["price"]).as_py()
    return pa.table({"id": holdout["id"], "prediction": [guess] * len(holdout)})
"""


def test_one_command_trains_on_postgres_and_one_reports(engine, tmp_path, cli):
    if engine.name != "postgres":
        pytest.skip("only PostgreSQL is reached by a command")
    project = Project(tmp_path, engine)
    later = rows(range(1000, 1040))
    engine.load("job", "sales", rows([*range(200), 7], lambda i: i % 10 == 0))
    engine.load("job", "later", later)
    tables = [{"name": name} for name in ("sales", "later", "scores")]
    project.write("models/job.yml", {"sources": [{"name": "job", "tables": tables}]})
    project.write("pricing_in_postgres.py", HOOK)
    checks = [{"name": "known", "expr": "shop ~ 'a'"}, {"unique": ["id"]}]
    ablation = {"evaluate": "pricing_in_postgres:evaluate", "target": "price", "metrics": ["mae"]}
    ablation |= {"results": {"source": ["job", "scores"]}, "holdout": {"source": ["job", "later"]}}
    study = {"source": ["job", "sales"], "key": "id", "checks": checks, "ablation": ablation}
    project.configure(assay_studies={"sales": study})
    address = f"postgresql://assay@127.0.0.1:{engine.profile['port']}/postgres"

    project.dbt("build", "--exclude", "assay_scores+")
    cli("train", address, "--schema", project.schema)
    project.dbt("build", "--select", "assay_scores+")
    kept = [20 + i % 7 for i in [*range(200), 7] if i % 10]
    error = sum(abs(price - sum(kept) / len(kept)) for price in later["price"].to_pylist()) / 40
    [effect] = project.records("assay_effects", variant="known")
    assert (effect["mean"], effect["verdict"]) == (pytest.approx(error), "helps")

    cli("report", address, "--schema", project.schema, "--recipe", "recipe.yml")
    assert "known" in Path("report.html").read_text()
    assert "action: remove" in Path("recipe.yml").read_text()

    engine.query("update job.sales set price = 1 where id = 1")
    refused = cli("train", address, "--schema", project.schema, exit=2)
    assert "not as it was when the plan was made" in refused.stderr
