"""Cleans a table by a recipe."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from assay.api.checks import prepare_checks
from assay.io.sources import POSITION, Source, Table, opened
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, render, typed
from assay.runtime.session import Connection, Relation

__all__ = ["Cleaning", "apply"]


def apply(
    source: Source,
    recipe: Mapping[str, Any] | str | os.PathLike[str],
    serving: bool = False,
    *,
    con: Connection | None = None,
) -> Relation:
    """The source's rows, in order, with the removals and repairs of a recipe.

    Args:
        source: The table.
        recipe: A result's `recipe`, or the path of its YAML file.
        serving: For rows that a model will predict: repair the features, and remove no row.
        con: The connection on which `source` names a table.
    """
    folder = None
    if isinstance(recipe, str | os.PathLike):
        from assay.io.yaml_files import read_yaml

        folder, recipe = Path(recipe).parent, read_yaml(Path(recipe))
    with opened(source, con) as table:
        return table.session.result(Cleaning.of(table, recipe, serving, folder).sql())


@dataclass(frozen=True)
class Cleaning:
    """A table, and the part of a recipe that acts on it."""

    table: Table
    recipe: dict[str, Any]

    @classmethod
    def of(cls, table: Table, recipe: object, serving: bool, folder: Path | None) -> "Cleaning":
        """A relative path in the recipe starts from `folder`."""
        acting = call("_recipe", recipe, serving)
        if steps := acting["checks"]:
            written = [call("_without_decision", step) for step in steps]
            checks = prepare_checks(table, written, "apply", folder)
            acting["checks"] = [step | check for step, check in zip(steps, checks, strict=True)]
        acting["key"] = [table.column(name) for name in acting["key"]]
        if table.positioned and any("order_by" in step for step in steps):
            acting["key"].append(POSITION)
        for step in steps:
            _bind_repair(table, step)
        return cls(table, acting)

    def sql(self) -> str:
        return self.table.in_order(lambda rows: render("apply", rows, self.recipe))

    def counts(self) -> dict[str, int]:
        """`n`, `removed`, and `rows_1` and so on: the rows that each check removes or changes."""
        table = self.table
        rows = typed(table.positioned or table.sql, table.columns | {POSITION: "BIGINT"})
        return table.session.rows(render("_cleaning_counts", rows, self.recipe, False))[0]


def _bind_repair(table: Table, step: dict[str, Any]) -> None:
    """Have DuckDB read a repair's own SQL, while a fault can still be laid to its check."""
    if step["action"] == "repair" and (sql := call("_recipe_repair", step)["sql"]):
        try:
            table.session.columns(f"from {table.sql} where ({sql}\n) is null")
        except AssayError as error:
            raise AssayError(f"apply: {step['name']!r}: in its repair: {error}") from None
