import os

import pytest
from tests.engines.engines import CHOSEN, VARIANTS, started

# On tables this small, the JVM's optimising compiler costs more time than it saves.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m")


@pytest.fixture(scope="session", params=CHOSEN)
def engine(request):
    with started(request.param) as running:
        yield running


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(*engines): left out for every other engine")
    config.addinivalue_line("markers", "on_variants: also runs on an engine with other settings")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup` one worker starts an engine, and runs all of its tests."""
    for item in list(items):
        if item.get_closest_marker("engines"):
            name = item.callspec.params.get("engine") if hasattr(item, "callspec") else None
            item.add_marker(pytest.mark.xdist_group(name or item.path.stem))
            is_left_out = any(name not in only.args for only in item.iter_markers("only_on"))
            if is_left_out or (name in VARIANTS and not item.get_closest_marker("on_variants")):
                items.remove(item)
