import pytest
from tests.engines.engines import CHOSEN, started


@pytest.fixture(scope="session", params=CHOSEN)
def engine(request):
    with started(request.param) as running:
        yield running
