"""A split whose parts follow one another."""

import datetime
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.sampling.tables import EIGHTY, column

import assay

THREE = {"train": 0.6, "valid": 0.2, "test": 0.2}


def split(values, shares=EIGHTY, **options):
    return column(assay.split(pa.table({"t": values}), shares, order_by="t", **options), "split")


@pytest.mark.parametrize(
    "convert",
    [int, float, lambda i: datetime.date(2024, 1, i + 1), lambda i: f"2024-01-{i + 1:02}"],
)
def test_parts_follow_one_another_as_listed(convert):
    order = random.Random(0).sample(range(20), 20)
    expected = ["train"] * 12 + ["valid"] * 4 + ["test"] * 4
    assert split([convert(i) for i in order], THREE) == [expected[i] for i in order]


def test_equal_values_stay_together_at_the_nearest_cut():
    assert split([1] * 7 + [2] * 4 + [3] * 9, {"a": 0.5, "b": 0.5}) == ["a"] * 11 + ["b"] * 9


@pytest.mark.parametrize("sizes", [(1, 1, 1), (98, 1, 1), (1, 98, 1), (1, 1, 98)])
def test_no_part_is_empty_while_there_are_enough_values(sizes):
    values = [t for t, size in enumerate(sizes) for _ in range(size)]
    assert split(values, THREE) == [list(THREE)[t] for t in values]


def test_each_stratum_is_cut_by_itself():
    table = pa.table({"t": range(15), "s": ["a"] * 10 + ["b"] * 5})
    held = assay.split(table, EIGHTY, by="s", order_by="t").filter("split = 'test'")
    assert column(held, "t") == [8, 9, 14]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([1, 1, 1], {}, "too few different values"),
        ([1.0, 2.0, None, float("nan")], {}, "t is missing .* in 2 rows"),
        (["9", "10"], {}, "t is text, such as 10"),
        (["31/01/2024", "01/02/2024"], {}, "t is text"),
        ([1, 2, 2], {"key": "t"}, "t=2 is repeated"),
        ([1, 2], {"group": "t"}, "cannot go with group"),
    ],
)
def test_refused(values, options, message):
    with pytest.raises(assay.AssayError, match=message):
        split(values, **options)


def test_the_command(cli, tmp_path):
    pq.write_table(pa.table({"t": [5, 1, 4, 2, 3]}), tmp_path / "t.parquet")
    shares = ["--share", "train=0.8", "--share", "test=0.2"]
    rows = cli("split", "t.parquet", *shares, "--order-by", "t", "--format", "json").json
    assert [row["split"] for row in rows] == ["test"] + ["train"] * 4
