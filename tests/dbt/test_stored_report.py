"""`assay report` on folders that need no dbt."""

from pathlib import Path

import pytest
from tests.engines.project import ROOT

RELEASED = ROOT / "tests" / "released" / "study"


def test_tables_of_the_first_release_give_a_page(cli):
    cli("report", RELEASED / "tables", "--out", "page.html")
    page = Path("page.html").read_text()
    [variant, *_] = cli("ablate", RELEASED / "study.yml", "--plan", "--format", "json").json[1:]
    assert variant["version"] in page


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "there is no nowhere"),
        (["."], "found no results"),
        ([RELEASED / "study.yml"], "as a DuckDB file"),
        ([RELEASED / "tables", "--metric", "luck"], "--metric cannot be 'luck'"),
        ([RELEASED / "tables", "--recipe", "recipe.yml"], "a recipe needs"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(cli, tmp_path, arguments, message):
    assert message in cli("report", *arguments, exit=2).stderr
    assert not list(tmp_path.iterdir())
