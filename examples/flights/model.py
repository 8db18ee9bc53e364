"""Predicts, as a flight leaves or is cancelled, whether it will arrive on time."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.linear_model import LogisticRegression

CATEGORIES = ["carrier", "origin", "dest", "month", "hour"]


def features(flights: pa.Table, train: pa.Table) -> sparse.csr_matrix:
    """The delay in hours, whether it is missing, and a column per category seen in training."""
    delay = flights["dep_delay"]
    blocks = [np.column_stack([delay.fill_null(0).to_numpy() / 60, delay.is_null().to_numpy()])]
    for name in CATEGORIES:
        seen = train[name].unique().sort()
        codes = pc.index_in(flights[name], seen).fill_null(len(seen)).to_numpy()
        blocks.append(sparse.identity(len(seen) + 1, format="csr")[codes])
    return sparse.hstack(blocks, format="csr")


def evaluate(train: pa.Table, *, seed: int, holdout: pa.Table) -> pa.Table:
    """Train on `train`, and score each row of `holdout`."""
    model = LogisticRegression(solver="newton-cg", tol=1e-6, random_state=seed)
    model.fit(features(train, train), train["on_time"].to_numpy())
    chance = model.predict_proba(features(holdout, train))[:, 1]
    correct = (chance >= 0.5) == holdout["on_time"].to_numpy()
    return pa.table({"flight_id": holdout["flight_id"], "correct": correct})
