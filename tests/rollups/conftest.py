import pyarrow as pa
import pytest


def _scored(metric, key, counts):
    return pa.Table.from_pylist(
        [{key: name, metric: i < k} for name, (k, n) in counts.items() for i in range(n)]
    )


@pytest.fixture
def scored():
    """Makes a table from each stratum's (successes, rows)."""
    return lambda **counts: _scored("correct", "language", counts)


@pytest.fixture
def rungs():
    return _scored("evidenced", "rung", {"hybas_entry": (0, 3682), "real_gauge": (242, 3090)})
