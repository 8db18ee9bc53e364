"""A sheet gives the values that its cells hold."""

from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from assay import AssayError
from assay.io.sources import Workbook

TABLE = [["id", "price"], [1, 1.5], [2, None]]
VALUES = {"id": [1, 2], "price": [1.5, None]}


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([1e-12, 0.123456789012345, 3], [1e-12, 0.123456789012345, 3.0]),
        ([12345678901234, "7"], [12345678901234, 7]),
        ([1.234, 12], [1.234, 12.0]),
        (["1.234,5", 1.234, "2.000"], [1234.5, 1.234, 2000.0]),
        (["007", 12], ["007", "12"]),
        (["3.10", 3.1], ["3.10", "3.1"]),
        (["1" * 20, 1.5e-11, "x"], ["1" * 20, "1.5e-11", "x"]),
        ([True, False], [True, False]),
        (["NA", "DE"], ["NA", "DE"]),
        ([1, "#N/A", "NA"], [1, None, None]),
        ([1, "#DIV/0!"], ["1", "#DIV/0!"]),
        ([date(2024, 1, 31), "2024-02-01"], [date(2024, 1, 31), date(2024, 2, 1)]),
        ([datetime(2024, 1, 31), datetime(2024, 1, 31, 10, 30)],) * 2,
        ([date(1901, 1, 1)],) * 2,
        ([time(10, 30)], ["10:30:00"]),
        ([timedelta(hours=30), timedelta(minutes=5)], ["30:00:00", "00:05:00"]),
    ],
    ids=str,
)
def test_cells_keep_their_values(read, book, capfd, cells, values):
    path = book(data=[[], [None, "id", "x"], *([None, "a", cell] for cell in cells)])
    assert repr(read(path)["x"]) == repr(values)
    assert all(line.startswith("Note: ") for line in capfd.readouterr().err.splitlines())


def test_text_with_a_decimal_comma_settles_the_points_in_other_text(read, book):
    path = book(data=[["typed", "grouped", "number"], ["0,5", "1.362", 1.234]])
    assert read(path) == {"typed": [0.5], "grouped": [1362], "number": [1.234]}


def test_a_title_and_notes_on_other_sheets_are_passed_over(read, book, capsys):
    path = book(notes=[["Read me"]], data=[["Prices"], [], *TABLE], hidden=TABLE, empty=[])
    assert read(path) == VALUES
    notes = capsys.readouterr().err
    assert "the sheet 'data' is read" in notes
    assert "row 3 is taken for the header" in notes


def test_one_of_several_sheets_must_be_named(read, book, cli):
    path = book(old=[["a", "b"], [1, 2]], New=TABLE)
    assert read(Workbook(path, sheet="new")) == VALUES
    sample = ["sample", path, "--share", 1, "--format", "csv"]
    assert cli(*sample, "--sheet", "New").stdout == "id,price\n1,1.5\n2,\n"
    assert "'old', 'New'. Choose one with --sheet old" in cli(*sample, exit=2).stderr
    assert "Did you mean 'New'" in cli(*sample, "--sheet", "Newe", exit=2).stderr


def test_an_empty_sheet_has_no_header(read, book):
    with pytest.raises(AssayError, match="has no header"):
        read(book(data=[]))
