"""`assay check`."""

import csv
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

CHECKS = """
checks:
  - {name: high, column: x, ge: 250, warn: 1}
  - {name: early, column: day, le: 2024-06-01, warn: 1, error: 0.5}
"""


@pytest.fixture(autouse=True)
def files(cli):
    rows = [f"{i},{i},{'ab'[i % 2]},2024-{12 if i < 3 else 1:02}-01" for i in range(300)]
    Path("data.csv").write_text("\n".join(["id,x,site,day", *rows]))
    Path("checks.yml").write_text(CHECKS)


def check(cli, *arguments, **options):
    return cli("check", "data.csv", "--checks", "checks.yml", *arguments, **options)


def test_the_summary_shows_each_rate_with_its_interval(cli):
    printed = check(cli, "--by", "site").stdout
    assert "83.3% (95% CI 78.7-87.1%, n=300)" in printed
    assert "site=b" in printed
    assert "warn: 250 rows fail high (x >= 250)" in printed


def test_every_failing_row_is_written_with_its_key_and_its_checks(cli):
    check(cli, "--out", "m.parquet", "--valid", "v.parquet", "--failing", "f.csv")
    failing = list(csv.DictReader(Path("f.csv").read_text().splitlines()))
    assert [row["id"] for row in failing] == [str(i) for i in range(250)]
    assert [row["failed_checks"] for row in failing[2:4]] == ["high, early", "high"]
    valid = pq.read_table("v.parquet")
    assert valid.column_names == ["id", "x", "site", "day"]
    assert valid["id"].to_pylist() == list(range(250, 300))
    assert pq.read_table("m.parquet")["is_valid"].to_pylist() == [False] * 250 + [True] * 50


def test_with_no_thresholds_one_failure_fails_the_gate_and_files_are_still_written(cli):
    Path("checks.yml").write_text("- {column: x, gt: 0}")
    (row,) = check(cli, "--format", "json", "--summary", "s.parquet", exit=1).json
    assert (row["failed"], row["status"]) == (1, "error")
    assert pq.read_table("s.parquet").to_pylist() == [row]


def test_strata_do_not_change_the_gate(cli):
    rows = check(cli, "--by", "id", "--format", "json").json
    assert "error" in {row["status"] for row in rows}


def test_a_study_gives_its_checks_its_key_and_its_folder(cli):
    Path("study").mkdir()
    Path("study/sites.csv").write_text("name\na\n")
    Path("study/study.yml").write_text(
        """
        table: other.parquet
        key: day
        checks:
          - {column: site, in_table: {table: sites.csv, column: name}}
          - {unique: site}
        """
    )
    cli("check", "data.csv", "--checks", "study/study.yml", "--valid", "v.parquet", exit=1)
    assert pq.read_table("v.parquet")["id"].to_pylist() == [4]


def test_in_table_finds_another_table_of_the_same_database(cli):
    with duckdb.connect("shop.duckdb") as con:
        con.execute("create table sales as from 'data.csv'; create table sites as select 'a' site")
    Path("checks.yml").write_text("- {column: site, in_table: sites}")
    options = ["--table", "sales", "--checks", "checks.yml", "--format", "json"]
    assert cli("check", "shop.duckdb", *options, exit=1).json[0]["failed"] == 150


@pytest.mark.parametrize("name", ["data.csv", "sites.csv"])
def test_no_output_replaces_an_input(cli, name):
    Path("sites.csv").write_text("site\na\n")
    Path("checks.yml").write_text("- {column: site, in_table: sites.csv}")
    before = Path(name).read_text()
    assert "is an input" in check(cli, "--out", "m.csv", "--valid", name, exit=2).stderr
    assert Path(name).read_text() == before
    assert not Path("m.csv").exists()


def test_two_outputs_cannot_share_a_file(cli):
    assert "two outputs" in check(cli, "--valid", "a.csv", "--failing", "./a.csv", exit=2).stderr


@pytest.mark.parametrize("rule", ["column: x, gt: 0", "column: x, ne: 0", "expr: x + 1 > 0"])
def test_text_where_a_number_was_needed_shows_the_value_and_the_option(cli, rule):
    Path("checks.yml").write_text(f"- {{name: high, {rule}, warn: 1}}")
    Path("data.csv").write_text("x,day\n1,2024-01-01\nabsent,2024-01-01\nabsent,2024-01-02\n")
    message = check(cli, exit=2).stderr
    assert all(part in message for part in ("'high'", "'x'", "absent", "--null"))
    rows = check(cli, "--null", "absent", "--format", "json").json
    assert rows[0]["missing"] == 2


def test_a_file_without_checks_is_refused(cli):
    Path("checks.yml").write_text("check: []")
    assert "under the key `checks:`" in check(cli, exit=2).stderr


def test_printed_sql_runs_and_no_file_is_touched(cli):
    Path("data.csv").rename("moved.csv")
    con = duckdb.connect()
    con.execute("create table data as from 'moved.csv'")
    assert con.sql(check(cli, "--sql").stdout).select("failed").fetchall() == [(250,), (3,)]
    assert con.sql(check(cli, "--sql", "--out", "m.csv").stdout).columns[-1] == "is_valid"
    assert "`x`" in check(cli, "--sql", "--dialect", "spark").stdout
    assert not Path("m.csv").exists()
