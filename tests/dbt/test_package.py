"""The package as a guest in someone's project."""

import json
import re

import pytest
from tests.engines.project import ROOT, DbtFailed, published
from tests.engines.studies import build

STUDY = {"model": "orders", "checks": [{"name": "paid", "column": "price", "gt": 0}]}


def test_installed_by_git_it_builds_nothing_until_configured(project, tmp_path_factory):
    repository = published(tmp_path_factory.mktemp("repository"))
    (project.folder / "dbt_packages" / "assay").unlink()
    package = {"git": repository.as_uri(), "revision": "release"}
    project.write("packages.yml", {"packages": [package]})
    project.write("models/orders.sql", "select 1 as price")
    project.dbt("deps")
    assert [result.node.name for result in project.dbt("build")] == ["orders"]

    project.configure(assay_studies={"sales": STUDY})
    assert [result.node.name for result in project.dbt("build")] == [
        "orders",
        "assay_checks",
        "assay_history",
    ]


def test_each_model_has_only_the_parents_that_it_reads(project):
    project.write("dbt_packages/sales/dbt_project.yml", {"name": "sales"})
    project.write("dbt_packages/sales/models/refunds.sql", "select 1 as price")
    project.write("models/orders.sql", "select 1 as price")
    project.write("models/prices.sql", "select 1 as price")
    project.write("models/raw.yml", {"sources": [{"name": "raw", "tables": [{"name": "visits"}]}]})
    listed = {"column": "price", "in_table": "prices"}
    studies = {
        "own": {"model": "orders", "checks": [listed], "rollup": {"means": ["price"]}},
        "packaged": STUDY | {"model": "refunds", "package": "sales"},
        "raw": {"source": ["raw", "visits"], "rollup": {"rates": ["bought"]}},
    }
    project.configure(assay_studies=studies)
    nodes = project.dbt("parse").nodes.values()
    assert {n.name: set(n.depends_on.nodes) for n in nodes if n.package_name == "assay"} == {
        "assay_checks": {"model.shop.orders", "model.shop.prices", "model.sales.refunds"},
        "assay_history": {"model.assay.assay_checks"},
        "assay_rollups": {"model.shop.orders", "source.shop.raw.visits"},
        "assay_worst_strata": {"model.assay.assay_rollups"},
    }


@pytest.mark.parametrize(
    ("studies", "message"),
    [
        ({"sales": STUDY | {"model": "ordres"}}, "'ordres'.* not found"),
        ({"sales": STUDY | {"rolup": {}}}, "study 'sales'.*'rolup'. Did you mean 'rollup'"),
        ({"sales": STUDY | {"rollup": {"means": ["prise"]}}}, "assay_rollups.*prise"),
        ({"sales": {"table": "a.csv", "checks": STUDY["checks"]}}, "either `model: NAME` or"),
        ({"sales": STUDY | {"rollup": {"means": "price", "by": "study"}}}, "the name 'study'"),
        (
            {by: STUDY | {"rollup": {"means": "price", "by": by}} for by in ("Shop", "shop")},
            "study 'shop': the key 'shop' shares a column with 'Shop'",
        ),
        ([STUDY], "must map the name of each study"),
    ],
)
def test_a_mistake_is_named(project, studies, message):
    project.write("models/orders.sql", "select 1 as price")
    project.configure(assay_studies=studies)
    with pytest.raises(DbtFailed, match=f"(?s){message}"):
        project.dbt("run")


def test_a_private_or_protected_model_is_reached_as_the_manual_says(project):
    project.write("models/orders.sql", "{{ config(access='private', group='sales') }} select 1")
    project.write("models/sales.yml", {"groups": [{"name": "sales", "owner": {"name": "Ada"}}]})
    settings = {"name": "shop", "profile": "shop", "vars": {"assay_studies": {"sales": STUDY}}}
    project.write("dbt_project.yml", settings | {"models": {"assay": {"+group": "sales"}}})
    assert "model.assay.assay_checks" in project.dbt("parse").nodes

    project.write("models/orders.sql", "{{ config(access='public') }} select 1")
    project.write("dbt_project.yml", settings | {"restrict-access": True})
    assert "model.assay.assay_checks" in project.dbt("parse").nodes


def test_an_edited_study_counts_as_modified(project):
    project.write("models/orders.sql", "select 1 as price")
    project.configure(assay_studies={"sales": STUDY})
    project.dbt("parse", "--target-path", "before")
    project.configure(assay_studies={"sales": STUDY | {"checks": [{"expr": "price > 5"}]}})
    modified = project.dbt("ls", "-s", "state:modified", "--state", "before", "--output", "name")
    assert set(modified) == {"assay_checks", "assay_history"}


def test_every_macro_model_and_column_is_described(engine, tmp_path):
    project = build(engine, tmp_path)
    manifest = json.loads((tmp_path / "target" / "manifest.json").read_text())
    models = [node for node in manifest["nodes"].values() if node["package_name"] == "assay"]
    assert {model["name"] for model in models} == {
        path.stem
        for path in ROOT.glob("models/**/*.sql")
        if not re.search("hook|slice|tests", path.stem)
    }
    for model in models:
        described = [name for name, column in model["columns"].items() if column["description"]]
        keys = ("site", "select")
        assert model["description"]
        if model["name"] in ("assay_contrasts", "assay_variant_effects", "assay_choices"):
            continue  # Working tables, which are described as a whole.
        assert described == [name for name in project.table(model["name"])[0] if name not in keys]

    public = [
        macro
        for macro in manifest["macros"].values()
        if macro["package_name"] == "assay" and "__" not in macro["name"][1:]
        if not macro["name"].startswith("_")
    ]
    assert public
    assert [macro["name"] for macro in public if not macro["description"]] == []
    for macro in public:
        assert all(argument["description"] for argument in macro["arguments"]), macro["name"]
