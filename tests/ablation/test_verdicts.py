import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from tests.ablation.studies import by, flagged, rows, sensor_study

import assay


def reference(d, u, size, pool, per_row=None):
    """delta, low, high and p by docs/statistics.md. `pool` has d, u and size for each control."""
    repeats, s2, u2 = len(d), np.var(d, ddof=1), np.var(u, ddof=1)
    shown = [
        (np.var(d, ddof=1) - np.var(u, ddof=1)) * min(1, (size + 10) / (other + 10))
        for d, u, other in pool
    ]
    floor = (1 + max(min(1, 5 / repeats), 1 - 1 / len(pool))) * np.mean(shown)
    variance = s2 / repeats + max(0, s2 - max(0, 1 - 2 / repeats**0.5) * u2, floor)
    luck = max(np.mean(shown), s2 - u2, 1e-9)
    df = min(repeats - 1, int((3 + size // 10) * (1 + u2 / luck / len(pool))))
    if per_row is not None:
        noise = np.var(per_row, ddof=1) / len(per_row)
        df = (variance + noise) // (variance / df + noise / (len(per_row) - 1))
        variance += noise
    delta, se = np.mean(d), variance**0.5
    margin = se * stats.t.isf(0.025, df)
    return [delta, delta - margin, delta + margin, 2 * stats.t.sf(abs(delta) / se, df)]


def scripted(scores, **settings):
    """The result of a study whose hook looks up each version's scores."""
    names = [name for name in scores if name != "full" and not name.startswith("control")]
    table, checks = flagged(**{name: set(range(i + 1)) for i, name in enumerate(names)})

    def hook(train, *, seed, variant):
        return scores[variant][seed]

    repeats = len(scores["full"])
    settings.setdefault("higher_is_better", True)
    return assay.Ablation(table, checks, "id", evaluate=hook, repeats=repeats, **settings).run()


def test_a_known_answer():
    """With s2 = 0.05 and u2 = 0, se^2 is 0.05 / 5 + 2 * 0.05. One row has 3 degrees of freedom."""
    scores = {"a": [0] * 5, "control_1": [1.9, 2.3, 2.1, 1.7, 2.0], "full": [2.0] * 5}
    (effect,) = rows(scripted(scores, higher_is_better=False).effects)
    margin = 3.182446 * 0.11**0.5
    found = [effect[name] for name in ("delta", "low", "high")]
    assert found == pytest.approx([-2, -2 - margin, -2 + margin])
    assert effect["verdict"] == "helps"


def test_figures_match_scipy_and_statsmodels():
    generator = np.random.default_rng(1)
    means = {"full": 0, "a": 29, "b": -17, "c": 0, "control_1": 0, "control_2": 0, "control_3": 0}
    scores = {name: generator.normal(mean, 1, 12) for name, mean in means.items()}
    for name, spread in [("control_1", 2), ("control_3", 1.5)]:
        scores[name] *= spread
    effects = rows(scripted(scores).effects)
    pool = [
        (scores[name] - scores[f"control_{size}"], scores[name] - scores["full"], size)
        for size, name in enumerate("abc", 1)
    ]
    for effect, compared in zip(effects, pool, strict=True):
        own, control = scores[effect["variant"]], scores[effect["control"]]
        found = [effect[name] for name in ("delta", "low", "high", "p")]
        assert found == pytest.approx(reference(*compared, pool))
        paired = stats.ttest_rel(own, control)
        found = [effect[name] for name in ("paired_low", "paired_high", "paired_p")]
        assert found == pytest.approx([*paired.confidence_interval(), paired.pvalue])
        found = [effect[name] for name in ("mean", "sd", "control_mean", "delta_vs_full")]
        assert found == pytest.approx(
            [own.mean(), own.std(ddof=1), control.mean(), (own - scores["full"]).mean()]
        )
    adjusted = multipletests([effect["p"] for effect in effects], method="holm")[1]
    assert [effect["p_adjusted"] for effect in effects] == pytest.approx(adjusted)
    assert [effect["verdict"] for effect in effects] == ["helps", "hurts", "inconclusive"]


@pytest.mark.parametrize(
    ("score", "repeats", "p", "verdict"),
    [(0.1, 3, 1, "inconclusive"), (0.3, 3, 1 / 4, "inconclusive"), (0.3, 24, 1 / 25, "helps")],
)
def test_controls_that_score_alike_give_only_a_rank(score, repeats, p, verdict):
    scores = {"full": [0.1] * repeats, "a": [score] * repeats, "control_1": [0.1] * repeats}
    (effect,) = rows(scripted(scores).effects)
    assert (effect["p"], effect["verdict"]) == (pytest.approx(p), verdict)
    assert (effect["low"] > 0) == (verdict == "helps")


@pytest.mark.parametrize("repeats", [1, 2])
def test_verdicts_need_three_repeats(repeats):
    result = sensor_study(repeats=repeats).run()
    assert rows(result.effects)[0]["verdict"] is None
    assert result.notes == ["There are no verdicts: they need three repeats."]


def test_with_no_control_the_test_is_paired_with_the_full_table():
    scores = {"full": [1.0, 2.0, 3.0, 4.0], "a": [2.1, 2.8, 4.2, 5.0]}
    (effect,) = rows(scripted(scores, control=None).effects)
    assert effect["p"] == pytest.approx(stats.ttest_rel(scores["a"], scores["full"]).pvalue)


def test_a_direction_given_for_one_metric_is_not_assumed_for_another():
    def hook(train, *, seed):
        error = abs(np.mean(train["reading"].to_numpy()) - 20)
        return {"fit": -error, "error": error}

    result = sensor_study(evaluate=hook).run()
    assert {m: e["verdict"] for m, e in by(result.effects, "metric").items()} == {
        "error": "helps",
        "fit": None,
    }
    assert "no verdicts on fit" in result.notes[0]
    both = sensor_study(evaluate=hook, higher_is_better={"error": False, "fit": True}).run()
    assert [effect["verdict"] for effect in rows(both.effects)] == ["helps", "helps"]


def test_a_check_that_adds_nothing_to_the_others_is_redundant():
    table, checks = flagged(
        400, wide=set(range(40)), narrow=set(range(30)), apart=set(range(50, 80))
    )

    def hook(train, *, seed):
        return sum(i < 40 or 50 <= i < 80 for i in train["id"].to_pylist())

    study = assay.Ablation(table, checks, "id", evaluate=hook, higher_is_better=False, repeats=8)
    verdicts = by(study.drop_each().drop_all_but_each().run().effects, "variant")
    assert {name: row["verdict"] for name, row in verdicts.items()} == {
        **dict.fromkeys(
            ["wide", "narrow", "apart", "all", "all_but_wide", "all_but_apart"], "helps"
        ),
        "all_but_narrow": "redundant",
    }


def test_row_scores_add_the_holdouts_noise_in_every_cell():
    table, checks = flagged(400, bad=set(range(30)))
    generator = np.random.default_rng(2)
    scores, sites = {}, []

    def hook(train, *, seed, holdout, variant):
        sites[:] = holdout["site"].to_pylist()
        gain = (variant == "bad") * np.where(np.array(sites) == "x", 3, -2)
        values = generator.normal(size=len(holdout)) + gain
        scores.setdefault(variant.split("_")[0], []).append(values)
        return pa.table({"id": holdout["id"], "accuracy": values})[::-1]

    holdout = {"share": 0.4, "by": "site"}
    result = assay.Ablation(table, checks, "id", evaluate=hook, holdout=holdout, by="site").run()
    own, control, full = (np.array(scores[name]) for name in ("bad", "control", "full"))
    cells = by(result.stratum_effects, "stratum")
    for effect, members, verdict in [
        (rows(result.effects)[0], "xy", "helps"),
        (cells["site=x"], "x", "helps"),
        (cells["site=y"], "y", "hurts"),
    ]:
        inside = np.isin(sites, list(members))
        d, u = (own - control)[:, inside], (own - full)[:, inside]
        compared = (d.mean(1), u.mean(1), rows(result.effects)[0]["n_removed"])
        found = [effect[name] for name in ("delta", "low", "high", "p")]
        assert found == pytest.approx(reference(*compared, [compared], d.mean(0)))
        assert effect["verdict"] == verdict
    assert [cells[name]["n"] for name in ("overall", "site=x", "site=y")] == [160, 120, 40]
    worst = by(result.worst_strata.filter("role = 'worst'"), "version")
    assert worst["bad"]["stratum"] == "site=y"
    assert worst["bad"]["point"] == pytest.approx(own[:, np.array(sites) == "y"].mean())


def test_a_thin_cell_counts_each_holdout_row_once_and_gets_no_verdict():
    table, checks = flagged(200, bad=set(range(30)))

    def hook(train, *, seed, holdout, variant):
        return {"id": holdout["id"], "correct": [variant == "bad"] * len(holdout)}

    holdout = {"share": 0.2, "by": "site"}
    result = assay.Ablation(table, checks, "id", evaluate=hook, holdout=holdout, by="site").run()
    cells = by(result.stratum_effects, "stratum")
    assert (cells["site=x"]["verdict"], cells["site=y"]["verdict"]) == ("helps", None)
    cells = by(result.worst_strata.filter("version = 'bad'"), "stratum")
    assert [(c["n"], c["k"], c["role"]) for c in cells.values()] == [
        (30, 30, "worst"),
        (10, 10, "excluded"),
    ]
