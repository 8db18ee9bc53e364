import datetime
import decimal
import json

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import stats
from tests.slices.noise import NOISE, share_listed

import assay


def people(seed=0, n=6000):
    random = np.random.default_rng(seed)
    columns = {
        "region": random.choice(["north", "south", "east", "west"], n),
        "device": random.choice(["tv", "phone", "web"], n),
        "plan": random.choice(["free", "paid"], n),
        "age": random.integers(18, 90, n),
        "income": random.lognormal(10, 1, n),
    }
    return random, columns


def listed(columns, **arguments):
    return assay.weak_slices(pa.table(columns), **arguments).to_arrow_table().to_pylist()


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_pair_is_listed_first(seed):
    random, columns = people(seed)
    planted = (columns["region"] == "east") & (columns["device"] == "tv")
    ok = random.random(6000) > np.where(planted, 0.3, 0.1)
    loss = random.lognormal(0, 1.5, 6000) * np.where(planted, 3, 1)
    rows = listed(columns | {"ok": ok, "loss": loss}, rates="ok", means="loss")
    for metric, values in [("ok", ok), ("loss", loss)]:
        first, *others = (row for row in rows if row["metric"] == metric)
        assert first["stratum"] == "region=east, device=tv"
        assert first["n"] == planted.sum()
        assert first["point"] == pytest.approx(values[planted].mean())
        assert first["rest"] == pytest.approx(values[~planted].mean())
        assert {row["stratum"] for row in others} <= {"region=east", "device=tv"}


def test_the_interval_is_that_of_a_rollup():
    random, columns = people()
    planted = columns["region"] == "east"
    columns |= {"ok": random.random(6000) > 0.1 + planted / 5}
    columns |= {"gain": 1e9 + random.lognormal(size=6000) - planted}
    metrics = {"rates": "ok", "means": "gain"}
    rows = listed(columns, **metrics, higher_is_better=True)
    cells = assay.rollup(pa.table(columns), **metrics, by="region").filter("region = 'east'")
    assert [row["stratum"] for row in rows] == ["region=east"] * 2
    for row, cell in zip(rows, cells.to_arrow_table().to_pylist(), strict=True):
        assert (row["low"], row["high"]) == pytest.approx((cell["low"], cell["high"]), abs=1e-5)


def test_the_p_value_is_near_fishers_times_the_number_searched():
    ok = [True] * 28 + [False] * 12 + ([True] * 150 + [False] * 10) * 4
    (row,) = listed({"site": ["a"] * 40 + list("bcde") * 160, "ok": ok})
    exact = stats.fisher_exact([[28, 12], [600, 40]], "less").pvalue
    assert row["p_adjusted"] == pytest.approx(2 * 5 * exact, rel=0.3)


def test_a_range_is_listed_once_and_whole():
    random, columns = people()
    (row,) = listed(columns | {"ok": random.random(6000) > 0.1 + 0.2 * (columns["age"] >= 68)})
    assert row["condition"] == '"age" >= 68'


def test_three_columns_at_a_depth_of_three():
    random, columns = people()
    planted = (
        (columns["region"] == "east") & (columns["device"] == "tv") & (columns["plan"] == "free")
    )
    columns["ok"] = random.random(6000) > np.where(planted, 0.7, 0.1)
    assert listed(columns, depth=3)[0]["stratum"] == "region=east, device=tv, plan=free"
    wide = columns | {f"c{i}": random.random(6000) < 0.5 for i in range(5)}
    assert listed(wide, rates="ok", depth=3)[0]["stratum"] == "region=east, device=tv, plan=free"
    singles = {row["stratum"] for row in listed(columns, depth=1)}
    assert singles == {"region=east", "device=tv", "plan=free"}


def test_a_pair_across_the_batches_of_a_wide_table():
    random = np.random.default_rng(0)
    columns = {f"c{i}": random.random(1000) < 0.5 for i in range(19)}
    ok = random.random(1000) > np.where(columns["c2"] & ~columns["c18"], 0.6, 0.1)
    assert listed(columns | {"ok": ok}, rates="ok")[0]["stratum"] == "c2=true, c18=false"


_N = 1200
_STEPS = np.arange(_N)
_DAY = datetime.datetime(2023, 11, 20)
AWKWARD = {
    "doubles": np.random.default_rng(0).normal(size=_N) / 3,
    "singles": (_STEPS % 5 / 10).astype(np.float32),
    "thirds": _STEPS % 6 / 3,
    "offset": 1e15 + _STEPS / 8,
    "tiny": _STEPS * 1e-200,
    "huge integers": 2**62 + _STEPS * 333,
    "not numbers": [[np.nan, None, np.inf, -np.inf, 1.5, -2.0][i % 6] for i in range(_N)],
    "only missing or not": [[None, 7][i % 2] for i in range(_N)],
    "placeholder": np.where(_STEPS % 30 == 0, 9999, _STEPS % 97),
    "decimals": [decimal.Decimal(i) / 100 for i in range(_N)],
    "days": [(_DAY + datetime.timedelta(i // 9)).date() for i in range(_N)],
    "moments": [_DAY + datetime.timedelta(hours=i) for i in range(_N)],
    "zoned": pa.array(_STEPS * 3600, pa.timestamp("s", "Asia/Tokyo")),
    "texts": [["it's", "a\\'b", None, "(unset)", "", 'x, "y"=1'][i % 6] for i in range(_N)],
    "flags": [[True, False, None][i % 3] for i in range(_N)],
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_a_condition_selects_exactly_the_rows(kind):
    """Each sixth of the column in its order is made weak in a metric of its own."""
    con = duckdb.connect()
    con.execute("set TimeZone = 'America/Lima'")
    con.register("given", pa.table({'a "b': AWKWARD[kind]}))
    parts = ", ".join(f'ntile(6) over (order by "a ""b") <> {i} as m{i}' for i in range(1, 7))
    con.execute(f"create table t as select *, {parts} from given")
    metrics = [f"m{i}" for i in range(1, 7)]
    rows = (
        assay.weak_slices("t", metrics, higher_is_better=True, con=con).to_arrow_table().to_pylist()
    )
    assert {row["metric"] for row in rows} == set(metrics)
    for row in rows:
        query = f"select count(*), avg({row['metric']}::int) from t where {row['condition']}"
        assert con.execute(query).fetchone() == (row["n"], pytest.approx(row["point"]))


def test_a_placeholder_is_a_slice_of_its_own():
    values = AWKWARD["placeholder"]
    assert listed({"x": values, "ok": values != 9999})[0]["condition"] == '"x" = 9999'


def test_numbers_can_be_taken_as_codes():
    codes = _STEPS % 30
    (row,) = listed({"zip": codes, "ok": codes != 17}, over={"zip": "values"})
    assert row["condition"] == '"zip" = 17'


@pytest.mark.parametrize("noise", NOISE)
def test_noise_is_seldom_listed(noise):
    assert share_listed(noise, rows=1000, studies=100) <= 0.05


def test_copies_of_an_item_count_once():
    random, columns = people(n=400)
    columns |= {"ok": random.random(400) < 0.7, "item": np.arange(400)}
    copies = {name: np.repeat(values, 20) for name, values in columns.items()}
    assert listed(copies)
    assert not listed(copies, unit="item")


def test_the_columns_of_a_metric_are_not_searched():
    assert not listed({"delay": _STEPS, "even": _STEPS % 2}, rates={"on_time": "delay < 600"})


@pytest.mark.parametrize("values", [[], [0.1] * 100, [None] * 100])
def test_values_that_do_not_vary_list_nothing(values):
    columns = {"x": _STEPS[: len(values)], "loss": pa.array(values, pa.float64())}
    assert not listed(columns, means="loss")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"means": "x"}, "say whether a higher 'x' is better"),
        ({"higher_is_better": {"okay": True}}, "unknown key 'okay'"),
        ({"over": "sight"}, "'sight', which is no column"),
        ({"over": "tags"}, "cannot be cut into values"),
        ({"over": {"site": "ranges"}}, "cannot be cut into ranges"),
        ({"over": {"site": "upper(site)"}}, "Choose from: ranges, values"),
        ({"depth": 4}, "depth must be a whole number from 1 to 3"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(assay.AssayError, match=message):
        listed({"site": ["a"], "x": [1.5], "tags": [[1]], "ok": [True]}, **arguments)


def test_the_command(cli, tmp_path):
    delay = _STEPS % 7 + 10 * (_STEPS % 3 == 0)
    table = pa.table({"site": np.array(list("abc"))[_STEPS % 3], "delay": delay})
    pq.write_table(table, tmp_path / "t.parquet")
    arguments = ["weak-slices", "t.parquet", "--mean", "delay"]
    assert cli(*arguments, "--lower-is-better").stdout.startswith("delay [site=a]: 13.0 (95% CI")
    rows = json.loads(cli(*arguments, "--higher-is-better", "delay", "--format", "json").stdout)
    assert {row["stratum"] for row in rows} == {"site=b", "site=c"}
