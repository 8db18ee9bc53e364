"""What every command shares: formats, errors, signals and the terminal."""

import json
import os
import signal
import sys
import time
from datetime import date
from decimal import Decimal
from pathlib import Path

import click
import duckdb
import pytest
import sqlglot

from assay import cli as commands
from assay.cli.sql_layout import laid_out
from assay.cli.terminal import number, print_rows, to_json
from assay.runtime import progress
from assay.runtime.errors import HookError
from assay.runtime.macros import DIALECTS, render

ALL = ["--share", 1]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")


@pytest.fixture
def large(tmp_path):
    rows = "select range as id, md5(range::text) as text from range(50000)"
    duckdb.connect().execute(f"copy ({rows}) to '{tmp_path}/large.parquet'")
    return "large.parquet"


def failing_with(monkeypatch, error):
    def fail():
        raise error

    command = click.Command("fail", callback=fail)
    monkeypatch.setattr(type(commands.main), "get_command", lambda *_: command)


def test_every_command_and_option_has_help(cli):
    listed = cli("--help").stdout
    context = click.Context(commands.main)
    for name in commands.main.list_commands(context):
        command = commands.main.get_command(context, name)
        assert name in listed
        assert command.help
        assert all(option.help for option in command.params if isinstance(option, click.Option))


def test_formats_print_the_same_rows(cli, saved):
    path = saved("id,x,day\n1,inf,2024-01-31\n2,nan,\n")
    assert cli("sample", "data.csv", *ALL, "--format", "csv").stdout == path.read_text()
    assert cli("sample", "data.csv", *ALL, "--format", "json").json == [
        {"id": 1, "x": float("inf"), "day": "2024-01-31"},
        {"id": 2, "x": None, "day": None},
    ]


def test_text_shows_the_first_rows_and_the_count(cli, large):
    lines = cli("sample", large, *ALL).stdout.splitlines()
    assert len(lines) < 30
    assert "The first 20 of 50,000 rows" in lines[-1]


def test_csv_options_reach_the_reader(cli, saved):
    saved("Title\nid^x^day^v\n01^1,5^01/02/2024^1,10\n2^-^^é\n^^^\n".encode("cp1252"), "data.dat")
    options = ["--delimiter", "^", "--decimal", ",", "--null", "-", "--encoding", "cp1252"]
    options += ["--date-format", "%m/%d/%Y", "--skip", 1, "--empty-rows", "skip"]
    options += ["--number", "id", "--text", "v", "--threads", 1, "--memory-limit", "1GB"]
    assert cli("sample", "data.dat", *ALL, *options, "--format", "json").json == [
        {"id": 1, "x": 1.5, "day": "2024-01-02", "v": "1,10"},
        {"id": 2, "x": None, "day": None, "v": "é"},
    ]


def test_an_earlier_output_is_read_without_the_inputs_options(cli, saved):
    saved("Title\nid;x\né;1,5\n1.10;2\n".encode("cp1252"))
    split = ["split", "data.csv", "--share", "a=0.5", "--share", "b=0.5", "--key", "id"]
    split += ["--skip", 1, "--delimiter", ";", "--encoding", "cp1252", "--decimal", ","]
    cli(*split, "--out", "first.csv")
    for seed in range(3):
        again = cli(*split, "--previous", "first.csv", "--seed", seed, "--format", "csv")
        assert again.stdout == Path("first.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["orders", "my orders", "order"])
def test_printed_sql_runs_on_a_table_named_after_the_file(cli, name):
    sql = cli("sample", f"{name}.csv.gz", "--n", 2, "--key", "id", "--sql").stdout
    con = duckdb.connect()
    con.execute(f'create table "{name}" as select range as id from range(5)')
    assert len(con.sql(sql).fetchall()) == 2


@pytest.mark.parametrize("dialect", DIALECTS)
def test_printed_sql_differs_from_the_macros_in_white_space_alone(cli, dialect):
    label = "it's  ${x} -- a\n  /* b */ \\"
    shares = {label: 0.5, "b": 0.5}
    options = [f"--share={name}={share}" for name, share in shares.items()]
    printed = cli("split", "t.csv", *options, "--key", "id", "--sql", "--dialect", dialect).stdout
    rendered = render("split", "t", shares, key=["id"], dialect=dialect)

    def tokens(sql):
        found = sqlglot.tokenize(sql, dialect)
        return [(sql[t.start : t.end + 1], [c.strip() for c in t.comments]) for t in found]

    assert tokens(printed) == tokens(rendered)
    assert max(map(len, printed.splitlines())) <= 160


def test_sql_is_indented_and_wrapped():
    columns = ", ".join(f"column_{i}" for i in range(14))
    sql = f"with a as (\n-- Why.\nselect {columns} -- All.\n  from t\n   )\n\n\n select * from a"
    assert laid_out(sql, "duckdb").splitlines() == [
        "with a as (",
        "    -- Why.",
        f"    select {columns[: columns.index(' column_10')]}",
        "        column_10, column_11, column_12, column_13 -- All.",
        "    from t",
        ")",
        "",
        "select * from a",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "t.xlsx"], "End it with"),
        (["--out", "data.csv"], "is an input"),
        (["--dialect", "spark"], "Add --sql"),
        (["--memory-limit", "lots"], "such as 500MB"),
        (["--table", "t"], "--table is for a DuckDB file"),
        (["--text", "ids"], "Did you mean 'id'"),
        (["--date-format", "%q"], "%q"),
        (["--by", "\x1b[2J"], r"\x1b[2J"),
    ],
)
def test_bad_input_is_one_message(cli, saved, options, message):
    saved("id\n1\n")
    result = cli("sample", "data.csv", *ALL, *options, exit=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_only_a_hooks_traceback_is_printed(cli, monkeypatch):
    error = HookError("the hook failed.")
    try:
        int("\x1b")
    except ValueError as cause:
        error.__cause__ = cause
    failing_with(monkeypatch, error)
    printed = cli("fail", exit=2).stderr
    assert printed.startswith("Traceback")
    assert printed.endswith("Error: the hook failed.\n")

    monkeypatch.delenv("ASSAY_TRACEBACK")
    failing_with(monkeypatch, KeyError("x"))
    assert cli("fail", exit=3).stderr.count("\n") == 1


def test_a_table_is_aligned_and_harmless(capsys):
    print_rows([{"name\a": "東京", "n": 1234 + 2 / 3}, {"name\a": "\x1b[2J\u202e", "n": None}])
    assert capsys.readouterr().out.splitlines() == [
        "name\\x07          n",
        "-------------  ----",
        "東京           1235",
        "\\x1b[2J\\u202e     -",
    ]


def test_texts_that_look_alike_are_told_apart(capsys):
    long = ["x" * 40 + middle + "x" * 40 for middle in "ab"]
    names = ["Paris", "Paris ", "paris", "é", "e\u0301", "a b", "a\u00a0b", "-", None, *long]
    print_rows([{"k": name} for name in names])
    assert capsys.readouterr().out.splitlines()[2:] == [
        *["'Paris'", "'Paris '", "paris", "'é'", "'e\\u0301'", "'a b'", "'a\\xa0b'", "'-'", "-"],
        *map(repr, long),
    ]


def test_a_wide_table_continues_below_with_its_labels(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "10")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_rows([{"k": "a", "left": 1, "right": 2}])
    assert capsys.readouterr().out == "k  left\n-  ----\na     1\n\nk  right\n-  -----\na      2\n"


def test_numbers_for_people_and_for_programs():
    assert list(map(number, [0.123456, 1234567.8, 1e-9])) == ["0.1235", "1234568", "1e-09"]
    values = ["NaN", float("nan"), float("-inf"), Decimal("1.5"), date(2024, 1, 31)]
    parsed = json.loads(to_json(values), parse_constant=pytest.fail)
    assert parsed == ["NaN", None, float("-inf"), 1.5, "2024-01-31"]


def test_a_counter_is_silent_off_a_terminal(capsys):
    with progress.counting(2, "Evaluations") as advance:
        advance()
    assert capsys.readouterr() == ("", "")


def test_a_command_imports_nothing_heavy(saved, start):
    saved("id,ok\n1,true\n")
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    _, modules = start("rollup", "data.csv", before=report).communicate()
    heavy = ["adbc_driver_manager", "fastexcel", "numpy", "pandas", "pyarrow", "rich", "sqlglot"]
    assert {"duckdb", *heavy} & set(modules.split()) == {"duckdb"}


@posix
def test_a_closed_pipe_is_quiet(start, large):
    process = start("sample", large, *ALL, "--format", "csv")
    assert process.stdout.readline() == "id,text\n"
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 128 + signal.SIGPIPE


@posix
def test_a_full_disk_leaves_the_old_file(start, large, saved, tmp_path):
    old = saved("old", "out/t.csv")
    full = "from resource import *; setrlimit(RLIMIT_FSIZE, [200_000] * 2)"
    process = start("sample", large, *ALL, "--out", old, before=full)
    _, error = process.communicate()
    assert (process.returncode, error.count("\n")) == (2, 1)
    assert "t.csv" in error
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


ENDLESS = ["--by", "x=(select max(hash(range)) from range(1000000000000))"]


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_the_old_file(start, large, saved, tmp_path, name):
    old = saved("old", "out/t.csv")
    process = start(
        *["quotas", large, "--n", 1, *ENDLESS, "--out", old, "--threads", 1],
        before="import signal; signal.signal(signal.SIGINT, signal.default_int_handler)",
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    while process.poll() is None and len(list(old.parent.iterdir())) == 1:
        time.sleep(0.01)
    time.sleep(0.2)
    process.send_signal(getattr(signal, name))
    _, error = process.communicate(timeout=60)
    assert old.read_text() == "old"
    assert list(old.parent.rglob("*.csv")) == [old]
    if name != "SIGKILL":
        assert process.returncode == 128 + getattr(signal, name)
        assert error == {"SIGINT": "Interrupted.\n", "SIGTERM": ""}[name]
        assert list(old.parent.iterdir()) == [old]
        assert list(tmp_path.glob("assay_*")) == []


@posix
def test_a_long_query_shows_a_bar_on_a_terminal(start, large):
    screen, terminal = os.openpty()
    process = start(
        *["quotas", large, "--n", 1, *ENDLESS, "--threads", 1],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as file:
        while b"%" not in shown and process.poll() is None:
            shown += file.read(1000)
    assert b"Working" in shown
