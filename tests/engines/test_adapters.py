"""Adapters that assay is not tested on. Each here is DuckDB's under another name."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from tests.engines.project import ROOT, DbtFailed, Project

import assay

pytestmark = pytest.mark.engines

PLUGIN = """
from dataclasses import dataclass
from dbt.adapters.base import AdapterPlugin
from dbt.adapters.duckdb import DuckDBAdapter, DuckDBConnectionManager, DuckDBCredentials

@dataclass
class Credentials(DuckDBCredentials):
    type = property(lambda self: {name!r})

class Connections(DuckDBConnectionManager):
    TYPE = {name!r}

class {title}Adapter(DuckDBAdapter):
    ConnectionManager = Connections

Plugin = AdapterPlugin({title}Adapter, Credentials, {macros!r}, dependencies={parents!r})
"""
ORDERS = "select range as id, range % 3 as shop, range - 1 as price from range(30)"
STUDY = {
    "model": "orders",
    "key": "id",
    "checks": [{"name": "paid", "column": "price", "gt": 0}],
    "rollup": {"means": "price", "by": "shop"},
    "ablation": {"holdout": {"share": 0.25}},
}
GATE = {"assay.checks_pass": {"arguments": {"checks": [{"column": "id", "ge": 0}]}}}


@pytest.fixture(scope="module")
def adapters(tmp_path_factory):
    """`heir` declares that it inherits DuckDB's macros, and `stranger` does not."""
    import dbt.adapters
    import dbt.include.duckdb

    folder = tmp_path_factory.mktemp("adapters")
    for name, parents in ("heir", ["duckdb"]), ("stranger", []):
        macros = folder / "include" / name
        macros.mkdir(parents=True)
        (macros / "dbt_project.yml").write_text(f"name: dbt_{name}\nconfig-version: 2\n")
        if not parents:
            own = Path(dbt.include.duckdb.PACKAGE_PATH) / "macros"
            copy_renamed(own, macros / "macros", name)
        plugin = PLUGIN.format(name=name, title=name.title(), macros=str(macros), parents=parents)
        (folder / name).mkdir()
        (folder / name / "impl.py").write_text(plugin)
        (folder / name / "__init__.py").write_text("from .impl import Plugin")
        (folder / name / "__version__.py").write_text("version = '1.0.0'")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dbt.adapters, "__path__", [*dbt.adapters.__path__, str(folder)])
        yield


def copy_renamed(source, target, name):
    shutil.copytree(source, target)
    for path in target.rglob("*.sql"):
        text = path.read_text().replace("duckdb__", f"{name}__")
        for quote in "'\"":
            text = text.replace(f"adapter={quote}duckdb{quote}", f"adapter='{name}'")
        path.write_text(text)


def project_on(name, folder):
    profile = {"type": name, "path": str(folder / "warehouse.duckdb")}
    project = Project(folder, SimpleNamespace(profile=profile))
    project.write("models/orders.sql", ORDERS)
    project.write("models/drawn.sql", "{{ assay.sample(ref('orders'), n=7, by='shop', key='id') }}")
    project.write("models/orders.yml", {"models": [{"name": "orders", "data_tests": [GATE]}]})
    project.configure(assay_studies={"sales": STUDY})
    return project


def assert_draws_the_same_rows(project):
    project.dbt("run-operation", "assay.self_check")
    project.dbt("build")
    [shown] = project.dbt("show", "--limit", "9", "--inline", "select id from {{ ref('drawn') }}")
    orders = {"id": list(range(30)), "shop": [i % 3 for i in range(30)]}
    drawn = assay.sample(orders, n=7, by="shop", key="id").fetchall()
    assert sorted(row[0] for row in shown.agate_table.rows) == [row[0] for row in drawn]


def test_an_unknown_adapter_breaks_only_what_uses_assay(adapters, tmp_path):
    project = project_on("stranger", tmp_path)
    project.dbt("compile")
    results = {result.node.name: result for result in project.attempt("run")}
    assert results.pop("orders").status == "success"
    assert {str(result.status) for result in results.values()} == {"error", "skipped"}
    for name in "drawn", "assay_rollups":
        assert "the adapter stranger is not supported" in results[name].message


def test_one_that_inherits_a_dialect_is_allowed(adapters, tmp_path):
    assert_draws_the_same_rows(project_on("heir", tmp_path))


def test_one_that_the_user_implements_is_allowed(adapters, tmp_path):
    project = project_on("stranger", tmp_path)
    copy_renamed(ROOT / "macros" / "engines" / "duckdb", tmp_path / "macros", "stranger")
    assert_draws_the_same_rows(project)


def test_one_that_gives_a_wrong_answer_is_refused(adapters, tmp_path):
    project = project_on("heir", tmp_path)
    wrong = "{% macro heir___shift_right(sql, bits) %}({{ sql }} // {{ 2 ** bits }}){% endmacro %}"
    project.write("macros/shift.sql", wrong)
    [result] = project.attempt("run-operation", "assay.self_check").results
    assert result.status == "error"
    with pytest.raises(DbtFailed, match=r"drawn: (?s:.*)_shift_right gave -3, not -4"):
        project.dbt("run", "--select", "+drawn")
