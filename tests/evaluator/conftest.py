import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True)
def one_thread():
    """OpenMP's threads spin against each other on a busy machine."""
    with threadpool_limits(1):
        yield
