"""A scratch dbt project that has this checkout installed, run by real dbt."""

import contextlib
import os
import secrets
import shutil
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]

os.environ["DO_NOT_TRACK"] = "1"


class DbtFailed(Exception):
    """dbt's messages for all that went wrong."""


class Project:
    def __init__(self, folder, engine):
        """Use the project in `folder`, or start one there. It builds in a schema of its own."""
        self.folder = folder
        self.engine = engine
        self.schema = f"s{secrets.token_hex(4)}"
        if not (folder / "dbt_project.yml").exists():
            self.configure()
            (folder / "dbt_packages").mkdir()
            (folder / "dbt_packages" / "assay").symlink_to(ROOT)
        profile = yaml.safe_load((folder / "dbt_project.yml").read_text())["profile"]
        output = engine.profile | {"schema": self.schema, "threads": 2}
        self.write("profiles.yml", {profile: {"target": "test", "outputs": {"test": output}}})

    def configure(self, **variables):
        models = (
            {"shop": {"+materialized": "table"}} if any(self.folder.glob("models/*.sql")) else {}
        )
        project = {"name": "shop", "profile": "shop", "vars": variables, "models": models}
        self.write("dbt_project.yml", project)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        path.write_text(text, encoding="utf-8")

    def attempt(self, *command):
        """What dbt returns for a command, in which single nodes may have failed."""
        from dbt.cli.main import dbtRunner
        from dbt_common.tests import enable_test_caching

        # Otherwise each project spends seconds on parsing the same macros.
        enable_test_caching()
        quiet = ["--log-level", "none", "--log-level-file", "none"]
        with contextlib.chdir(self.folder):
            outcome = dbtRunner().invoke([*command, *quiet])
        if outcome.exception:
            error = outcome.exception
            raise DbtFailed(f"{error}\n{error.__context__ or ''}") from error
        return outcome.result

    def dbt(self, *command):
        """The same, but any failure or warning raises."""
        result = self.attempt(*command, "--warn-error")
        failures = [
            f"{node.node.name}: {node.message}"
            for node in getattr(result, "results", [])
            if node.status in ("error", "fail")
        ]
        if failures:
            raise DbtFailed("\n".join(failures))
        return result

    def table(self, name):
        """A built table's column names and rows."""
        return self.engine.query(f"select * from {self.schema}.{name}")

    def records(self, name, **wanted):
        """Its rows as mappings, where they have the `wanted` values."""
        columns, rows = self.table(name)
        records = [dict(zip(columns, row, strict=True)) for row in rows]
        return [record for record in records if wanted.items() <= record.items()]


def published(folder):
    """A git repository of the package as it stands, committed or not."""
    for name in "macros", "models", "python":
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "dbt_project.yml", "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=assay", "-c", "user.email=assay@example.com"]
    for command in "init -b main", "add .", "commit --no-gpg-sign -m assay", "tag release":
        subprocess.run([*git, *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


def copy_of(name, folder):
    """A copy of one of the repository's dbt projects, among links to the rest of the checkout."""
    for shared in "dbt_project.yml", "macros", "models", "examples/flights":
        (folder / shared).parent.mkdir(exist_ok=True)
        (folder / shared).symlink_to(ROOT / shared)
    litter = shutil.ignore_patterns(*(ROOT / ".gitignore").read_text().replace("/", "").split())
    return shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=litter)
