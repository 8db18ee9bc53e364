"""Reads the top of a CSV file.

DuckDB could find the header itself, but it takes a ragged file for one column, and passes over a
header that is shorter than the rows.
"""

import csv
import io
import itertools
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

from assay.io.formats import compression_of, format_of
from assay.io.sources.options import Csv, option
from assay.io.sources.table import check_names
from assay.runtime.errors import AssayError

_DELIMITERS = ",;\t|"
_TOP_CHARACTERS = 1_000_000
_TOP_ROWS = 30


@dataclass(frozen=True)
class Header:
    names: tuple[str, ...]
    unnamed: tuple[str, ...]
    """The names that were made up for blank cells."""
    delimiter: str
    line: int
    """The line on which it ends, from 1."""
    plain: bool
    """Whether DuckDB can read the file as it is. It loses rows below a header that is not."""


class _Row(NamedTuple):
    number: int
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def read_header(path: Path, options: Csv) -> Header:
    with open_text(path, options.encoding) as file:
        top = file.read(_TOP_CHARACTERS)
    if "\0" in top[:4]:
        raise AssayError(wrong_encoding(path, options.encoding))
    marks = options.delimiter or ("\t" if format_of(path) == "tsv" else ",") + _DELIMITERS
    lines = io.StringIO(top, newline="").readlines(_TOP_CHARACTERS)
    readings = {mark: rows for mark in marks if (rows := _rows(lines, mark, options.skip))}
    if not readings:
        raise AssayError(f"{path} has no header. Its first row must name the columns.")
    delimiter = max(readings, key=lambda mark: len(readings[mark][0].cells))
    rows = readings[delimiter]
    _, line, cells = rows[0]
    names = [cell.strip() for cell in cells]
    _refuse_title(path, list(readings.values()) if rows[0].filled == 1 else [rows])
    if all(re.fullmatch(r"-?[\d.]*", name) for name in names) and "." in "".join(names):
        raise AssayError(f"{path} starts with numbers. Its first row must name the columns.")
    unnamed = {index: f"column{index}" for index, name in enumerate(names) if not name}
    names = [unnamed.get(index, name) for index, name in enumerate(names)]
    check_names(names, str(path))
    plain = (
        options.encoding in ("utf-8", "utf-8-sig")
        and line == 1
        and not any('"' in cell or delimiter in cell for cell in cells)
    )
    if cells[1:] and all(cell.startswith(" ") for row in rows for cell in row.cells[1:]):
        delimiter += " "
    return Header(tuple(names), tuple(unnamed.values()), delimiter, line, plain)


def plain_copy(path: Path, header: Header, encoding: str, folder: Path) -> Path:
    """The same rows in UTF-8, below a header of one line. The path keeps its partitions."""
    partitions = [part for part in path.absolute().parent.parts if "=" in part]
    copy = Path(tempfile.mkdtemp(dir=folder), *partitions, "copy")
    copy.parent.mkdir(parents=True, exist_ok=True)
    with open_text(path, encoding) as file, copy.open("w", encoding="utf-8", newline="") as output:
        last = next(itertools.islice(file, header.line - 1, None))
        output.write(header.delimiter.join("x" * len(header.names)))
        output.write(last[len(last.rstrip("\r\n")) :])
        shutil.copyfileobj(file, output)
    return copy


def wrong_encoding(path: Path, encoding: str) -> str:
    return (
        f"{path} is not {encoding} text. Name its encoding: Excel on Windows often saves with"
        f" {option('encoding', 'cp1252')}, and its Unicode text is utf-16."
    )


def _rows(lines: list[str], delimiter: str, skip: int) -> list[_Row]:
    """The first rows that hold anything."""
    rows = []
    reader = csv.reader(lines, delimiter=delimiter)
    # A field may be longer than this reader allows. DuckDB judges the rows below the header.
    with suppress(csv.Error):
        for number, cells in itertools.islice(enumerate(reader), skip, None):
            if "".join(cells).strip(_DELIMITERS + " "):
                rows.append(_Row(number, reader.line_num, cells))
            if len(rows) == _TOP_ROWS:
                break
    return rows


def _refuse_title(path: Path, readings: list[list[_Row]]) -> None:
    """A first cell that stands alone above fuller rows is a title, or heads a ragged file."""
    for rows in readings:
        first, fullest = rows[0], max(rows, key=lambda row: row.filled)
        mostly_blank = first.filled == 1 or first.filled * 2 < len(first.cells)
        if first.cells[0] and mostly_blank and fullest.filled >= 2 * first.filled:
            raise AssayError(
                f"{path} starts with {first.cells[0][:80]!r}, which looks like a title: row"
                f" {fullest.number + 1} has {fullest.filled} fields. If that row is the header,"
                f" pass {option('skip', fullest.number)}. If it is not, give each column a name,"
                " or for a file of one column pass a --delimiter that no value holds."
            )


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A file, compressed or not, without its byte-order mark."""
    codec = "utf-8-sig" if encoding == "utf-8" else encoding
    try:
        if compression := compression_of(path):
            import pyarrow as pa

            stream = pa.input_stream(str(path.absolute()), compression=compression)
        else:
            stream = path.open("rb")
        with io.TextIOWrapper(stream, codec, newline="") as file:
            yield file
    except UnicodeError:
        raise AssayError(wrong_encoding(path, encoding)) from None
    except OSError as error:
        raise AssayError(f"cannot read {path}: {error.strerror or error}.") from None
