import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from tests.rollups.predictions import METRICS, OF_CLASSES, expected, predictions
from tests.rollups.reference import by_stratum, interval, rows

import assay


def points(table, actual, predicted, metrics, **options):
    result = assay.performance(table, actual, predicted, metrics, **options)
    return [row["point"] for row in rows(result)]


@pytest.mark.parametrize("weight", [None, "w"])
def test_every_metric_equals_scikit_learns_in_every_cell(weight):
    table = predictions(400)
    result = rows(assay.performance(table, "y", "p", METRICS, ["site", "year"], weight=weight))
    assert len(result) == 9 * len(METRICS)
    for row in result:
        cell = table
        for key in ("site", "year"):
            cell = cell if row[key] is None else cell[cell[key].astype(str) == row[key]]
        assert row["n"] == len(cell)
        truth = expected(row["metric"], cell, cell.w if weight else None)
        assert row["point"] == pytest.approx(truth, abs=1e-9)
        assert row["low"] <= row["point"] <= row["high"]


@pytest.mark.parametrize("unit", [None, "patient"])
def test_the_standard_error_is_that_of_the_weighted_influences(unit):
    table = predictions(40).assign(patient=lambda t: t.id // 4)
    groups = table[unit or "id"]
    for row in rows(assay.performance(table, "y", "p", METRICS, weight="w", unit=unit)):
        moved = [
            expected(row["metric"], table, table.w * np.where(groups == group, 1 + 1e-6, 1))
            for group in groups.unique()
        ]
        influences = (np.array(moved) - expected(row["metric"], table, table.w)) / 1e-6
        error = np.std(influences, ddof=1) * np.sqrt(len(moved))
        assert row["standard_error"] == pytest.approx(error, rel=1e-4)


@pytest.mark.parametrize("classes", [["cat", "dog", "eel"], [3, 1, 2], [0.0, 1.0, 2.0]])
def test_many_classes_of_any_type(classes):
    random = np.random.default_rng(1)
    y = random.choice(classes, 200)
    said = np.where(random.random(200) < 0.6, y, random.choice(classes, 200))
    names = ["accuracy", "balanced_accuracy", "macro_f1"]
    table = pd.DataFrame({"y": y, "said": said})
    assert points(table, "y", "said", names) == pytest.approx(
        [OF_CLASSES[n](y, said) for n in names]
    )
    one = sk.f1_score(y == classes[1], said == classes[1])
    assert points(table, "y", "said", "f1", positive=classes[1]) == pytest.approx([one])


@pytest.mark.parametrize(
    ("actual", "predicted", "options"),
    [
        ([True, True, False, False], [1, 0, 0, 0], {}),
        ([1, 1, 0, 0], [True, False, False, False], {}),
        (["yes", "yes", "no", "no"], [1.0, 0.0, 0.0, 0.0], {}),
        (["yes", "yes", "no", "no"], ["yes", "no", "no", "no"], {}),
        ([1, 1, -1, -1], [0.5, 0.49, 0.0, 0.1], {}),
        ([0, 0, 1, 1], [0.9, 0.2, 0.1, 0.1], {"positive": 0}),
        ([1, 1, 0, 0], [80, 1, 0, 49], {"threshold": 50}),
        ([1, 1, 0, 0, None, 1], [0.9, 0.2, 0.1, 0.1, 0.9, float("nan")], {}),
    ],
)
def test_the_usual_spellings_of_two_classes(actual, predicted, options):
    table = {"y": actual, "p": predicted}
    assert points(table, "y", "p", ["accuracy", "precision", "recall"], **options) == [0.75, 1, 0.5]


def test_a_metric_that_a_cell_does_not_define_is_null():
    table = {
        "site": ["a", "a", "b", "b", None],
        "y": [0, 1, 0, 0, 1],
        "p": [0.1, 0.9, 0.2, 0.3, None],
    }
    for metric in ("auc", "average_precision", "precision", "recall", "f1", "r2"):
        cells = by_stratum(assay.performance(table, "y", "p", metric, by="site"))
        assert (cells["site=b"]["n"], *interval(cells["site=b"])) == (2, None, None, None)
        assert (cells["site=(unset)"]["n"], cells["site=(unset)"]["point"]) == (0, None)
        assert cells["site=a"]["point"] > 0.9


def test_the_worst_cell_follows_each_metrics_direction():
    table = predictions(300)
    table.loc[table.site == "b", "p"] = table.p.sample(frac=1, random_state=0).to_numpy()[
        table.site == "b"
    ]
    cells = assay.performance(table, "y", "p", ["auc", "brier", "rmse", "r2"], by="site")
    plain = {(row["metric"], row["site"]): row for row in rows(cells)}
    worst = rows(assay.worst_stratum(cells, None, "site").filter("role = 'worst'"))
    assert [row["site"] for row in worst] == ["b"] * 4
    for row in worst:
        own = plain[row["metric"], "b"]
        assert row["low"] < own["low"] < own["high"] < row["high"]


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "message"),
    [
        ([0, 1], [0.2, 0.4], {"metrics": "roc_auc"}, "Did you mean 'auc'"),
        ([0, 1], [0.2, 1.4], {"metrics": "log_loss"}, "chances from 0 to 1"),
        ([0, 1, 2], [0.2, 0.4, 0.5], {"metrics": "auc"}, "positive class is not known"),
        ([0, 1, 2], [0, 1, 2], {"metrics": "f1"}, "positive class is not known"),
        ([0, 1], [0.2, 0.4], {"metrics": "f1", "positive": "yes"}, "no actual value is the"),
        (["a", "b"], ["A", "B"], {"metrics": "accuracy"}, "no prediction is one of"),
        ([0, 1], [35, 80], {"metrics": "accuracy"}, "no prediction is one of"),
        ([0, 0, 0, 1, 1], [0, 20, 35, 80, 99], {"metrics": "accuracy"}, "give a threshold"),
        (["a", "b"], ["a", "b"], {"metrics": "auc"}, "must hold numbers"),
        ([0, 1], [0.2, float("inf")], {"metrics": "mae"}, "finite numbers"),
        ([0, 1], [-0.2, 0.4], {"metrics": "mae", "weight": "p"}, "Give every row a weight"),
    ],
)
def test_bad_input_is_named(actual, predicted, options, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.performance({"y": actual, "p": predicted}, "y", "p", **options)


def test_the_command_prints_and_draws(cli, tmp_path):
    table = predictions(200)
    table.to_csv(tmp_path / "scored.csv", index=False)
    words = ["performance", "scored.csv", "--actual", "y", "--predicted", "p", "--by", "site"]
    words += ["--metric", "auc", "--metric", "rmse"]
    assert cli(*words).stdout.startswith(f"auc [overall]: {expected('auc', table):.3f} (95% CI")
    cli(*words, "--out", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index("Worst (lowest)") < page.index("<h2>rmse") < page.index("Worst (highest)")
