"""The evaluator as a study uses it: prepared once, and then called for each version and fold."""

import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingRegressor, VotingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor
from tests.evaluator.tables import rows

import assay

DATA = rows()
DATA["answer"] = np.where(DATA["label"], "yes", "no")
DATA["weight"] = 1.0 + DATA["id"] % 3
TABLE = pa.table(DATA)
TRAIN, HOLDOUT = TABLE[:200], TABLE[200:]
X = DATA["x"][:, None]


def prepared(target, scoring, estimator="LogisticRegression", features="x", **study):
    hook = assay.sklearn_evaluator(target, features, estimator, scoring)
    hook.prepare(TRAIN, HOLDOUT, ["id"], **study)
    return hook


def run(hook, train=TRAIN, holdout=HOLDOUT, seed=0):
    return hook(train, seed=seed, holdout=holdout, key=["id"])


def reference(target, estimator):
    return make_pipeline(StandardScaler(), estimator).fit(X[:200], DATA[target][:200])


def test_each_kind_of_metric_comes_in_its_own_form():
    hook = prepared("answer", ["roc_auc", "f1", "log_loss", "matthews_corrcoef", "jaccard"])
    table, numbers = run(hook)
    model, actual = reference("answer", LogisticRegression()), DATA["answer"][200:]
    said = model.predict(X[200:])
    assert table["prediction"].to_numpy() == pytest.approx(model.predict_proba(X[200:])[:, 1])
    assert table["predicted_class"].to_pylist() == said.tolist()
    assert table["log_loss"] == run(prepared("answer", "log_loss"))["log_loss"]
    assert numbers == pytest.approx(
        {
            "matthews_corrcoef": metrics.matthews_corrcoef(actual, said),
            "jaccard": metrics.jaccard_score(actual, said, pos_label="yes"),
        }
    )
    assert hook.positive == "yes"
    assert [metric["measure"] for metric in hook.metrics] == ["auc", "f1"]


def test_names_and_signs():
    scoring = {"a": "neg_root_mean_squared_error", "b": "rmse", "c": "r2", "d": "mae"}
    hook = prepared("amount", scoring, "Ridge")
    measures = [(m["name"], m["measure"], m["sign"]) for m in hook.metrics]
    assert measures == [("a", "rmse", -1), ("b", "rmse", 1), ("c", "r2", 1), ("d", "mae", 1)]
    assert hook.higher_is_better == {"a": True, "b": False, "c": True, "d": False}
    expected = reference("amount", Ridge()).predict(X[200:])
    assert run(hook)["prediction"].to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_a_model_without_chances_is_ranked_by_its_scores(positive):
    scores = run(prepared("answer", "auc", "LinearSVC", positive=positive))["prediction"]
    expected = metrics.get_scorer("roc_auc")(
        reference("answer", LinearSVC()), X[200:], DATA["answer"][200:]
    )
    actual = DATA["answer"][200:] == positive
    assert metrics.roc_auc_score(actual, scores.to_numpy()) == pytest.approx(expected)


def test_the_threshold_decides_every_metric_of_classes():
    table = run(prepared("label", ["auc", "f1", "accuracy"], threshold=0.8))
    said = table["prediction"].to_numpy() >= 0.8
    assert table["predicted_class"].to_pylist() == said.tolist()
    assert table["accuracy"].to_pylist() == (said == DATA["label"][200:]).tolist()


def test_a_weight_counts_in_a_bare_number_and_is_no_feature():
    hook = assay.sklearn_evaluator("label", None, "LogisticRegression", "matthews_corrcoef")
    table = TABLE.select(["id", "x", "label", "weight"])
    hook.prepare(table[:200], table[200:], ["id"], weight="weight")
    said = reference("label", LogisticRegression()).predict(X[200:])
    expected = metrics.matthews_corrcoef(
        DATA["label"][200:], said, sample_weight=DATA["weight"][200:]
    )
    assert run(hook, table[:200], table[200:]) == {"matthews_corrcoef": pytest.approx(expected)}


@pytest.mark.parametrize("left", ["yes", "no"])
def test_a_version_with_one_class(left):
    train = TRAIN.filter(DATA["answer"][:200] == left)
    table = run(prepared("answer", ["roc_auc", "f1"]), train)
    assert set(table["prediction"].to_pylist()) == {float(left == "yes")}
    assert set(table["predicted_class"].to_pylist()) == {left}
    alone = run(assay.sklearn_evaluator("answer", "x", "LinearSVC", ["roc_auc", "f1"]), train)
    f1 = metrics.f1_score(DATA["answer"][200:], [left] * 100, pos_label="yes")
    assert alone == pytest.approx({"roc_auc": 0.5, "f1": f1})


@pytest.mark.parametrize(
    "scorer",
    [
        "roc_auc_ovr",
        metrics.make_scorer(
            metrics.roc_auc_score, response_method="predict_proba", multi_class="ovr"
        ),
    ],
)
def test_a_version_that_lacks_a_class(scorer):
    kept = DATA["grade"][:200] != 1
    model = make_pipeline(StandardScaler(), LogisticRegression())
    chances = model.fit(X[:200][kept], DATA["grade"][:200][kept]).predict_proba(X[200:])
    expected = metrics.roc_auc_score(
        DATA["grade"][200:], np.insert(chances, 1, 0, axis=1), multi_class="ovr"
    )
    found = run(prepared("grade", {"ovr": scorer}), TRAIN.filter(kept))
    assert found == {"ovr": pytest.approx(expected)}


def test_a_small_fold_keeps_the_task_of_the_whole():
    hook = prepared("grade", None, None)
    assert run(hook, holdout=HOLDOUT[:6]).column_names == ["id", "accuracy"]
    fold = HOLDOUT.filter(DATA["grade"][200:] != 2)
    assert 0.5 < run(prepared("grade", "roc_auc_ovr"), holdout=fold)["roc_auc_ovr"] <= 1


def test_the_default_model_ignores_its_seed():
    hook = prepared("amount", "rmse", None, ["x", "site"])
    assert run(hook, seed=0) == run(hook, seed=1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda own: GridSearchCV(own, {"linearregression__fit_intercept": [True]}, cv=2),
        lambda own: VotingRegressor([("own", own)]),
    ],
)
def test_a_nested_column_transformer_gets_the_columns_by_name(wrap):
    columns = ColumnTransformer([("site", OneHotEncoder(), ["site"]), ("x", "passthrough", ["x"])])
    own = make_pipeline(columns, LinearRegression())
    found = run(prepared("amount", "rmse", wrap(own), ["x", "site"]))["prediction"]
    expected = own.fit(TRAIN.to_pandas(), DATA["amount"][:200]).predict(HOLDOUT.to_pandas())
    assert found.to_numpy() == pytest.approx(expected)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("given", [["code"], [1], [False, True, False]])
def test_the_users_categorical_features_count(given, nested):
    """One split tells odd codes from even ones only if they are categories."""
    codes = np.arange(300) % 6
    table = pa.table(
        {"id": DATA["id"], "site": DATA["site"], "code": codes, "x": X[:, 0], "y": codes % 2 * 1.0}
    )
    model = HistGradientBoostingRegressor(
        max_iter=1, max_depth=1, learning_rate=1, categorical_features=given
    )
    model = GridSearchCV(model, {"max_iter": [1]}, cv=2) if nested else model
    errors = run(assay.sklearn_evaluator("y", estimator=model), table[:200], table[200:])[1]
    assert errors.to_numpy().max() < 1e-6


def test_a_nested_splitter_and_a_candidate_get_the_seed():
    seen = []

    def score(model, x, y):
        seen.append((model[0].random_state, y.sum()))
        return 0

    search = GridSearchCV(
        make_pipeline(Ridge()),
        {"ridge": [DecisionTreeRegressor()]},
        cv=KFold(2, shuffle=True),
        scoring=score,
    )
    hook = prepared("amount", "rmse", search)
    for seed in (5, 5, 6):
        run(hook, seed=seed)
    assert seen[0] == seen[2] != seen[4]
    assert [state for state, _ in seen] == [5, 5, 5, 5, 6, 6]


@pytest.mark.parametrize(
    ("arguments", "study", "message"),
    [
        (("grade", "f1"), {}, "'f1' is for two classes, and 'grade' has 3"),
        (("answer", "f1"), {"positive": "maybe"}, "the classes are 'no', 'yes'"),
        (("label", "auc", "Ridge"), {}, "'auc' scores classes"),
        (("answer", "rmse"), {}, "'rmse' scores numbers"),
        (("label", ["auc", "rmse"]), {}, "both a chance and a number"),
        (("label", "log_loss", "LinearSVC"), {}, "no predict_proba"),
        (("label", "brier", "LinearSVC"), {}, "no predict_proba"),
        (("grade", "accuracy"), {"threshold": 0.3}, "a threshold needs two classes"),
    ],
)
def test_refusals(arguments, study, message):
    with pytest.raises(assay.AssayError, match=message):
        run(prepared(*arguments, **study))
