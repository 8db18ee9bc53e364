import os

import pytest
from tests.engines.engines import CHOSEN, VARIANTS, started

# On tables this small, the JVM's optimising compiler costs more time than it saves.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")

FOR_VARIANTS = ("test_cases.py", "test_conformance.py")


@pytest.fixture(scope="session", params=CHOSEN)
def engine(request):
    with started(request.param) as running:
        yield running


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup` one worker starts an engine, and runs all of its tests."""
    for item in list(items):
        if item.get_closest_marker("engines"):
            name = item.callspec.params.get("engine") if hasattr(item, "callspec") else None
            item.add_marker(pytest.mark.xdist_group(name or item.path.stem))
            if name in VARIANTS and item.path.name not in FOR_VARIANTS:
                items.remove(item)
