"""The commands give what the functions give, and print the mix."""

import duckdb
import pyarrow.parquet as pq
import pytest
from tests.sampling.tables import EIGHTY, counts, parts, strata

import assay

TABLE = strata(a=30, b=9, c=1)
SPLIT = ["split", "t.parquet", "--share", "train=0.8", "--share", "test=0.2", "--key", "id"]


@pytest.fixture(autouse=True)
def data(tmp_path):
    pq.write_table(TABLE, tmp_path / "t.parquet")


def words(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_split_writes_the_rows_and_prints_the_mix(cli):
    lines = words(cli(*SPLIT, "--by", "s", "--out", "o.parquet").stdout)
    assert (
        duckdb.read_parquet("o.parquet").fetchall()
        == assay.split(TABLE, EIGHTY, "s", "id").fetchall()
    )
    assert [lines[0], *lines[2:]] == [
        "stratum whole table train test",
        "s=a 30 75.0% 24 75.0% 6 75.0%",
        "s=b 9 22.5% 7 21.9% 2 25.0%",
        "s=c 1 2.5% 1 3.1% 0 0.0%",
        "overall 40 100.0% 32 80.0% 8 20.0%",
        "Note: s=c (1 row) is absent from test.",
    ]


def test_big_spenders(cli):
    pq.write_table(strata(marked=34, other=266), "c.parquet")
    shares = ["--share", "train=0.75", "--share", "test=0.25"]
    lines = words(cli("split", "c.parquet", *shares, "--by", "s", "--out", "o.csv").stdout)
    assert lines[2] in ("s=marked 34 11.3% 26 11.6% 8 10.7%", "s=marked 34 11.3% 25 11.1% 9 12.0%")


def test_rows_for_a_program_are_not_followed_by_the_mix(cli):
    result = cli("folds", "t.parquet", "--k", 2, "--group", "s", "--format", "json")
    assert [row["id"] for row in result.json] == list(range(40))
    assert "fold 2" in result.stderr


def test_the_mix_as_data(cli):
    cells = cli(*SPLIT, "--bins", "id=2", "--out", "o.csv", "--format", "json").json
    assert [(cell["stratum"], cell["part"], cell["n"]) for cell in cells] == [
        ("id=1", "test", 4),
        ("id=1", "train", 16),
        ("id=2", "test", 4),
        ("id=2", "train", 16),
    ]


def test_many_strata_and_empty_parts_are_summed_up(cli):
    pq.write_table(strata(a=60), "m.parquet")
    shares = ["--share", "stratum=0.999", "--share", "b=0.001"]
    printed = cli("split", "m.parquet", *shares, "--by", "id").stdout
    assert "The 50 largest of 60 strata" in printed
    assert "Note: b has no rows." in printed


def test_previous_from_a_csv_file(cli):
    cli(*SPLIT, "--out", "old.csv")
    cli(*SPLIT, "--seed", 5, "--previous", "old.csv", "--out", "new.csv")
    assert parts(duckdb.read_csv("new.csv")) == parts(duckdb.read_csv("old.csv"))


def test_sample_and_quotas(cli):
    cli("sample", "t.parquet", "--by", "s", "--quota", "s=a=2", "--quota", "c=1", "--out", "o.csv")
    assert counts(duckdb.read_csv("o.csv"), "s") == {"a": 2, "c": 1}
    options = ["--n", 9, "--allocation", "equal", "--by", "s", "--format", "json"]
    assert [row["quota"] for row in cli("quotas", "t.parquet", *options).json] == [4, 4, 1]


def test_printed_sql_draws_the_same_rows(cli):
    con = duckdb.connect()
    con.register("t", TABLE)
    printed = cli(*SPLIT, "--by", "s", "--sql").stdout
    assert parts(con.sql(printed).materialize()) == parts(assay.split(TABLE, EIGHTY, "s", "id"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["split", "--share", "0.5"], "write NAME=SHARE"),
        (["split", "--share", "a=0.5", "--share", "a=0.5"], "given twice"),
        (["split", "--share", "a=half"], "not a valid float"),
        (["folds", "--k", 4, "--group", "s"], "4 folds from 3 groups"),
        (["sample", "--n", 41], "41 rows from a table of 40"),
        (["sample", "--quota", "a=1", "--allocation", "equal"], "either --allocation or --quota"),
    ],
)
def test_bad_input_writes_nothing(cli, tmp_path, arguments, message):
    assert message in cli(*arguments, "t.parquet", "--out", "o.csv", exit=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.parquet"]
