"""Opens whatever a user passes as data."""

import os
from pathlib import Path
from typing import Any, TypeAlias

from assay.macros import identifier, literal
from assay.session import Relation, Session
from assay.sources.table import POSITION, Table

__all__ = ["POSITION", "Source", "Table", "open_table"]

Source: TypeAlias = Any
"""A path or glob, a `Csv`, an Arrow table, a pandas or Polars frame, a relation or a table's name."""


def open_table(session: Session, source: Source) -> Table:
    files = []
    positioned = None
    if isinstance(source, str | os.PathLike) and not Path(source).suffix:
        sql = identifier(str(source))
    else:
        if isinstance(source, str | os.PathLike):
            files = [Path(source)]
            sql = f"(from {literal(os.fspath(source))})"
        else:
            sql = session.register(
                source.to_arrow_table() if isinstance(source, Relation) else source
            )
        positioned = f"(select *, row_number() over () - 1 as {POSITION} from {sql})"
    columns = session.columns(f"from {sql}")
    session.known_columns += columns
    return Table(session, sql, columns, positioned, files)
