"""Gives stored text its types. Every row has a say, so a late change of type is no surprise."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from assay.io.notes import note
from assay.io.sources.kinds import DECIMAL, Kind
from assay.io.sources.options import Csv
from assay.io.sources.table import POSITION, Table, numbered
from assay.runtime.macros import identifier, literal

_SAMPLE_ROWS = 100
_MOST_DIGITS = 38
# Planning takes time by the square of the columns. Up to here, casts are left to each query,
# which then pays only for the columns that it uses.
_MANY_COLUMNS = 100


def typed(text: Table, kinds: dict[str, Kind], csv: Csv | None = None) -> Table:
    """Stored text with these kinds. A column that can be read in two ways stays text."""
    values = {name: identifier(name) for name in text.columns}
    doubts = {}
    for name, kind in kinds.items():
        if kind.doubt:
            example = _doubtful(text, name).strip('"')
            doubts[name] = f"{text.files[0]}: {kind.doubt(name, example)}"
            note(f"{text.files[0]}: the column {name!r} is ambiguous, so it is kept as text.")
        read = kind.read(values[name])
        values[name] = (_as_decimal(text, read) or values[name]) if kind.type == DECIMAL else read
    _note_split_accents(text, [n for n in values if n not in kinds or kinds[n].type == "VARCHAR"])
    listed = ", ".join(f"{value} as {identifier(name)}" for name, value in values.items())
    sql = f"(select {listed} from {text.sql})"
    positioned = f"(select {listed}, {POSITION} from {numbered(text.sql)})"
    if len(values) > _MANY_COLUMNS:
        sql = text.session.store(sql)
        positioned = numbered(sql)
    table = Table.of(text.session, sql, lambda: positioned, text.files, csv)
    return replace(table, as_written=text.sql if csv else None, doubts=doubts)


def _note_split_accents(text: Table, names: list[str]) -> None:
    """macOS saves é as two characters, which match no é that is typed into a check."""
    if names:
        differs = f"bool_or(nfc_normalize({_each(names)}) <> {_each(names)}) as '\\0'"
        (found,) = text.session.rows(f"select {differs} from {text.sql}")
        if split := [name for name in found if found[name]]:
            note(
                f"{text.files[0]}: in {', '.join(map(repr, split))}, some accents are characters of"
                " their own, so the text differs from the same text as typed. In an expression,"
                " nfc_normalize() joins them."
            )


def _doubtful(text: Table, name: str) -> str:
    """A value that shows why a column is in doubt."""
    has_sign = "regexp_matches(assay_value, '[0-9][-./, ]')"
    odd = text.first_text(name, f"{has_sign} and try_cast(assay_value as date) is null")
    return odd or text.first_text(name) or ""


def settle(text: Table, candidates: dict[str, list[Kind]]) -> dict[str, Kind]:
    """For each column that has one, the first of its kinds that all values fit.

    The first rows suggest a kind for each column, and one scan tries them all. A value that does
    not fit rules out that kind and usually most others, so scans are few.
    """
    session, stored = text.session, text.sql
    sample = session.rows(f"from {stored} limit {_SAMPLE_ROWS}") if candidates else []
    unsettled = {
        name: _holding(kinds, {row[name] for row in sample} - {None})
        for name, kinds in candidates.items()
    }
    settled = {}
    while unsettled := {name: kinds for name, kinds in unsettled.items() if kinds}:
        groups: dict[Kind, list[str]] = defaultdict(list)
        for name, kinds in itertools.islice(unsettled.items(), _MANY_COLUMNS):
            groups[kinds[0]].append(name)
        trials = (f"min({kind.misfits(_each(names))}) as '\\0'" for kind, names in groups.items())
        (row,) = session.rows(f"select {', '.join(trials)} from {stored}")
        for name, value in row.items():
            if value is None:
                settled[name] = unsettled.pop(name)[0]
            else:
                unsettled[name] = _holding(unsettled[name][1:], [value])
    return settled


def _each(names: list[str]) -> str:
    """Stands for each of these columns in turn, which keeps the SQL for a wide file short."""
    return f"columns([{', '.join(map(literal, names))}])"


def _holding(kinds: list[Kind], values: Iterable[str]) -> list[Kind]:
    return [kind for kind in kinds if all(map(kind.may_hold, values))]


def _as_decimal(text: Table, number: str) -> str | None:
    """None where no decimal type is wide enough."""
    (digits,) = text.session.rows(
        f"select max(strlen(ltrim(split_part({number}, '.', 1), '+-0'))) as whole,"
        f" max(strlen(split_part({number}, '.', 2))) as places from {text.sql}"
    )
    if digits["whole"] + digits["places"] > _MOST_DIGITS:
        return None
    return f"cast({number} as decimal({_MOST_DIGITS}, {digits['places']}))"
