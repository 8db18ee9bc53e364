"""A table of scores, and what it can say about its own metrics."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from assay.io.records import Records, open_records
from assay.io.sources import Source, Table, open_table
from assay.io.sources.databases import connection_of
from assay.runtime.macros import call, identifier
from assay.runtime.session import Connection, Session

Columns: TypeAlias = str | Sequence[str] | None
Named: TypeAlias = str | Mapping[str, str] | Sequence[str | Mapping[str, str]] | None
"""A column, a mapping from names to SQL expressions, or a list of both."""

_ROLES = ("by", "unit", "within", "key", "replicate")


@dataclass(frozen=True)
class ScoredTable:
    """A table with a row per scored item, which may have come from item records."""

    table: Table
    records: Records | None = None

    def with_metrics(self, macro: str, **given: Any) -> dict[str, Any]:
        """A macro's arguments, with the table's own metrics where none is named."""
        rates, means, by = (
            call("_strata", given.get(name), macro, name, most=1000)
            for name in ("rates", "means", "by")
        )
        self.table.require_numbers(*_columns(means))
        self.table.require_rates(*_columns(rates))
        if self.records:
            self.records.require_keys(_columns(by))
        roles = [role for name in _ROLES for role in call("_strata", given.get(name), macro, name)]
        self.table.require_labels(*_columns(roles))
        if rates or means:
            return given
        if self.records:
            return given | {"rates": self.records.rates, "means": self.records.means}
        taken = self.table.among(role["name"] for role in roles)
        columns = self.table.columns
        return given | {"rates": [c for c in columns if columns[c] == "BOOLEAN" and c not in taken]}

    @property
    def unit(self) -> str | None:
        """The column of an item's id, where records score an item more than once."""
        return self.records.unit if self.records else None

    @property
    def key(self) -> list[str] | None:
        """The columns that name an item in records."""
        if self.records is None:
            return None
        return ["pack_id", "item_id"] if len(self.records.packs) > 1 else ["item_id"]


def open_scores(session: Session, source: Source) -> ScoredTable:
    records = open_records(session, source)
    return ScoredTable(records.table if records else open_table(session, source), records)


@contextmanager
def opened_scores(source: Source, con: Connection | None) -> Iterator[ScoredTable]:
    """A source in a session of its own."""
    with Session(connection_of(source) if con is None else con) as session:
        yield open_scores(session, source)


def _columns(named: list[dict[str, str]]) -> list[str]:
    """The names that stand for columns, not for expressions."""
    return [item["name"] for item in named if item["sql"] == identifier(item["name"])]
