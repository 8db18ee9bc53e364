import pytest
from tests.engines.manual import follow_the_page
from tests.engines.marks import without_jvm

pytestmark = pytest.mark.engines


@without_jvm
def test_a_project_made_from_the_docs_builds(engine, tmp_path):
    project = follow_the_page(engine, tmp_path)
    assert len(project.records("orders_kept_split", split="test")) == 250
