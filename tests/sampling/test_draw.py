"""The draw equals its definition, whatever the keys, the row order and the interface."""

import datetime
import random
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sampling import reference
from tests.sampling.tables import EIGHTY, HALVES, column, counts, parts, strata

import assay
from assay.runtime.macros import render, typed

quick = settings(max_examples=20, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**63 - 1)
texts = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=4)


@st.composite
def tables(draw):
    kind = draw(st.sampled_from([st.integers(-(2**63), 2**63 - 1), st.integers(0, 99), texts]))
    keys = draw(st.lists(kind, min_size=5, max_size=60, unique=True))
    values = st.sampled_from(["a", "a", "a", "b", "it's", "(unset)", "", None])
    return keys, draw(st.lists(values, min_size=len(keys), max_size=len(keys)))


def by_macro(macro, data, **arguments):
    con = duckdb.connect()
    con.register("data", data)
    return con.sql(render(macro, "data", **arguments)).materialize()


def arrow(keys, values):
    return pa.table({"id": keys, "s": pa.array(values, "str")})


@quick
@given(tables(), st.lists(st.integers(1, 9), min_size=2, max_size=5), seeds)
def test_split_follows_the_definition(table, weights, seed):
    shares = {f"p{i}": weight / sum(weights) for i, weight in enumerate(weights)}
    arguments = {"shares": shares, "by": "s", "key": "id", "seed": seed}
    expected = reference.split(*table, shares, seed)
    assert column(assay.split(arrow(*table), **arguments), "split") == expected
    assert parts(by_macro("split", arrow(*table), **arguments)) == dict(
        zip(table[0], expected, strict=True)
    )


@pytest.mark.parametrize("n_strata", [3, 1100])
def test_a_wide_table_with_text_keys_follows_the_definition(n_strata):
    keys, values = [f"k{i}" for i in range(3000)], [str(i % n_strata) for i in range(3000)]
    wide = pa.table({"id": keys, "s": values} | {f"c{i}": range(3000) for i in range(20)})
    drawn = assay.split(wide, HALVES, by="s", key="id", seed=1)
    assert column(drawn, "split") == reference.split(keys, values, HALVES, 1)
    assert column(drawn, "c19") == list(range(3000))


@quick
@given(tables(), st.floats(0, 1), seeds)
def test_sample_follows_the_definition(table, share, seed):
    n = int(share * len(table[0]))
    expected = reference.sample(*table, n, seed)
    drawn = column(assay.sample(arrow(*table), n=n, by="s", key="id", seed=seed), "id")
    assert drawn == [key for key in table[0] if key in expected]
    assert len(drawn) == n


@quick
@given(tables(), st.integers(2, 5), seeds)
def test_folds_follow_the_definition_and_differ_by_one_row(table, k, seed):
    result = assay.folds(arrow(*table), k, by="s", key="id", seed=seed)
    assert column(result, "fold") == reference.folds(*table, k, seed)
    cells, totals = counts(result, "s", "fold"), counts(result, "fold")
    folds = range(1, k + 1)
    for sizes in [[totals[f] for f in folds], *([cells[s, f] for f in folds] for s in table[1])]:
        assert max(sizes) - min(sizes) <= 1


@pytest.mark.parametrize("stratum", ["0", "i % 20", "i % 5000", "least(i, 30)", "i"])
def test_a_large_draw_equals_the_window_query(stratum):
    con = duckdb.connect()
    con.execute(f"create table t as select i as id, {stratum} as s from range(120000) r(i)")
    con.register("q", assay.quotas("t", share=0.3, by="s", seed=3, con=con).to_arrow_table())
    hashed = render("_draw_hash", "id", render("_salt", "sample", 3))
    window = con.sql(f"""
        select id from t join q on stratum = 's=' || s
        qualify row_number() over (partition by s order by {hashed}, id) <= quota order by id""")
    expected = column(window, "id")
    arguments = {"share": 0.3, "by": "s", "key": "id", "seed": 3}
    assert len(expected) == 36000
    assert sorted(column(assay.sample("t", con=con, **arguments), "id")) == expected
    assert column(assay.sample(con.table("t").to_arrow_table(), **arguments), "id") == expected


def test_text_keys_in_many_strata_keep_their_order():
    keys, values = [f"k{i}" for i in range(4000)], [str(i % 1500) for i in range(4000)]
    result = assay.split(arrow(keys, values), EIGHTY, by="s", key="id")
    assert result.fetchall() == list(
        zip(keys, values, reference.split(keys, values, EIGHTY, 0), strict=True)
    )


def test_rows_that_share_a_hash_are_cut_by_their_numbers():
    seen, key = {}, 0
    while (hashed := reference.draw_hash(key, "sample", 0)) not in seen:
        seen[hashed], key = key, key + 1
    table = pa.table({"id": [key, seen[hashed]]})
    assert column(assay.sample(table, n=1, key="id"), "id") == [seen[hashed]]
    assert column(by_macro("sample", table, n=1, key="id"), "id") == [seen[hashed]]


def test_row_order_threads_and_column_names_make_no_difference(tmp_path):
    table = strata(a=30001, b=20003, c=7)
    expected = parts(assay.split(table, EIGHTY, by="s", key="id"))
    shuffled = table.take(random.Random(0).sample(range(len(table)), len(table)))
    path = tmp_path / "t.parquet"
    pq.write_table(shuffled.rename_columns(["id", "other"]), path, row_group_size=4000)
    for threads in (1, 8):
        con = duckdb.connect(config={"threads": threads})
        result = assay.split(path, EIGHTY, by="other", key="id", con=con)
        assert parts(result) == expected
        assert column(result, "id") == shuffled["id"].to_pylist()


@pytest.mark.parametrize("convert", [float, str, Decimal, lambda x: Decimal(f"{x}.00")])
def test_a_whole_number_draws_alike_in_any_type(convert):
    keys = list(range(-20, 20))
    result = assay.split(pa.table({"id": list(map(convert, keys))}), HALVES, key="id")
    assert column(result, "split") == reference.split(keys, [0] * 40, HALVES, 0)


@pytest.mark.parametrize(
    "keys",
    [
        ["7", "07", "+7", " 7", "7\n", "7.0", "-0", "0", str(2**63), str(-(2**63)), "1e3", "0x7"],
        pa.array([2**64 - 1 - i for i in range(9)] + [3, 4, 5], pa.uint64()),
        [datetime.date(2024, 1, day) for day in range(1, 20)],
        [i / 4 for i in range(20)],
    ],
)
def test_other_keys_go_by_their_text(keys):
    table = pa.table({"id": keys})
    expected = reference.folds(table["id"].to_pylist(), [0] * len(table), len(table), 0)
    assert column(assay.folds(table, len(table), key="id"), "fold") == expected


def test_composite_keys_keep_their_parts_apart():
    keys = [("a|b", "c"), ("a", "b|c"), ("a\\", "|c"), ("a", "\\|c"), ("1", "23"), ("12", "3")]
    table = pa.table({"x": [x for x, _ in keys], "y": [y for _, y in keys]})
    expected = reference.folds(keys, [0] * 6, 6, 0)
    assert column(assay.folds(table, 6, key=["x", "y"]), "fold") == expected


def test_without_a_key_the_position_is_the_key():
    table = strata(a=30, b=11)
    result = assay.split(table.select(["s"]), EIGHTY, by="s")
    assert result.columns == ["s", "split"]
    assert column(result, "split") == column(assay.split(table, EIGHTY, by="s", key="id"), "split")


def test_a_seed_in_sql_gives_the_same_salt():
    salts = f"select {render('_salt', 'x', 's')}, {render('_salt', 'x', 41)} from (select 41 as s)"
    assert duckdb.sql(salts).fetchall() == [(reference.digest("x:41"),) * 2]


@pytest.mark.parametrize(
    "name", ["n", "k", "stratum", "select", "a b", 'q"', "{{ x }}", "#", "assay_hash", "assay_part"]
)
def test_any_column_name_will_do(name):
    table = strata(a=9, b=4)
    expected = column(assay.split(table, HALVES, by="s", key="id"), "split")
    for key, by in [(name, "s"), ("id", name)]:
        renamed = table.rename_columns([key, by])
        assert column(assay.split(renamed, HALVES, by=by, key=key), "split") == expected
        result = by_macro("split", renamed, shares=HALVES, by=by, key=key)
        assert result.columns == [key, by, "split"]
        assert parts(result, key) == dict(enumerate(expected))
        assert len(counts(assay.folds(renamed, 2, by=by, group=key), "fold")) == 2


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize(
    "options",
    [
        {"by": ["s", "day"], "key": "id", "min_per_stratum": 1},
        {"bins": {"day": 10}, "key": ["s", "id"], "previous": "earlier"},
        {"by": "s", "group": "id", "labels": "flag"},
        {"order_by": "day"},
    ],
)
def test_each_step_has_a_comment_and_no_line_is_long(options, dialect):
    types = {"id": "bigint", "s": "text", "day": "date", "flag": "boolean", "split": "text"}
    if "previous" in options:
        options = options | {"previous": typed("earlier", types)}
    source = typed("t", {name: kind for name, kind in types.items() if name != "split"})
    lines = render("split", source, EIGHTY, dialect=dialect, **options).splitlines()
    assert [line for line in lines if len(line) > 160] == []
    steps = [place for place, line in enumerate(lines) if line.startswith("assay_")]
    assert all(lines[place - 1].startswith("-- ") for place in steps)
