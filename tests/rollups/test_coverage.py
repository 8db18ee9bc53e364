"""Seeded trials of how often intervals hold the truth. docs/statistics.md gives the figures."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

import assay

TRIALS = 4000
DOCS = Path(__file__).parents[2] / "docs/statistics.md"


def table(values):
    """From an array with the axes trial, then item, then perhaps replicate."""
    trial, item, *_ = (axis.ravel() for axis in np.indices(values.shape))
    return pa.table({"trial": trial, "item": item, "x": values.ravel()})


def rate(random, p, n):
    return assay.rollup(table(random.rand(TRIALS, n) < p), "x", within="trial"), p


def clustered_rate(random, unit):
    chance = random.beta(1.4, 0.6, (TRIALS, 30, 1))
    answers = table(random.rand(TRIALS, 30, 10) < chance)
    return assay.rollup(answers, "x", unit=unit, within="trial"), 0.7


def mean(random, distribution, n, truth):
    values = getattr(random, distribution)(size=(TRIALS, n))
    return assay.rollup(table(values), means="x", within="trial"), truth


def paired(old, new, **metric):
    result = assay.compare(table(old), table(new), ["trial", "item"], by="trial", **metric)
    return result.filter("trial is not null")


def paired_rate(random, n, gain, loss):
    draw = random.rand(TRIALS, n)
    return paired(draw >= gain, draw < 1 - loss, rates="x"), gain - loss


def paired_mean(random, n):
    difficulty = random.exponential(size=(TRIALS, n))
    old, new = difficulty + random.normal(0, 0.5, (2, TRIALS, n))
    return paired(old, new + 0.2, means="x"), 0.2


def worst_of(values, widened=True, **metric):
    cells = assay.rollup(table(values), by="item", sets=["item"], within="trial", **metric)
    if widened:
        return assay.worst_stratum(cells, "x", "item", 30, True, within="trial").filter(
            "role = 'worst'"
        )
    return cells.aggregate("trial, arg_min(low, point) as low, arg_min(high, point) as high")


def worst_rate(random, p, n, widened=True, cells=10):
    return worst_of(random.rand(TRIALS, cells, n) < p, widened, rates="x"), p


def weighted(random, n, spread, kind, link=0):
    """Log-normal weights. `link` ties the values to them, so that the weights move the truth."""
    heft, noise = random.randn(2, TRIALS, n)
    values, truth = link * heft + noise, link * spread
    if kind == "exponential":
        values, truth = -np.log(stats.norm.cdf(noise)), 1
    elif kind != "normal":
        values, truth = values < truth + np.hypot(link, 1) * stats.norm.ppf(kind), kind
    rows = table(values).append_column("w", pa.array(np.exp(spread * heft).ravel()))
    metric = {"means" if isinstance(kind, str) else "rates": "x"}
    return assay.rollup(rows, **metric, within="trial", weight="w"), truth


def worst_mean(random, n):
    return worst_of(random.randn(TRIALS, 10, n), means="x"), 0


# A row of the docs' table, its simulation, and the range in which its coverage must lie.
SIMULATIONS = [
    ("Rate 0.5, n = 30", rate, (0.5, 30), (94, 97)),
    ("Rate 0.9, n = 50", rate, (0.9, 50), (94, 98)),
    ("Rate 0.02, n = 200", rate, (0.02, 200), (92, 97)),
    ("Rate 0.7, 30 units of 10 rows", clustered_rate, ("item",), (94, 97)),
    ("The same without `unit`", clustered_rate, (None,), (0, 75)),
    ("Mean, normal, n = 10", mean, ("normal", 10, 0), (94, 96)),
    ("Mean, exponential, n = 10", mean, ("exponential", 10, 1), (90, 96)),
    ("Mean, exponential, n = 100", mean, ("exponential", 100, 1), (94, 96)),
    ("Mean, log-normal, n = 30", mean, ("lognormal", 30, np.exp(0.5)), (89, 96)),
    ("Weighted rate 0.5, n = 100", weighted, (100, 1, 0.5), (93, 100)),
    ("Weighted rate 0.02, n = 100", weighted, (100, 1, 0.02), (93, 100)),
    ("Weighted rate 0.9, n = 100, very skewed weights", weighted, (100, 2, 0.9), (93, 100)),
    ("Weighted mean, exponential, n = 30", weighted, (30, 1, "exponential"), (93, 100)),
    (
        "Weighted mean, n = 100, weights tied to values",
        weighted,
        (100, 1, "normal", 0.5),
        (93, 100),
    ),
    (
        "Weighted rate 0.25, n = 200, weights tied to values",
        weighted,
        (200, 1, 0.25, -1),
        (93, 100),
    ),
    ("The same with very skewed weights", weighted, (200, 2, 0.25, -1), (80, 100)),
    ("Paired rates, n = 50, 10% gain, 4% lose", paired_rate, (50, 0.1, 0.04), (94, 98)),
    ("Paired rates, n = 30, 2% gain, none lose", paired_rate, (30, 0.02, 0), (95, 100)),
    ("Paired means, n = 20", paired_mean, (20,), (94, 96)),
    ("Worst of ten equal rates 0.5, n = 30 each", worst_rate, (0.5, 30), (95, 100)),
    ("Worst of ten equal rates 0.8, n = 100 each", worst_rate, (0.8, 100), (95, 100)),
    ("The same, not widened", worst_rate, (0.8, 100, False), (0, 85)),
    ("Worst of ten equal rates 0.8, n = 50 each", worst_rate, (0.8, 50), (93, 100)),
    ("Worst of ten equal rates 0.95, n = 30 each", worst_rate, (0.95, 30), (93, 100)),
    ("Worst of ten equal rates 0.99, n = 30 each", worst_rate, (0.99, 30), (93, 100)),
    ("Worst of ten equal rates 0.998, n = 50 each", worst_rate, (0.998, 50), (93, 100)),
    ("Worst of 50 equal rates 0.998, n = 30 each", worst_rate, (0.998, 30, True, 50), (93, 100)),
    ("Worst of 50 equal rates 0.777, n = 50 each", worst_rate, (0.777, 50, True, 50), (93, 100)),
    ("Worst of ten equal normal means, n = 50 each", worst_mean, (50,), (95, 100)),
]


@pytest.mark.parametrize(("name", "simulate", "arguments", "bounds"), SIMULATIONS)
def test_coverage_is_as_documented(name, simulate, arguments, bounds):
    # Unlike NumPy's newer generators, this one promises the same stream in every version.
    intervals, truth = simulate(np.random.RandomState(0), *arguments)
    limits = intervals.select("low, high").fetchall()
    coverage = 100 * sum(low <= truth <= high for low, high in limits) / TRIALS
    assert len(limits) == TRIALS
    assert bounds[0] <= coverage <= bounds[1]
    assert f"| {name} | {coverage:.1f}% |" in DOCS.read_text(encoding="utf-8")
