"""integration_tests/ on PostgreSQL. `make test` builds it on DuckDB."""

import pytest
import yaml
from tests.engines.integration import KnownAnswers
from tests.engines.project import Project, copy_of

pytestmark = [pytest.mark.engines, pytest.mark.only_on("postgres")]


@pytest.fixture(scope="module")
def built(engine, tmp_path_factory):
    project = Project(copy_of("integration_tests", tmp_path_factory.mktemp("copy")), engine)
    settings = yaml.safe_load((project.folder / "dbt_project.yml").read_text())
    del settings["vars"]["assay_studies"]["flights"]
    project.write("dbt_project.yml", settings)
    project.dbt("deps")
    project.dbt("build")
    return project


class TestOnEachEngine(KnownAnswers):
    pass
