"""The `assay` command."""

from importlib import import_module
from typing import Any

import click

from assay.errors import AssayError

# A command's module is imported only when it runs. Its function has the command's name.
_MODULES = {
    "check": "checks",
    "sample": "sampling",
    "split": "sampling",
    "folds": "sampling",
    "quotas": "sampling",
    "rollup": "rollups",
    "worst": "rollups",
    "compare": "comparisons",
    "calibration": "comparisons",
    "replicate-spread": "comparisons",
    "changed-items": "comparisons",
    "grade": "grading",
    "ablate": "ablation",
    "check-determinism": "ablation",
    "export": "ablation",
    "load-results": "ablation",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"assay.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AssayError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands)
@click.version_option(package_name="dbt-assay")
def main() -> None:
    """Find out which data checks matter to your model, and for whom."""
