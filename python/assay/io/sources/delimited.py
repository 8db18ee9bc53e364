"""Opens CSV and TSV files, and sheets, by one strict DuckDB scan as text.

DuckDB reads a tidy file in place. Any other is first written again in tidy form.
"""

import csv
import itertools
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from assay.io.formats import format_of
from assay.io.sources.csv_types import with_types
from assay.io.sources.header import TOP_ROWS, Header, Row, find_header
from assay.io.sources.options import Csv
from assay.io.sources.padding import without_padding
from assay.io.sources.paths import FILE, Files, file_list, file_number
from assay.io.sources.table import Table
from assay.io.sources.text import MAX_ROW_BYTES, open_lines, wrong_encoding
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

_DELIMITERS = ",;\t|"
_TOP_LINES = 1000
# What a table that was copied from Markdown ends in.
_FENCE = "```"


@dataclass(frozen=True)
class Part:
    """A file that DuckDB can read, below a header of one line."""

    path: Path
    header: Header
    delimiter: str = ","


@dataclass(frozen=True)
class _Layout:
    header: Header
    delimiter: str
    spaced: bool
    """Whether a space follows each delimiter."""
    tidy: bool
    """Whether its top lets DuckDB read it in place."""


def open_delimited(session: Session, files: Files, options: Csv) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))
    layouts = {path: _layout(path, options) for path in files.paths}

    def part(path: Path, *, in_place: bool) -> Part:
        layout = layouts[path]
        if in_place and layout.tidy:
            return Part(path, layout.header, layout.delimiter)
        return tidy_copy(session, _rows(path, layout, options.encoding), layout.header)

    parts = [part(path, in_place=True) for path in files.paths]
    refuse_other_columns(files, parts)
    try:
        stored = store(session, parts)
    except AssayError:
        # The copy mends mixed line ends and lines of spaces, and names the line of any other fault.
        parts = [part(path, in_place=False) for path in files.paths]
        stored = store(session, parts)
    options = replace(options, delimiter=layouts[files.paths[0]].delimiter)
    return with_types(without_padding(session, stored, files, parts[0].header, options), options)


def refuse_other_columns(files: Files, parts: list[Part]) -> None:
    first, *others = ({name.lower() for name in part.header.names} for part in parts)
    for path, names in zip(files.paths[1:], others, strict=True):
        if odd := names ^ first:
            raise AssayError(
                f"{files.paths[0]} and {path} have different columns: only one has {min(odd)!r}."
                " Narrow the pattern, or give them one header."
            )


def tidy_copy(session: Session, rows: Iterable[list[str]], header: Header) -> Part:
    path = Path(tempfile.mkdtemp(dir=session.scratch), "copy")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(itertools.chain([["x"] * len(header.names)], rows))
    return Part(path, header)


def store(session: Session, parts: list[Part]) -> str:
    """A table of the parts' rows as text, with the number of each one's part."""
    scans = []
    for (names, delimiter), alike in itertools.groupby(
        parts, lambda part: (part.header.names, part.delimiter)
    ):
        columns = ", ".join(f"{identifier(name)}: 'varchar'" for name in names)
        scans.append(f"""from read_csv(
            {file_list([part.path for part in alike])}, auto_detect = false, strict_mode = true,
            columns = {{{columns}}}, header = true, delim = {literal(delimiter)}, quote = '"',
            escape = '"', max_line_size = {MAX_ROW_BYTES}, buffer_size = {MAX_ROW_BYTES},
            hive_partitioning = false, filename = '{FILE}')""")
    number = file_number([part.path for part in parts])
    return session.store(
        f"select * replace ({number} as {FILE}) from ({' union all by name '.join(scans)})"
    )


def _layout(path: Path, options: Csv) -> _Layout:
    with open_lines(path, options.encoding) as (lines, encoding):
        top = list(itertools.islice(lines, (options.skip or 0) + _TOP_LINES))
    if top and "\0" in top[0][:4]:
        raise wrong_encoding(path, options.encoding)
    skip = options.skip or 0
    marks = options.delimiter or ("\t" if format_of(path) == "tsv" else ",") + _DELIMITERS
    # Excel takes a first line such as sep=; for the delimiter.
    if top and (declared := re.fullmatch(r'"?sep=([^"\r\n])"?[,;\t|]*\s*', top[0], re.IGNORECASE)):
        skip, marks = max(skip, 1), options.delimiter or declared[1]
    readings = {mark: _top_rows(top, mark, skip) for mark in marks}
    delimiter = max(readings, key=lambda mark: _regularity(readings[mark]))
    header = find_header(readings[delimiter], str(path), options)
    cells = next(row.cells for row in readings[delimiter] if row.number == header.number)
    spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
    # DuckDB loses rows below a header that has line breaks or quoted delimiters in it.
    is_simple = not any(sign in cell for cell in cells for sign in ('"', "\r", "\n", delimiter))
    if spaced:
        header = find_header(
            _top_rows(top, delimiter, header.number, spaced=True),
            str(path),
            replace(options, skip=header.number),
        )
    tidy = encoding == "utf-8" and header.number == 0 and is_simple and not spaced
    return _Layout(header, delimiter, spaced, tidy)


def _top_rows(lines: list[str], delimiter: str, skip: int, *, spaced: bool = False) -> list[Row]:
    """The first rows that hold anything."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)
    rows = []
    with suppress(csv.Error):  # Reading the whole file will name the line.
        for number, cells in itertools.islice(enumerate(reader), skip, None):
            if "".join(cells).strip(_DELIMITERS).strip():
                rows.append(Row(number, cells))
            if len(rows) == TOP_ROWS:
                break
    return rows


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """How well a delimiter fits: how many rows it divides alike, then how far the first."""
    widths = Counter(len(row.cells) for row in rows)
    undivided = widths.pop(1, 0)
    alike = max(widths.values(), default=0)
    return alike if alike >= undivided else 0, len(rows[0].cells) if rows else 0


def _rows(path: Path, layout: _Layout, encoding: str) -> Iterator[list[str]]:
    """The rows below the header, each with a cell for every column."""
    header, width = layout.header, len(layout.header.names)
    # A header may end in delimiters that the rows lack.
    named = max(i for i, name in enumerate(header.names, 1) if name not in header.unnamed)
    with open_lines(path, encoding) as (lines, _):
        dialect = {"delimiter": layout.delimiter, "skipinitialspace": layout.spaced}
        above = csv.reader(lines, **dialect)  # type: ignore[arg-type]
        next(itertools.islice(above, header.number, None))
        reader = csv.reader(lines, strict=True, **dialect)  # type: ignore[arg-type]
        ended = 0
        try:
            for cells in reader:
                if len(cells) == width:
                    yield cells
                elif len(cells) < 2 and width > 1 and "".join(cells).strip() in ("", _FENCE):
                    pass
                elif (len(cells) >= named or not cells) and not "".join(cells[width:]).strip():
                    yield (cells + [""] * width)[:width]
                else:
                    raise AssayError(
                        f"{path}, line {above.line_num + ended + 1}: the header has {named} fields,"
                        f" but this row has {len(cells)}. Mend the row, or put quotes round a value"
                        " that holds the delimiter. If the header was misread, pass --delimiter, or"
                        " --skip for a title above it."
                    )
                ended = reader.line_num
        except csv.Error:
            raise AssayError(
                f"{path}, line {above.line_num + ended + 1}: a quote is not closed where its field"
                f' ends, within the limit of {MAX_ROW_BYTES:,} bytes. Inside quotes, write " as "".'
            ) from None
