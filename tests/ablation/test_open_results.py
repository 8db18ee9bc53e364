"""Other holdouts, folds, `negligible`, repairs, and what a verdict says would settle it."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from tests.ablation.scored import bare, by_row, held, keyed, plan, query, repair, result
from tests.ablation.worlds import study, version_row

from assay.runtime.macros import render

DRAWS = 0.7 + np.array([0.001, -0.002, 0, 0.002, -0.001])
CLEAR = {"full": [0.7] * 5, "a": [0.8] * 5, "not_a": DRAWS}
ONE = plan({"a": 50})
HOLDOUT = held(site=["x"] * 400)


def effects(scores, versions=ONE, holdout=None, **ablation):
    found = result("_ablation_effects", scores, versions, holdout, study(**ablation))
    return keyed(found, "variant")


def other_holdouts(gains):
    return [bare({"a": [0.5 + gain], "not_a": [0.5]}, fold=f) for f, gain in enumerate(gains, 1)]


def test_a_bare_number_on_a_fixed_test_holds_for_that_test():
    effect = effects(bare(CLEAR))["a"]
    assert (effect["verdict"], effect["beats_full"], effect["preference"]) == ("helps", True, 1)
    assert "holds for its test data" in effect["reason"]


def test_a_bare_number_on_a_drawn_holdout_has_no_verdict_until_it_is_confirmed():
    effect = effects(bare(CLEAR), holdout=HOLDOUT, holdout_kind="share")["a"]
    assert effect["verdict"] is None
    assert "folds" in effect["reason"]
    given = ONE, HOLDOUT, study(holdout_kind="share"), False
    wanted = result("_ablation_wanted", bare(CLEAR), *given)
    assert set(keyed(wanted, "version", "repeat", "fold")) == {
        (version, 0, fold) for version in ("a", "not_a") for fold in range(1, 6)
    }
    assert not result("_ablation_wanted", [bare(CLEAR), *other_holdouts([0.1] * 5)], *given)
    assert not result("_ablation_wanted", bare(CLEAR | {"a": [0.7] * 5}), *given)


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([0.05, 0.07, 0.02, 0.06, 0.04], "helps"),
        ([0.05, 0.07, -0.3, 0.06, 0.04], "inconclusive"),
        ([-0.05, -0.07, -0.02, -0.06, -0.04], "inconclusive"),
    ],
)
def test_other_holdouts_confirm_a_verdict_and_count_in_no_mean(gains, verdict):
    scores = [bare(CLEAR), *other_holdouts(gains)]
    effect = effects(scores, holdout=HOLDOUT, holdout_kind="share")["a"]
    assert (effect["verdict"], effect["mean"]) == (verdict, pytest.approx(0.8))
    assert effect["p"] == pytest.approx(stats.ttest_1samp(gains, 0, alternative="greater").pvalue)
    assert (effect["low"] > 0) == (effect["full_low"] > 0) == (verdict == "helps")


@pytest.mark.parametrize(
    ("gains", "verdict"), [([0.1, 0.12, 0.08, 0.1], "helps"), ([0.5, 0, -0.05, 0], "inconclusive")]
)
def test_with_folds_the_spread_between_them_stands_in_for_rows(gains, verdict):
    scores = [bare(CLEAR | {"a": [0.7 + gain] * 5}, fold=f) for f, gain in enumerate(gains, 1)]
    effect = effects(scores, holdout=HOLDOUT, holdout_kind="folds", folds=4)["a"]
    test = stats.ttest_1samp(gains, 0)
    found = [effect[name] for name in ("low", "high", "p")]
    assert found == pytest.approx([*test.confidence_interval(), test.pvalue])
    assert effect["verdict"] == verdict
    assert effect["settled_by"] == (None if verdict == "helps" else "rows")


@pytest.mark.parametrize(("rows", "verdict"), [(1, "inconclusive"), (40, "helps")])
def test_controls_that_score_alike_could_have_been_two_rows_off(rows, verdict):
    scores = bare({"full": [0.7] * 5, "a": [0.7 + rows / 400] * 5, "not_a": [0.7] * 5})
    effect = effects(scores, holdout=HOLDOUT, holdout_kind="table")["a"]
    assert effect["p"] == pytest.approx(2 * stats.t.sf(rows / 2, 4))
    assert effect["verdict"] == verdict


def test_versions_with_the_same_rows_are_one_test():
    twins = [version_row(f"twin_{n}", 0, 50, "not_a", scored_as="a") for n in range(3)]
    scores = bare(CLEAR | {"b": [0.7] * 5, "not_b": DRAWS * 1.2 - 0.14})
    alone = effects(scores, plan({"a": 50, "b": 60}))
    found = effects(scores, plan({"a": 50, "b": 60}, *twins))
    assert alone["a"]["p_adjusted"] == pytest.approx(2 * alone["a"]["p"])
    for name in ("a", "twin_0", "twin_2"):
        assert found[name]["p_adjusted"] == pytest.approx(alone["a"]["p_adjusted"])


@pytest.mark.parametrize(
    ("score", "tolerance", "verdict"),
    [
        (0.7, None, "inconclusive"),
        (0.7, 0.01, "negligible"),
        (0.7, 0.002, "inconclusive"),
        (0.8, 0.2, "negligible"),
        (0.8, 0.1, "helps"),
    ],
)
def test_negligible_needs_the_whole_interval_within_the_tolerance(score, tolerance, verdict):
    scores = [bare(CLEAR | {"a": [score] * 5}, metric) for metric in ("accuracy", "auc")]
    parsed = study(metric="accuracy", tolerance=tolerance)
    found = keyed(result("_ablation_effects", scores, ONE, None, parsed), "metric")
    assert found["accuracy"]["verdict"] == verdict
    assert found["auc"]["verdict"] != "negligible"


def test_a_repair_has_the_spread_of_its_checks_controls_as_its_floor():
    versions = plan({"a": 50}, repair("small", "a"), repair("large", "a"))
    found = effects(bare(CLEAR | {"small": [0.702] * 5, "large": [0.75] * 5}), versions)
    assert (found["small"]["verdict"], found["large"]["verdict"]) == ("inconclusive", "helps")
    margin = stats.t.isf(0.025, 4) * (2 * DRAWS.var(ddof=1)) ** 0.5
    assert (found["large"]["control"], found["large"]["low"]) == (
        "full",
        pytest.approx(0.05 - margin),
    )


def test_the_advice_names_the_part_of_the_variance_that_is_in_the_way():
    random = np.random.default_rng(3)

    def advised(by_rows, by_repeats, gain=0.05):
        def scores(mean):
            rows, repeats = (
                stats.zscore(random.normal(size=400)),
                stats.zscore(random.normal(size=5)),
            )
            return mean + by_rows * rows + by_repeats * repeats[:, None]

        full = scores(0)
        given = by_row({"full": full, "a": scores(gain), "not_a": full}, "accuracy")
        effect = effects(given, holdout=HOLDOUT, holdout_kind="share")["a"]
        assert effect["verdict"] == "inconclusive"
        return effect

    effect = advised(by_rows=1, by_repeats=0)
    assert effect["settled_by"] == "rows"
    assert 400 * (effect["high"] / effect["delta"] - 1) ** 2 < effect["needed"] <= 20_000
    assert f"{effect['needed']} scored rows" in effect["reason"]
    effect = advised(by_rows=0, by_repeats=0.02)
    assert (effect["settled_by"], effect["needed"] >= 10) == ("repeats", True)
    effect = advised(by_rows=1, by_repeats=0, gain=1e-4)
    assert (effect["settled_by"], "tolerance" in effect["reason"]) == (None, True)


def test_more_repeats_are_not_advised_against_the_luck_of_a_draw():
    effect = effects(bare(CLEAR | {"a": [0.702] * 5}))["a"]
    assert (effect["verdict"], effect["settled_by"]) == ("inconclusive", None)


@pytest.mark.parametrize(
    ("losses", "error"), [([0.001, 0.0118, 0.0118], 0.01 / 1.18), ([0.0005, 0.005, 0.025], 0.02)]
)
def test_a_threshold_is_never_past_a_rate_that_broke_the_tolerance(losses, error):
    rates = {"few": 0.001, "some": 0.01, "many": 0.05}
    injected = {"action": "corrupt", "series": "nulls", "check_name": "any"}
    versions = plan({}, *(version_row(name, 0, 0, "full", **injected) for name in rates))
    scores = {name: [0.9 - loss] * 5 for name, loss in zip(rates, losses, strict=True)}
    failures = pa.table({"version": list(rates), "added_share": list(rates.values())})
    parsed = study(metric="accuracy", injects=True, tolerance=0.01)
    given = {"scores": bare(scores | {"full": [0.9] * 5}), "versions": versions}
    sql = render("_ablation_thresholds", "scores", "versions", None, "failures", parsed)
    (found,) = query(sql, failures=failures, **given).to_pylist()
    assert (found["error"], found["warn"]) == pytest.approx((error, error / 2))
