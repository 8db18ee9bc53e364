"""Under any settings, and in any type that holds the same values, a result is equal or refused."""

import re
from contextlib import contextmanager
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.engines.case import spelled
from tests.engines.comparing import assert_same_table
from tests.engines.fixtures import AWKWARD, NAN, ROWS
from tests.engines.marks import without_jvm
from tests.engines.project import DbtFailed, Project

import assay
from assay.runtime.macros import render

pytestmark = pytest.mark.engines

TABLE = (
    AWKWARD.select(["id", "day", "moment", "instant", "part", "item", "text", "flag"])
    .append_column("seventh", pa.array(i / 7 for i in range(ROWS)))
    .append_column(
        "tiny", pa.array((Decimal(i) / 10**9 for i in range(ROWS)), pa.decimal128(38, 18))
    )
)
KEYS = ["seventh", "tiny", "day", "moment", "instant", ["part", "item"]]
CHECKS = [
    {"name": "listed", "column": "text", "in_set": ["O'Brien", "a\\b", "${x}", "Hausa"]},
    {"name": "shaped", "column": "text", "regex": r"^\w\\|\$"},
    {"name": "first", "unique": "text"},
]
OPERATIONS = {
    **{
        f"sample_{i}": ("sample", {"n": 50, "by": "text", "key": key}) for i, key in enumerate(KEYS)
    },
    "rollup": ("rollup", {"rates": "flag", "by": ["tiny", "day"]}),
    "check": ("check", {"checks": CHECKS, "key": "id"}),
}
# A setting, its value, and the operations that refuse it.
SETTINGS = {
    "duckdb": [("preserve_insertion_order", "false", []), ("TimeZone", "'Asia/Tokyo'", [])],
    "postgres": [
        ("extra_float_digits", "0", ["sample_0"]),
        ("standard_conforming_strings", "off", []),
        ("DateStyle", "'SQL, DMY'", []),
        ("TimeZone", "'Asia/Kolkata'", []),
        ("IntervalStyle", "iso_8601", []),
    ],
    "spark": [
        ("spark.sql.ansi.enabled", "false", []),
        ("spark.sql.parser.escapedStringLiterals", "true", []),
    ],
}


def _with_few_on_jvm(names, *kept):
    return [pytest.param(name, marks=[] if name in kept else [without_jvm]) for name in names]


def expected(macro, arguments, table=TABLE):
    return getattr(assay, macro)(table, **arguments)


def compared(macro):
    """The columns to compare. A client cannot read every DateStyle."""
    return {
        "sample": "id",
        "check": "id, fails_listed, fails_shaped, fails_first",
        "rollup": "stratum, n",
    }[macro]


@contextmanager
def under(engine, settings):
    before = {}
    for name, value, _ in settings:
        if engine.name == "spark":
            before[name] = engine.session.conf.get(name)
        engine.query(f"set {name} = {value}")
    try:
        yield
    finally:
        for name, _, _ in settings:
            engine.query(f"set {name} = {before[name]}" if before else f"reset {name}")


@pytest.fixture(scope="module")
def loaded(engine):
    engine.load("settings", "mixed", TABLE)
    return engine


@pytest.mark.only_on(*SETTINGS)
@pytest.mark.parametrize("name", _with_few_on_jvm(OPERATIONS, "sample_1", "sample_5", "check"))
def test_a_session_s_settings(loaded, name):
    settings = SETTINGS[loaded.name]
    macro, arguments = OPERATIONS[name]
    sql = render(macro, "settings.mixed", dialect=loaded.name, **arguments)
    sql = f"select {compared(macro)} from ({sql}) as result"
    for setting in (setting for setting in settings if name in setting[2]):
        with under(loaded, [setting]), pytest.raises(Exception, match=f"assay: set {setting[0]}"):
            loaded.query(sql)
    with under(loaded, [setting for setting in settings if name not in setting[2]]):
        actual = loaded.query(sql)
    rows = expected(macro, arguments).select(compared(macro))
    assert_same_table(actual, (rows.columns, rows.fetchall()))


def project_over(engine, folder, models, **source):
    project = Project(folder, engine)
    tables = [{"name": "mixed", **source}]
    project.write("models/raw.yml", {"sources": [{"name": "settings", "tables": tables}]})
    for name, text in models.items():
        project.write(f"models/{name}.sql", text)
    project.configure()
    return project


def call_of(macro, arguments, source="source('settings', 'mixed')"):
    named = ", ".join(f"{name}={spelled(value)}" for name, value in arguments.items())
    return f"{{{{ assay.{macro}({source}, {named}) }}}}"


@pytest.mark.only_on("postgres")
def test_a_model_has_all_digits_and_no_jit_without_a_hook(loaded, tmp_path):
    macro, arguments = OPERATIONS["sample_0"]
    setting = "current_setting('jit') as jit"
    models = {
        "drawn": f"select id, {setting} from ({call_of(macro, arguments)}) as drawn",
        "later": f"select {setting} from {{{{ ref('drawn') }}}} limit 1",
    }
    project = project_over(loaded, tmp_path, models)
    loaded.query("alter role assay set extra_float_digits = 0")
    try:
        project.dbt("run", "--threads", "1")
    finally:
        loaded.query("alter role assay reset extra_float_digits")
    ids = expected(macro, arguments).select("id, 'off'").fetchall()
    assert sorted(project.table("drawn")[1]) == sorted(ids)
    assert project.records("later") == [{"jit": "on"}]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("default_order", "desc"),
        ("default_null_order", "nulls_first"),
        ("default_collation", "nocase"),
        ("integer_division", "true"),
    ],
)
@pytest.mark.only_on("duckdb")
def test_dbt_refuses_a_setting_that_changes_what_sql_means(loaded, tmp_path, name, value):
    project = project_over(loaded, tmp_path, {"rolled": call_of(*OPERATIONS["rollup"])})
    loaded.query(f"set global {name} = '{value}'")
    try:
        with pytest.raises(DbtFailed, match=f"{name} would change results"):
            project.dbt("run")
    finally:
        loaded.query(f"reset global {name}")


@pytest.mark.parametrize("materialized", ["table", "view"])
@pytest.mark.only_on("duckdb")
def test_nan_in_parquet_is_seen_through_dbt(engine, tmp_path, materialized):
    path = tmp_path / "mixed.parquet"
    pq.write_table(pa.table({"x": [1, 2, NAN, NAN], "same": [1, 1, NAN, NAN]}), path)
    checks = [
        {"columns": ["x", "same"], "not_null": True},
        {"columns": ["x", "same"], "between": [0, 5]},
        {"name": "positive", "expr": "x > 0"},
    ]
    model = f"{{{{ config(materialized='{materialized}') }}}}"
    models = {"summary": model + call_of("check_summary", {"checks": checks})}
    location = {"meta": {"external_location": str(path)}}
    project = project_over(engine, tmp_path, models, config=location)
    project.dbt("run")
    assert [row["failed"] for row in project.records("summary")] == [2] * 5


PLAIN = pa.table(
    {
        "id": range(40),
        "city": ["Oslo", "oslo", "OSLO", "Å", "A"] * 8,
        "code": [f"c{i}" for i in range(40)],
        "reading": [NAN if i % 5 == 0 else i / 4 for i in range(40)],
        "price": pa.array((Decimal(i) / 4 for i in range(40)), pa.decimal128(9, 2)),
        "instant": AWKWARD["instant"][:40],
    }
)
# For each engine, tables that hold PLAIN's values in other types: what makes each, from `plain`.
RETYPED = {
    "duckdb": {"collated": ["city collate nocase.noaccent as city"]},
    "postgres": {
        "domains": [
            "reading::settings.level as reading",
            "price::settings.amount as price",
            "instant::settings.moment as instant",
        ],
        "citext": ["city::citext as city"],
        "collated": ["city collate settings.loose as city", "code::char(5) as code"],
    },
    "spark": {"collated": ["city collate UTF8_LCASE as city"], "padded": []},
    "trino": {"padded": ["cast(code as char(5)) as code"]},
}
POSTGRES_TYPES = """
    create extension if not exists citext;
    create domain settings.level as float8;
    create domain settings.amount as numeric(9, 2);
    create domain settings.moment as timestamptz;
    create collation settings.loose
        (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"""
TYPED_CHECKS = [
    {"name": "present", "column": "reading", "not_null": True},
    {"name": "positive", "column": "reading", "gt": 0},
    {"name": "first", "unique": "city"},
    {"name": "listed", "column": "city", "in_set": ["Oslo"]},
    {"name": "equal", "column": "city", "eq": "Oslo"},
    {"name": "short", "column": "code", "length": [2, 2]},
]
TYPED = {
    **{
        f"by_{key}": ("sample", {"n": 17, "by": "city", "key": key}, "id")
        for key in ("code", "price", "instant")
    },
    "grouped": ("folds", {"k": 5, "group": "city"}, "id, fold"),
    "cells": ("rollup", {"means": "reading", "by": ["city", "code"]}, "stratum, n"),
    "checked": (
        "check",
        {"checks": TYPED_CHECKS, "key": "id"},
        ", ".join(["id", *(f"fails_{check['name']}" for check in TYPED_CHECKS)]),
    ),
}
TYPED_ON_JVM = ["by_code", "cells", "checked"]


@pytest.fixture(scope="module")
def retyped(engine, tmp_path_factory):
    """dbt's results for each operation on each table, read by its name and through a CTE."""
    engine.load("settings", "plain", PLAIN)
    if engine.name == "postgres":
        engine.query(POSTGRES_TYPES)
    project = Project(tmp_path_factory.mktemp("retyped"), engine)
    for table, changes in RETYPED[engine.name].items():
        changed = {change.split()[-1]: change for change in changes}
        select = (
            f"select {', '.join(changed.get(c, c) for c in PLAIN.column_names)} from settings.plain"
        )
        if changes:
            engine.query(f"create table settings.{table} as {select}")
        else:
            columns = """id long, city string, code char(5), reading double, price decimal(9, 2),
                instant timestamp"""
            engine.query(f"create table settings.{table} ({columns})")
            engine.query(f"insert into settings.{table} {select}")
        source = f"source('settings', '{table}')"
        for name in TYPED_ON_JVM if engine.name in ("spark", "trino") else TYPED:
            macro, arguments, shown = TYPED[name]
            select = f"select {shown} from ({{}}) as result"
            project.write(
                f"models/{table}_{name}.sql", select.format(call_of(macro, arguments, source))
            )
            # Spark does not tell a query that a column is padded.
            if changes:
                through = select.format(call_of(macro, arguments, "'hidden'"))
                project.write(
                    f"models/{table}_{name}_cte.sql",
                    f"with hidden as (select * from {{{{ {source} }}}}) {through}",
                )
    tables = [{"name": table} for table in RETYPED[engine.name]]
    project.write("models/raw.yml", {"sources": [{"name": "settings", "tables": tables}]})
    project.configure()
    return list(project.attempt("run"))


@pytest.mark.parametrize("name", _with_few_on_jvm(TYPED, *TYPED_ON_JVM))
def test_another_type_for_the_same_values(engine, retyped, name):
    macro, arguments, shown = TYPED[name]
    rows = duckdb.from_arrow(expected(macro, arguments, PLAIN).select(shown).to_arrow_table())
    results = [r for r in retyped if re.fullmatch(f"[a-z]+_{name}(_cte)?", r.node.name)]
    assert results
    for result in results:
        if result.node.name.endswith("_cte") and "ignores case or accents" in result.message:
            continue
        assert result.status == "success", result.message
        actual = engine.query(f"select * from {result.node.relation_name}")
        try:
            assert_same_table(actual, (rows.columns, rows.fetchall()))
        except AssertionError as error:
            raise AssertionError(f"{result.node.name}: {error}") from None
