"""`assay train`."""

from pathlib import Path

import click

from assay.cli.terminal import say
from assay.runtime.errors import AssayError


@click.command()
@click.argument("address")
@click.option("--study", help="Which study, if several can be trained.")
@click.option("--schema", help="Where assay's tables are, if several schemas have them.")
@click.option(
    "--project-dir",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="Where the hook's module is.  [default: here]",
)
@click.option("--workers", type=click.IntRange(1), help="Run so many evaluations at once.")
def train(
    address: str, study: str | None, schema: str | None, folder: Path, workers: int | None
) -> None:
    """Call a dbt study's hook on its rows in PostgreSQL, and write its `results`.

    ADDRESS is like postgresql://user@host:5432/database. Run this between
    `dbt build --exclude assay_scores+` and `dbt build --select assay_scores+`.
    """
    from assay.ablation.dbt import train_in_postgres
    from assay.ablation.warehouse import in_postgres, one_study

    rows = in_postgres(address, schema).get("assay_studies", list)()
    studies = {row["study"]: row for row in rows if row["training"]}
    if not studies:
        raise AssayError(
            "no study names both `evaluate` and a source as `results`. Give one both, and run"
            " `dbt build --exclude assay_scores+`."
        )
    table, count = train_in_postgres(address, studies[one_study(studies, study)], folder, workers)
    say(f"Wrote {count:,} scores to {table}. Now run `dbt build --select assay_scores+`.", err=True)
