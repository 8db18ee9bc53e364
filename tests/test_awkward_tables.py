"""Masks, draws and rollups of random tables with awkward names and values, by every road."""

import csv
import json
import math
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from tests.rollups.reference import is_missing, rows, wilson
from tests.sampling import reference as draws

import assay

PIECES = [*"'\"`\\;,|%é. \n", "{{ x }}", "${x}", "--", "/*", "$$", "<b>", "\x1b[2J", "=1", "x"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)
# CSV cannot keep the spaces round a name.
NAMES = st.sampled_from(["select", "value", "rowid", "Count", "1"]) | TEXT.map("a{}z".format)
NUMBERS = st.sampled_from([None, math.nan]) | st.integers(-12, 12).map(lambda i: i / 4)
TYPES = [pa.int64(), pa.string(), pa.float64(), pa.bool_()]

every_road = pytest.mark.parametrize(
    "road", ["arrow", "pandas", "polars", "relation", "parquet", "csv", "jsonl"]
)
# Shrinking a failure would take minutes, and these tables are small already.
quick = settings(
    max_examples=6, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)


@st.composite
def tables(draw):
    """A key, a text, a number and a boolean. Each but the key may be missing."""
    names = draw(st.lists(NAMES, min_size=4, max_size=4, unique=True))
    texts = st.sampled_from([*draw(st.lists(TEXT, min_size=2, max_size=3)), None])
    row = st.tuples(st.integers(-99, 10**12), texts, NUMBERS, st.sampled_from([True, False, None]))
    records = draw(st.lists(row, min_size=4, max_size=20, unique_by=lambda row: row[0]))
    return pa.table(list(map(pa.array, zip(*records, strict=True), TYPES)), names)


@contextmanager
def by_road(road, table):
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as con:
        path = Path(folder, f"it's {{{{ a }}}}; [1].{road}")
        frames = {
            "arrow": pa.table,
            "pandas": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
            "polars": pl.DataFrame,
            "relation": con.from_arrow,
        }
        if road == "parquet":
            pq.write_table(table, path)
        elif road == "jsonl":
            path.write_text("\n".join(map(json.dumps, table.to_pylist())))
        elif road == "csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, quoting=csv.QUOTE_ALL)
                writer.writerows([table.column_names, *zip(*values(table), strict=True)])
        yield frames[road](table) if road in frames else path


def values(table):
    return table.to_pydict().values()


@every_road
@quick
@given(tables(), TEXT)
def test_masks(road, table, name):
    _, text, number, flag = table.column_names
    _, texts, numbers, flags = values(table)
    wanted = texts[0] or "x"
    checks = [
        {"name": name, "column": text, "in_set": [wanted]},
        {"name": "range", "column": number, "between": [-1, 1], "inclusive": [True, False]},
        {"name": "positive", "column": number, "gt": 0, "missing": "pass"},
        {"name": "short", "column": text, "length": [None, 2]},
        {"name": "whole", "complete": [number, flag]},
        {"name": "once", "unique": [text], "missing": "pass"},
    ]
    passes = [
        [t == wanted for t in texts],
        [not is_missing(x) and -1 <= x < 1 for x in numbers],
        [is_missing(x) or x > 0 for x in numbers],
        [t is not None and len(t) <= 2 for t in texts],
        [not is_missing(x) and f is not None for x, f in zip(numbers, flags, strict=True)],
        [t is None or t not in texts[:i] for i, t in enumerate(texts)],
    ]
    with by_road(road, table) as source:
        mask = assay.check(source, checks).to_arrow_table().to_pydict()
        summary = rows(assay.check_summary(source, checks))
    for check, expected, counted in zip(checks, passes, summary, strict=True):
        assert [not fails for fails in mask[f"fails_{check['name']}"]] == expected
        assert (counted["check_name"], counted["failed"]) == (check["name"], expected.count(False))
    assert mask["is_valid"] == list(map(all, zip(*passes, strict=True)))
    assert mask[text] == texts


@every_road
@quick
@given(tables(), TEXT, st.integers(0, 99))
def test_draws(road, table, part, seed):
    key, text, _, _ = table.column_names
    keys, texts, _, _ = values(table)
    shares = {part: 0.25, "rest": 0.75}
    with by_road(road, table) as source:
        parts = rows(assay.split(source, shares, by=text, key=key, seed=seed))
        drawn = rows(assay.sample(source, n=3, by=text, key=key, seed=seed))
    assert [row["split"] for row in parts] == draws.split(keys, texts, shares, seed)
    assert {row[key] for row in drawn} == draws.sample(keys, texts, 3, seed)


@every_road
@quick
@given(tables())
def test_rollups(road, table):
    _, text, number, flag = table.column_names
    _, texts, _, _ = values(table)
    with by_road(road, table) as source:
        cells = rows(assay.rollup(source, flag, number, text))
    labels = [None, *{t or "(unset)" for t in texts}]
    assert Counter(cell[text] for cell in cells) == Counter(labels * 2)
    for cell in cells:
        scores = [
            row[cell["metric"]]
            for row in table.to_pylist()
            if cell[text] in (None, row[text] or "(unset)") and not is_missing(row[cell["metric"]])
        ]
        assert cell["n"] == len(scores)
        assert cell["point"] == (pytest.approx(fmean(scores)) if scores else None)
        if scores and cell["metric"] == flag:
            limits = wilson(fmean(scores), len(scores))[1:]
            assert (cell["low"], cell["high"]) == pytest.approx(limits, abs=1e-9)
