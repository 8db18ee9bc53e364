"""A large frame's text is tested by way of a dictionary, which must change no count."""

import re
from collections import Counter

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import assay

# Values that first appear late, a missing one, and a column with too many to encode.
CODES = ["AB-1", "", None, "it's"] * 100_000 + ["AB-22", "a longer text than twelve bytes"] * 60_000
ROWS = pa.table({"code": CODES, "entry": [f"row {i}" for i in range(len(CODES))]})
CHECKS = [
    {"name": "form", "column": "code", "regex": "^AB-[0-9]+$"},
    {"name": "known", "column": "code", "in_set": ["AB-22", "it's"], "missing": "pass"},
    {"name": "even", "column": "entry", "regex": "[02468]$"},
]
FRAMES = {
    "arrow": lambda: ROWS,
    "chunks": lambda: pa.Table.from_batches(ROWS.to_batches(max_chunksize=70_001)),
    "polars": lambda: pl.from_arrow(ROWS),
    "polars categories": lambda: pl.from_arrow(ROWS).cast({"code": pl.Categorical}),
    "pandas categories": lambda: ROWS.to_pandas().astype({"code": pd.CategoricalDtype()}),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_counts_are_those_of_plain_python(kind):
    counts = Counter(CODES)
    form = sum(n for code, n in counts.items() if not re.match("AB-[0-9]+$", code or ""))
    known = sum(n for code, n in counts.items() if code not in ("AB-22", "it's", None))
    summary = assay.check_summary(FRAMES[kind](), CHECKS, by="code")
    overall = summary.filter("grain = 'overall'").select("n, failed, missing").fetchall()
    n, missing = len(CODES), counts[None]
    assert overall == [(n, form, missing), (n, known, missing), (n, n // 2, 0)]
    sizes = summary.filter("grain = 'code' and check_name = 'form'").select("n").fetchall()
    assert sorted(size for (size,) in sizes) == sorted(counts.values())
