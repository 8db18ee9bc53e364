"""Each label of a multilabel target is shared out."""

import numpy as np
import pandas as pd
import pytest
from benchmarks.labels import multilabel
from tests.sampling.tables import EIGHTY, column, parts

import assay

Y = multilabel(400, 8, seed=0, rarest=5)
NAMES = list("abcdefhi")
FRAME = pd.DataFrame(Y, columns=NAMES).assign(id=range(400), g=np.arange(400) // 2)


def held(result, part):
    return FRAME[NAMES].groupby(np.array(column(result, part))).sum()


def test_every_fold_has_its_share_of_each_label():
    result = assay.folds(FRAME, 5, labels=NAMES, key="id")
    counted = held(result, "fold")
    assert counted["a"].tolist() == [1] * 5
    assert (counted - Y.sum(axis=0) / 5).abs().max(axis=None) < 1
    assert np.abs(np.bincount(column(result, "fold"))[1:] - 80).max() <= 1


def test_a_rare_label_reaches_small_parts_whatever_the_order_of_the_rows():
    shares = {"train": 0.9, "valid": 0.05, "test": 0.05}
    result = assay.split(FRAME, shares, labels=NAMES, key="id")
    assert held(result, "split").min(axis=None) >= 1
    assert parts(assay.split(FRAME[::-1], shares, labels=NAMES, key="id")) == parts(result)


def test_groups_stay_whole_and_old_rows_stay():
    first = assay.split(FRAME[:100], EIGHTY, labels=NAMES, group="g")
    result = assay.split(FRAME, EIGHTY, labels=NAMES, group="g", previous=first)
    drawn = column(result, "split")
    assert drawn[:100] == column(first, "split")
    assert drawn[::2] == drawn[1::2]
    assert (held(result, "split").loc["test"] - Y.sum(axis=0) / 5).abs().max() < 2


def test_cv_takes_the_columns_of_the_target():
    tests = [test for _, test in assay.cv(k=2, labels="y").split(np.zeros((400, 1)), Y * 1)]
    assert np.abs(Y[tests[0]].sum(axis=0) - Y[tests[1]].sum(axis=0)).max() <= 1


def test_the_command_prints_each_label(cli, tmp_path):
    FRAME.to_parquet(tmp_path / "t.parquet")
    options = ["-k", 2, "--label", "a", "--label", "h", "--out", "o.csv", "--format", "json"]
    cells = cli("folds", "t.parquet", *options).json
    assert sorted(cell["n"] for cell in cells if cell["stratum"] == "a") == [2, 3]


def test_a_column_of_classes_is_no_label():
    with pytest.raises(assay.AssayError, match=r"the label g holds \d+.*use by"):
        assay.split(FRAME, EIGHTY, labels="g")
