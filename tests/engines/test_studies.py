"""The package's models give the same rows on every engine, for studies that use every option."""

import pytest
from tests.engines.comparing import assert_same_table
from tests.engines.engines import started
from tests.engines.project import ROOT
from tests.engines.studies import build

pytestmark = pytest.mark.engines

PUBLIC_MODELS = sorted(path.stem for path in ROOT.glob("models/*.sql") if "slice" not in path.stem)
COMPARED = [*PUBLIC_MODELS, "rich_training", "rich_holdout", "one_version"]
COMPARED += ["folded_training", "folded_holdout", "latest_holdout"]


def tables_on(engine, folder):
    project = build(engine, folder)
    tables = {name: project.table(name) for name in COMPARED}
    # A plan's id follows each engine's own spelling of the rows.
    columns, rows = tables["assay_plan"]
    tables["assay_plan"] = [columns[0], *columns[2:]], [(row[0], *row[2:]) for row in rows]
    return tables


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    with started("duckdb") as duckdb:
        return tables_on(duckdb, tmp_path_factory.mktemp("expected"))


@pytest.fixture(scope="module")
def actual(engine, tmp_path_factory):
    if engine.name == "duckdb":
        pytest.skip("DuckDB is the reference")
    return tables_on(engine, tmp_path_factory.mktemp(engine.name))


@pytest.mark.parametrize("name", COMPARED)
def test_same_rows_as_on_duckdb(expected, actual, name):
    assert expected[name][1]
    assert_same_table(actual[name], expected[name])
