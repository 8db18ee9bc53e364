"""Finds the header among the first rows of a CSV file or a sheet.

DuckDB can look for it too, but takes a ragged row for the header and drops the rows above it,
takes a padded title for the header, and reads some ragged files as one column.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from assay.io.notes import note
from assay.io.sources.kinds import MISSING_WORDS
from assay.io.sources.options import Csv, option
from assay.io.sources.table import check_names
from assay.runtime.errors import AssayError

__all__ = ["TOP_ROWS", "Header", "Row", "find_header"]

TOP_ROWS = 40


class Row(NamedTuple):
    number: int
    """From 0, with blank rows counted."""
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in map(str.strip, self.cells) if cell]


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    unnamed: tuple[str, ...]
    """The names that were made up for blank cells."""
    number: int
    """How many rows are above it."""


def find_header(rows: list[Row], place: str, options: Csv) -> Header:
    """`rows` are the first that hold anything, below those that `skip` passes over."""
    if not rows:
        raise AssayError(f"{place} has no header. Its first row must name the columns.")
    start = _titles(rows, place) if options.skip is None else 0
    names = [cell.strip() for cell in rows[start].cells]
    if all(re.fullmatch(r"-?[\d.]*", name) for name in names) and "." in "".join(names):
        raise AssayError(f"{place} starts with numbers. Its first row must name the columns.")
    if not options.text:
        _refuse_units(rows[start + 1 :], place, options)
    unnamed = {index: f"column{index}" for index, name in enumerate(names) if not name}
    names = [unnamed.get(index, name) for index, name in enumerate(names)]
    check_names(names, place)
    if start:
        note(
            f"{place}: row {rows[start].number + 1} is taken for the header, and what is above it"
            f" for a title ({rows[0].filled[0][:60]!r}). --skip sets another row."
        )
    return Header(tuple(names), tuple(unnamed.values()), rows[start].number)


def _titles(rows: list[Row], place: str) -> int:
    """How many of the rows are titles or notes, above the header."""
    counts = [len(row.filled) for row in rows]
    widest = counts.index(max(counts))
    # Notes such as `Exported,2024-01-31` may be nearly as wide as a narrow table.
    if widest and _below_a_gap(rows, widest) and _names(rows[widest]) and _heads(rows[widest:]):
        return widest
    start = next(index for index, count in enumerate(counts) if 2 * count > counts[widest])
    first, header = rows[0], rows[start]
    is_padded = len(first.cells) == len(header.cells)
    # pandas and R leave the names of the first columns blank, where those hold row labels.
    labels = len(first.cells) - counts[0]
    if not start or (is_padded and all(map(str.strip, first.cells[labels:]))):
        return 0
    is_set_off = (is_padded and counts[0] == 1) or _below_a_gap(rows, start)
    if _names(header) and (is_set_off or _heads(rows[start:])):
        return start
    raise AssayError(
        f"{place} starts with {first.filled[0][:80]!r}, which may be a title: row"
        f" {header.number + 1} has {counts[start]} fields. If that row is the header, pass"
        f" {option('skip', header.number)}. If the first is, pass --skip 0, and for a file of one"
        " column a --delimiter that no value holds."
    )


def _below_a_gap(rows: list[Row], index: int) -> bool:
    return rows[index].number > rows[index - 1].number + 1


def _names(row: Row) -> bool:
    """Whether a row could name columns."""
    return not any(_is_figure(cell) or cell in MISSING_WORDS for cell in row.filled)


def _heads(rows: list[Row]) -> bool:
    """Whether the first row has a cell above a column of figures."""
    return any(
        cell.strip() and _all_figures(rows[1:], index) for index, cell in enumerate(rows[0].cells)
    )


def _refuse_units(rows: list[Row], place: str, options: Csv) -> None:
    """A row of units would make each column of numbers text."""
    cells = dict(enumerate(map(str.strip, rows[0].cells))) if rows else {}
    words = {i: cell for i, cell in cells.items() if cell not in (*MISSING_WORDS, *options.null)}
    if len(words) > 1 and all(
        not _is_figure(cell) and cell.lower() != "nan" and _all_figures(rows[1:], index)
        for index, cell in words.items()
    ):
        raise AssayError(
            f"{place}: row {rows[0].number + 1} holds only words above numbers, such as"
            f" {next(iter(words.values()))[:40]!r}. If they are units, remove the row. If they mean"
            " missing, pass --null. If they are data, name their columns with --text."
        )


def _all_figures(rows: list[Row], index: int) -> bool:
    cells = {row.cells[index].strip() for row in rows if index < len(row.cells)}
    values = cells - set(MISSING_WORDS)
    return bool(values) and all(map(_is_figure, values))


def _is_figure(cell: str) -> bool:
    """A number or a date, in any spelling."""
    return re.fullmatch(r"[-+−]?[.,]?\d[-+\d\s.,:/eETZ]*|[-+]?inf", cell) is not None
