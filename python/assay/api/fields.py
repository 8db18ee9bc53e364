"""Finds a column, or a struct's field such as `meta.language`, by the name that a user wrote."""

from collections.abc import Iterable
from dataclasses import replace

from assay.io.sources import Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render, typed


def column_or_field(table: Table, name: str) -> tuple[str, str]:
    """The name as the table spells it, and its type, which is empty if the table is unread."""
    if "." in str(name) and table.columns and not table.among([name]):
        types = call("_column_types", typed(table.sql, table.columns))
        found = call("_find_column", name, types)
        if found and found["type"]:
            return ".".join(found["path"]), found["type"]
        parent, _, field = name.rpartition(".")
        struct = call("_find_column", parent, types)
        if struct and struct["kind"] == "struct":
            choices = render("_choices", field, list(call("_fields_of", struct["type"])))
            raise AssayError(f"{parent!r} has no field {field!r}. {choices}")
    column = table.column(name)
    return column, table.columns.get(column, "")


def with_fields(table: Table, names: Iterable[str]) -> Table:
    """The table with a column for each of these names that is a field, to look at its values."""
    fields = dict(column_or_field(table, name) for name in names if name not in table.columns)
    if not (fields and table.columns):
        return table
    types = call("_column_types", typed(table.sql, table.columns))
    added = ", ".join(f"{render('_column', name, types)} as {identifier(name)}" for name in fields)
    return replace(
        table, sql=f"(select *, {added} from {table.sql})", columns=table.columns | fields
    )
