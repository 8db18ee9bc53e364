import pyarrow as pa
from tests.ablation.scored import measures, query
from tests.ablation.studies import IN_RANGE, by, distance, sensors
from tests.ablation.worlds import study

import assay
from assay.runtime.macros import call, render

HIGHER = "accuracy,Val Accuracy,roc_auc_ovr,f1_macro,F1-score,test/AUC,r2,neg_log_loss"
HIGHER += ",neg_mean_squared_error,neg_root_mean_squared_error,neg_brier_score"
LOWER = "RMSE,valLoss,cross_entropy,CrossEntropy,log_loss,fpr,ece,error rate,brier_score"
LOWER += ",mean_absolute_error,neg_log_likelihood,val_mae"
UNKNOWN = "score,value,mean,error,answer,power,loss_ratio,accuracy_drop,1-auc,neg_accuracy"
UNKNOWN += ",fpr_at_recall,accuracy_std,log_loss_gain,neg_loss"
NAMES = {
    name: higher
    for names, higher in [(HIGHER, True), (LOWER, False), (UNKNOWN, None)]
    for name in names.split(",")
}


def directions(names, **ablation):
    sql = f"select {render('_direction', study(**ablation))} > 0 from names"
    return query(sql, names=pa.table({"metric": names}))[0].to_pylist()


def test_a_direction_is_known_only_from_a_whole_name():
    assert {name: call("_known_direction", name) for name in NAMES} == NAMES
    assert dict(zip(NAMES, directions(list(NAMES)), strict=True)) == NAMES


def test_every_listed_name_is_found():
    known = call("_known_directions")
    assert directions(list(known)) == list(known.values())


def test_what_is_stated_comes_first_and_speaks_for_its_own_metric():
    stated = {"loss": True, "fit": False}
    found = directions(["loss", "fit", "auc", "gain"], higher_is_better=stated)
    assert found == [True, False, True, None]


def test_one_boolean_does_not_turn_a_metric_that_assay_computes():
    computed = measures("auc", "brier", "neg_rmse")
    found = directions(
        ["auc", "brier", "neg_rmse", "fit"], higher_is_better=False, metrics=computed
    )
    assert found == [True, False, True, False]


def test_a_loss_is_judged_the_right_way_or_not_at_all():
    def hook(train, seed):
        return dict.fromkeys(["score", "valLoss"], distance(train, seed=seed))

    effects = by(assay.Ablation(sensors(), [IN_RANGE], evaluate=hook).run().effects, "metric")
    assert (effects["score"]["verdict"], effects["valLoss"]["verdict"]) == (None, "helps")
    assert "higher_is_better" in effects["score"]["reason"]
