"""assay.cv inside scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from tests.sampling.tables import column

import assay

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame({"id": RANDOM.permutation(90), "x": RANDOM.normal(size=90)})
FRAME = FRAME.assign(y=FRAME.id % 3 == 0, g=FRAME.id // 5).set_axis(RANDOM.permutation(90))
X, Y = FRAME[["x"]], FRAME.y


def test_the_scores_are_those_of_the_folds():
    folds = column(assay.folds(FRAME, 3, by="y", key="id"), "fold")
    splitter = pickle.loads(pickle.dumps(assay.cv(FRAME, 3, by="y", key="id")))
    ours, theirs = (
        cross_val_score(LogisticRegression(), X, Y, cv=cv, scoring="neg_log_loss")
        for cv in (splitter, PredefinedSplit(folds))
    )
    assert list(ours) == list(theirs)


def test_nested_search_without_a_source():
    search = GridSearchCV(LogisticRegression(), {"C": [0.1, 1]}, cv=assay.cv(k=2))
    assert len(cross_val_score(search, X, Y, cv=assay.cv(FRAME, 3, by="y"))) == 3


def test_labels_are_strata_and_groups_stay_whole():
    assert [Y.iloc[test].sum() for _, test in assay.cv(k=3).split(X.to_numpy(), Y)] == [10] * 3
    for splitter, groups in [(assay.cv(k=3), FRAME.g), (assay.cv(k=3, group="g"), None)]:
        for train, test in splitter.split(FRAME, Y, groups):
            assert not set(FRAME.g.iloc[train]) & set(FRAME.g.iloc[test])
            assert sorted([*train, *test]) == list(range(90))


def test_groups_reach_it_by_metadata_routing():
    expected = cross_val_score(LogisticRegression(), X, Y, groups=FRAME.g, cv=assay.cv(k=3))
    with sklearn.config_context(enable_metadata_routing=True):
        params = {"groups": FRAME.g}
        routed = cross_val_score(LogisticRegression(), X, Y, params=params, cv=assay.cv(k=3))
    assert list(routed) == list(expected)


def test_a_numeric_target_can_be_binned():
    y = np.arange(8) / 3
    for _, test in assay.cv(k=2, bins={"y": 4}).split(np.zeros((8, 1)), y):
        assert list(test // 2) == [0, 1, 2, 3]


def test_folds_that_do_not_fit_are_refused():
    with pytest.raises(assay.AssayError, match="90 rows, but X has 10"):
        list(assay.cv(FRAME, 3).split(X[:10]))
    with pytest.raises(assay.AssayError, match="groups would not stay whole"):
        list(assay.cv(FRAME, 3).split(X, Y, FRAME.g))


def test_a_target_in_a_table_of_one_column_is_still_the_stratum():
    y = (np.arange(100) < 20).reshape(-1, 1)
    assert [y[test].sum() for _, test in assay.cv(k=10).split(np.zeros((100, 1)), y)] == [2] * 10


def test_a_number_in_place_of_the_table_is_explained():
    with pytest.raises(assay.AssayError, match=r"Write cv\(k=5\)"):
        assay.cv(5)
