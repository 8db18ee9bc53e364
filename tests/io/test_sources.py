"""One table gives one result by every road."""

import json
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest

import assay
from assay import AssayError
from assay.io.sources import POSITION, opened

VALUES = {
    "id": [3, 1, 2, 4],
    "country": ["NA", "DE", None, "NA"],
    "code": ["007", "010", "123", None],
    "ok": [True, None, False, True],
    "score": [0.1, None, 1e-7, 2.0],
    "n": [1, None, 2**60 + 1, 3],
    "day": [date(2024, 1, 2), None, date(2024, 2, 1), date(2024, 2, 1)],
    "at": [datetime(2024, 1, 2, 3, 4, 5, 6), None, datetime(2024, 2, 1), datetime(2024, 2, 1)],
}
ARROW = pa.table(VALUES)
COPIED = ["parquet", "csv", "tsv", "jsonl", "ndjson", "csv.gz", "csv.zst", "jsonl.gz", "json"]


def connection(path=":memory:"):
    con = duckdb.connect(path)
    con.from_arrow(ARROW).create("things")
    return con


@pytest.fixture(
    params=[
        *COPIED,
        *["glob", "folder", "list", "duckdb", "name", "relation", "arrow", "dataset", "reader"],
        *["pandas", "polars", "lazy", "dict", "records"],
    ]
)
def road(request, tmp_path):
    name = request.param
    if name in COPIED:
        options = {"tsv": "(delimiter '\t')", "json": "(array)"}.get(name, "")
        connection().execute(f"copy things to '{tmp_path}/t.{name}' {options}")
        return {"source": tmp_path / f"t.{name}"}
    parts = [tmp_path / "0.parquet", tmp_path / "1.parquet"]
    pq.write_table(ARROW[:1], parts[0])
    pq.write_table(ARROW[1:], parts[1])
    if name == "duckdb":
        connection(tmp_path / "t.duckdb").close()
    if name == "name":
        return {"source": "things", "con": connection()}
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    polars = pl.from_arrow(ARROW).cast({"country": pl.Categorical})
    sources = {
        "glob": str(tmp_path / "*.parquet"),
        "folder": tmp_path,
        "list": parts,
        "duckdb": tmp_path / "t.duckdb",
        "relation": connection().sql("from things"),
        "arrow": ARROW,
        "dataset": pyarrow.dataset.dataset(parts),
        "reader": ARROW.to_reader(),
        "pandas": ARROW.to_pandas(types_mapper=nullable.get).astype({"country": "category"}),
        "polars": polars,
        "lazy": polars.lazy(),
        "dict": VALUES,
        "records": ARROW.to_pylist(),
    }
    return {"source": sources[name]}


def test_every_road_gives_the_same_values_in_order(read, road):
    assert read(**road) == VALUES


def test_every_road_gives_the_same_draw(road):
    arguments = {"shares": {"a": 0.5, "b": 0.5}, "key": "id", "by": "country"}
    drawn = assay.split(**road, **arguments).to_arrow_table().sort_by("id")
    expected = assay.split(ARROW, **arguments).to_arrow_table().sort_by("id")
    assert drawn.to_pylist() == expected.to_pylist()


@pytest.mark.parametrize("ending", ["parquet", "csv", "jsonl"])
def test_positions_follow_the_files_across_threads(tmp_path, ending):
    for part in range(2):
        rows = f"select range as i from range({part * 300_000}, {(part + 1) * 300_000})"
        duckdb.connect().execute(f"copy ({rows}) to '{tmp_path}/{part}.{ending}'")
    with opened(tmp_path) as table:
        query = f"select count(*) as n from {table.positioned} where i = {POSITION}"
        assert table.session.rows(query) == [{"n": 600_000}]


@pytest.mark.parametrize("name", ["file_row_number", "FILE_INDEX", "rowid", "row_number"])
@pytest.mark.parametrize("ending", ["parquet", "csv"])
def test_a_column_may_have_the_name_of_a_hidden_one(read, tmp_path, name, ending):
    path = tmp_path / f"t.{ending}"
    duckdb.connect().execute(f"copy (select unnest([9, 3, 5]) as {name}) to '{path}'")
    assert read(path) == {name: [9, 3, 5]}


@pytest.mark.parametrize("name", ["a[1]", "a*", "a?", 'it\'s; "x"', "{{ x }} ${y}", "~é"])
@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_name_that_exists_is_no_pattern(read, saved, tmp_path, monkeypatch, name, ending):
    content = {"csv": "x\n{}\n", "jsonl": '{{"x": {}}}\n'}[ending]
    monkeypatch.chdir(tmp_path)
    saved(content.format(0), f"a1/a1.{ending}")
    saved(content.format(1), f"{name}/{name}.{ending}")
    assert read(f"{name}/{name}.{ending}") == {"x": [1]}
    assert read(f"{name}/*.{ending}") == {"x": [1]}


def test_a_later_parquet_file_is_not_cast_to_the_first(read, tmp_path):
    pq.write_table(pa.table({"x": [1]}), tmp_path / "0.parquet")
    pq.write_table(pa.table({"y": ["a"], "x": [1.5]}), tmp_path / "1.parquet")
    assert read(tmp_path) == {"x": [1, 1.5], "y": [None, "a"]}


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_partitions_below_the_named_folder_are_columns(read, tmp_path, format):
    duckdb.connect().execute(
        "copy (from (values (1, '007'), (2, '010')) t(x, code))"
        f" to '{tmp_path}/t' (format {format}, partition_by code)"
    )
    (tmp_path / "t/_SUCCESS").touch()
    assert read(tmp_path / "t") == {"x": [1, 2], "code": ["007", "010"]}
    assert read(tmp_path / "t/code=007") == {"x": [1]}


def write_part(path, **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as con:
        con.register("part", pa.table(columns))
        con.execute(f"copy part to '{path}'")


@pytest.mark.parametrize("ending", ["parquet", "csv", "jsonl"])
def test_folders_neither_overwrite_nor_merge_values(read, tmp_path, ending, capsys):
    data = tmp_path / "region=eu/data"
    write_part(data / f"code=0x1F/a.{ending}", region=["north"])
    write_part(data / f"code=31/a.{ending}", region=["south"])
    write_part(data / f"code=31/_e.{ending}", region=["east"])
    assert read(data) == {"region": ["north", "south"], "code": ["0x1F", "31"]}
    assert f"_e.{ending}" in capsys.readouterr().err

    write_part(tmp_path / f"t/g=a/a.{ending}", g=["a"])
    assert read(tmp_path / "t") == {"g": ["a"]}
    write_part(tmp_path / f"t/g=a/b.{ending}", g=["b"])
    with pytest.raises(AssayError, match=rf"b.{ending} has 'b' in its column 'g'"):
        read(tmp_path / "t")


def test_json_objects_may_lack_keys(read, saved):
    records = [
        {"meta": {"a": 1, "at": "10:30"}, "chat": [{"role": "user"}], "odd": {"a": 1, "A": 2}},
        {"meta": {"a": 2, "b": 3}, "chat": [{"role": "tool", "name": "f"}, {"role": "user"}]},
    ]
    found = read(saved("\n".join(map(json.dumps, records)), "t.jsonl"))
    assert found["meta"] == [{"a": 1, "at": "10:30", "b": None}, {"a": 2, "at": None, "b": 3}]
    assert [[turn["name"] for turn in chat] for chat in found["chat"]] == [[None], ["f", None]]


@pytest.mark.parametrize(
    "values",
    [[7, "seven", [1, 2], None], [7, "8", '"x"', True], [7, "7"], [{"a": 1}, "x"], [[1, "x"], []]],
    ids=str,
)
def test_a_json_field_of_mixed_types_is_written_back_unchanged(cli, saved, tmp_path, values):
    records = [{"id": i, "x": value} for i, value in enumerate(values)]
    saved("\n".join(map(json.dumps, records)), "t.jsonl")
    assert cli("sample", "t.jsonl", "--share", 1, "--format", "json").json == records
    cli("sample", "t.jsonl", "--share", 1, "--out", "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == records


@pytest.mark.parametrize(
    "form", [dict, pd.DataFrame, lambda d: pl.DataFrame(d, schema_overrides={"x": pl.Object})]
)
def test_a_column_of_mixed_types_comes_back_unchanged(form):
    mixed = [1, "1", None, 2.5, True]
    frame = form({"id": [1, 2, 3, 4, 5], "x": mixed})
    for result in (
        assay.split(frame, {"a": 0.5, "b": 0.5}, key="id"),
        assay.check(frame, [{"unique": ["id"]}]),
    ):
        assert repr([x for (x,) in result.select("x").fetchall()]) == repr(mixed)
        assert repr(result.df()["x"].dropna().tolist()) == repr([1, "1", 2.5, True])
    assert assay.check(frame, [{"complete": ["x"]}]).filter("not is_valid").fetchall()[0][0] == 3
    assert assay.rollup(frame, means="id").select("point").fetchall() == [(3,)]


@pytest.mark.parametrize("files", [1, 2])
@pytest.mark.parametrize(
    ("last", "row"),
    [
        ('{"a": 1.5}', {"a": 1.5, "b": None}),
        ('{"A": "x", "b": 2}', {"a": "x", "b": 2}),
        ('{"a": 12345678901234567890123}', {"a": Decimal(12345678901234567890123), "b": None}),
        ('{"b": "01-02-2024", "c": {"d": [1]}}', {"a": None, "b": "01-02-2024", "c": {"d": [1]}}),
    ],
)
def test_the_last_json_record_has_a_say(saved, tmp_path, files, last, row):
    common = '{"a": 1, "b": null}\n'
    saved(common, "0.jsonl")
    saved(common * 25_000 + last, f"{files - 1}.jsonl")
    with opened(tmp_path) as table:
        assert table.session.rows(f"from {table.sql} offset {24_999 + files}") == [row]


def test_a_json_record_may_have_many_keys(read, saved):
    record = {f"k{i}": [i] for i in range(250)}
    assert read(saved(json.dumps(record), "t.jsonl")) == {k: [v] for k, v in record.items()}


def test_pandas_intervals_and_periods_are_their_labels(read):
    frame = pd.DataFrame(
        {"bin": pd.cut([1, 9], [0, 2]), "month": pd.PeriodIndex(["2024-01", None], freq="M")}
    )
    expected = {"bin": ["(0, 2]", None], "month": ["2024-01", None]}
    assert read(frame) == read(frame.set_index("month")) == expected


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_the_unit_of_a_timestamp_changes_no_result(zone):
    def results(unit):
        times = pd.date_range("2024-01-01", periods=20, freq="h", tz=zone, unit=unit)
        frame = pd.DataFrame({"t": times, "i": range(20)})
        drawn = assay.sample(frame, n=5, key="t").select("i")
        checked = assay.check(frame, [{"column": "t", "ge": times[9].to_pydatetime()}])
        cells = assay.quotas(frame, n=5, by="t")
        return [result.fetchall() for result in (drawn, checked.select("is_valid"), cells)]

    assert results("s") == results("ms") == results("us") == results("ns")


def test_json_dates_in_another_spelling_need_their_format(read, saved):
    path = saved('{"day": "16.08.2024"}', "t.jsonl")
    with opened(path) as table, pytest.raises(AssayError, match="--date-format"):
        table.require_settled("day > '2024-01-01'")
    assert read(path) == {"day": ["16.08.2024"]}
    assert read(assay.Csv(path, date_format="%d.%m.%Y")) == {"day": [date(2024, 8, 16)]}


def test_a_json_string_stays_text(read, saved):
    path = saved('{"a": "7", "b": "true", "c": "say \\"é\\"\\n"}', "t.jsonl")
    assert read(path) == {"a": ["7"], "b": ["true"], "c": ['say "é"\n']}


def test_a_pandas_index_is_a_column_if_it_has_a_name(read):
    frame = pd.DataFrame({"x": [1.5, float("nan")]}, index=[7, 5])
    assert read(frame) == {"x": [1.5, None]}
    assert read(frame.rename_axis("id")) == {"x": [1.5, None], "id": [7, 5]}


def test_a_table_in_a_file_is_read_and_released(cli, tmp_path):
    with connection(tmp_path / "dev.duckdb") as con:
        con.execute("create schema marts; create view marts.few as from dev.main.things limit 1")
    before = (tmp_path / "dev.duckdb").read_bytes()
    sample = ["sample", "dev.duckdb", "--n", 1, "--key", "id", "--format", "json"]
    assert cli(*sample, "--table", "marts.few").json[0]["id"] == 3
    assert "Choose from: things, marts.few" in cli(*sample, exit=2).stderr
    assert "Did you mean 'things'" in cli(*sample, "--table", "thing", exit=2).stderr
    assert (tmp_path / "dev.duckdb").read_bytes() == before
    duckdb.connect(tmp_path / "dev.duckdb").close()


def test_columns_are_found_in_any_letter_case():
    with opened({"Price": [1]}) as table:
        assert table.column("PRICE") == "Price"
        with pytest.raises(AssayError, match=r"no column 'prices'. Did you mean 'Price'"):
            table.column("prices")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent.csv", "there is no file absent.csv"),
        ("orders", "pass con="),
        ("*.tsv", "no file matches"),
        (["bad.parquet", "bad.jsonl"], "not of one format"),
        ("bad.doc", "cannot tell the format"),
        ("bad.xlsx", "cannot read bad.xlsx as a workbook"),
        ("bad.parquet", "cannot read bad.parquet as Parquet"),
        ("bad.jsonl", "cannot read bad.jsonl"),
        ("bad.duckdb", "cannot open bad.duckdb"),
        ("", "the path is empty"),
        ("x" * 5000, "cannot read"),
        (None, "not NoneType"),
        (pa.table([[1], [2]], names=["a", "A"]), "two columns called 'A'"),
        (pl.LazyFrame({"a": [1]}).select("z"), "the LazyFrame failed"),
        (pa.table({}), "must have 1 to"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else type(value).__name__,
)
def test_what_cannot_be_read_is_one_message(read, saved, tmp_path, monkeypatch, source, message):
    monkeypatch.chdir(tmp_path)
    for ending in ("doc", "xlsx", "parquet", "jsonl", "duckdb"):
        saved("this is not what its name says\n" * 500, f"bad.{ending}")
    with pytest.raises(AssayError, match=message):
        read(source)


def test_neither_pandas_nor_polars_is_needed():
    code = (
        "import sys; sys.modules.update(pandas=None, polars=None, numpy=None)\n"
        "import assay; print(assay.sample({'a': [5]}, n=1).fetchall())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[(5,)]\n"


@pytest.mark.parametrize("road", ["file", "relation", "view", "database"])
def test_nan_in_parquet_is_missing_though_the_statistics_leave_it_out(tmp_path, road):
    path, database = tmp_path / "a.parquet", tmp_path / "a.duckdb"
    pq.write_table(pa.table({"x": [float("nan"), 0.25, 0.75]}), path)
    with duckdb.connect(database) as con:
        con.execute(f"create view a as from '{path}'")
    con = duckdb.connect()
    con.read_parquet(str(path)).create_view("a")
    source = {"file": path, "relation": con.view("a"), "view": "a", "database": database}[road]
    given = {"con": con} if road == "view" else {}
    summary = assay.check_summary(source, [{"column": "x", "between": [0, 1]}], **given)
    assert summary.select("failed, missing").fetchall() == [(1, 1)]
    assert assay.rollup(source, means="x", **given).select("n, point").fetchall() == [(2, 0.5)]
    assert con.sql("select current_setting('parquet_can_have_nan')").fetchall() == [(False,)]
