import numpy as np
import pyarrow as pa
import pytest
from sklearn import metrics
from tests.ablation.scored import bare, by_row, held, keyed, measures, plan, query, result
from tests.ablation.worlds import FOLDS, GROUP, Setting, World, arrow, study, version_row

from assay.runtime.macros import render

N = 240
RANDOM = np.random.default_rng(0)
ACTUAL = RANDOM.random(N) < 0.4
SITE = np.array(["x", "y", "y"] * (N // 3))
WEIGHT = RANDOM.uniform(0.5, 3, N)
HOLDOUT = held(sick=np.where(ACTUAL, "yes", "no"), site=SITE, w=WEIGHT)
VERSIONS = plan({"a": 50})
CHANCES = {
    name: 1 / (1 + np.exp(-skill * (ACTUAL - 0.5) - RANDOM.normal(size=(5, N))))
    for name, skill in [("full", 1), ("a", 3), ("not_a", 1)]
}
REFERENCE = {
    "auc": metrics.roc_auc_score,
    "neg_log_loss": lambda y, p, **kw: -metrics.log_loss(y, p, **kw),
    "f1": lambda y, p, **kw: metrics.f1_score(y, p >= 0.4, **kw),
}


def predicting(*names, **others):
    settings = {"target": "sick", "holdout_kind": "share", "by": ["site"], "threshold": 0.4}
    return study(metrics=measures(*names), **settings | others)


@pytest.mark.parametrize("weight", [None, "w"])
def test_every_table_holds_the_metrics_of_scikit_learn(weight):
    parsed = predicting(*REFERENCE, weight=weight)
    given = (by_row(CHANCES), VERSIONS, HOLDOUT, parsed)
    evaluations = keyed(result("_ablation_evaluations", *given), "version", "repeat", "metric")
    effects = keyed(result("_ablation_effects", *given), "metric")
    cells = keyed(result("_ablation_stratum_effects", *given), "metric", "stratum")
    rollups = keyed(result("_ablation_rollups", *given), "version", "metric", "stratum")
    for name, metric in REFERENCE.items():
        for stratum, at in [
            ("site=x", SITE == "x"),
            ("site=y", SITE == "y"),
            ("overall", SITE > ""),
        ]:
            own, control = (
                [
                    metric(ACTUAL[at], p[at], sample_weight=WEIGHT[at] if weight else None)
                    for p in CHANCES[v]
                ]
                for v in ("a", "not_a")
            )
            assert cells[name, stratum]["delta"] == pytest.approx(np.mean(own) - np.mean(control))
            cell = rollups["a", name, stratum]
            assert (cell["point"], cell["n"]) == (pytest.approx(np.mean(own)), at.sum())
            assert cell["low"] < cell["point"] < cell["high"]
        assert [evaluations["a", r, name]["value"] for r in range(5)] == pytest.approx(own)
        assert effects[name]["low"] == pytest.approx(cells[name, "overall"]["low"])
        assert effects[name]["verdict"] == "helps"


def test_the_worst_cell_of_a_negated_loss_keeps_its_sign():
    parsed = predicting("neg_log_loss", "neg_brier", "auc")
    rollups = result("_ablation_rollups", by_row(CHANCES), VERSIONS, HOLDOUT, parsed)
    worst = query(render("_ablation_worst_strata", "cells", parsed), cells=rollups).to_pylist()
    assert len(worst) == 18
    for cell in worst:
        assert cell["low"] < cell["point"] < cell["high"]
        assert (cell["high"] < 0) == cell["metric"].startswith("neg_")


def test_one_metric_never_affects_another():
    alone = result("_ablation_effects", by_row(CHANCES), VERSIONS, HOLDOUT, predicting("log_loss"))
    others = [
        by_row(CHANCES, "confidence"),
        bare({name: values[:, 0] for name, values in CHANCES.items()}, "kappa"),
    ]
    mixed = [by_row(CHANCES), *others], VERSIONS, HOLDOUT, predicting("log_loss", "auc")
    found = keyed(result("_ablation_effects", *mixed), "metric")
    assert list(found) == ["auc", "confidence", "kappa", "log_loss"]
    assert found["log_loss"] == pytest.approx(alone.to_pylist()[0])
    cells = result("_ablation_stratum_effects", *mixed)
    assert set(cells["metric"].to_pylist()) == {"auc", "confidence", "log_loss"}


@pytest.mark.parametrize("classes", [[1, 2], [-1, 1], [0, 3, 7], ["cat", "dog", "hen"]])
def test_a_prediction_may_name_a_class(classes):
    random = np.random.default_rng(1)
    actual, said = random.choice(classes, 90), random.choice(classes, (5, 90))
    scores, parsed = by_row(dict.fromkeys(CHANCES, said)), predicting("macro_f1", by=[])
    expected = np.mean([metrics.f1_score(actual, row, average="macro") for row in said])
    for macro, column in [("_ablation_effects", "mean"), ("_ablation_rollups", "point")]:
        found = result(macro, scores, VERSIONS, held(sick=actual), parsed)
        assert found[column][0].as_py() == pytest.approx(expected)


def test_a_cell_that_does_not_define_a_metric_has_no_effect():
    holdout = held(sick=ACTUAL & (SITE == "y"), site=SITE)
    cells = result(
        "_ablation_stratum_effects", by_row(CHANCES), VERSIONS, holdout, predicting("auc")
    )
    assert cells["stratum"].to_pylist() == ["overall", "site=y"]


def test_row_scores_are_weighted():
    parsed = study(holdout_kind="share", by=["site"], weight="w")
    given = by_row(CHANCES, "loss"), VERSIONS, HOLDOUT, parsed
    expected = np.average(CHANCES["a"].mean(axis=0), weights=WEIGHT * (SITE == "x"))
    cell = keyed(result("_ablation_stratum_effects", *given), "stratum")["site=x"]
    assert cell["mean"] == pytest.approx(expected)
    cell = keyed(result("_ablation_rollups", *given), "version", "stratum")["a", "site=x"]
    assert cell["point"] == pytest.approx(expected)


def test_listed_cells_may_overlap():
    given = by_row(CHANCES), VERSIONS, HOLDOUT, predicting("auc")
    rows = [*np.flatnonzero(SITE == "x"), *range(100)]
    names = ["site=x"] * (N // 3) + ["early"] * 100
    listed = pa.table({"assay_row": rows, "grain": names, "stratum": names})
    found = keyed(result("_ablation_stratum_effects", *given, "listed", listed=listed), "stratum")
    usual = keyed(result("_ablation_stratum_effects", *given), "stratum")
    assert {name: cell["n"] for name, cell in found.items()} == {"early": 100, "site=x": N // 3}
    for figure in ("delta", "low", "p"):
        assert found["site=x"][figure] == pytest.approx(usual["site=x"][figure])


def test_stored_contrasts_give_the_same_effects():
    given = by_row(CHANCES), VERSIONS, HOLDOUT, predicting("auc")
    stored = result("_contrasts", *given, True)
    for macro, others in [("_ablation_effects", []), ("_ablation_stratum_effects", [True])]:
        found = result(macro, *given, *others, "stored", stored=stored)
        assert found["p_adjusted"].to_pylist() == pytest.approx(
            result(macro, *given)["p_adjusted"].to_pylist()
        )


def test_the_changes_of_rows_add_up_to_the_effect():
    given = by_row(CHANCES), VERSIONS, HOLDOUT, predicting("auc")
    changes = result("_row_changes", *given)["change"].to_numpy()
    assert len(changes) == N
    assert changes.mean() == pytest.approx(result("_ablation_effects", *given)["delta"][0].as_py())


def test_shapley_values_add_up_to_the_change_in_the_metric():
    parsed = study(["a", "b"], strategies=["shapley"])
    parsed["ablation"] |= {"target": "sick", "holdout_kind": "share", "metrics": measures("auc")}
    chances = dict(zip(["full", "all", "a"], CHANCES.values(), strict=True)) | {
        "b": CHANCES["a"] ** 2
    }
    versions = plan({}, *(version_row(name, 0, 5) for name in ("all", "a", "b")))
    found = keyed(
        result("_ablation_shapley", by_row(chances), versions, HOLDOUT, parsed), "check_name"
    )
    auc = {v: np.mean([metrics.roc_auc_score(ACTUAL, p) for p in ps]) for v, ps in chances.items()}
    assert found["a"]["value"] == pytest.approx(
        (auc["a"] - auc["full"] + auc["all"] - auc["b"]) / 2
    )
    assert found["a"]["joint"] == pytest.approx(auc["all"] - auc["full"])


@pytest.mark.parametrize(
    "setting",
    [
        Setting("share", "cells", "auc"),
        Setting("groups", "cells", "mae"),
        Setting("folds", "predictions", "accuracy"),
        Setting("folds", "bare", "auc"),
        Setting("share", "bare", "mse"),
    ],
    ids=str,
)
def test_the_contrasts_of_the_simulations_are_those_of_the_macro(setting):
    kind = "class" if setting.metric in ("accuracy", "auc") else "number"
    design = "one" if setting.holdout == "share" else setting.holdout
    world = World(0, kind, 2, design, noise=0.02)
    # The first check has had its controls for ten repeats, and the second has only been screened.
    repeats = {"full": 10, "v1": 10, "v2": 10, "v3": 2}
    numbers = {name: 0 if name == "full" else int(name[1:]) for name in repeats}
    confirmed = setting[:2] == ("share", "bare")

    def each(score):
        return {name: score(numbers[name], count) for name, count in repeats.items()}

    if setting.hook != "bare":
        chances = each(lambda v, r: world.predictions(v, r, design == "folds"))
        scores = [by_row(chances)]
    else:
        folds = each(lambda v, r: world.fold_scores(v, 1 if confirmed else r, setting.metric))
        scores = [bare({v: s[:, f] for v, s in folds.items()}, fold=f + 1) for f in range(FOLDS)]
    if confirmed:
        scores.append(bare(each(lambda v, r: world.scores(v, r, setting.metric, "overall")[0])))
    parsed = study(
        auto=True,
        repeats=20,
        holdout_kind="folds" if design == "folds" else "share",
        holdout={"group": "home"} if design == "groups" else {},
        metrics=[] if setting.hook == "bare" else measures(setting.metric),
        target="y",
        threshold=0,
        by=["site"],
    )
    holdout = held(y=world.data[world.scored, 5], site=world.site, home=world.scored // GROUP)
    versions = arrow([version_row("full", 0), *world.versions()], pa.string())
    cells = setting.hook == "cells" or None
    found = keyed(
        result("_contrasts", scores, versions, holdout, parsed, cells), "place", "stratum"
    )
    expected = [(1, row) for row in world.contrasts(setting, 0, 10, False, confirmed)]
    expected += [(3, row) for row in world.contrasts(setting, 1, 2, True, confirmed)]
    assert len(found) == len(expected)
    for place, row in expected:
        del row["rounding"]
        assert {name: found[place, row["stratum"]][name] for name in row} == pytest.approx(row)
