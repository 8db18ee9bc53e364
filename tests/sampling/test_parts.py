"""`parts` gives split's draw as frames of the type that came in."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from tests.sampling.tables import EIGHTY, column

import assay
from assay import parts

FRAME = pd.DataFrame(
    {
        "id": np.arange(40) * 7 % 40,
        "Kind": pd.Categorical(list("abca") * 10, categories=list("cbaz")),
        "maybe": pd.array([1, None] * 20, "Int8"),
        "when": pd.date_range("2024-01-01", periods=40, tz="Asia/Tokyo"),
    }
).set_axis([i // 2 for i in range(40)])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": "kind", "key": "id", "seed": 3},
        {"by": {"low": "id < 9"}, "bins": {"when": 2}},
        {"group": pd.Index(["id"])},
        {"order_by": "when"},
    ],
)
def test_pandas_keeps_its_index_and_types(options):
    drawn = np.array(column(assay.split(FRAME, EIGHTY, **options), "split"))
    frame = FRAME.assign(split=[object() for _ in range(40)])
    found = parts(frame, EIGHTY, **options)
    assert list(found) == ["train", "test"]
    for name, part in found.items():
        pd.testing.assert_frame_equal(part, frame[drawn == name])


def test_a_named_index_may_be_the_key():
    expected = parts(FRAME, EIGHTY, key="id")["test"].set_index("id")
    pd.testing.assert_frame_equal(parts(FRAME.set_index("id"), EIGHTY, key="id")["test"], expected)


@pytest.mark.parametrize("rows", [0, 30, 60_000])
@pytest.mark.parametrize("convert", [lambda frame: frame, pl.DataFrame.lazy, pa.table])
def test_polars_and_arrow(convert, rows):
    frame = pl.DataFrame({"id": np.arange(rows)}).with_columns(
        s=(pl.col("id") % 3).cast(pl.String), nested=pl.concat_list(pl.col("id").cast(pl.String))
    )
    held = column(assay.split(frame, EIGHTY, by="s", key="id").filter("split = 'test'"), "id")
    part = parts(convert(frame), EIGHTY, by="s", key="id")["test"]
    assert type(part) is type(convert(frame))
    assert (
        pl.LazyFrame(part.collect() if hasattr(part, "collect") else part)
        .collect()
        .equals(frame[held])
    )


def test_refused():
    with pytest.raises(assay.AssayError, match="Did you mean 'maybe'"):
        parts(FRAME, EIGHTY, key="mabye")
    with pytest.raises(assay.AssayError, match="use split"):
        parts("t.parquet", EIGHTY)
    with pytest.raises(assay.AssayError, match="is repeated"):
        parts(FRAME, EIGHTY, key="Kind")
