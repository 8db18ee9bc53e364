import numpy as np


def rows(n=300):
    random = np.random.default_rng(0)
    x = random.normal(size=n)
    site = random.choice(["a", "b", "c"], n)
    return {
        "id": np.arange(n),
        "x": x,
        "site": site,
        "amount": 3 * x + 10 * (site == "b") + random.normal(size=n) + 20,
        "label": x + random.normal(size=n) > 0,
        "grade": np.digitize(x + random.normal(size=n), [-0.5, 0.5]),
    }
