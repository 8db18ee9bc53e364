"""Cells come back as the file has them, and codes are never merged."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import assay
from assay.cli import main

ROWS = [
    "id,version,day,at,flag,size,amount,kind",
    '1,3.10,31/01/2024,2024-01-31T10:30:00+02:00,TRUE,12,"1,234.5",None',
    "2,3.9,01/02/2024,2024-01-31T10:30:00Z,FALSE,1.50,None,gas",
    "3,3.11,02/02/2024,2024-02-01T00:00:00Z,TRUE,1e3,7,",
]
POSITIVE = "checks: [{name: positive, column: size, gt: 0}, {name: once, unique: id}]"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text("\n".join(ROWS) + "\n")
    Path("checks.yml").write_text(POSITIVE)


def run(command):
    result = CliRunner().invoke(main, command.split())
    assert result.exit_code == 0, result.output
    return result.stdout


def lines(name):
    return Path(name).read_text().splitlines()


@pytest.mark.parametrize(
    "command",
    [
        "sample t.csv --share 1 --out o.csv",
        "split t.csv --share a=0.5 --share b=0.5 --key id --by flag --out o.csv",
        "split t.csv --share a=0.5 --share b=0.5 --order-by day --out o.csv",
        "folds t.csv -k 2 --group version --out o.csv",
        "check t.csv --checks checks.yml --valid o.csv",
        "check t.csv --checks checks.yml --out o.csv",
    ],
)
def test_a_csv_file_comes_back_as_written(command):
    run(command)
    assert [out[: len(row)] for row, out in zip(ROWS, lines("o.csv"), strict=True)] == ROWS
    assert "assay" not in lines("o.csv")[0]


def test_such_a_split_serves_as_previous():
    split = "split t.csv --share a=0.5 --share b=0.5 --key day"
    run(f"{split} --out first.csv")
    run(f"{split} --seed 3 --previous first.csv --out second.csv")
    assert lines("first.csv") == lines("second.csv")


def test_parquet_beside_csv_holds_values():
    run("check t.csv --checks checks.yml --valid o.parquet --out o.csv")
    rows = assay.sample("o.parquet", share=1)
    assert rows.columns == ROWS[0].split(",")
    assert rows.select("amount").fetchall() == [(1234.5,), (None,), (7.0,)]


def test_a_recipe_respells_only_what_it_repairs():
    Path("r.yml").write_text(
        "format: 1\nchecks: [{name: s, column: size, le: 20, action: repair, repair: clip}]"
    )
    run("apply t.csv --recipe r.yml --out o.csv")
    assert lines("o.csv")[3] == ROWS[3].replace("1e3", "20.0")


def test_what_needed_an_option_is_written_in_standard_spelling():
    Path("t.csv").write_text("day;price;n\n01/02/2024;1,50;-\n")
    out = run("sample t.csv --share 1 --date-format %d/%m/%Y --null - --format csv")
    assert out.splitlines()[1] == "2024-02-01,1.5,"


def test_json_keeps_its_times():
    rows = [{"at": "2024-01-31T10:30:00+02:00", "x": 1}, {"at": None, "x": "one"}]
    Path("t.json").write_text(json.dumps(rows))
    assert json.loads(run("sample t.json --share 1 --format json")) == rows


@pytest.mark.parametrize(
    "operation",
    [
        lambda path: assay.check(path, [{"name": "once", "unique": "v"}]),
        lambda path: assay.check_summary(path, [{"name": "has", "expr": "id > 0"}], by="v"),
        lambda path: assay.folds(path, 2, by="v"),
        lambda path: assay.folds(path, 2, group="v"),
    ],
)
def test_two_spellings_among_measurements_are_not_merged(operation):
    Path("t.csv").write_text("id,v\n1,3.1\n2,3.10\n3,3.05\n")
    with pytest.raises(assay.AssayError, match=r"both '3\.1' and '3\.10'"):
        operation("t.csv")


@pytest.mark.parametrize(
    "text",
    [
        "a;v\nx;1234,5\ny;oops\nz;0,5\n",
        "a;v\nx;1.234,5\ny;oops\nz;2\n",
        "a\tv\nx\t1 234,5\ny\toops\nz\t2\n",
        'a,v\nx,"1,234.5"\ny,oops\nz,2\n',
    ],
)
def test_a_word_fails_its_row_in_any_spelling_of_numbers(text):
    Path("t.csv").write_text(text)
    marked = assay.check("t.csv", [{"name": "c", "column": "v", "between": [1234, 1235]}])
    assert marked.select("fails_c").fetchall() == [(False,), (True,), (True,)]


@pytest.mark.parametrize("text", ["a;v\nx;1,234\ny;oops\nz;2\n", 'a,v\nx,"1,2"\ny,oops\nz,2\n'])
def test_a_word_does_not_settle_a_doubtful_mark(text):
    Path("t.csv").write_text(text)
    with pytest.raises(assay.AssayError, match="must hold numbers"):
        assay.check("t.csv", [{"name": "c", "column": "v", "gt": 0}])


def test_the_checks_suggested_for_a_clean_table_pass():
    Path("t.csv").write_text("id,v\n1,2.50\n2,3\n")
    run("suggest t.csv --out none.yml")
    said = run("check t.csv --checks none.yml --valid v.csv --failing f.csv --summary s.csv")
    assert "lists no checks" in said
    assert lines("v.csv") == lines("t.csv")
    assert lines("f.csv") == ["id,v,failed_checks"]
    assert len(lines("s.csv")) == 1


@pytest.mark.parametrize("cell", ["$12.50", "-$3", "12,5 €", "45%", "$1,234.50"])
def test_numbers_with_a_unit_are_pointed_out(cell, capsys):
    Path("t.csv").write_text(f"id;v\n1;{cell}\n2;{cell}\n", encoding="utf-8")
    assay.sample("t.csv", share=1)
    assert f"'v' is text, since it holds '{cell}'" in capsys.readouterr().err


def test_a_table_copied_from_markdown_is_read():
    Path("t.csv").write_text("```csv\nid,v\n1,na\n2,#NA\n3,4\n```\n")
    assert assay.sample("t.csv", share=1).fetchall() == [(1, None), (2, None), (3, 4)]


def test_a_word_for_missing_among_json_numbers_is_missing_and_comes_back():
    rows = [
        {"v": 9, "at": "2024-01-31T10:30:00Z"},
        {"v": "n/a", "at": None},
        {"v": 1.5, "at": None},
    ]
    Path("t.json").write_text(json.dumps(rows))
    assert assay.sample("t.json", share=1).select("v").fetchall() == [(9.0,), (None,), (1.5,)]
    assert json.loads(run("sample t.json --share 1 --format json")) == rows
    as_csv = run("sample t.json --share 1 --format csv").splitlines()
    assert as_csv[1:3] == ["9,2024-01-31T10:30:00Z", "n/a,"]


def test_json_numbers_in_quotes_are_pointed_out_and_can_be_read(capsys):
    Path("t.json").write_text(json.dumps([{"v": "1.5"}, {"v": "2.5"}, {"v": None}]))
    with pytest.raises(assay.AssayError, match="pass --number v"):
        assay.rollup("t.json", means="v")
    assert "'v' are in quotes" in capsys.readouterr().err
    assert assay.rollup(assay.Csv("t.json", number="v"), means="v").point.fetchall() == [(2.0,)]
