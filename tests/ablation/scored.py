"""Tables of scores and versions made by hand, and the macros that judge them."""

import duckdb
import numpy as np
import pyarrow as pa
from tests.ablation.worlds import arrow, version_row

from assay.runtime.macros import render

SCORES = pa.schema(
    {
        "version": pa.string(),
        "repeat": pa.int64(),
        "fold": pa.int64(),
        "metric": pa.string(),
        "assay_row": pa.int64(),
        "value": pa.float64(),
        "label": pa.string(),
    }
)


def plan(sizes, *others):
    """The full table, and for each check in `sizes` its variant and its control `not_<name>`."""
    rows = [version_row("full", 0)]
    for name, size in sizes.items():
        rows += [version_row(name, 0, size, f"not_{name}"), version_row(f"not_{name}", 0, size)]
    listed = [row | {"place": place} for place, row in enumerate([*rows, *others], 1)]
    return arrow(listed, pa.string())


def repair(name, check, **others):
    own = {"action": "repair", "n_repaired": 50, "decides": check, "chance_from": f"not_{check}"}
    return version_row(name, 0, 0, "full", **own | others)


def bare(by_version, metric="accuracy", fold=None):
    """From each version's number in each repeat."""
    rows = [
        {"version": version, "repeat": repeat, "fold": fold, "metric": metric, "value": value}
        for version, values in by_version.items()
        for repeat, value in enumerate(values)
    ]
    return pa.Table.from_pylist(rows, SCORES)


def by_row(by_version, metric="prediction"):
    """From each version's array of repeats by rows. Texts are labels."""
    tables = []
    for version, values in by_version.items():
        repeat, row = np.indices(values.shape).reshape(2, -1)
        nothing, flat = [None] * values.size, values.ravel()
        given = [nothing, flat] if values.dtype.kind == "U" else [flat.astype(float), nothing]
        columns = [[version] * values.size, repeat, nothing, [metric] * values.size, row, *given]
        tables.append(pa.table(columns, schema=SCORES))
    return pa.concat_tables(tables)


def held(**columns):
    return pa.table({"assay_row": range(len(next(iter(columns.values())))), **columns})


def measures(*names):
    return [
        {"name": name, "measure": name.removeprefix("neg_"), "sign": -1 if "neg_" in name else 1}
        for name in names
    ]


def query(sql, **tables):
    with duckdb.connect(config={"threads": 1}) as con:
        for name, table in tables.items():
            if table is not None:
                con.register(name, pa.concat_tables(table) if isinstance(table, list) else table)
        return con.sql(sql).to_arrow_table()


def result(macro, scores, versions, holdout, study, *others, **tables):
    """The table that a macro gives for these scores, or for a list of tables of them."""
    sql = render(macro, "scores", "versions", holdout and "holdout", study, *others)
    return query(sql, scores=scores, versions=versions, holdout=holdout, **tables)


def keyed(table, *columns):
    """Its rows, by the value of one column or by those of several."""
    rows = table.to_pylist()
    keys = [tuple(row[column] for column in columns) for row in rows]
    assert len(set(keys)) == len(keys)
    return {key if len(key) > 1 else key[0]: row for key, row in zip(keys, rows, strict=True)}
