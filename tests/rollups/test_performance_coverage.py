"""How often the intervals of `performance` hold the truth. docs/statistics.md gives the figures.

`TRIALS=1500 pytest -s` on this file prints them.
"""

import os

import numpy as np
import pyarrow as pa
import pytest
from tests.rollups.predictions import METRICS

import assay

TRIALS = int(os.environ.get("TRIALS", "300"))
ROWS = 100
OF_NUMBERS = ["mae", "rmse", "r2"]


def two_classes(distance, positives=20, threshold=0.5, overlooked=0, weights=0):
    """Normal scores, `distance` apart, as chances. Some positives may score like negatives."""

    def draw(random, trials):
        y = np.tile(np.arange(ROWS) < positives, trials)
        seen = y & (random.rand(len(y)) >= overlooked)
        score = random.randn(len(y)) + distance * (seen - 0.5)
        chance = 1 / (1 + np.exp(-max(distance, 0.5) * score))
        return {"y": y, "p": chance, "w": np.exp(weights * random.randn(len(y)))}

    return draw, [name for name in METRICS if name not in OF_NUMBERS], threshold


def numbers(errors):
    def draw(random, trials):
        p = 2 * random.randn(trials * ROWS)
        return {"y": p + errors(random, len(p)), "p": p, "w": np.ones(len(p))}

    return draw, OF_NUMBERS, 0.5


SIMULATIONS = {
    "AUC 0.5": two_classes(0),
    "AUC 0.76": two_classes(1),
    "AUC 0.92, 80 positives": two_classes(2, positives=80),
    "AUC 0.98": two_classes(3),
    "AUC 0.998": two_classes(4),
    "AUC 0.9998": two_classes(5),
    "AUC 0.97, 5% of positives overlooked": two_classes(4, overlooked=0.05),
    "Precision 0.2, threshold 0.1": two_classes(0.5, threshold=0.1),
    "Recall 0.05, threshold 0.9": two_classes(1, threshold=0.9),
    "AUC 0.92, log-normal weights": two_classes(2, weights=1),
    "Normal errors": numbers(lambda random, n: random.randn(n)),
    "Errors from t with 5 degrees of freedom": numbers(lambda random, n: random.standard_t(5, n)),
    "Log-normal errors": numbers(lambda random, n: random.lognormal(size=n) - 1),
}


@pytest.mark.parametrize("name", SIMULATIONS)
def test_intervals_cover(name):
    draw, metrics, threshold = SIMULATIONS[name]
    random = np.random.RandomState(0)
    options = {"metrics": metrics, "threshold": threshold}
    population = assay.performance(pa.table(draw(random, 3 * TRIALS)), "y", "p", **options)
    truth = dict(population.select("metric, point").fetchall())
    samples = pa.table(draw(random, TRIALS) | {"trial": np.repeat(np.arange(TRIALS), ROWS)})
    cells = assay.performance(samples, "y", "p", by="trial", sets=["trial"], weight="w", **options)
    cells = cells.filter("point is not null").df()
    held = cells.metric.map(truth).between(cells.low, cells.high).groupby(cells.metric).mean()
    print(f"\n| {name} | {held.min():.1%} | {held.idxmin()} |", held.round(3).to_dict())
    assert held.min() >= 0.93 - 2 * np.sqrt(0.05 * 0.95 / TRIALS)
