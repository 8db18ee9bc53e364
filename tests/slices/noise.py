"""How often the search lists a slice. `python -m tests.slices.noise` prints the manual's table."""

import numpy as np
import pyarrow as pa

from assay.runtime.macros import call, render, typed
from assay.runtime.session import Session

# Each draws values in which no slice has a higher mean than the rest.
NOISE = {
    "Rate of 0.5": lambda random, size, group: random.random(size) < 0.5,
    "Rate of 0.02": lambda random, size, group: random.random(size) < 0.02,
    "Rate of 0.002": lambda random, size, group: random.random(size) < 0.002,
    "Rate of 0.98": lambda random, size, group: random.random(size) < 0.98,
    "Normal": lambda random, size, group: random.normal(size=size),
    "Lognormal, sigma 2": lambda random, size, group: random.lognormal(0, 2, size),
    "The same, negated": lambda random, size, group: -random.lognormal(0, 2, size),
    "Cauchy": lambda random, size, group: random.standard_cauchy(size),
    "98% zeros, else 1 or -1": lambda random, size, group: random.choice(
        [-1.0, 0.0, 1.0], size, p=[0.01, 0.98, 0.01]
    ),
    "One group varies five times as much": lambda random, size, group: (
        random.normal(size=size) * np.where(group, 5, 1)
    ),
}


def features(random, rows):
    """With 200 rows most single values are near min_n, and with 1,000 most pairs."""
    columns = {f"text_{k}": random.integers(0, k, rows).astype(str) for k in (2, 5, 6)}
    columns["many"] = random.integers(0, 100, rows).astype(str)
    return columns | {"x": random.normal(size=rows), "y": random.lognormal(size=rows)}


def share_listed(noise, rows, studies, seed=0):
    """Each study is a family of its own, so that one query holds them all."""
    random = np.random.default_rng(seed)
    columns = features(random, rows)
    values = NOISE[noise](random, (studies, rows), columns["text_5"] == "0")
    is_rate = values.dtype == bool
    observed = {
        "assay_family": np.repeat(np.arange(studies), rows),
        "assay_row": np.tile(np.arange(rows), studies),
        "assay_x": values.ravel().astype(float),
    }
    with Session() as session:
        table = session.register(pa.table(columns | {"assay_row": np.arange(rows)}))
        types = call("_column_types", typed(table, session.columns(f"from {table}")))
        searched = call("_slice_columns", list(columns), types, [], "noise")
        search = render(
            "_slice_search", "cut", "observed", searched, 2, 30, not is_rate, pool="assay_family"
        )
        (found,) = session.rows(
            f"with cut as (select assay_row, {render('_slice_values', searched)} from {table}),"
            f" observed as (select *, {is_rate} as assay_is_rate"
            f" from {session.register(pa.table(observed))} join cut using (assay_row)),\n{search}"
            " select count(distinct assay_family) as studies from assay_slices"
        )
    return found["studies"] / studies


if __name__ == "__main__":
    print("| Values | 200 rows | 1,000 rows |\n|---|---|---|")
    for name in NOISE:
        shares = (f"{share_listed(name, rows, 400):.1%}" for rows in (200, 1000))
        print(f"| {name} |", " | ".join(shares), "|", flush=True)
