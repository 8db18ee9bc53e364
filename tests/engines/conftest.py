import os

import pytest
from tests.engines.engines import ENGINES, started


@pytest.fixture(scope="session", params=os.environ.get("ENGINES", ",".join(ENGINES)).split(","))
def engine(request):
    with started(request.param) as running:
        yield running
