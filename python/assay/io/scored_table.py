"""A table of scores, and what it can say about its own metrics."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from assay.io.eval_logs import open_logs
from assay.io.records import Records, open_records
from assay.io.sources import Source, Table, open_table
from assay.io.sources.databases import connection_of
from assay.runtime.macros import call, identifier, typed
from assay.runtime.session import Connection, Session

Columns: TypeAlias = str | Sequence[str] | None
Named: TypeAlias = str | Mapping[str, str] | Sequence[str | Mapping[str, str]] | None
"""A column, a mapping from names to SQL expressions, or a list of both."""

_ROLES = ("by", "unit", "within", "key", "replicate")


@dataclass(frozen=True)
class ScoredTable:
    """A table with a row per scored item, which may have come from item records or logs."""

    table: Table
    records: Records | None = None

    def with_metrics(self, macro: str, **given: Any) -> dict[str, Any]:
        """A macro's arguments, with the table's own metrics where none is named."""
        named = self.require(macro, given, numbers=["means", "weight"])
        if named["rates"] or named["means"]:
            return given
        if self.records:
            return given | {"rates": self.records.rates, "means": self.records.means}
        taken = self.table.among(item["name"] for role in _ROLES for item in named[role])
        columns = self.table.columns
        return given | {"rates": [c for c in columns if columns[c] == "BOOLEAN" and c not in taken]}

    def require(
        self, macro: str, given: Mapping[str, Any], numbers: Sequence[str]
    ) -> dict[str, list[dict[str, Any]]]:
        """Refuse columns that do not suit their argument. Returns each argument's names and SQL."""
        types = call("_column_types", typed(self.table.sql, self.table.columns))
        named = {
            name: call("_strata", given.get(name), macro, name, most=1000, types=types)
            for name in (*_ROLES, "rates", "actual", "predicted", *numbers)
        }
        self.table.require_settled(*(item["sql"] for items in named.values() for item in items))
        self.table.require_numbers(*(c for name in numbers for c in _columns(named[name])))
        self.table.require_rates(*_columns(named["rates"]))
        if self.records:
            self.records.require_keys(_columns(named["by"]))
        self.table.require_labels(*(c for role in _ROLES for c in _columns(named[role])))
        return named

    @property
    def unit(self) -> list[str] | None:
        """The columns of an item's id, where records score an item more than once."""
        return self.records.unit if self.records else None

    @property
    def key(self) -> list[str] | None:
        """The columns that name an item in records."""
        return self.records.item if self.records else None

    @property
    def apart(self) -> list[str]:
        """The columns whose values are never pooled by default."""
        return self.records.apart if self.records else []

    @property
    def directions(self) -> dict[str, bool]:
        """Whether higher is better, for the metrics of which the data itself says so."""
        return self.records.directions if self.records else {}

    def where(self, condition: str) -> "ScoredTable":
        rows = f"(from {self.table.sql} where {condition})"
        return replace(self, table=replace(self.table, sql=rows, numbering=None, frame=None))


def open_items(session: Session, source: Source) -> ScoredTable | None:
    """Item records or evaluation logs. None for any other data."""
    records = open_records(session, source) or open_logs(session, source)
    return ScoredTable(records.table, records) if records else None


def open_scores(session: Session, source: Source) -> ScoredTable:
    return open_items(session, source) or ScoredTable(open_table(session, source))


@contextmanager
def opened_scores(source: Source, con: Connection | None) -> Iterator[ScoredTable]:
    """A source in a session of its own."""
    with Session(connection_of(source) if con is None else con) as session:
        yield open_scores(session, source)


def _columns(named: list[dict[str, str]]) -> list[str]:
    """The names that stand for columns, not for expressions."""
    return [item["name"] for item in named if item["sql"] == identifier(item["name"])]
