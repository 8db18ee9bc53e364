"""Tables, hooks and references that the ablation tests share."""

import numpy as np
import pyarrow as pa
import yaml

import assay

IN_RANGE = {"name": "in_range", "column": "reading", "between": [-10, 45]}


def sensors():
    """300 readings around 20, of which 13 are ten times too large."""
    readings = [(20 + 0.6 * (37 * i % 11 - 5)) * (10 if i % 24 == 2 else 1) for i in range(300)]
    return pa.table({"id": range(300), "sensor": ["a", "a", "b"] * 100, "reading": readings})


def distance(train, *, seed):
    return abs(np.mean(train["reading"].to_numpy()) - 20)


def sensor_study(source=None, **changes):
    settings = {"evaluate": distance, "metric": "error", "higher_is_better": False} | changes
    checks = settings.pop("checks", [IN_RANGE])
    key = settings.pop("key", "id")
    return assay.Ablation(sensors() if source is None else source, checks, key, **settings)


def flagged(n=100, **flags):
    """A table with a check per keyword, which fails the rows with those ids."""
    columns = {name: [i in rows for i in range(n)] for name, rows in flags.items()}
    table = pa.table({"id": range(n), "site": ["x", "x", "x", "y"] * (n // 4), **columns})
    return table, [{"name": name, "column": name, "eq": False} for name in flags]


def rows(relation):
    return relation.to_arrow_table().to_pylist()


def by(relation, column):
    return {row[column]: row for row in rows(relation)}


def trained_on(table, checks, strategies, **settings):
    """Each (version, seed) with the Arrow table that its hook got, and the result."""
    seen = {}

    def hook(train, *, seed, variant):
        seen[variant, seed] = train
        return len(train)

    result = strategies(assay.Ablation(table, checks, "id", evaluate=hook, **settings)).run()
    return seen, result


def removed(table, train):
    return set(table["id"].to_pylist()) - set(train["id"].to_pylist())


HOOK = """
import numpy as np

def evaluate(train, *, seed):
    return abs(np.mean(train["reading"].to_numpy()) - 20)
"""


def study_file(folder, hook=HOOK, table=None, **ablation):
    """The sensor study as files. Returns the path of study.yml."""
    import pyarrow.parquet as pq

    folder.mkdir(exist_ok=True)
    pq.write_table(sensors() if table is None else table, folder / "readings.parquet")
    (folder / "sensor_model.py").write_text(hook)
    settings = {
        "evaluate": "sensor_model:evaluate",
        "metric": "error",
        "higher_is_better": False,
        "control": {"stratified": ["sensor"]},
    }
    study = {"table": "readings.parquet", "key": "id", "checks": [IN_RANGE]}
    (folder / "study.yml").write_text(yaml.safe_dump(study | {"ablation": settings | ablation}))
    return folder / "study.yml"
