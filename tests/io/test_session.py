"""A user's connection is left as it was found."""

import gc
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pyarrow as pa
import pytest

import assay
from assay import AssayError
from assay.runtime.session import Session

HALVES = {"shares": {"a": 0.5, "b": 0.5}}


@pytest.fixture
def con(tmp_path):
    with duckdb.connect(tmp_path / "user.duckdb") as con:
        con.execute("create table t as select range as id, range % 2 as twice from range(10)")
        yield con


def state(con):
    listings = ["duckdb_settings()", "duckdb_databases()", "(show all tables)"]
    return [con.execute(f"from {listing}").fetchall() for listing in listings]


def test_nothing_is_left_after_a_result_or_an_error(con, saved, tmp_path):
    with duckdb.connect(tmp_path / "other.duckdb") as other:
        other.execute("create table t as select range as id, 1 as twice from range(10)")
    frame = con.sql("from t").to_arrow_table()
    csv = saved("id,twice\n" + "".join(f"{i},1\n" for i in range(10)))
    before = state(con)
    for source in ["t", con.sql("from t"), frame, csv, tmp_path / "other.duckdb"]:
        result = assay.split(source, **HALVES, key="id", con=con)
        with pytest.raises(AssayError, match="repeated"):
            assay.split(source, **HALVES, key="twice", con=con)
        assert state(con) == before
        assert len(result.fetchall()) == 10


def test_an_open_transaction_is_seen_and_survives_an_error(con):
    con.begin()
    con.execute("insert into t values (10, 0), (11, 1)")
    for source in ["t", con.sql("from t")]:
        with pytest.raises(AssayError, match="repeated"):
            assay.split(source, **HALVES, key="twice", con=con)
        result = assay.split(source, **HALVES, key="id", con=con)
        assert len(result.join(con.table("t"), "id").fetchall()) == 12
    with pytest.raises(AssayError, match="Commit first"):
        assay.split("t", **HALVES, key="id", by={"x": "(select max(id) from t)"}, con=con)
    con.rollback()
    assert con.execute("select count(*) from t").fetchall() == [(10,)]


def test_a_read_only_connection_will_do(tmp_path, saved):
    with duckdb.connect(tmp_path / "w.duckdb") as con:
        con.execute("create table t as select range as id from range(4)")
    with duckdb.connect(tmp_path / "w.duckdb", read_only=True) as con:
        for source in ["t", saved("id\n0\n1\n2\n3\n")]:
            assert len(assay.split(source, **HALVES, key="id", con=con).fetchall()) == 4


def test_a_name_is_looked_up_and_never_run(con, read):
    con.execute(
        'create schema s; create table s.t as select 1 as x; create view "a.b; c" as from s.t'
    )
    con.register("frame", con.sql("from s.t").to_arrow_table())
    for name in ["s.t", "S.T", '"s"."t"', "user.s.t", "a.b; c", "frame"]:
        assert read(name, con) == {"x": [1]}
    assert len(read("t", con)["id"]) == 10
    with pytest.raises(AssayError, match="there is no table"):
        read("t; drop table t", con)


def test_a_result_joins_the_relation_that_it_came_from(con):
    relation = con.sql("from t")
    drawn = assay.sample(relation, n=3, key="id")
    assert len(drawn.join(relation, "id").fetchall()) == 3


def test_results_and_threads_do_not_disturb_each_other(con):
    def draw(seed):
        return assay.sample(("t", frame)[seed % 2], n=3, key="id", seed=seed, con=con)

    frame = con.sql("from t").to_arrow_table()
    expected = [sorted(draw(seed).fetchall()) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(draw, range(8)))
    assert [sorted(result.fetchall()) for result in results] == expected
    assert len(set(map(tuple, expected))) > 1


def test_a_closed_or_false_connection_is_refused(con, read):
    relation = con.sql("from t")
    con.close()
    for source, given in [("t", con), (relation, None)]:
        with pytest.raises(AssayError, match="closed"):
            read(source, given)
    with pytest.raises(AssayError, match="con must be a DuckDB connection"):
        read("t", "user.duckdb")


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("select error('assay: the key 7 is repeated.')", r"^the key 7 is repeated\.$"),
        ("select 'x'::integer", r"^Could not convert string 'x' to INT32\.$"),
        ("select list(range) from range(50000000)", "^out of memory.*--memory-limit"),
        ("select '\udce9'", "cannot encode"),
    ],
    ids=["refusal", "cast", "memory", "surrogate"],
)
def test_engine_errors_lose_their_sql(sql, message):
    with Session(memory_limit="20MB") as session, pytest.raises(AssayError, match=message):
        session.rows(sql)


ODD_SETTINGS = [
    "preserve_insertion_order = false",
    "default_order = 'desc'",
    "default_null_order = 'nulls_first'",
    "default_collation = 'nocase'",
    "integer_division = true",
    "ieee_floating_point_ops = false",
    "errors_as_json = true",
    "arrow_lossless_conversion = true",
]
CITIES = """
    create table cities as
    select range as id, ['Oslo', 'oslo', null][range % 3 + 1] as city, range % 7 < 3 as ok
    from range(600)"""


def results_on(con):
    results = [
        assay.sample("cities", n=200, by="city", key="id", con=con),
        assay.check("cities", [{"unique": "city", "order_by": "id"}], key="id", con=con),
        assay.rollup("cities", rates="ok", by="city", con=con),
    ]
    return [sorted(result.fetchall(), key=repr) for result in results]


@pytest.mark.parametrize("scope", ["global", "session"])
@pytest.mark.parametrize("setting", ODD_SETTINGS)
def test_other_settings_give_the_same_rows_and_stay(con, setting, scope):
    con.execute(CITIES)
    expected = results_on(con)
    con.execute(f"set {scope} {setting}")
    before = state(con)
    assert results_on(con) == expected
    with pytest.raises(AssayError, match=r"^split: the key twice=\d is repeated"):
        assay.split("t", **HALVES, key="twice", con=con)
    assert state(con) == before


def test_locked_settings_give_the_same_rows(con):
    con.execute(CITIES)
    expected = results_on(con)
    con.execute("set default_order = 'desc'; set lock_configuration = true")
    assert results_on(con) == expected


def test_a_view_keeps_the_meaning_that_the_settings_give_it(con):
    con.execute("set default_order = 'desc'; create view top as from t order by id limit 2")
    drawn = assay.split("top", **HALVES, key="id", con=con)
    assert sorted(row[0] for row in drawn.fetchall()) == [8, 9]


def test_rows_keep_their_order_where_the_connection_would_not(con):
    # Several row groups, so that threads can overtake each other.
    con.execute("create table big as select range as id from range(600000)")
    frame = con.sql("from big").to_arrow_table(10_000)

    def ids(source):
        with Session(con) as session:
            return session.arrow(f"from {session.register(source)}")["id"]

    con.execute("set threads = 4; set preserve_insertion_order = false")
    assert ids(frame).equals(frame["id"])
    assert ids(con.sql("from big")).equals(frame["id"])


def test_what_is_made_from_one_result_is_not_seen_from_the_next():
    for _ in range(3):
        result = assay.sample({"id": [1, 2, 3]}, n=2, key="id")
        result.create("kept")
        assert result.query("r", "select count(*) from kept").fetchall() == [(2,)]
        del result


def test_a_result_outlives_later_calls():
    first = assay.sample({"id": [1, 2, 3]}, n=3, key="id")
    for _ in range(3):
        assay.sample({"id": [4, 5, 6]}, n=3, key="id")
    assert sorted(first.fetchall()) == [(1,), (2,), (3,)]


def test_calls_in_turn_open_one_database(monkeypatch):
    assay.sample({"id": [1, 2]}, n=1, key="id")
    gc.collect()
    monkeypatch.setattr(duckdb, "connect", lambda **_: pytest.fail("another database was opened"))
    for _ in range(3):
        assert len(assay.sample({"id": [1, 2]}, n=1, key="id").fetchall()) == 1


def test_a_result_is_in_input_order_on_a_connection_that_keeps_none():
    con = duckdb.connect(config={"preserve_insertion_order": False, "threads": 4})
    rows = pa.table({"i": pa.arange(0, 600_000)})
    dealt = assay.folds(rows, 2, con=con)
    assert dealt.columns == ["i", "fold"]
    assert dealt.to_arrow_table()["i"].equals(rows["i"])
    assert dealt.select("i").to_arrow_table().equals(rows)
