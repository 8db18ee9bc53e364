"""A scratch dbt project that has this checkout installed, run by real dbt."""

import contextlib
import os
import secrets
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

        quiet = ["--log-level", "none", "--log-level-file", "none"]
        with contextlib.chdir(self.folder):
            outcome = dbtRunner().invoke([*command, *quiet])
        if outcome.exception:
            raise DbtFailed(str(outcome.exception)) from outcome.exception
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

    def records(self, name):
        columns, rows = self.table(name)
        return [dict(zip(columns, row, strict=True)) for row in rows]
