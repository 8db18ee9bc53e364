"""On fresh rows, the suggested repairs win back nearly all that the true repair would."""

import numpy as np
import pyarrow as pa
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

import assay

TRAINING = 2000
SHAPES = {
    "normal": lambda rng, n: rng.normal(50, 10, n),
    "centred": lambda rng, n: rng.normal(0, 1, n),
    "uniform": lambda rng, n: rng.uniform(0, 100, n),
    "skewed": lambda rng, n: rng.lognormal(3, 0.5, n),
}
# Each gives the spoiled values, and what the true repair makes of them.
FAULTS = {
    "placeholder": lambda x, rng: (np.full_like(x, 9999), np.nan),
    "slip": lambda x, rng: (x * 1000, x),
    "outlier": lambda x, rng: (x + x.std() * rng.uniform(20, 50, len(x)), np.nan),
}


def errors(features, y):
    """The mean squared error on half of the other rows, to choose by, and on the rest."""
    model = make_pipeline(SimpleImputer(strategy="median"), LinearRegression())
    model.fit(features[:TRAINING], y[:TRAINING])
    squares = (model.predict(features[TRAINING:]) - y[TRAINING:]) ** 2
    return squares[::2].mean(), squares[1::2].mean()


def won_back(fault, seed):
    rng = np.random.default_rng(seed)
    true = np.column_stack([draw(rng, 3 * TRAINING) for draw in SHAPES.values()])
    y = (true / true.std(axis=0)).sum(axis=1) + rng.normal(0, 0.5, len(true))
    dirty = true.copy()
    for column in range(len(SHAPES)):
        rows = rng.random(len(true)) < 0.05
        dirty[rows, column], true[rows, column] = FAULTS[fault](true[rows, column], rng)
    table = pa.table(dict(zip(SHAPES, dirty.T, strict=True)))

    def cleaned(steps):
        result = assay.apply(table, {"format": 1, "checks": steps}, serving=True)
        return errors(np.column_stack(list(result.to_arrow_table().columns)), y)

    steps = []
    for check in assay.suggest(table.slice(0, TRAINING)):
        repairs = [repair for repair in check["repair"] if repair != "median"]
        options = [[*steps, check | {"action": "repair", "repair": repair}] for repair in repairs]
        steps = min([steps, *options], key=lambda option: cleaned(option)[0])
    untouched = errors(dirty, y)[1]
    return (untouched - cleaned(steps)[1]) / (untouched - errors(true, y)[1])


@pytest.mark.parametrize("fault", FAULTS)
def test_suggested_repairs_win_back_most_of_the_loss(fault):
    assert won_back(fault, seed=0) >= 0.9
