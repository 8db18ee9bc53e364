"""How many rows each stratum and each part gets."""

import math
from collections import Counter

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq
from tests.sampling.tables import HALVES, column, counts, strata

import assay


@pytest.mark.parametrize(
    ("sizes", "options", "expected"),
    [
        ([7, 2, 1], {"n": 4}, [3, 1, 0]),
        ([18, 2], {"n": 4}, [4, 0]),
        ([18, 2], {"n": 4, "min_per_stratum": 1}, [3, 1]),
        ([10, 10, 1], {"n": 9, "allocation": "equal"}, [4, 4, 1]),
        ([30], {"share": 0.1}, [3]),
        ([10], {"share": 0.25}, [3]),
        ([100_000], {"share": 0.01}, [1000]),
        ([3, 2], {"share": 1}, [3, 2]),
        ([3, 2], {"n": 0}, [0, 0]),
        ([90, 6, 4], {"n": 10, "max_per_stratum": 5}, [5, 3, 2]),
        ([90, 6, 4], {"max_per_stratum": 5}, [5, 5, 4]),
        ([9, 6, 4], {"allocation": {"a": 2, "s=c": 4}}, [2, 0, 4]),
    ],
)
def test_known_quotas(sizes, options, expected):
    table = strata(**dict(zip("abc", sizes, strict=False)))
    assert column(assay.quotas(table, by="s", **options), "quota") == expected
    drawn = counts(assay.sample(table, by="s", key="id", **options), "s")
    assert drawn == Counter(dict(zip("abc", expected, strict=False)))


def test_missing_is_a_value_of_its_own():
    table = pa.table({"a": ["x"] * 8 + [None] * 2, "b": [1.0] * 4 + [None, math.nan] * 2 + [1] * 2})
    assert assay.quotas(table, share=0.5, by=["a", "b"]).fetchall() == [
        ("a=(unset), b=1", 2, 1, 0),
        ("a=x, b=(unset)", 4, 2, 0),
        ("a=x, b=1", 4, 2, 0),
    ]


def test_shortfall_is_what_a_stratum_cannot_supply():
    table = strata(a=10, b=10, c=1)
    for options, lacking in [
        ({"n": 9, "allocation": "equal"}, 2),
        ({"n": 12, "min_per_stratum": 5}, 4),
        ({"allocation": {"c": 7}}, 6),
    ]:
        assert column(assay.quotas(table, by="s", **options), "shortfall") == [0, 0, lacking]


def test_listed_quotas_name_values_of_any_type():
    table = pa.table({"flag": [True, False, None] * 4, "year": [2023.0, 2024.0] * 6})
    assert counts(assay.sample(table, by="flag", allocation={True: 1, None: 2}), "flag") == {
        True: 1,
        None: 2,
    }
    assert counts(assay.sample(table, by="year", allocation={2024: 3}), "year") == {2024: 3}
    crossed = assay.sample(table, by=["flag", "year"], allocation={"flag=true, year=2024": 2})
    assert crossed.fetchall() == [(True, 2024.0)] * 2


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.integers(1, 40), min_size=1, max_size=8),
    st.integers(0, 6),
    st.integers(1, 30),
    st.sampled_from(["proportional", "equal"]),
    st.floats(0, 1),
)
def test_bounded_quotas_round_the_exact_ones(sizes, least, most, allocation, fullness):
    assume(least <= most)

    def exact(level):
        weights = sizes if allocation == "proportional" else [1] * len(sizes)
        return [min(max(level * w, least), most, n) for w, n in zip(weights, sizes, strict=True)]

    n = round(sum(exact(0)) + fullness * (sum(exact(50)) - sum(exact(0))))
    shares = exact(brentq(lambda level: sum(exact(level)) - n, 0, 50))
    table = strata(**dict(zip("abcdefgh", sizes, strict=False)))
    bounds = {"min_per_stratum": least, "max_per_stratum": most}
    quotas = column(assay.quotas(table, n=n, by="s", allocation=allocation, **bounds), "quota")
    assert sum(quotas) == n
    assert all(abs(quota - share) < 1 - 1e-6 for quota, share in zip(quotas, shares, strict=True))


def test_three_parts():
    result = assay.split(strata(a=10, b=5), {"x": 0.6, "y": 0.2, "z": 0.2}, by="s", key="id")
    found = counts(result, "s", "split")
    assert [found[s, part] for s in "ab" for part in "xyz"] == [6, 2, 2, 3, 1, 1]


@pytest.mark.parametrize(
    ("rows", "shares", "expected"),
    [
        (10, {"train": 0.75, "test": 0.25}, {"train": 7, "test": 3}),
        (3, {"b": 0.5, "a": 0.5}, {"a": 2, "b": 1}),
        (30, {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}, {"a": 10, "b": 10, "c": 10}),
        (1, {"train": 0.8, "test": 0.2}, {"train": 1}),
        (0, HALVES, {}),
        (64, {f"{i}'": 1 / 32 for i in range(32)}, {f"{i}'": 2 for i in range(32)}),
    ],
)
def test_part_sizes(rows, shares, expected):
    assert counts(assay.split(strata(a=rows), shares, by="s", key="id"), "split") == expected


def test_big_spenders():
    table = strata(marked=34, other=266)
    marked = set()
    for seed in range(8):
        result = assay.split(table, {"train": 0.75, "test": 0.25}, by="s", key="id", seed=seed)
        assert counts(result, "split")["test"] == 75
        marked.add(counts(result, "s", "split")["marked", "test"])
    assert marked == {8, 9}


def test_strata_from_an_expression():
    result = assay.sample(strata(a=30), n=10, by={"small": "id < 9"}, key="id")
    assert sum(key < 9 for key in column(result, "id")) == 3


def test_each_fold_has_one_of_each_bin():
    folds = column(assay.folds(pa.table({"y": range(1, 9)}), 2, bins={"y": 4}), "fold")
    assert [sorted(folds[i : i + 2]) for i in (0, 2, 4, 6)] == [[1, 2]] * 4


@pytest.mark.parametrize(("rows", "bins"), [(21, 3), (21, 7), (100, 10), (49, 49)])
def test_bins_are_quantiles(rows, bins):
    values = [i**3 / 7 for i in range(rows)]
    expected = Counter(f"y={bin + 1}" for bin in pd.qcut(values, bins, labels=False))
    result = assay.quotas(pa.table({"y": values}), n=0, bins={"y": bins})
    assert dict(result.select("stratum, n").fetchall()) == expected


def test_equal_values_share_a_bin_and_missing_ones_have_their_own():
    table = pa.table({"y": [0.0] * 7 + [1, math.inf, -math.inf, None, math.nan], "z": [None] * 12})
    assert assay.quotas(table, n=0, bins={"y": 4, "z": 2}).select("stratum, n").fetchall() == [
        ("y=(unset), z=(unset)", 2),
        ("y=1, z=(unset)", 8),
        ("y=4, z=(unset)", 2),
    ]
