"""A study of the tests that a project already has."""

import pytest
from tests.engines.tested import FlaggedRows, build


@pytest.fixture(scope="module")
def tested(engine, tmp_path_factory):
    return build(engine, tmp_path_factory.mktemp("tested"))


class TestOnDuckDB(FlaggedRows):
    pass
