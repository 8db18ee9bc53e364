"""The functions and commands read a PostgreSQL table, on a server that asks for a password."""

import traceback
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pytest
from tests.engines.engines import CHOSEN, started

import assay
from assay import AssayError
from assay.io.postgres import read_query, read_table, replace_table
from assay.io.sources import Postgres

pytestmark = [
    pytest.mark.engines,
    pytest.mark.skipif("postgres" not in CHOSEN, reason="needs PostgreSQL"),
]

PASSWORD = "hush@/?:hush"
ROWS = pa.table(
    {
        "id": range(40),
        "Region": ["north", "south", None, "Île"] * 10,
        "ok": [True, False, True, None, True] * 8,
        "day": [date(2024, 1, 31)] * 40,
    }
)


@pytest.fixture(scope="module")
def server():
    with started("postgres") as server:
        server.load("marts", "orders", ROWS)
        server.query(f"create role analyst superuser login password '{PASSWORD}'")
        rules = Path(server.query("show hba_file")[1][0][0])
        rules.write_text("host all analyst 127.0.0.1/32 scram-sha-256\n")
        server.query("select pg_reload_conf(), pg_sleep(0.2)")
        yield server


@pytest.fixture
def place(server):
    return f"127.0.0.1:{server.profile['port']}/postgres"


@pytest.fixture
def address(place):
    return f"postgresql://analyst:{quote(PASSWORD, safe='')}@{place}"


def test_functions_give_what_they_give_for_the_same_rows(address):
    def results(source):
        drawn = assay.split(source, {"a": 0.7, "b": 0.3}, by="region", key="id").order("id")
        checked = assay.check_summary(source, [{"column": "id", "lt": 30}])
        return [r.fetchall() for r in (drawn, checked, assay.rollup(source, "ok", by="region"))]

    assert results(Postgres(address, "Marts.Orders")) == results(ROWS)


def test_types_keep_their_values(server, address):
    server.query(
        """create domain price as numeric(5, 2); create table "Odd one" as select
        1.5::price as price, 'NaN'::numeric as nan, 1e60::numeric as large, 1.5::money as cash,
        'a'::char(3) as code, '127.0.0.1'::inet as host, array[1, 2] as list,
        timestamptz '2024-01-31 10:00+02' as at, null::numeric as nothing"""
    )
    (row,) = read_table(address, "Odd one").to_pylist()
    assert repr(row.pop("nan")) == "nan"
    assert row == {
        **{"price": Decimal("1.5"), "large": 1e60, "cash": Decimal("1.5"), "code": "a"},
        **{"host": "127.0.0.1/32", "list": [1, 2], "nothing": None},
        "at": datetime(2024, 1, 31, 8, tzinfo=UTC),
    }


@pytest.mark.parametrize(
    "form", ["postgres://analyst:{raw}@{place}", "postgresql://analyst@{place}?password={quoted}"]
)
def test_a_command_reads_a_table_and_keeps_the_password_to_itself(cli, place, tmp_path, form):
    address = form.format(raw=PASSWORD, quoted=quote(PASSWORD, safe=""), place=place)
    rollup = ["rollup", address, "--table", "marts.orders"]
    assert cli(*rollup, "--format", "json").json[0]["point"] == 0.75
    runs = [
        cli(*rollup, "--out", "page.html"),
        cli("rollup", address, "--rate", "ok", "--sql"),
        cli("rollup", address, exit=2),
        cli(*rollup, address, exit=2),
        cli("rollup", address, "--table", "absent; drop table marts.orders", exit=2),
        cli("rollup", address.replace("hush", "hushed"), "--table", "marts.orders", exit=2),
    ]
    assert "password authentication failed" in runs[-1].stderr
    assert "hush" not in str(runs) + (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("ending", ["absent", "?sslmode=odd", "?odd", "%zz"])
def test_no_error_shows_the_password(address, ending):
    source = Postgres(address + ending, "marts.orders")
    with pytest.raises(AssayError) as raised:
        assay.rollup(source)
    assert raised.value.__context__ is None
    assert "hush" not in "".join(traceback.format_exception(raised.value)) + repr(source)


def test_a_query_cannot_write(server, address):
    server.query("create sequence counter")
    with pytest.raises(AssayError, match="read-only transaction"):
        read_query(address, "select nextval('counter')")


def test_a_table_is_replaced_whole_or_not_at_all(server, address):
    def stored():
        return read_query(address, "select * from marts.results order by 1").to_pydict()

    replace_table(address, "marts.results", pa.table({"name": ["a"]}))
    replace_table(address, "marts.results", pa.table({"x": [1.5]}))
    server.query(
        "create view seen as table marts.results; alter table marts.results add check (x > 0)"
    )
    replace_table(address, "marts.results", pa.table({"x": [2.5, 3.5]}))
    assert stored() == {"x": [2.5, 3.5]}
    for rows, message in [({"x": [1.0, -1.0]}, "check constraint"), ({"y": [1]}, "depend on it")]:
        with pytest.raises(AssayError, match=message):
            replace_table(address, "marts.results", pa.table(rows))
        assert stored() == {"x": [2.5, 3.5]}
