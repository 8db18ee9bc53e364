"""Fixtures for every test folder."""

import json
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from assay.cli import main


@dataclass
class Finished:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run `assay` in this process, in tmp_path, and check its exit code unless `exit` is None."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ASSAY_TRACEBACK", "1")

    def run(*arguments, exit=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert exit in (None, result.exit_code), result.output
        return Finished(result.exit_code, result.stdout, result.stderr)

    return run
