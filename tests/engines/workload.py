"""A table of any size, made inside the engine, and typical models over it."""

from functools import partial

from assay.runtime.macros import render

TABLE = "workload.readings"

CHECKS = [
    {"name": "in_range", "column": "reading", "between": [0, 95]},
    {"name": "present", "column": "reading", "not_null": True},
    {"name": "known_site", "column": "site", "in_set": [f"s{i}" for i in range(19)]},
    {"name": "code_format", "column": "code", "regex": "^c[0-9]{1,4}$"},
    {"name": "plausible", "expr": "reading < 99 or ok"},
]

MODELS = {
    "split": f"assay.split('{TABLE}', {{'train': 0.75, 'test': 0.25}}, by=['site'], key='id')",
    "check_summary": f"assay.check_summary('{TABLE}', {CHECKS})",
    "rollup": f"assay.rollup('{TABLE}', rates=['ok'], means=['reading'], by=['site', 'shift'])",
}
MODELS = {name: f"{{{{ {call} }}}}" for name, call in MODELS.items()}


def load_rows(engine, rows):
    numbers = {
        "duckdb": f"range({rows}) as numbers (id)",
        "postgres": f"generate_series(0::bigint, {rows - 1}) as id",
        "spark": f"range({rows})",
        "trino": f"table(sequence(0, {rows - 1})) as numbers (id)",
    }[engine.name]
    single = "real" if engine.name == "trino" else "float"
    text = partial(render, "_text", dialect=engine.name)
    engine.query("drop schema if exists workload cascade")
    engine.query("create schema workload")
    engine.query(f"""
        create table {TABLE} as
        select id, 's' || {text("id * 7919 % 1009 % 20")} as site, id % 3 as shift,
            'c' || {text("id * 31 % 10007")} as code, id * 104729 % 97 < 80 as ok,
            cast(nullif(id * 48271 % 1000, 0) as {single}) / 10 as reading
        from {numbers}""")
    if engine.name == "postgres":
        engine.query(f"vacuum analyze {TABLE}")
