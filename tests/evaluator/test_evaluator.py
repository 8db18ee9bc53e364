import datetime
import decimal
import pickle
import subprocess
import sys

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import get_scorer, make_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from tests.evaluator.tables import rows

import assay
from assay.ablation.identity import Identity


def run(hook, table, seed=0):
    table = pa.table(table)
    return hook(table[:200], seed=seed, holdout=table[200:], key=["id"])


@pytest.mark.parametrize(
    ("target", "estimator", "scoring"),
    [
        ("label", LogisticRegression(), "accuracy"),
        ("label", LogisticRegression(), "neg_log_loss"),
        ("label", LogisticRegression(), "neg_brier_score"),
        ("grade", LogisticRegression(), "neg_log_loss"),
        ("amount", LinearRegression(), "neg_mean_absolute_error"),
        ("amount", LinearRegression(), "neg_mean_squared_error"),
        ("amount", LinearRegression(), "neg_mean_absolute_percentage_error"),
    ],
)
def test_scores_per_row_average_to_scikit_learns(target, estimator, scoring):
    data = rows()
    x, y = data["x"][:, None], data[target]
    model = make_pipeline(StandardScaler(), estimator).fit(x[:200], y[:200])
    scored = run(assay.sklearn_evaluator(target, "x", estimator, scoring), data)
    assert scored["id"].to_pylist() == list(range(200, 300))
    expected = get_scorer(scoring)(model, x[200:], y[200:])
    assert scored[scoring].to_numpy().mean() == pytest.approx(expected)


def test_outside_a_study_it_gives_numbers_in_place_of_predictions():
    data = rows()
    x, y = data["x"][:, None], data["label"]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(x[:200], y[:200])
    hook = assay.sklearn_evaluator("label", "x", "LogisticRegression", ["roc_auc", "log_loss"])
    assert run(hook, data) == pytest.approx(
        {
            "roc_auc": get_scorer("roc_auc")(model, x[200:], y[200:]),
            "log_loss": -get_scorer("neg_log_loss")(model, x[200:], y[200:]),
        }
    )
    assert (hook.metric, hook.higher_is_better) == ("roc_auc", {"roc_auc": True, "log_loss": False})


@pytest.mark.parametrize(
    ("target", "metric"),
    [
        ("label", "accuracy"),
        ("site", "accuracy"),
        ("grade", "accuracy"),
        ("amount", "mean_absolute_error"),
    ],
)
def test_the_target_chooses_the_task(target, metric):
    assert run(assay.sklearn_evaluator(target), rows()).column_names == ["id", metric]


@pytest.mark.parametrize("estimator", [None, "Ridge"])
def test_awkward_features_are_learned_from(estimator):
    data = rows()
    day = datetime.date(2024, 1, 1)
    frame = pl.DataFrame(
        {
            "id": data["id"],
            "amount": data["amount"],
            "site": pl.Series(
                [None if s == "b" else s for s in data["site"]], dtype=pl.Categorical
            ),
            "day": [day + datetime.timedelta(round(100 * x)) for x in data["x"]],
            "name": [f"person {i}" for i in range(300)],
            "moment": [
                datetime.datetime(2024, 1, 1, i % 5, tzinfo=datetime.UTC) for i in range(300)
            ],
            "clock": [datetime.time(i % 3) for i in range(300)],
            "wait": [datetime.timedelta(i % 3) for i in range(300)],
            "price": [decimal.Decimal(i % 7) for i in range(300)],
            "extreme": [float("inf"), float("nan"), 1.0] * 100,
            "flag": [True, None, False] * 100,
            "nothing": [None] * 300,
            "no text": pl.Series([None] * 300, dtype=pl.String),
        }
    )
    scored = run(assay.sklearn_evaluator("amount", estimator=estimator), frame)
    assert scored["mean_absolute_error"].to_numpy().mean() < 1.5


def test_a_row_without_a_target_is_neither_learned_nor_scored():
    data = rows()
    data["amount"] = np.where(data["id"] % 4 == 0, np.nan, 2 * data["x"])
    errors = run(assay.sklearn_evaluator("amount", "x", LinearRegression()), data)[1].to_pylist()
    assert errors == [None if i % 4 == 0 else pytest.approx(0, abs=1e-9) for i in range(100)]


def test_the_key_is_no_feature():
    table = {"id": np.arange(300), "x": np.zeros(300), "y": np.arange(300.0)}
    errors = run(assay.sklearn_evaluator("y", estimator="LinearRegression"), table)[1]
    assert errors.to_pylist() == pytest.approx(np.arange(200, 300) - 99.5)


def test_a_version_with_one_class_predicts_it():
    table = {"id": np.arange(300), "x": np.arange(300), "y": ["a"] * 250 + ["b"] * 50}
    hook = assay.sklearn_evaluator("y", None, "LogisticRegression", ["accuracy", "brier_score"])
    scored = run(hook, table)
    assert scored["accuracy"].to_pylist() == [True] * 50 + [False] * 50
    assert scored["brier_score"].to_pylist() == [0] * 50 + [1] * 50


def test_the_seed_reaches_a_nested_estimator_through_a_pickle():
    forest = make_pipeline(StandardScaler(), RandomForestRegressor(3, random_state=1))
    hook = assay.sklearn_evaluator("amount", estimator=forest)
    copy = pickle.loads(pickle.dumps(hook))
    assert run(hook, rows(), 5) == run(copy, rows(), 5) != run(hook, rows(), 6)
    assert forest[-1].random_state == 1


def test_a_column_transformer_gets_the_columns_by_name():
    own = make_pipeline(
        ColumnTransformer([("site", OneHotEncoder(), ["site"]), ("x", "passthrough", ["x"])]),
        LinearRegression(),
    )
    assert run(assay.sklearn_evaluator("amount", estimator=own), rows())[1].to_numpy().mean() < 1


def test_identity_follows_settings_and_code():
    def identity(alpha=1, scoring="r2", features=None):
        estimator = {"name": "sklearn.linear_model.Ridge", "params": {"alpha": alpha}}
        hook = assay.sklearn_evaluator("y", features, estimator, scoring)
        return tuple(Identity(hook, just_imported=False).text)

    first = make_scorer(lambda y, predicted: 1)
    second = make_scorer(lambda y, predicted: 2)
    others = [identity(2), identity(scoring="neg_max_error"), identity(features="x")]
    assert identity() == identity()
    assert len({identity(), *others, identity(scoring=first), identity(scoring=second)}) == 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "amout"}, "Did you mean 'amount'"),
        ({"features": ["sight"]}, "features cannot be 'sight'"),
        ({"features": ["id"]}, "the key 'id' cannot be a feature"),
        ({"features": ["amount"]}, "among the features"),
        ({"features": ["tags"]}, "'tags' holds list"),
        ({"estimator": "RandomForestRegresor"}, "Did you mean 'RandomForestRegressor'"),
        ({"estimator": "pathlib.Path"}, "not a scikit-learn estimator"),
        ({"estimator": "nowhere.Model"}, "cannot import"),
        ({"estimator": {"name": "Ridge", "params": {"alfa": 1}}}, "alfa"),
        ({"estimator": {"name": "Ridge", "alpha": 1}}, "unknown key 'alpha'"),
        ({"scoring": "acuracy"}, "Did you mean 'accuracy'"),
        ({"scoring": []}, "names no metric"),
        ({"target": "site", "estimator": "Ridge"}, "is text"),
        ({"target": "nothing"}, "no row of the training table"),
        ({"target": "endless", "features": ["x"]}, "'endless' is infinite"),
    ],
)
def test_refusals(arguments, message):
    table = rows() | {"tags": [[1]] * 300, "nothing": [None] * 300}
    table["endless"] = [float("inf"), 1.5] * 150
    with pytest.raises(assay.AssayError, match=message):
        run(assay.sklearn_evaluator(**{"target": "amount", **arguments}), table)


def test_a_study_file_needs_no_python(cli, tmp_path):
    data = rows()
    data["amount"] = np.where(
        data["id"] % 9 == 0, np.nan, data["amount"] + 500 * (data["id"] % 10 == 0)
    )
    pq.write_table(pa.table(data), tmp_path / "data.parquet")
    (tmp_path / "study.yml").write_text("""
table: data.parquet
key: id
checks: [{name: plausible, column: amount, lt: 100, missing: pass}]
ablation:
  evaluate: {sklearn: {target: amount, estimator: {name: Ridge, params: {alpha: 0.1}}}}
  holdout: {share: 0.5}
  by: [site]
""")
    cli("ablate", "study.yml", "--out", "results")
    (effect,) = pq.read_table(tmp_path / "results/effects.parquet").to_pylist()
    assert (effect["metric"], effect["verdict"]) == ("mean_absolute_error", "helps")
    assert effect["delta"] < 0


def test_it_runs_without_pandas():
    script = """
import sys
class NoPandas:
    def find_spec(self, name, *rest):
        if name == "pandas":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, NoPandas())
import assay, pyarrow as pa
table = pa.table({"id": range(8), "x": list("abababab"), "y": list("cdcdcdcd")})
hook = assay.sklearn_evaluator("y", estimator="sklearn.tree.DecisionTreeClassifier")
print(hook(table[:6], seed=0, holdout=table[6:], key=["id"])["accuracy"].to_pylist())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[True, True]\n", done.stderr
