"""Repairs in every type, and a profile with one fault of each kind."""

import datetime as dt
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa
from tests.engines.case import Case, Query, spelled
from tests.engines.fixtures import AWKWARD


def _dirty():
    rng = np.random.default_rng(0)
    rows = np.array([*range(395), 20, 20, 21, 22, 23])

    def column(values, *faults, kind=None):
        values = list(values)
        values[: len(faults)] = faults
        return pa.array(values, kind).take(rows)

    days = [dt.date(2024, 1, 1) + dt.timedelta(int(day)) for day in rng.integers(0, 90, 400)]
    instants = [dt.datetime.combine(day, dt.time(9), dt.UTC) for day in days]
    prices = [Decimal(int(cents)) / 100 for cents in rng.normal(5000, 800, 400)]
    return pa.table(
        {
            "id": range(400),
            "body mass": column(
                rng.normal(70, 9, 400).round(1), 0, 0, 0, 400, np.nan, np.inf, None
            ),
            "grams": column(rng.integers(20, 90, 400), *range(30_000, 70_000, 4000), -1, -1),
            "single": column(rng.uniform(0, 1, 400).clip(0, 0.9), kind=pa.float32()),
            "price": column(
                prices, *(round(p / 100, 2) for p in prices[:9]), kind=pa.decimal128(9, 2)
            ),
            "select": column(["O'Hare", "a\\b"] * 200, "o'hare", " O'Hare", "A\\b", "?", "", None),
            "day": column(days, dt.date(1900, 1, 1)),
            "instant": column(instants, dt.datetime(1970, 1, 1, tzinfo=dt.UTC)),
            "nothing": pa.nulls(400, pa.float64()),
            "won": [number % 2 == 0 for number in range(400)],
        }
    )


TABLES = {"cleaning_dirty": _dirty()}


def _repair(column, repair, **check):
    return {"column": column, "action": "repair", "repair": repair, **check}


RECIPE = {
    "format": 1,
    "key": ["id"],
    "target": "hit",
    "checks": [
        {"unique": ["patient", "hit"], "action": "remove"},
        _repair("score", "clip", between=[0, 20.1], inclusive=False, missing="pass"),
        _repair("score", "median", not_null=True, value=7.25),
        _repair("extreme", "missing", lt=1e7),
        _repair("single", {"expr": "coalesce(single, 4) / 2"}, gt=0),
        _repair("price", "clip", outside=[0.07, 4]),
        _repair("big_id", "clip", gt=2**53),
        _repair("Mixed Case", "clip", gt={"column": "price"}),
        _repair("item", "mode", length=[1, 2], value="O'Brien"),
        _repair("day", "clip", gt=dt.datetime(2024, 1, 9, 12)),
        _repair("moment", "clip", lt="2024-01-02 03:00:00"),
        _repair("instant", {"value": dt.datetime(2024, 1, 1, tzinfo=dt.UTC)}, expr="flag"),
        _repair("flag", {"value": False}, not_null=True),
        _repair("hit", {"value": 0.5}, eq=1),
    ],
}

LEARNED = {
    "median": ["id", "big_id", "score", "single", "price", "day", "moment", "nothing"],
    "mean": ["id", "score", "extreme", "single", "price", "nothing"],
    "mode": ["text", "flag", "single", "day", "Mixed Case", "nothing"],
}
FILLS = """{% set types = assay._column_types(source) or {} %}
select {% for kind, columns in LEARNED.items() %}{% for column in columns %}
    {% set check = {'kind': 'gt', 'column': column, 'repair': kind} %}
    {% set repair = assay._repairs_of(check, 'test')[0] %}
    ({{ assay._fill_value(repair, assay._source(source, 'test'), types.get(column)) }})
        as {{ kind }}_{{ loop.index }},
{% endfor %}{% endfor %} 1 as one""".replace("LEARNED", spelled(LEARNED))


def _query(name, table, jinja):
    """`source` is the table. Outside dbt that is a bare name, so it is given its types."""
    relation = duckdb.from_arrow(TABLES.get(table, AWKWARD))
    types = spelled(dict(zip(relation.columns, map(str, relation.types), strict=True)))
    typed = f"{{'sql': source, 'column_types': {types} }} if source is string else source"
    return Query(name, f"{{% set source = table('{table}') %}}{{% set source = {typed} %}}{jinja}")


CASES = [
    Case("cleaning_applied", "apply", "awkward", {"recipe": RECIPE}),
    Case("cleaning_served", "apply", "awkward", {"recipe": RECIPE, "serving": True}),
    _query("cleaning_fills", "awkward", FILLS),
    _query("cleaning_profile", "cleaning_dirty", "{{ assay.profile(source, 'won') }}"),
    _query("cleaning_profile_awkward", "awkward", "{{ assay.profile(source, key='id') }}"),
    _query("cleaning_profile_no_rows", "no_rows", "{{ assay.profile(source) }}"),
]
