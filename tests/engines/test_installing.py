"""Installed outside the checkout, the command runs a study with no dbt."""

import shutil
import subprocess
import sys

import pytest
from tests.engines.project import ROOT, published

pytestmark = pytest.mark.engines


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_from_a_wheel_and_from_git(tmp_path):
    repository = published(tmp_path / "repository")
    study = shutil.copytree(ROOT / "examples" / "flights", tmp_path / "flights")
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "venv", programs.parent, cwd=tmp_path)
    run(programs / "pip", "wheel", "--no-deps", repository, cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")

    for requirement in f"{wheel}[ml]", f"git+{repository.as_uri()}":
        run(programs / "pip", "install", "--no-compile", requirement, cwd=tmp_path)
        assert "dbt-core" not in run(programs / "pip", "list", cwd=tmp_path).replace("_", "-")
        printed = run(programs / "assay", "ablate", "study.yml", cwd=study)
        assert "helps" in printed
        assert "hurts" in printed
        run(programs / "pip", "uninstall", "--yes", "dbt-assay", cwd=tmp_path)
