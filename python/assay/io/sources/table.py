"""An opened table, as macros and operations see it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from assay.io.sources.options import Csv
from assay.io.sources.remedies import why_not_dates, why_not_labels, why_not_numbers, why_not_rates
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, render, typed
from assay.runtime.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

POSITION = "assay_position"
MAX_COLUMNS = 10_000


@dataclass(frozen=True)
class Table:
    """Data that a session can read."""

    session: Session
    sql: str
    """What follows `from`."""
    columns: dict[str, str]
    """DuckDB's type for each column. Empty where SQL is only being printed."""
    numbering: Callable[[], str] | None = None
    """Makes `positioned`, which for some sources has a cost."""
    files: list[Path] = field(default_factory=list)
    """The files behind it, which no output may replace."""
    dialect: str = "duckdb"
    csv: Csv | None = None
    """The options with which it was read, if from CSV or a workbook."""
    as_written: str | None = None
    """What follows `from` for the same rows as text, if from CSV."""
    cells: str | None = None
    """The same with the words for missing still in it. Of a JSON file, some columns, as JSON."""
    frame: "pa.Table | None" = None
    """Its rows, if they came in memory."""
    doubts: dict[str, str] = field(default_factory=dict)
    """The refusal for each column that can be read in two ways, and was therefore left as text."""
    as_json: dict[str, str] = field(default_factory=dict)
    """For each column that mixed types in a JSON file, SQL that gives its text those types back."""

    @classmethod
    def of(
        cls,
        session: Session,
        sql: str,
        numbering: Callable[[], str] | None,
        files: Iterable[Path] = (),
        csv: Csv | None = None,
    ) -> Self:
        columns = session.columns(f"from {sql}")
        check_names(columns, "the table")
        session.known_columns += columns
        return cls(session, sql, columns, numbering, list(files), csv=csv)

    @classmethod
    def unread(cls, session: Session, name: str, dialect: str) -> Self:
        """A table of which only the name is known, for printing SQL."""
        keywords = {row["keyword_name"] for row in session.rows("from duckdb_keywords()")}
        parts = (
            part
            if part.isascii() and part.isidentifier() and part.lower() not in keywords
            else render("_identifier", part, dialect=dialect)
            for part in name.split(".")
        )
        return cls(session, ".".join(parts), {}, dialect=dialect)

    @cached_property
    def positioned(self) -> str | None:
        """The same rows with `POSITION`, from 0. None for a database table, which has no order."""
        return self.numbering() if self.numbering else None

    def render(self, macro: str, *args: object, **kwargs: object) -> str:
        """The SQL of a macro over this table."""
        return render(macro, typed(self.sql, self.columns), *args, dialect=self.dialect, **kwargs)

    def in_order(self, query: Callable[[str], str]) -> str:
        """The SQL of `query(source)`, which keeps the source's columns, sorted in input order."""
        if self.positioned is None:
            return query(typed(self.sql, self.columns))
        rows = query(typed(self.positioned, self.columns | {POSITION: "BIGINT"}))
        return f"select * exclude ({POSITION}) from ({rows}) order by {POSITION}"

    def column(self, name: str) -> str:
        """A column's name as the table spells it, from one in any letter case."""
        if name in self.columns or not self.columns:
            return name
        for column in self.columns:
            if isinstance(name, str) and _folded(column) == _folded(name):
                return column
        own = [column for column in self.columns if not column.startswith("assay_")]
        choices = render("_choices", name, own)
        raise AssayError(f"there is no column {name!r}. {choices}")

    def among(self, names: Iterable[str]) -> list[str]:
        """The columns that have one of these names, in any letter case."""
        folded = set(map(_folded, names))
        return [column for column in self.columns if _folded(column) in folded]

    def require_numbers(self, *names: str) -> None:
        """Refuse a column of text, showing a value at fault and the option that would help."""
        self._require(names, "numbers", why_not_numbers)

    def require_rates(self, *names: str) -> None:
        """The same for booleans."""
        self._require(names, "booleans, or 0 and 1", why_not_rates)

    def require_dates(self, *names: str) -> None:
        """The same for dates and timestamps."""
        self._require(names, "dates", why_not_dates)

    def require_labels(self, *names: str) -> None:
        """Refuse labels that are in doubt, or among which 3.1 and 3.10 became one number."""
        for column in map(self.column, names):
            if self.csv and column in self.doubts:
                raise AssayError(self.doubts[column])
            self.require_distinct(column)

    def require_distinct(self, *names: str) -> None:
        """Refuse only the latter, where values are just told apart and their text will do."""
        for column in self.among(names):
            if self.columns.get(column) == "DOUBLE" and (reason := why_not_labels(self, column)):
                raise AssayError(f"the column {column!r} was read as numbers, but {reason}")

    def require_settled(self, *texts: object) -> None:
        """Refuse a column that can be read in two ways, if these names or SQL texts mention it."""
        for column, refusal in self.doubts.items():
            spellings = "|".join(map(re.escape, (column, identifier(column))))
            name = re.compile(rf"(?<![\w'])({spellings})(?![\w'(])", re.IGNORECASE)
            if any(name.search(str(text)) for text in texts):
                raise AssayError(refusal)

    def _require(
        self, names: Iterable[str], wanted: str, why: Callable[["Table", str], str | None]
    ) -> None:
        for column in map(self.column, names):
            if column in self.doubts:
                raise AssayError(self.doubts[column])
            is_text = self.columns.get(column, "").startswith(("VARCHAR", "UNION"))
            if is_text and not self.columns[column].endswith("]") and (reason := why(self, column)):
                raise AssayError(f"the column {column!r} must hold {wanted}, but is text: {reason}")

    def first_text(self, column: str, condition: str = "true") -> str | None:
        """A column's first value that, as `assay_value`, meets a condition."""
        rows = self.session.rows(
            f"from (select cast({identifier(column)} as varchar) as assay_value from {self.sql})"
            f" where assay_value is not null and {condition} limit 1"
        )
        return str(rows[0]["assay_value"]) if rows else None


def check_names(names: Iterable[str], where: str) -> None:
    """Refuse columns that DuckDB would silently rename."""
    seen = set()
    for name in names:
        if _folded(name) in seen:
            raise AssayError(
                f"{where} has two columns called {name!r} (letter case aside). Rename one."
            )
        seen.add(_folded(name))
    if _folded(POSITION) in seen:
        raise AssayError(f"{where} has a column {POSITION}, a name that assay needs. Rename it.")
    if not 1 <= len(seen) <= MAX_COLUMNS:
        raise AssayError(f"{where} must have 1 to {MAX_COLUMNS:,} columns, not {len(seen):,}.")


def numbered(sql: str) -> str:
    """Rows with their position. Over a stored table DuckDB does this in the scan, in parallel."""
    return f"(select *, row_number() over () - 1 as {POSITION} from {sql})"


def _folded(name: str) -> bytes:
    """DuckDB ignores the case of ASCII letters only."""
    return name.encode(errors="replace").lower()
