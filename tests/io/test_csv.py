"""A CSV file as people save it gives the clean file's values, or a message with the cause."""

import csv
import gzip
import io
import re
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import assay
from assay import AssayError, Csv
from assay.io.sources import opened

CLEAN = "id,city,price\n1,Zürich,1.5\n2,Orléans,\n"
VALUES = {"id": [1, 2], "city": ["Zürich", "Orléans"], "price": [1.5, None]}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        (CLEAN.rstrip("\n"), {}),
        ("\ufeff" + CLEAN, {}),
        (CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", ";"), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.replace(",", "|"), {}),
        (CLEAN.replace(",", ", "), {}),
        (CLEAN.replace(",", "^"), {"delimiter": "^"}),
        (CLEAN.replace(",", "\t"), {"delimiter": "\\t"}),
        (CLEAN.replace(",", ";").replace(".", ","), {"decimal": ","}),
        (CLEAN.replace("\n", "\n\n"), {}),
        ("\ufeff\r\n\r\n" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", ",,\n"), {}),
        (CLEAN + ",,\n", {"empty_rows": "skip"}),
        ("Prices\n\n" + CLEAN, {"skip": 2}),
        ('"Prices,\nin euros",,\n,,\n' + CLEAN, {"skip": 1}),
        (CLEAN.replace(",\n", ",NA\n"), {"null": "NA"}),
        (CLEAN.replace(",\n", ',""\n'), {}),
        (CLEAN.replace("id,city", '" id ","city"'), {}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "UTF-16"}),
        (CLEAN.encode("utf-16"), {}),
        (("\ufeff" + CLEAN.replace(",", "\t")).encode("utf-16-be"), {}),
        ("Prices\n" + CLEAN, {}),
        ("Prices, in euros\n\n" + CLEAN.replace(",", ";"), {}),
        ("Prices,,\n,,\n" + CLEAN, {}),
        ("Exported,2024-01-31\nBy,Ann\n\n" + CLEAN, {}),
        ("# made by hand\n# in 2024\n" + CLEAN, {}),
        ("sep=^\n" + CLEAN.replace(",", "^"), {}),
        (CLEAN + ",,\n,,\n", {}),
        (CLEAN.replace("\n2", "\n,,\n2"), {}),
        (CLEAN.replace("\n2", "\n  \n2"), {}),
        (CLEAN.replace("\n", "\r\n", 1), {}),
        (CLEAN.replace("\n2", "\r\n2"), {}),
        (CLEAN.replace("\n2", "\r2"), {}),
        (CLEAN[:-1] + "\r\n", {}),
        (CLEAN.replace("price", "price,"), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        (CLEAN.replace(",\n", ",#N/A\n"), {}),
        (CLEAN.replace(",\n", ", \n"), {}),
        (CLEAN + "Total,,1.5\n", {"totals": "skip"}),
    ],
)
def test_a_file_saved_another_way_has_the_same_values(read, saved, content, options):
    assert read(Csv(saved(content), **options)) == VALUES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n3,4,5\n", "line 3: the header has 2 fields, but this row has 3"),
        ("\n\na,b\n1,2\n3\n", "line 5: the header has 2 fields, but this row has 1"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: the header has 2 fields"),
        ("a,b\n" + "1,2\n" * 50_000 + "3\n", "line 50002"),
        ("name\nLee, Ann\nLi, Bo\n", "may be a title.*--skip 1"),
        ("a,b,,\nx,y,z,w\np,q,r,s\n", "may be a title"),
        ("Prices,,\n1,2,3\n4,5,6\n", "may be a title"),
        ("a,b\n1,2\n,\n3,4\n", "all empty.*--empty-rows skip"),
        (CLEAN + ",,\nSource: a survey,,\n", "notes follow the table"),
        ("id,x,y\n,kg,m\n1,2,3\n", "row 2 holds only words above numbers"),
        ("k,v\na,10\nb,20\nTotal,30\n", "looks like a total.*--totals skip"),
        ('k;v\na;1.000,5\nb;-20\n"Summe:";980,5\n', "looks like a total"),
        ("k,v\na,10\nb,20\nc,5\n,35\n", "looks like a total"),
        ('a,b\n1,"x\n2,y\n', "line 2: a quote is not closed"),
        (CLEAN.encode("cp1252"), "not utf-8 text.*--encoding"),
        (b"a,b\n" + b"1,2\n" * 300_000 + b"1,\xe9\n", "not utf-8 text.*--encoding"),
        (CLEAN.encode("utf-16-le"), "not utf-8 text"),
        ("a,A\n1,2\n", "two columns called 'A'"),
        ("assay_position\n1\n", "a name that assay needs"),
        ("1,2.5\n3,4.5\n", "must name the columns"),
        ("", "has no header"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_what_could_be_misread_is_refused(read, saved, content, message):
    with pytest.raises(AssayError, match=message):
        read(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,day\n1,2024-01-31\n2,31/01/2024\n3,1 Feb 2024\n", "31/01/2024.*their spellings"),
        ('a,day\n1,"1,234"\n2,12\n', "comma in '1,234' could be a decimal mark"),
        ("a,day\n1,01/02/2024\n", "'day'.*'01/02/2024'.*--date-format %d/%m/%Y"),
        ("a,day\n1,1.2.2024 10:30\n", "day or month first.*%d.%m.%Y %H:%M"),
        ("a,day\n1,13/02/24\n", "--date-format %d/%m/%y"),
        ("a;day\n1;1.234\n2;12\n", "'1.234' could be a decimal mark or could group thousands"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_column_in_doubt_stops_only_what_uses_it(saved, content, message):
    path = saved(content)
    _, *written = csv.reader(content.splitlines(), delimiter=content[1])
    assert assay.sample(path, share=1).fetchall() == [(int(a), day) for a, day in written]
    with opened(path) as table:
        table.require_settled("a", "today = 'day'", "day(a)")
        for use in (table.require_settled, table.require_numbers, table.require_dates):
            with pytest.raises(AssayError, match=message):
                use("Day")


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["NA", "US"], ["NA", "US"]),
        (["007", "12"], ["007", "12"]),
        (["+442079460000", "12"], ["+442079460000", "12"]),
        (["1_000", "0x1F"], ["1_000", "0x1F"]),
        (["9", "10", "NA"], [9, 10, None]),
        (["true", "NULL"], [True, None]),
        (["2024-01-31", "N/A"], [date(2024, 1, 31), None]),
        (["NA", "NA"], ["NA", "NA"]),
        (["3.1", "3.10", "3.05"], [3.1, 3.1, 3.05]),
        (["123e999", "1"], ["123e999", "1"]),
        (["1e999", "1"], ["1e999", "1"]),
        (["1e-999", "1"], ["1e-999", "1"]),
        (["1e5", "12E+2", "4.5E1"], [1e5, 1200.0, 45.0]),
        (['"1,234.5"', "−2"], [1234.5, -2.0]),
        (['"1,234,567"', "2"], [1234567, 2]),
        (['"1.234,5"', "2"], [1234.5, 2.0]),
        (['"1 234,5"', '"1\u00a0000"'], [1234.5, 1000.0]),
        (['"1,2"', "3"], ["1,2", "3"]),
        (["０．５", "2"], [0.5, 2.0]),
        (["1.234", "12"], [1.234, 12.0]),
        (["yes", "no"], ["yes", "no"]),
        (["TRUE", " false"], [True, False]),
        (["+5", " -3 "], [5, -3]),
        (["1e-3", ".5", "2.", "-inf"], [0.001, 0.5, 2.0, float("-inf")]),
        (["0.30000000000000004", "0.10000000000000001"], [0.30000000000000004, 0.1]),
        (["9223372036854775807", "1"], [2**63 - 1, 1]),
        (["9223372036854775809", "1"], [Decimal(2**63 + 1), Decimal(1)]),
        (["9007199254740993", "0.5"], [Decimal(9007199254740993), Decimal("0.5")]),
        (["0.12345678901234567891", "2"], [Decimal("0.12345678901234567891"), Decimal(2)]),
        (["1" * 40, "2"], ["1" * 40, "2"]),
        (["2024-01-31", "2024/2/1"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["2024-01-31", "2024-02-30"], ["2024-01-31", "2024-02-30"]),
        (["01/02/2024", "13/02/2024"], [date(2024, 2, 1), date(2024, 2, 13)]),
        (["01/02/2024", "02/13/2024"], [date(2024, 1, 2), date(2024, 2, 13)]),
        (["5 Jan 2024", "1 March 2024"], [date(2024, 1, 5), date(2024, 3, 1)]),
        (
            ["2024-01-31", "2024-01-31T10:30"],
            [datetime(2024, 1, 31), datetime(2024, 1, 31, 10, 30)],
        ),
        (["2024-01-31T10:00:00+02:00"], [datetime(2024, 1, 31, 8, tzinfo=UTC)]),
        (["2024-01-31T10:00+02:00"], [datetime(2024, 1, 31, 8, tzinfo=UTC)]),
        (["2024-01-31 10:00:00Z", "2024-01-31 10:00:00"],) * 2,
    ],
    ids=str,
)
def test_values_are_kept(read, saved, written, values):
    found = read(saved("id,x\n" + "".join(f"1,{text}\n" for text in written)))["x"]
    assert found == values
    assert list(map(type, found)) == list(map(type, values))


@pytest.mark.parametrize(
    ("early", "late", "values"),
    [
        ("1", "1.5", [1.0, 1.5]),
        ("1", "007", ["1", "007"]),
        ("1.50", "01.5", ["1.50", "01.5"]),
        ("1.5", "1_0", ["1.5", "1_0"]),
        ("1.50", "n/a", [1.5, None]),
        ("1.50", "many", ["1.50", "many"]),
        ("3.1", "3.10", ["3.1", "3.10"]),
        ("7130", "713e1", ["7130", "713e1"]),
        ("", "2", [None, 2]),
        ("true", "maybe", ["true", "maybe"]),
        ("01/02/2024", "01/13/2024", [date(2024, 1, 2), date(2024, 1, 13)]),
        ("2024-01-02", "2024-01-02 10:00:00", [datetime(2024, 1, 2), datetime(2024, 1, 2, 10)]),
    ],
)
def test_the_last_row_has_a_say_in_the_type(saved, early, late, values):
    with opened(saved("id,x\n" + f"1,{early}\n" * 30_000 + f"2,{late}\n")) as table:
        rows = table.session.rows(f"select distinct id, x from {table.sql} order by id")
    assert [row["x"] for row in rows] == values


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("a;b\n1.234;0,5\n", (1234, 0.5)),
        ("a;b\n1,234;0,5\n", (1.234, 0.5)),
        ("a;b\n1.234;0.5\n", (1.234, 0.5)),
        ("a\tb\n1,234\t0.5\n", (1234, 0.5)),
        ("a\tb\n1,2\t0.5\n", ("1,2", 0.5)),
        ("a;b\n555 123 456;0,5\n", ("555 123 456", 0.5)),
        ("a;b\n192.168.100.200;0,5\n", ("192.168.100.200", 0.5)),
    ],
)
def test_other_columns_settle_the_decimal_mark(saved, content, row):
    assert assay.sample(saved(content), share=1).fetchall() == [row]


def test_a_file_with_both_decimal_marks_settles_nothing(read, saved):
    assert read(saved("a\tb\tc\n1.234\t0.5\t1.000,5\n")) == {
        "a": ["1.234"],
        "b": [0.5],
        "c": [1000.5],
    }


def test_text_that_would_surprise_is_pointed_out(read, saved, capsys):
    read(saved("n,zip,city\n1,007,e\u0301\n2,12,a\n(3),13,b\n"))
    first, second = capsys.readouterr().err.splitlines()
    assert "the column 'n' is text, since it holds '(3)'" in first
    assert "in 'city', some accents are characters of their own" in second


def test_a_word_for_missing_among_numbers_holds_for_the_file(read, saved, capsys):
    path = saved("n,alley,country,kept,other\n1,NA,NA,NA,NULL\nNA,paved,DE,x,y\n")
    assert read(Csv(path, text="kept")) == {
        "n": [1, None],
        "alley": [None, "paved"],
        "country": ["NA", "DE"],
        "kept": ["NA", "x"],
        "other": ["NULL", "y"],
    }
    assert "NA read as missing in 'n', 'alley'." in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [
        "k,v\na,1\nb,2\nc,3\n",
        "k,v\na,1\nb,1\nc,2\nd,4\ne,8\n",
        "k,v\na,1\nb,2\nTotal,4\n",
        ",,a,b\nx,y,p,q\nu,v,r,s\n",
        ",v\na,x\nb,1\n",
        "k,v,\nAnn,absent,ill\nBo,3,\n",
        "k,2023,2024\na,1,2\n",
    ],
)
def test_rows_of_data_are_not_taken_for_titles_or_totals(saved, capsys, content):
    assert len(assay.sample(saved(content), share=1)) == content.count("\n") - 1
    assert capsys.readouterr().err == ""


def test_each_file_may_end_in_its_own_total(read, saved, tmp_path):
    saved("k,v\na,1\nb,2\nTotal,3\n", "1.csv")
    saved("k,v\nc,4\nd,5\nTotal,9\n", "2.csv")
    assert read(Csv(tmp_path, totals="skip"))["v"] == [1, 2, 4, 5]
    assert len(read(Csv(tmp_path, totals="keep"))["v"]) == 6


def test_several_date_formats_serve_one_column(read, saved):
    path = saved("a,day\n1,2024-01-30\n2,31/01/2024\n3,1 Feb 2024\n")
    days = read(Csv(path, date_format=["%d/%m/%Y", "%d %b %Y"]))["day"]
    assert days == [date(2024, 1, 30), date(2024, 1, 31), date(2024, 2, 1)]


def test_options_settle_what_is_ambiguous(read, saved):
    path = saved("day,at,version,month,raw\n01/02/2024,3.4.24 10:30,1.10,01,01/02/2024\n,,,,\n")
    source = Csv(
        path,
        date_format=["%m/%d/%Y", "%d.%m.%y %H:%M"],
        text=["Version", "raw"],
        number="month",
        empty_rows="keep",
    )
    assert read(source) == {
        "day": [date(2024, 1, 2), None],
        "at": [datetime(2024, 4, 3, 10, 30), None],
        "version": ["1.10", None],
        "month": [1, None],
        "raw": ["01/02/2024", None],
    }


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": "ab"},
        {"decimal": ";"},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"null": [1]},
        {"skip": -1},
        {"empty_rows": "drop"},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(AssayError, match=f"{next(iter(options))} must be"):
        Csv("data.csv", **options)


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        ("absent", "--null absent"),
        ("1,5", "--decimal ,"),
        ("007", "--number Price"),
        ("$12", "currency signs"),
    ],
)
def test_text_where_numbers_are_needed_shows_the_value_and_the_option(saved, value, advice):
    with opened(saved(f'id,Price\n1,2\n2,"{value}"\n')) as table:
        table.require_numbers("ID")
        with pytest.raises(
            AssayError, match=f"'Price' must hold numbers.*'{re.escape(value)}'.*{advice}"
        ):
            table.require_numbers("price")


def test_text_where_dates_are_needed(saved):
    path = saved("id,day,none\n1,2024-01-31,\n2,31st of January,\n")
    with (
        opened(path) as table,
        pytest.raises(AssayError, match=r"'31st of January'.*--date-format"),
    ):
        table.require_dates("none", "day")


def test_a_wide_file_is_typed_throughout(read, saved):
    values = {f"it's \\0 {i}": [[1.5, "x", None, i][i % 4]] for i in range(250)}
    row = ("" if value is None else str(value) for (value,) in values.values())
    assert read(saved(f"{','.join(values)}\n{','.join(row)}\n")) == values


def test_a_header_alone_is_an_empty_table(read, saved):
    assert read(saved("a,b\n")) == {"a": [], "b": []}


def test_an_empty_line_in_a_single_column_is_a_missing_value(read, saved):
    assert read(saved("x\n5\n\n-1\n")) == {"x": [5, None, -1]}


def test_files_are_joined_by_the_names_of_their_columns(read, saved, tmp_path):
    saved("a,b\n1,x\n", "1.csv")
    saved(gzip.compress(b"B;A\r\ny;2.5\r\n"), "2.csv.gz")
    assert read(tmp_path / "*.csv*") == {"a": [1, 2.5], "b": ["x", "y"]}
    saved("a,c\n1,x\n", "3.csv")
    with pytest.raises(AssayError, match=r"3\.csv have different columns"):
        read(tmp_path / "*.csv*")


def test_a_fault_is_traced_to_its_file(read, saved, tmp_path):
    saved("a,b\n1,2\n", "1.csv")
    saved("a,b\n1,2\n3\n", "2.csv")
    with pytest.raises(AssayError, match=r"2\.csv, line 3"):
        read(tmp_path)


def test_a_cut_off_archive_is_refused(read, saved):
    whole = gzip.compress(
        "".join(f"{i},{i}\n" for i in range(300_000)).join(["a,b\n", ""]).encode()
    )
    with pytest.raises(AssayError, match="cannot read"):
        read(saved(whole[:-5000], "data.csv.gz"))


TEXT = st.text(" ,;\t|\"'\n\\#é{}$=", max_size=6).map(lambda text: f"x{text}y")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    names=st.lists(TEXT, min_size=2, max_size=2, unique=True),
    rows=st.lists(st.tuples(TEXT, TEXT), max_size=4),
    delimiter=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
)
def test_any_text_that_python_writes_is_read_back(
    tmp_path_factory, names, rows, delimiter, line_end, mark
):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=line_end).writerows([names, *rows])
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes((mark + text.getvalue()).encode())
    with opened(Csv(path, delimiter=delimiter)) as table:
        assert list(table.columns) == names
        assert [tuple(row.values()) for row in table.session.rows(f"from {table.sql}")] == rows


def test_a_name_may_hold_a_backslash_before_a_quote(tmp_path):
    (tmp_path / "a.csv").write_text("a\\'b,c\\\n1,2\n")
    assert assay.sample(tmp_path / "a.csv", share=1).columns == ["a\\'b", "c\\"]
