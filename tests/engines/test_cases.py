"""Every case in cases/ gives the same rows through dbt, on each engine, as through Python.

ENGINES=duckdb,postgres and AREAS=sampling,checks narrow a run, as does pytest's -k.
"""

import datetime
import os
import re
from collections import defaultdict
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import duckdb
import jinja2
import pytest
from tests.engines import fixtures
from tests.engines.case import Case, DataTest, Ref
from tests.engines.comparing import assert_same_table
from tests.engines.engines import started
from tests.engines.marks import without_jvm
from tests.engines.project import Project

import assay
from assay.runtime import macros
from assay.runtime.session import Session

pytestmark = pytest.mark.engines

_ALL_AREAS = ",".join(sorted(path.stem for path in Path(__file__).parent.glob("cases/*.py")))
AREAS = [
    import_module(f"tests.engines.cases.{area}")
    for area in os.environ.get("AREAS", _ALL_AREAS).split(",")
]
TABLES = fixtures.TABLES | {k: v for area in AREAS for k, v in getattr(area, "TABLES", {}).items()}
CASES = {case.name: case for area in AREAS for case in area.CASES}
MODELS = [name for name, case in CASES.items() if not isinstance(case, DataTest)]
DATA_TESTS = [name for name in CASES if name not in MODELS]

# Slow to plan on Spark and Trino, where another case or test_studies.py runs the same steps.
LIKE_ANOTHER = {
    *["cleaning_profile_awkward", "cleaning_profile_no_rows", "cleaning_served", "grade_no_rows"],
    *["performance_empty", "rollup_one_row", "rollup_weighted", "worst_within"],
    *["sampling_one_row", "sampling_pure_groups", "sampling_share"],
    *["slices_by_unit", "slices_none", "slices_wide"],
    *(name for name in CASES if name.startswith("verdict_")),
}


def test_names_are_not_shared():
    names = [name for area in AREAS for name in getattr(area, "TABLES", {})]
    names += [*fixtures.TABLES, *(case.name for area in AREAS for case in area.CASES)]
    assert sorted(names) == sorted(set(names))


class _Macros:
    def __getattr__(self, name):
        return partial(macros.call, name)


def _replacing_refs(value, replace):
    if isinstance(value, dict):
        return {key: _replacing_refs(item, replace) for key, item in value.items()}
    if isinstance(value, list):
        return [_replacing_refs(item, replace) for item in value]
    return replace(value.name) if isinstance(value, Ref) else value


@cache
def through_python(name):
    """A fixture, or a case's result, as Arrow."""
    if name in TABLES:
        return TABLES[name]
    case = CASES[name]
    if isinstance(case, Case):
        arguments = _replacing_refs(case.arguments, through_python)
        return getattr(assay, case.macro)(through_python(case.table), **arguments).to_arrow_table()
    with Session() as session:
        template = jinja2.Template(case.jinja, extensions=["jinja2.ext.do"])
        sql = template.render(
            assay=_Macros(),
            modules={"datetime": datetime},
            table=lambda name: session.register(through_python(name)),
        )
        return session.arrow(sql)


def _relation(name):
    return f"source('fixtures', '{name}')" if name in TABLES else f"ref('{name}')"


def _with_relations(jinja):
    return re.sub(r"""\btable\(['"](\w+)['"]\)""", lambda match: _relation(match[1]), jinja)


def _model(case):
    if not case.error:
        return _with_relations(case.jinja)
    # A refusal while dbt parses would stop the other cases too.
    inputs = " ".join(f"{{{{ {call} }}}}" for call in re.findall(r"\btable\(.*?\)", case.jinja))
    return _with_relations(f"{{% if execute %}}{case.jinja}{{% else %}}{inputs}{{% endif %}}")


def _properties(table, tests):
    declared = []
    for case in tests:
        if case.table == table:
            arguments = _replacing_refs(case.arguments, _relation)
            config = {"store_failures": True, **case.config}
            body = {"name": case.name, "arguments": arguments, "config": config}
            declared.append({f"assay.{case.test}": body})
    return {"name": table, "data_tests": declared}


def _build(engine, selected, folder):
    """dbt's result for each selected case, from one run of the models and one of the tests."""
    project = Project(folder, engine)
    for name, table in TABLES.items():
        engine.load("fixtures", name, table)
    for name in MODELS:
        project.write(f"models/{name}.sql", _model(CASES[name]))
    tests = [CASES[name] for name in DATA_TESTS]
    sources = [{"name": "fixtures", "tables": [_properties(name, tests) for name in TABLES]}]
    models = [_properties(name, tests) for name in MODELS]
    project.write("models/properties.yml", {"sources": sources, "models": models})
    project.configure()
    selection = ["--indirect-selection", "empty", "--select", *(f"+{name}" for name in selected)]
    # `dbt build` would skip whatever reads a table that fails a test on purpose.
    results = [*project.attempt("run", *selection), *project.attempt("test", *selection)]
    return {result.node.name: result for result in results}


@pytest.fixture(scope="session")
def selected(request):
    """The cases that this run has for each engine."""
    cases = defaultdict(set)
    for item in request.session.items:
        if "case_name" in item.fixturenames:
            cases[item.callspec.params["engine"]].add(item.callspec.params["case_name"])
    return cases


@pytest.fixture(scope="session")
def built(engine, selected, tmp_path_factory):
    return _build(engine, selected[engine.label], tmp_path_factory.mktemp(engine.name))


def _marked(names):
    """Under other settings an engine runs each macro's first case, and those that must fail."""
    seen = set()
    for name in names:
        macro = getattr(CASES[name], "macro", None)
        is_chosen = CASES[name].error or (macro and macro not in seen)
        seen.add(macro)
        marks = [pytest.mark.on_variants] if is_chosen else []
        yield pytest.param(name, marks=[without_jvm] if name in LIKE_ANOTHER else marks)


@pytest.mark.parametrize("case_name", list(_marked(MODELS)))
def test_macro(engine, built, case_name):
    case, result = CASES[case_name], built[case_name]
    if case.error:
        assert result.status == "error"
        assert re.search(case.error, result.message), result.message
        with pytest.raises(assay.AssayError, match=case.error):
            through_python(case_name)
    else:
        assert result.status == "success", result.message
        expected = duckdb.from_arrow(through_python(case_name))
        actual = engine.query(f"select * from {result.node.relation_name}")
        assert_same_table(actual, (expected.columns, expected.fetchall()))


@pytest.fixture(scope="session")
def stored_on_duckdb(selected, tmp_path_factory):
    """Each generic test's stored failures there."""
    with started("duckdb") as reference:
        names = set().union(*selected.values()).intersection(DATA_TESTS)
        results = _build(reference, names, tmp_path_factory.mktemp("reference"))
        return {
            name: reference.query(f"select * from {results[name].node.relation_name}")
            for name in names
            if results[name].status != "error"
        }


@pytest.mark.parametrize("case_name", DATA_TESTS)
def test_generic_test(engine, built, stored_on_duckdb, case_name):
    result = built[case_name]
    assert result.status == CASES[case_name].status, result.message
    if result.status != "error":
        stored = engine.query(f"select * from {result.node.relation_name}")
        assert_same_table(stored, stored_on_duckdb[case_name])
