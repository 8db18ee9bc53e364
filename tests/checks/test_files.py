"""Checks on what a CSV file holds, where reading it has to give each column a type."""

import pytest
import yaml

import assay
from assay.api.checks import prepare_checks
from assay.io.sources import opened

DATES = ["2024-02-01", "31/12/2023", "Jan 5, 2024"]


@pytest.fixture
def saved(tmp_path):
    def save(values):
        rows = "".join(f'{number},"{value}"\n' for number, value in enumerate(values))
        (tmp_path / "t.csv").write_text(f"id,x\n{rows}")
        return tmp_path / "t.csv"

    return save


@pytest.mark.parametrize(
    ("values", "check", "expected"),
    [
        (["1.50", "2.25", "3"], {"column": "x", "regex": r"\.\d\d$"}, [2]),
        (["1.50", "2.5", "10.0"], {"column": "x", "length": 4}, [1]),
        (["2024-01-31T10:00:00", "2024-01-31 10:00:00"], {"column": "x", "regex": "T"}, [1]),
        (["9", "10", "many", "-1"], {"column": "x", "ge": 0, "missing": "pass"}, [2, 3]),
        (["9", "NA", "many"], {"column": "x", "ge": 0, "missing": "pass"}, [2]),
        (["9", "10", "many", "-1"], {"expr": "x + 1 > id"}, [2, 3]),
        (["9", "10", "many", "-1"], {"column": "id", "lt": {"column": "x"}}, [2, 3]),
        (["9", "10", "many", "11"], {"column": "x", "increasing": True}, [2]),
        (["1", "0", "1"], {"column": "x", "eq": True}, [1]),
    ],
)
def test_the_rows_that_fail(saved, values, check, expected):
    marked = assay.check(saved(values), [check])
    assert marked.columns[:2] == ["id", "x"] and len(marked.columns) == 4
    assert [id for (id,) in marked.filter("not is_valid").select("id").fetchall()] == expected
    assert assay.check_summary(saved(values), [check]).df()["failed"][0] == len(expected)


def test_a_word_among_the_numbers_of_a_json_field_fails_its_row(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"x": 9}\n{"x": "many"}\n{"x": 10}\n')
    marked = assay.check(tmp_path / "t.jsonl", [{"column": "x", "ge": 9}])
    assert marked.select("is_valid").fetchall() == [(True,), (False,), (True,)]


@pytest.mark.parametrize("codes", [["3.1", "3.10", "3.1"], ["7130", "713e1", "7130"]])
def test_codes_that_spell_one_number_are_kept_apart(saved, codes):
    summary = assay.check_summary(saved(codes), [{"unique": "x"}], by="x")
    cells = dict(summary.select("stratum, failed").fetchall())
    assert cells == {"overall": 1, f"x={codes[0]}": 1, f"x={codes[1]}": 0}


def test_a_regex_sees_a_date_as_written_and_a_comparison_sees_the_date(saved):
    source = assay.Csv(saved(["31/01/2024", "1/2/2024"]), date_format="%d/%m/%Y")
    checks = [{"column": "x", "regex": r"^\d\d/"}, {"column": "x", "gt": "2024-01-31"}]
    checks.append({"unique": "id"})
    marked = assay.check(source, checks).select("fails_x_regex, fails_x_gt")
    assert marked.fetchall() == [(False, True), (True, False)]


def test_a_study_refuses_a_regex_that_only_the_files_text_would_pass(saved):
    with opened(saved(["1.50", "2.25"])) as table:
        assert prepare_checks(table, [{"column": "x", "regex": r"^\d\."}], "study")
        with pytest.raises(assay.AssayError, match=r"holds '1\.50'.*as text"):
            prepare_checks(table, [{"column": "x", "regex": r"\.\d\d$"}], "study")


@pytest.mark.parametrize(
    "check",
    [
        {"column": "x", "ge": "2024-01-01"},
        {"column": "x", "between": ["2024-01", "2024-12"]},
        {"column": "x", "increasing": True},
        {"unique": "id", "order_by": "x"},
        {"expr": "x >= '2024-01-01'"},
        {"column": "id", "gt": 0, "where": "x >= '2024-01-01'"},
    ],
)
def test_dates_in_several_spellings_are_not_compared_as_bytes(saved, check):
    for source in (saved(DATES), {"id": [1, 2, 3], "x": DATES}):
        with pytest.raises(assay.AssayError, match="date"):
            assay.check(source, [check])


@pytest.mark.parametrize("values", [["$12", "$13", "4"], ["007", "12", "many"]])
def test_text_that_is_not_mostly_plain_numbers_is_refused(saved, values):
    with pytest.raises(assay.AssayError, match="must hold numbers"):
        assay.check(saved(values), [{"column": "x", "gt": 0}])


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_file_with_no_rows_fails_the_gate(cli, saved, tmp_path, format):
    (tmp_path / "c.yml").write_text(yaml.safe_dump([{"column": "x", "not_null": True}]))
    run = cli("check", saved([]), "--checks", "c.yml", "--format", format, exit=1)
    assert "nothing was checked" in run.stdout + run.stderr and "passed" not in run.stdout


def test_a_failed_write_leaves_every_output_as_it_was(cli, saved, tmp_path):
    (tmp_path / "c.yml").write_text(yaml.safe_dump([{"column": "x", "gt": 1}]))
    (tmp_path / "valid.csv").write_text("old")
    outputs = ["--valid", "valid.csv", "--failing", "c.yml/failing.csv"]
    cli("check", saved([1, 2]), "--checks", "c.yml", *outputs, exit=2)
    assert (tmp_path / "valid.csv").read_text() == "old"
