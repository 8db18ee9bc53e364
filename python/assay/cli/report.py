"""`assay report`."""

from pathlib import Path

import click

from assay.cli.invocation import Invocation, table_command
from assay.cli.terminal import say
from assay.io.postgres import is_address
from assay.runtime.errors import AssayError

_file = click.Path(dir_okay=False, path_type=Path)


@table_command(without=["format", "out", "sql"])
@click.argument("source")
@click.option("--study", help="Which study, if dbt built several.")
@click.option("--schema", help="Where assay's tables are, if several schemas have them.")
@click.option("--metric", help="The metric for the advice.  [default: the study's]")
@click.option(
    "--out", "page", type=_file, default="report.html", show_default=True, help="The page."
)
@click.option("--recipe", type=_file, help="Also write the decisions as a recipe.")
def report(
    run: Invocation,
    source: str,
    study: str | None,
    schema: str | None,
    metric: str | None,
    page: Path,
    recipe: Path | None,
) -> None:
    """Write the HTML report from a study's stored tables. Nothing is trained.

    SOURCE is dbt's DuckDB file, a PostgreSQL address, or a folder: of the assay_ tables as
    exported from any engine, or one that `assay ablate --out` wrote.
    """
    from assay.ablation import warehouse
    from assay.ablation.result import RECIPE_HEADING
    from assay.ablation.stored import StoredStudy
    from assay.io.yaml_files import to_yaml
    from assay.reports.ablation import ablation_page

    if is_address(source):
        readers = warehouse.in_postgres(source, schema)
    elif Path(source).is_dir():
        readers = warehouse.in_folder(run.session, Path(source), run.open_output)
    elif Path(source).is_file():
        readers = warehouse.in_duckdb(run.session, Path(source), schema)
    else:
        raise AssayError(f"there is no {source}. Name a DuckDB file, an address or a folder.")
    try:
        stored = StoredStudy(run.session, readers, study)
        findings = stored.findings(metric)
    except KeyError as error:
        raise AssayError(f"a table of {source} lacks the column {error}. Export all.") from None
    texts = {page: ablation_page(findings)}
    if recipe:
        texts[recipe] = to_yaml(stored.recipe(), RECIPE_HEADING)
    if page == recipe:
        raise AssayError(f"--out and --recipe are both {page}. Name two files.")
    with run.together():
        for path, text in texts.items():
            run.write_text(text, path)
    for path in texts:
        say(f"Wrote {path}", err=True)
