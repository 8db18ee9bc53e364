import os

import pytest
from tests.engines.engines import CHOSEN, started

# On tables this small, the JVM's optimising compiler costs more time than it saves.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")


@pytest.fixture(scope="session", params=CHOSEN)
def engine(request):
    with started(request.param) as running:
        yield running
