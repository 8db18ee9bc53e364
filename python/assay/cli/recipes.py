"""`assay apply`."""

from pathlib import Path

import click

from assay.api.recipes import Cleaning
from assay.cli.invocation import Invocation, table_command
from assay.cli.terminal import say
from assay.runtime.macros import call


@table_command(without=["sql"])
@click.argument("data")
@click.option(
    "--recipe",
    "file",
    type=click.Path(path_type=Path, dir_okay=False),
    required=True,
    help="The recipe.yml that a study wrote.",
)
@click.option("--serving", is_flag=True, help="Repair the features only, and remove no row.")
def apply(run: Invocation, data: str, file: Path, serving: bool) -> None:
    """Clean a table by a recipe, and say what was changed and removed."""
    recipe = run.read_yaml(file)
    cleaning = Cleaning.of(run.open(data), recipe, serving, file.parent)
    run.check_outputs()
    counts = cleaning.counts()
    repaired = [step["column"] for step in cleaning.recipe["checks"] if step["action"] == "repair"]
    run.emit(Cleaning(run.pass_on(cleaning.table, changed=repaired), cleaning.recipe).sql())
    for number, step in enumerate(cleaning.recipe["checks"], 1):
        rows = _rows(counts[f"rows_{number}"])
        if step["action"] == "remove":
            say(f"{step['name']}: removed {rows}", err=True)
        else:
            repair = call("_recipe_repair", step)
            say(f"{step['name']}: {repair['description']} in {rows}", err=True)
    if not cleaning.recipe["checks"]:
        say(f"The recipe changes nothing{' when serving' if serving else ''}.", err=True)
    say(f"Kept {counts['n'] - counts['removed']:,} of {_rows(counts['n'])}.", err=True)


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"
