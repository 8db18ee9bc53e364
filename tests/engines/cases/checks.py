"""Checks where engines differ: NaN, NULL order, collation, regex dialects and ties."""

import datetime as dt

import pyarrow as pa
from tests.engines.case import Case, DataTest, Query, Ref

WORDS = ["ab12", "12", "12\n", "a\nb", "a\rb", "a\vb", "é1", "É", "a b", "[x]", "a&b", "{", "٣", ""]
KNOWN = ["name", "score"]

TABLES = {
    "checks_words": pa.table({"id": range(len(WORDS) + 1), "word": [*WORDS, None]}),
    "checks_known": pa.table({"name": ["a", "a", "c", None], "score": [-3, float("nan"), None, 1]}),
    "checks_spelled": pa.table(
        {
            "id": range(4),
            "number": ["9", "1e1", "many", None],
            "when": ["2024-01-01T05:00:00", "2024-01-01 07:00:00Z", "2024-01-02", None],
            "year": [2001, float("nan"), 1999, None],
            "big": [2**53, 2**53 + 1, 0, None],
        }
    ),
}

VALUES = [
    {"columns": ["score", "extreme", "single", "price", "nothing"], "gt": 0},
    {"name": "lenient", "column": "score", "lt": 20.1, "missing": "pass", "warn": 0.2},
    {"column": "single", "le": 0.1, "warn": 10, "error": 0.9},
    {"column": "single", "in_set": [0.1, 2]},
    {"column": "price", "in_set": [0.35, 0.7, 1.05]},
    {"column": "big_id", "ge": 2**53 + 1},
    {"column": "extreme", "between": [float("-inf"), 1e7], "inclusive": [False, True]},
    {"column": "Mixed Case", "outside": [{"column": "hit"}, 2], "where": "score > 1"},
    {"column": "flag", "eq": True},
    {"column": "day", "lt": dt.date(2024, 2, 1)},
    {"column": "day", "between": ["2024-01-05", "2024-03-01"]},
    {"column": "moment", "ge": dt.datetime(2024, 1, 2, 3)},
    {"column": "instant", "lt": dt.datetime.fromisoformat("2024-01-02T03:00+05:30")},
    {"column": "text", "in_set": ["O'Brien", "a\\b", "${x}", "日本語", ""]},
    {"column": "text", "not_in_set": ["NaN", "hausa"]},
    {"column": "text", "ge": "a"},
    {"column": "text", "lt": {"column": "site"}},
    {"columns": ["text", "extreme", "id"], "length": [1, 3]},
    {"columns": ["extreme", "text"], "not_null": True},
    {"column": "single", "is_null": True},
    {"complete": ["select", "score"]},
    {"name": "it's; a check", "expr": "abs(score) >= hit or site = 'C' -- NaN is missing"},
]

PATTERNS = [
    *[r"\d+", r"^\d+$", r"^a.b$", r"(?s)^a.b$", r"a\sb", r"a[\s&]b", r"^\S+$", r"\b1", r"\B2"],
    *[r"(?i)AB", r"^[[:alpha:]]+\d", r"^[][x]+\z", r"^{$", r"\x61b", r"(?P<n>a|1)\w", r"^\W$"],
]
REGEXES = [
    *({"name": f"r{i}", "column": "word", "regex": regex} for i, regex in enumerate(PATTERNS)),
    {"name": "full", "column": "word", "regex": r"a|\d+", "full": True},
]

ACROSS_ROWS = [
    {"name": "first", "unique": ["site", "select"]},
    {"name": "last", "unique": "Mixed Case", "keep": "last", "order_by": "score"},
    {"name": "by_text", "unique": "hit", "order_by": "text", "where": "flag"},
    {"name": "none", "unique": "score", "keep": "none", "missing": "pass"},
    {"name": "zeros", "unique": "extreme"},
    {"column": "score", "increasing": True, "order_by": "day", "within": "single"},
    {"column": "text", "decreasing": True, "strictly": False, "order_by": "site"},
    {"column": "site", "in_table": {"table": Ref("checks_known"), "column": "name"}},
    {"column": "score", "in_table": Ref("checks_known")},
    {"column": ["site", "score"], "in_table": {"table": Ref("checks_known"), "column": KNOWN}},
    {"name": "alone", "expr": "count(*) over (partition by patient) = 1", "where": "flag"},
]

# Enough to share windows, where the engine can.
MANY_WINDOWS = [
    {"columns": ["score", "extreme", "single", "id", "text", "day"], "increasing": True},
    *({"unique": name, "where": "flag"} for name in ("score", "extreme", "site", "text")),
    {"unique": ["site", "score"], "keep": "last", "order_by": "text"},
]

BY_TYPE = [
    {"column": "number", "gt": 9, "missing": "pass"},
    {"column": "when", "ge": "2024-01-01 06:00:00"},
    {"column": "id", "eq": True},
    {"column": "big", "in_set": [2**53 + 1, 0.5]},
    {"name": "keyword", "expr": "id in (select 0 union all select 1) and year >= 2000"},
    {"name": "computed", "expr": "id / nullif(year, 0) < 1", "missing": "pass"},
]

# The loader has no lists, structs or intervals, so a model makes them.
NESTED = """
{% set engine = adapter.type() if adapter is defined else 'duckdb' %}
{% set items = {'spark': 'array(id, id)'}.get(engine, 'array[id, id]') %}
{% set hours = "id * interval '1' hour" %}
{% set types = {'id': 'bigint', 'items': 'bigint[]', 'span': 'interval'} %}
with made as (
    select id, case when id > 0 then {{ items }} end as items, {{ hours }} as span
    from {{ table('checks_spelled') }}
)
{% set typed = {'sql': 'made', 'column_types': types} %}
{# Trino cannot check a list whose type is not known. #}
{% for source in [typed, typed if engine == 'trino' else 'made'] %}
{{ 'union all' if not loop.first }}
select id, fails_items_length, fails_span_between from ({{ assay.check(source, [
    {'column': 'items', 'length': 2},
    {'column': 'span', 'between': ['1 minute', '2 hours'] if loop.first else [
        modules.datetime.timedelta(minutes=1), modules.datetime.timedelta(hours=2)]},
]) }}) as checked
{% endfor %}
"""


def _tested(name, status, **thresholds):
    checks = [
        {"column": "score", "gt": 0, **thresholds},
        {"unique": ["patient", "part"]},
        {"column": "day", "ge": dt.date(2023, 12, 30)},
    ]
    return DataTest(name, "checks_pass", "awkward", {"checks": checks, "key": "id"}, status)


CASES = [
    Case("checks_values", "check", "awkward", {"checks": VALUES}),
    Case("checks_regexes", "check", "checks_words", {"checks": REGEXES}),
    Case("checks_across_rows", "check", "awkward", {"checks": ACROSS_ROWS, "key": "text_id"}),
    Case(
        "checks_summary",
        "check_summary",
        "awkward",
        {"checks": VALUES[:3] + ACROSS_ROWS, "by": ["select", "single"], "key": ["part", "item"]},
    ),
    Case("checks_many_windows", "check", "awkward", {"checks": MANY_WINDOWS, "key": "text_id"}),
    Case("checks_by_type", "check", "checks_spelled", {"checks": BY_TYPE}),
    Query("checks_nested", NESTED),
    Case(
        "checks_text_dates",
        "check",
        "checks_spelled",
        {"checks": [{"column": "number", "ge": "2024-01-01"}]},
        error="must hold dates",
    ),
    Case(
        "checks_unstable",
        "check",
        "awkward",
        {"checks": [{"expr": "random() < 2"}]},
        error="one stable value",
    ),
    Case("checks_no_rows", "check_summary", "no_rows", {"checks": VALUES[:2], "by": "site"}),
    _tested("checks_under_thresholds", "pass", warn=0.9),
    _tested("checks_warn", "warn", warn=2, error=0.9),
    _tested("checks_fail", "fail"),
]
