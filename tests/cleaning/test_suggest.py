"""Planted faults are found, exactly, and clean tables are left nearly alone."""

import datetime as dt
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import assay

ROWS = 2000


def clean_columns(seed, n=ROWS):
    rng = np.random.default_rng(seed)
    return {
        "id": rng.permutation(n),
        "normal": rng.normal(size=n),
        "height": rng.normal(170, 10, n).round(),
        "uniform": rng.uniform(0, 100, n).round(2),
        "income": rng.lognormal(10, 0.5, n).round(),
        "skewed": rng.lognormal(0, 1, n),
        "wait": rng.exponential(5, n).round(1),
        "visits": rng.poisson(3, n),
        "tries": rng.geometric(0.1, n),
        "spend": rng.exponential(50, n) * (rng.random(n) < 0.6),
        "flag": rng.integers(0, 2, n),
        "sign": rng.choice([-1, 1], n),
        "stars": rng.integers(1, 6, n),
        "age": rng.integers(0, 101, n),
        "country": rng.choice(["NA", "DE", "FR"], n),
        "day": np.datetime64("1969-06-01") + rng.integers(0, 400, n),
    }


def failing(table, checks):
    """The rows that fail each check, whose description must give their number."""
    mask = assay.check(table, checks).to_arrow_table()
    rows = {c["name"]: np.flatnonzero(mask[f"fails_{c['name']}"]).tolist() for c in checks}
    for check in checks:
        assert check["description"].startswith(f"{len(rows[check['name']]):,} of ")
        assert rows[check["name"]]
    return rows


def first_repairs(table, checks):
    steps = [c | {"action": "repair", "repair": c["repair"][0]} for c in checks if "repair" in c]
    return assay.apply(table, {"format": 1, "checks": steps}).to_arrow_table()


def test_clean_columns_get_few_checks():
    columns = {
        f"{name}{seed}": values for seed in range(6) for name, values in clean_columns(seed).items()
    }
    checks = assay.suggest(pa.table(columns))
    assert len(checks) <= 0.03 * len(columns)
    assert all(check["name"].endswith("outlier") for check in checks)


def test_rows_that_repeat_by_chance_are_no_copies():
    assert (
        assay.suggest(pa.table(clean_columns(0)).select(["id", "flag", "sign", "stars"]), "flag")
        == []
    )


def test_planted_faults_fail_their_own_checks_and_no_other():
    columns = clean_columns(1)
    true = {name: values.copy() for name, values in columns.items()}
    planted = {
        "normal_no_placeholder": ("normal", range(100), lambda _: -999),
        "normal_no_outlier": ("normal", range(100, 110), lambda x: 12 * np.sign(x) + x),
        "height_no_placeholder": ("height", range(200, 205), lambda _: 0),
        "height_not_scaled_down": ("height", range(300, 400), lambda x: x / 100),
        "income_not_scaled_up": ("income", range(400, 600), lambda x: x * 1000),
        "visits_no_placeholder": ("visits", range(600, 610), lambda _: -1),
        "stars_no_placeholder": ("stars", range(700, 701), lambda _: 99),
        "wait_finite": ("wait", range(800, 801), lambda _: np.inf),
        "skewed_present": ("skewed", range(900, 950), lambda _: np.nan),
        "day_no_placeholder": ("day", range(1000, 1003), lambda _: np.datetime64("9999-12-31")),
    }
    for name, rows, spoil in planted.values():
        columns[name][rows] = spoil(columns[name][rows])
    columns["uniform"] = np.minimum(columns["uniform"], 90)
    expected = {name: list(rows) for name, (_, rows, _) in planted.items()}
    expected["uniform_not_capped"] = np.flatnonzero(true["uniform"] >= 90).tolist()

    # One clean value lies 3.7 standard deviations out, which is beyond the near fence.
    expected["normal_no_outlier"] = np.flatnonzero(
        (abs(columns["normal"]) > 3.7) & (columns["normal"] > -999)
    ).tolist()

    table = pa.table(columns)
    checks = assay.suggest(table)
    assert failing(table, checks) == expected
    assert [checks[0]["name"], checks[-1]["name"]] == ["normal_no_placeholder", "skewed_present"]
    repaired = first_repairs(table, checks[:-1])
    assert repaired["income"].to_pylist() == true["income"].tolist()
    assert repaired["height"].to_numpy()[205:] == pytest.approx(true["height"][205:])


def test_copies_are_found_behind_an_id_and_the_target_is_never_repaired():
    table = (
        pa.table(clean_columns(2)).select(["normal", "country", "day"]).take([*range(300), 0, 1, 1])
    )
    target = [*[1.5, 2.5, 3.5] * 100, 1.5, 9999, 2.5]
    table = table.append_column("row", pa.array(range(303))).append_column("y", pa.array(target))
    checks = assay.suggest(table, "Y")
    assert failing(table, checks) == {
        "y_no_placeholder": [301],
        "no_copies": [300, 301, 302],
        "copies_agree": [1, 301, 302],
    }
    assert checks[1]["unique"] == ["normal", "country", "day"]
    assert not any("repair" in check for check in checks)


def test_text_under_awkward_names():
    towns = ["Oslo"] * 30 + ["O'Hare"] * 30 + ["oslo", " Oslo", "o'hare ", "?", ""]
    table = pa.table({'a "b"': towns, "A.b": towns, "select": [*map(str, range(63)), "?", "?"]})
    checks = assay.suggest(table, key="A.b")
    expected = {
        "a_b_no_placeholder": [63, 64],
        "select_is_number": [63, 64],
        "a_b_one_spelling": [60, 61, 62],
    }
    assert failing(table, checks) == expected
    assert first_repairs(table, checks)['a "b"'].to_pylist()[60:] == [
        "Oslo",
        "Oslo",
        "O'Hare",
        None,
        None,
    ]
    assert len({check["name"] for check in assay.suggest(table)}) == len(assay.suggest(table))


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_a_tiny_table_of_any_types(rows):
    columns = {
        "n": [1, 2, 3],
        "l": [[1], [2], [3]],
        "s": [{"a": 1}, {"a": 2}, {"a": 3}],
        "none": [None] * 3,
    }
    assert assay.suggest(pa.table(columns | {"t": [dt.time(1)] * 3}).slice(0, rows)) == []


def test_an_unknown_target_is_refused():
    with pytest.raises(
        assay.AssayError, match=r"suggest: there is no column 'agee'. Did you mean 'age'"
    ):
        assay.suggest(pa.table(clean_columns(0, 5)), "agee")


def test_the_command_writes_a_file_that_check_reads(cli):
    columns = clean_columns(3, 200)
    columns["height"][:4] = 0
    pq.write_table(pa.table(columns).select(["id", "height"]), "data.parquet")
    said = cli("suggest", "data.parquet", "--key", "id", "--out", "checks.yml").stdout
    assert said.startswith("height_no_placeholder: 4 of 200 rows: exactly 0")
    assert cli("suggest", "data.parquet", "--key", "id").stdout == Path("checks.yml").read_text()
    (row,) = cli("check", "data.parquet", "--checks", "checks.yml", "--format", "json", exit=1).json
    assert row["failed"] == 4
