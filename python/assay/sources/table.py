"""An opened table, as macros and operations see it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from assay.macros import render
from assay.session import Session

POSITION = "assay_position"


@dataclass(frozen=True)
class Table:
    """Data that a session can read."""

    session: Session
    sql: str
    """What follows `from`."""
    columns: dict[str, str]
    """DuckDB's type for each column. Empty where SQL is only being printed."""
    positioned: str | None = None
    """The same rows with `POSITION`, from 0. None for a database table, which has no order."""
    files: list[Path] = field(default_factory=list)
    """The files behind it, which no output may replace."""
    dialect: str = "duckdb"

    def render(self, macro: str, *args: object, **kwargs: object) -> str:
        """The SQL of a macro over this table."""
        return render(macro, self.sql, *args, dialect=self.dialect, **kwargs)

    def in_order(self, query: Callable[[str], str]) -> str:
        """The SQL of `query(source)`, which keeps the source's columns, sorted in input order."""
        if self.positioned is None:
            return query(self.sql)
        return f"select * exclude ({POSITION}) from ({query(self.positioned)}) order by {POSITION}"
