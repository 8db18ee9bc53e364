"""`assay suggest`."""

from pathlib import Path

import click

from assay.api.suggest import suggested_checks
from assay.cli.invocation import Invocation, table_command
from assay.cli.terminal import say, say_lines
from assay.io.yaml_files import to_yaml
from assay.runtime.errors import AssayError

_HEADING = "Suggested by assay, the surest first. Delete what is right as it stands."


@table_command(without=["out", "format", "sql"])
@click.argument("data")
@click.option("--target", metavar="COLUMN", help="What a model predicts. It is never repaired.")
@click.option("--key", multiple=True, metavar="COLUMN", help="Identifies a row. Repeatable.")
@click.option(
    "--out",
    "file",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the checks to a .yml file instead of printing them.",
)
def suggest(
    run: Invocation, data: str, target: str | None, key: tuple[str, ...], file: Path | None
) -> None:
    """Suggest checks for a table, with their likely repairs."""
    if file and file.suffix.lower() not in (".yml", ".yaml"):
        raise AssayError(f"checks are written as YAML. End {file} with .yml.")
    checks = suggested_checks(run.open(data), target, key)
    text = to_yaml({"key": list(key)} | {"checks": checks} if key else {"checks": checks}, _HEADING)
    if not file:
        say_lines(text.removesuffix("\n"))
    else:
        run.write_text(text, file)
        for check in checks:
            say(f"{check['name']}: {check['description']}")
    if not checks:
        say("Found nothing to suggest.", err=True)
