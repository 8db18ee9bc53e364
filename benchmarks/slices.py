"""weak_slices against Sliceline, on one table with a planted pair."""

import numpy as np
import pyarrow as pa
from benchmarks import measuring

import assay

COLUMNS = 12


def table(rows):
    """Half the columns are text and half numbers. One value of c1 errs more where x7 is high."""
    random = np.random.default_rng(1)
    columns = {f"c{i}": random.choice(list("abcdefgh"), rows) for i in range(COLUMNS // 2)}
    columns |= {f"x{i}": random.normal(size=rows) for i in range(COLUMNS // 2, COLUMNS)}
    planted = (columns["c1"] == "c") & (columns["x7"] > 1.2)
    return pa.table(columns | {"ok": random.random(rows) > np.where(planted, 0.6, 0.1)})


def with_assay(scores):
    (stratum, *_) = assay.weak_slices(scores, "ok").select("stratum").fetchall()[0]
    return sorted(name for name in scores.column_names if name in stratum)


def coded(scores):
    """Sliceline takes only codes. Making them is not timed, though assay's binning is."""
    codes = []
    for column in scores.drop_columns("ok").columns:
        values = column.to_numpy()
        if values.dtype == float:
            values = np.digitize(values, np.quantile(values, np.arange(1, 8) / 8))
        codes.append(np.unique(values, return_inverse=True)[1])
    return scores.column_names, np.column_stack(codes), 1.0 - scores["ok"].to_numpy()


def with_sliceline(given):
    from sliceline.slicefinder import Slicefinder

    names, codes, errors = given
    found = Slicefinder(alpha=0.99, k=10, max_l=2, min_sup=30, verbose=False).fit(codes, errors)
    return sorted(names[i] for i, code in enumerate(found.top_slices_[0]) if code is not None)


def beside_sliceline(scale):
    rows = int(300_000 * scale)
    ours = measuring.call(with_assay, planted, lambda: table(rows))
    theirs = measuring.call(with_sliceline, planted, lambda: coded(table(rows)))
    work = f"`weak_slices` in {rows:,} rows of {COLUMNS} columns"
    yield measuring.beside(work, ours, "Sliceline", theirs, 20)


def planted(names):
    if names != ["c1", "x7"]:
        raise measuring.Failed(f"the first slice is of {names}, not the planted pair")
    return [len(names)]
