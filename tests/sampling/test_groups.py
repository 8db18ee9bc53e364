"""Groups stay whole, and still keep the sizes and the mix."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedGroupKFold
from tests.sampling.tables import EIGHTY, column, counts, parts

import assay


def groups(sizes, labels=None):
    g = np.repeat(np.arange(len(sizes)), sizes)
    return pa.table({"g": g, "y": np.repeat(labels or [0] * len(sizes), sizes)})


@pytest.mark.parametrize("seed", range(4))
def test_one_whole_patient_of_each_kind(seed):
    table = groups([3] * 10, [0, 1] * 5)
    drawn = counts(assay.sample(table, share=0.2, by="y", group="g", seed=seed), "y", "g")
    assert sorted((y, n) for (y, _), n in drawn.items()) == [(0, 3), (1, 3)]


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=30), min_size=2, max_size=9),
    st.integers(2, 6),
    st.integers(0, 99),
)
def test_no_group_is_divided_no_fold_is_empty_and_order_is_nothing(members, k, seed):
    k = min(k, len(members))
    rows = [{"g": g, "y": y} for g, labels in enumerate(members) for y in labels]
    first, second = (
        counts(assay.folds(pa.Table.from_pylist(r), k, by="y", group="g", seed=seed), "g", "fold")
        for r in (rows, rows[::-1])
    )
    assert first == second
    assert sorted((g, n) for (g, _), n in first.items()) == list(enumerate(map(len, members)))
    assert {fold for _, fold in first} == set(range(1, k + 1))


@pytest.mark.parametrize("sizes", [[3, 3, 3], [100, 1, 1]])
@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2]])
def test_three_groups_take_a_fold_each(sizes, labels):
    for seed in range(3):
        result = assay.folds(groups(sizes, labels), 3, by="y", group="g", seed=seed)
        assert sorted(parts(result, "g", "fold").values()) == [1, 2, 3]


def test_rounding_in_many_small_strata_does_not_add_up():
    table = groups([10] * 300, [g // 3 for g in range(300)])
    assert counts(assay.split(table, EIGHTY, by="y", group="g"), "split")["test"] == 600
    assert set(counts(assay.folds(table, 5, by="y", group="g"), "fold").values()) == {600}


def test_small_groups_make_up_for_large_ones():
    table = groups([90, 70, 50, 40, 30, 20] + [5] * 20 + [1] * 100)
    assert set(counts(assay.folds(table, 4, group="g"), "fold").values()) == {125}


def test_a_group_may_have_several_columns_and_rows_keep_their_order():
    table = pa.table({"a": ["x", "y"] * 30, "b": [1, 2, 3] * 20, "i": range(60)})
    result = assay.folds(table, 3, group=["a", "b"])
    assert list(counts(result, "a", "b", "fold").values()) == [10] * 6
    assert column(result, "i") == list(range(60))


def test_every_group_has_its_chance():
    table = groups(list(range(1, 41)))
    drawn = Counter()
    for seed in range(12):
        drawn.update(set(column(assay.sample(table, share=0.5, group="g", seed=seed), "g")))
    assert len(drawn) == 40
    assert max(drawn.values()) < 12


def test_the_mix_of_skewed_groups_is_near_scikit_learns():
    random = np.random.default_rng(0)
    sizes = np.ceil(random.lognormal(2, 1.2, 600)).astype(int)
    table = groups(sizes, random.choice(3, 600, p=[0.6, 0.3, 0.1]).tolist())
    g, y = table["g"].to_numpy(), table["y"].to_numpy()
    theirs = np.zeros(len(y))
    for fold, (_, test) in enumerate(StratifiedGroupKFold(5).split(y, y, g), 1):
        theirs[test] = fold
    ours = np.array(column(assay.folds(table, 5, by="y", group="g"), "fold"))

    def worst_gap(folds):
        shares = [np.bincount(y[folds == f]) / sum(folds == f) for f in range(1, 6)]
        return np.abs(np.array(shares) - np.bincount(y) / len(y)).max()

    assert worst_gap(ours) < worst_gap(theirs) + 0.003


@pytest.mark.parametrize(("positives", "seed"), [([1] * 5, 0), ([1] * 5, 1), ([3, 2, 1, 1, 1], 2)])
def test_a_rare_class_within_groups_reaches_every_fold(positives, seed):
    sizes = np.random.default_rng(seed).integers(4, 9, 30)
    counted = zip(sizes, positives + [0] * 25, strict=True)
    y = [row < positive for size, positive in counted for row in range(size)]
    table = pa.table({"g": np.repeat(range(30), sizes), "y": y})
    result = assay.folds(table, 5, by="y", group="g", seed=seed)
    assert sorted(counts(result.filter("y"), "fold").values()) == sorted(positives)
    assert all(abs(size - len(y) / 5) <= 4 for size in counts(result, "fold").values())


def test_groups_with_a_mix_of_their_own_keep_the_mix_of_the_table():
    random = np.random.default_rng(0)
    sizes = np.ceil(random.lognormal(2, 1.3, 600)).astype(int)
    y = np.concatenate([random.choice(3, n, p=random.dirichlet([2, 0.6, 0.2])) for n in sizes])
    table = pa.table({"g": np.repeat(range(600), sizes), "y": y})
    folds = np.array(column(assay.folds(table, 5, by="y", group="g"), "fold"))
    for fold in range(1, 6):
        held = y[folds == fold]
        assert np.bincount(held) / len(held) == pytest.approx(np.bincount(y) / len(y), abs=0.002)
        assert len(held) / len(y) == pytest.approx(0.2, abs=0.002)


def test_rounding_does_not_add_up_where_one_group_mixes_strata():
    table = pa.table({"g": np.arange(3000) // 10, "y": [1, *np.arange(1, 3000) // 30]})
    held = counts(assay.split(table, EIGHTY, by="y", group="g"), "split")["test"]
    assert held == pytest.approx(600, abs=10)
