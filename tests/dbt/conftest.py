import pytest
from tests.engines.engines import started
from tests.engines.project import Project


@pytest.fixture(scope="module")
def engine():
    with started("duckdb") as duckdb:
        yield duckdb


@pytest.fixture
def project(engine, tmp_path):
    return Project(tmp_path, engine)
