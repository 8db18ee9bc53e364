import subprocess
import sys

import pytest

from assay.io.sources import opened


@pytest.fixture
def read():
    """A source's columns, as lists of values in input order."""

    def columns(source, con=None):
        with opened(source, con) as table:
            rows = table.session.rows(table.in_order(lambda sql: f"from {sql}"))
            return {name: [row[name] for row in rows] for name in table.columns}

    return columns


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def start(tmp_path):
    """Start `assay` as a process of its own, after some lines of Python."""
    started = []

    def process(*arguments, before="", **settings):
        code = f"{before}\nfrom assay.cli import main\nmain()"
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **settings}
        command = [sys.executable, "-c", code, *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, text=True, **settings))
        return started[-1]

    yield process
    for process in started:
        with process:
            process.kill()
