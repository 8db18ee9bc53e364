"""Carries the cells of a text file through an operation, so that its output can repeat them."""

from collections.abc import Collection
from dataclasses import replace

from assay.io.sources.table import Table
from assay.runtime.macros import identifier, render
from assay.runtime.session import Session

_SPELLED = "assay_spelled"
_DATES = ("date", "timestamp", "timestamptz")


def with_spellings(table: Table, changed: Collection[str] = ()) -> Table:
    """The table with one more column, which holds the cells that their values would respell.

    The columns that the operation has `changed` are left out.
    """
    if not (written := table.cells):
        return table
    own = table.session.columns(f"from {written}")
    names = [n for n in table.columns if n in own and n not in changed and _is_kept(table, n)]
    if not names:
        return table

    def joined(rows: str | None, names: list[str]) -> str:
        cells = ", ".join(f"{name} := {name}" for name in map(identifier, names))
        return (
            f"(from (from {rows}) positional join"
            f" (select struct_pack({cells}) as {_SPELLED} from {written}))"
        )

    differs = ", ".join(
        f"bool_or({_as_text(table, name)} is distinct from cast({name} as varchar)) as {name}"
        for name in map(identifier, names)
    )
    (found,) = table.session.rows(f"select {differs} from {joined(table.sql, names)}")
    if not (names := [name for name in names if found[name]]):
        return table
    sql = joined(table.sql, names)
    return replace(
        table,
        sql=sql,
        columns=table.session.columns(f"from {sql}"),
        numbering=lambda: joined(table.positioned, names),
    )


def respelled(session: Session, query: str, table: Table, format: str) -> str:
    """Rows that came from `with_spellings`, without its column, as `format` is to hold them."""
    if _SPELLED not in table.columns:
        return query
    cells = []
    if keeps_spellings(table, format):
        for name in map(identifier, session.columns(f"select {_SPELLED}.* from {table.sql}")):
            cell = _as_text(table, name) if format in ("csv", "tsv") else f"{_SPELLED}.{name}"
            if table.csv and table.csv.null:
                cell = f"if({name} is null, null, {cell})"
            cells.append(f"{cell} as {name}")
    replaced = f"replace ({', '.join(cells)})" if cells else ""
    return f"select * exclude ({_SPELLED}) {replaced} from ({query}\n)"


def keeps_spellings(table: Table, format: str) -> bool:
    """Parquet holds values, and so does JSON that is written from CSV."""
    return format in ("csv", "tsv") or (format in ("json", "jsonl") and not table.csv)


def _as_text(table: Table, name: str) -> str:
    return f"{_SPELLED}.{name}" if table.csv else f"({_SPELLED}.{name} ->> '$')"


def _is_kept(table: Table, name: str) -> bool:
    """An output must open with no option, so what needed one is written in standard spelling.

    So are decimal commas, which would be text in a file that commas divide.
    """
    kind = render("_kind_of", table.columns[name])
    if not table.csv or kind in ("text", "boolean"):
        return True
    if kind in _DATES:
        return not table.csv.date_format
    return table.csv.decimal != "," and name not in table.among(table.csv.number)
