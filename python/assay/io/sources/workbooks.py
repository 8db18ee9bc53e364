"""Opens a sheet of a workbook. Its cells are written as text, and then read as a CSV file's are."""

import itertools
import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import fastexcel
import pyarrow.compute as pc

from assay.io.notes import note
from assay.io.sources.csv_types import with_types
from assay.io.sources.delimited import refuse_other_columns, store, tidy_copy
from assay.io.sources.header import TOP_ROWS, Row, find_header
from assay.io.sources.options import Csv, option
from assay.io.sources.padding import without_padding
from assay.io.sources.paths import Files
from assay.io.sources.table import Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import render
from assay.runtime.session import Session

_ERRORS = {"NA": "#N/A", "Div0": "#DIV/0!", "Name": "#NAME?"}
# Text whose comma cannot be a group of thousands.
_WITH_COMMA = r"^-?((\d{1,3}([. \x{a0}\x{202f}]\d{3})+|0|\d{4,}),\d+|\d+,(\d\d?|\d{4,}))$"
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d(?:\.\d+)?)")
# Excel keeps a time of day, or a duration, as a moment soon after this day.
_DAY_ZERO = "1899-12-31"


def open_workbooks(session: Session, files: Files, options: Csv) -> Table:
    parts, marks = [], []
    for path in files.paths:
        try:
            book = fastexcel.read_excel(path.absolute())
            sheet = _Sheet(book, _sheet_name(book, path, options.sheet), options.decimal)
            cells = sheet.rows()
        except fastexcel.FastExcelError as error:
            reason = str(error).splitlines()[0].removeprefix("calamine error: ")
            raise AssayError(
                f"cannot read {path} as a workbook ({reason}). If it has a password, remove that."
                " If it is text, end its name with .csv."
            ) from None
        rows = itertools.islice(itertools.starmap(Row, enumerate(cells)), options.skip, None)
        top = list(itertools.islice((row for row in rows if row.filled), TOP_ROWS))
        header = find_header(top, str(path), options)
        parts.append(tidy_copy(session, cells[header.number + 1 :], header))
        marks += [sheet.mark] if sheet.has_fractions else []
    refuse_other_columns(files, parts)
    text = without_padding(session, store(session, parts), files, parts[0].header, options)
    return with_types(
        text, replace(options, delimiter=None), known_mark=marks[0] if marks else None
    )


def _sheet_name(book: fastexcel.ExcelReader, path: Path, wanted: str | None) -> str:
    """The sheet that was named, or the only one that shows a table."""
    names = book.sheet_names
    if wanted is not None:
        for name in names:
            if name.casefold() == wanted.casefold():
                return name
        raise AssayError(f"{path} has no sheet {wanted!r}. {render('_choices', wanted, names)}")
    if len(names) == 1:
        return names[0]
    sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in names]
    filled = [sheet for sheet in sheets if sheet.visible == "visible" and sheet.height]
    tables = [sheet.name for sheet in filled if min(sheet.width, sheet.height) > 1]
    found = tables or [sheet.name for sheet in filled] or names[:1]
    if len(found) > 1:
        raise AssayError(
            f"{path} has several sheets: {', '.join(map(repr, found))}. Choose one with"
            f" {option('sheet', found[0], 'Workbook')}."
        )
    if len(filled) > 1:
        note(f"{path}: the sheet {found[0]!r} is read, as the only table. --sheet names another.")
    return found[0]


class _Sheet:
    """fastexcel gives a column one type, so a sheet is read once for each kind of cell."""

    def __init__(self, book: fastexcel.ExcelReader, name: str, mark: str | None) -> None:
        self._book, self._name, self._given_mark = book, name, mark
        self.mark = "."
        self.has_fractions = False

    def rows(self) -> list[list[str]]:
        sheet = self._load(dtypes="string")
        if not sheet.height:
            return []
        texts, errors = sheet.to_arrow_with_errors()
        # Numbers are written with the decimal mark of any that were typed as text.
        typed = (pc.match_substring_regex(text, _WITH_COMMA) for text in texts.columns)
        self.mark = self._given_mark or ("," if any(pc.any(t).as_py() for t in typed) else ".")
        # A float is also parsed from text such as 1.234, but a boolean only from a real number.
        floats, truths = (self._load(dtypes=kind).to_arrow() for kind in ("float", "boolean"))
        numbers = [
            pc.if_else(truth.is_valid(), number, None)
            for number, truth in zip(floats.columns, truths.columns, strict=True)
        ]
        columns = [
            self._column(place.absolute_index, text.to_pylist(), number.to_pylist())
            for place, text, number in zip(
                sheet.selected_columns, texts.columns, numbers, strict=True
            )
        ]
        for error in errors.errors if errors else ():
            if kind := re.search(r"Error\((\w+)\)", error.detail):
                row, column = error.offset_position
                columns[column][row] = _ERRORS.get(kind[1], f"#{kind[1].upper()}!")
        return list(map(list, zip(*columns, strict=True)))

    def _column(
        self, index: int, texts: list[str | None], numbers: list[float | None]
    ) -> list[str]:
        cells = list(map(self._cell, texts, numbers))
        early = [row for row, text in enumerate(texts) if _is_early(text or "")]
        if early:
            first = self._load(skip_rows=early[0], n_rows=1, use_columns=[index])
            if first.selected_columns[0].dtype == "duration":
                durations = self._load(dtypes="duration", use_columns=[index]).to_arrow()[0]
                for row in early:
                    cells[row] = _clock(durations[row].as_py())
        return cells

    def _cell(self, text: str | None, number: float | None) -> str:
        # As text, a number has been rounded to nine places. A boolean is spelled otherwise.
        if number is not None and text == f"{number:.9f}".rstrip("0").rstrip("."):
            if number.is_integer():
                return str(text)
            self.has_fractions = True
            return repr(number).replace(".", self.mark)
        if moment := _MOMENT.fullmatch(text or ""):
            day, time = moment.groups()
            return time if day == _DAY_ZERO else day if time == "00:00:00" else moment[0]
        return text or ""

    def _load(self, **options: object) -> fastexcel.ExcelSheet:
        options = {"header_row": None, "skip_rows": 0, **options}
        sheet: fastexcel.ExcelSheet = self._book.load_sheet(self._name, **options)  # type: ignore[call-overload]
        return sheet


def _is_early(text: str) -> bool:
    return text.startswith(("1899-", "190")) and _MOMENT.fullmatch(text) is not None


def _clock(duration: timedelta) -> str:
    hours, rest = divmod(duration, timedelta(hours=1))
    return f"{hours:02}:{str(rest).partition(':')[2]}"
