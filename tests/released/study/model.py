"""A hook whose results the release 0.1.0 stored. An edit to this file would make them stale."""

import pyarrow as pa
import pyarrow.compute as pc


def evaluate(train, *, seed, holdout):
    guess = pc.mean(train["reading"]).as_py() + seed / 100
    error = pc.abs(pc.subtract(holdout["reading"], guess))
    return pa.table({"id": holdout["id"], "error": error})
