"""Seeded simulations. Holm's families are metrics, so each metric is a study of its own."""

import numpy as np
import pyarrow as pa
import pytest
from tests.ablation.studies import rows, sensor_study, sensors
from tests.ablation.worlds import Setting, World, judged, judged_by_own_controls

import assay

STUDIES = 400


def worlds(n_rows, n_studies):
    """A table whose checks flag rows that have nothing to do with each study's own outcomes."""
    outcomes = np.random.default_rng(0).normal(size=(n_rows, n_studies))
    ids = np.arange(n_rows)
    table = pa.table({"id": ids, "site": ids % 3})
    checks = [{"name": f"one_in_{k}", "expr": f"id % {k} <> 1"} for k in (7, 11, 23)]
    return table, checks, outcomes


def share_with_verdict(relation, column="verdict"):
    found = {row["metric"] for row in rows(relation) if row[column] in ("helps", "hurts")}
    share = len(found) / len({row["metric"] for row in rows(relation)})
    print(f"\n{column}: {share:.1%}")
    return share


@pytest.mark.parametrize(("repeats", "training_noise"), [(5, 0), (20, 0.01)])
def test_random_rows_seldom_get_a_verdict_and_a_planted_fault_does(repeats, training_noise):
    table, checks, outcomes = worlds(1000, STUDIES)

    def hook(train, *, seed, variant):
        ids = train["id"].to_numpy()
        noise = np.random.default_rng([seed, *variant.encode()]).normal(size=STUDIES)
        scores = outcomes[ids].mean(axis=0) + training_noise * noise
        planted = scores[0] - 5 * np.mean(ids % 11 == 1)
        return {"planted": planted} | {f"m{i}": score for i, score in enumerate(scores)}

    effects = (
        assay.Ablation(table, checks, "id", evaluate=hook, repeats=repeats, higher_is_better=True)
        .run()
        .effects
    )
    placebos = effects.filter("metric <> 'planted'")
    assert share_with_verdict(placebos) <= 0.06
    assert (
        rows(effects.filter("metric = 'planted' and variant = 'one_in_11'"))[0]["verdict"]
        == "helps"
    )
    paired = placebos.select("metric, if(paired_p_adjusted < 0.05, 'helps', '') as paired")
    assert share_with_verdict(paired, "paired") > 0.1


def test_any_verdict_in_any_cell_is_rare():
    table, checks, outcomes = worlds(600, 100)

    def hook(train, *, seed, holdout):
        ids, held = train["id"].to_numpy(), holdout["id"].to_numpy()
        means = np.array([outcomes[ids[ids % 3 == site]].mean(axis=0) for site in range(3)])
        errors = (outcomes[held] - means[held % 3]) ** 2
        return {"id": held} | {f"m{i}": column for i, column in enumerate(errors.T)}

    holdout = {"share": 0.2, "by": "site"}
    result = assay.Ablation(
        table, checks, "id", evaluate=hook, holdout=holdout, by="site", higher_is_better=False
    ).run()
    assert share_with_verdict(result.stratum_effects) <= 0.05


@pytest.mark.parametrize(("repeats", "least"), [(5, 0.65), (10, 0.9)])
def test_power_on_the_sensors_with_a_noisy_model(repeats, least):
    def hook(train, *, seed):
        readings = train["reading"].to_numpy()
        samples = np.random.default_rng(seed).choice(readings, (STUDIES, len(readings)))
        return {f"m{i}": abs(mean - 20) for i, mean in enumerate(samples.mean(axis=1))}

    study = sensor_study(
        evaluate=hook, metric=None, repeats=repeats, control=assay.Stratified("sensor")
    )
    assert share_with_verdict(study.run().effects) >= least


@pytest.mark.parametrize(("kind", "metric"), [("class", "accuracy"), ("number", "mse")])
def test_twenty_small_placebos_seldom_get_a_verdict_on_a_fixed_test(kind, metric):
    """The hardest cells of benchmarks/verdicts.py, which has the whole grid."""
    placebos = [World(seed, kind, 20) for seed in range(100)]
    setting = Setting("table", "bare", metric)
    assert judged_by_own_controls(placebos, setting).any_found.mean() > 0.2
    for auto in (False, True):
        # 5%, and two standard errors of 100 studies.
        assert judged(placebos, [setting], auto).any_found.mean() <= 0.09


@pytest.mark.parametrize(("noise", "most"), [(0, 205 / 3), (0.005, 205 / 2)])
def test_auto_finds_a_fault_as_often_in_fewer_trainings(noise, most):
    faults = [World(seed, "class", 20, noise=noise, planted=True) for seed in range(30)]
    setting = Setting("table", "bare", "auc")
    outcome = judged(faults, [setting], auto=True)
    assert outcome.first_found.mean() >= judged_by_own_controls(faults, setting).first_found.mean()
    assert outcome.trainings.mean() <= most


class NoisySensors(World):
    """The sensors' study, scored by how far a bootstrap mean is from 20."""

    def __init__(self, seed):
        self.seed, self.design, self.noise, self.scored = seed, "one", 1, []
        self.readings = sensors()["reading"].to_numpy()
        self.flagged = [np.flatnonzero(self.readings > 45)]

    def scores(self, version, repeats, metric, cell):
        errors = []
        for repeat in range(repeats):
            drawn = np.random.default_rng([self.seed, repeat, 1]).choice(300, 13, replace=False)
            kept = np.delete(self.readings, [drawn[:0], self.flagged[0], drawn][version])
            sample = np.random.default_rng([self.seed, repeat]).choice(kept, len(kept))
            errors.append(abs(sample.mean() - 20))
        return np.array(errors), None


def test_auto_finds_the_sensors_fault_with_a_noisy_model():
    worlds = [NoisySensors(seed) for seed in range(STUDIES)]
    outcome = judged(worlds, [Setting("table", "bare", "error")], auto=True)
    print(f"\nfound: {outcome.first_found.mean():.1%} in {outcome.trainings.mean():.0f} trainings")
    assert outcome.first_found.mean() >= 0.95
