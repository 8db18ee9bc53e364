"""Builds day after day, and the reports that are made from their tables."""

from pathlib import Path

import duckdb
import pytest
import yaml
from tests.engines.daily import DayAfterDay, two_days


@pytest.fixture(scope="module")
def daily(engine, tmp_path_factory):
    return two_days(engine, tmp_path_factory.mktemp("daily"))


def export(daily, statement):
    listing = f"select table_name from duckdb_tables() where schema_name = '{daily.schema}'"
    for (name,) in daily.engine.query(listing)[1]:
        daily.engine.query(statement.format(table=f"{daily.schema}.{name}", name=name))


def test_a_database_and_its_exports_give_one_report(daily, cli, tmp_path):
    daily.engine.query(f"attach '{tmp_path}/copy.duckdb' as copied")
    export(daily, "create table copied.{name} as from {table}")
    daily.engine.query("detach copied")
    for suffix in "csv", "parquet":
        Path(suffix).mkdir()
        export(daily, f"copy {{table}} to '{tmp_path}/{suffix}/{{name}}.{suffix}'")

    assert "--study: 'sales', 'visits'" in cli("report", "copy.duckdb", exit=2).stderr
    pages = set()
    for source in "copy.duckdb", "csv", "parquet":
        cli("report", source, "--study", "sales", "--recipe", "recipe.yml")
        pages.add(Path("report.html").read_text())
    [page] = pages
    assert "Study sales" in page
    assert "<h2>Trends</h2>" in page
    recipe = yaml.safe_load(Path("recipe.yml").read_text())
    assert [c["name"] for c in recipe["checks"] if c["action"] == "remove"] == ["known"]
    cli("apply", "parquet/sales.parquet", "--recipe", "recipe.yml", "--out", "clean.parquet")
    assert len(duckdb.read_parquet("clean.parquet")) == 180


class TestOnDuckDB(DayAfterDay):
    pass
