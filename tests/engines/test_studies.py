"""The package's models give the same rows on every engine, for studies that use every option."""

import pytest
from tests.engines.comparing import assert_same_table
from tests.engines.engines import started
from tests.engines.project import ROOT
from tests.engines.studies import build

pytestmark = pytest.mark.engines

ELSEWHERE = ("assay_slice_effects", "assay_tests", "assay_studies")
PUBLIC_MODELS = sorted(
    path.stem for path in ROOT.glob("models/*.sql") if path.stem not in ELSEWHERE
)
COMPARED = [*PUBLIC_MODELS, "rich_training", "rich_holdout", "one_version"]
COMPARED += ["folded_training", "folded_holdout", "latest_holdout"]


def tables_on(engine, folder):
    project = build(engine, folder)
    return {name: comparable(*project.table(name)) for name in COMPARED}


def comparable(columns, rows):
    """A plan's id follows each engine's own spelling of the rows."""
    kept = [
        i for i, name in enumerate(columns) if name not in ("plan_id", "built_at", "invocation_id")
    ]
    return [columns[i] for i in kept], [tuple(row[i] for i in kept) for row in rows]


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
