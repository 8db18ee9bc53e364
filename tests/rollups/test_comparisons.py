import math
from statistics import mean, stdev

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats
from sklearn.calibration import calibration_curve
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from tests.rollups import reference
from tests.rollups.reference import by_stratum, interval, rows

import assay


def bonett_price(gains, losses, n):
    up, down = (gains + 1) / (n + 2), (losses + 1) / (n + 2)
    margin = 1.96 * math.sqrt((up + down - (up - down) ** 2) / (n + 2))
    return max(-1, up - down - margin), min(1, up - down + margin)


@pytest.fixture
def runs():
    random = np.random.default_rng(3)
    old = random.normal(size=200)
    new = old + random.normal(0.2, 0.6, size=200) + 1e9 * (np.arange(200) % 3 == 2)
    return [
        pa.table({"id": range(200), "s": np.arange(200) % 3, "x": x, "ok": x > 0})
        for x in (old, new)
    ]


def test_compare_matches_mcnemar_bonett_price_the_paired_t_and_holm(runs):
    result = rows(assay.compare(runs[0], runs[1].sort_by("x"), "id", "ok", "x", "s"))
    assert len(result) == 8
    for row in result:
        cell = slice(None) if row["s"] is None else slice(int(row["s"]), None, 3)
        old, new = (run[row["metric"]].to_numpy()[cell] for run in runs)
        up, down = (new > old).sum(), (new < old).sum()
        if row["metric"] == "ok":
            limits = bonett_price(up, down, len(old))
            p = mcnemar([[0, up], [down, 0]], exact=False, correction=False).pvalue
        else:
            test = stats.ttest_rel(new, old)
            limits, p = tuple(test.confidence_interval()), test.pvalue
        assert (row["n"], row["increased"], row["decreased"]) == (len(old), up, down)
        assert (row["mean_before"], row["mean_after"]) == pytest.approx((old.mean(), new.mean()))
        assert row["delta"] == pytest.approx(new.mean() - old.mean())
        assert row["high"] - row["low"] == pytest.approx(limits[1] - limits[0], rel=1e-5)
        assert (row["low"], row["high"], row["p"]) == pytest.approx((*limits, p), 1e-7, 1e-299)
    for family in (result[:4], result[4:]):
        adjusted = multipletests([row["p"] for row in family], method="holm")[1]
        assert [row["p_adjusted"] for row in family] == pytest.approx(adjusted)


def test_an_unchanged_rate_keeps_a_width(runs):
    rate, score = rows(assay.compare(runs[0], runs[0], "id", "ok", "x"))
    assert (rate["low"], rate["high"]) == pytest.approx(bonett_price(0, 0, 200))
    assert (rate["p"], score["p"], score["low"], score["high"]) == (1, 1, 0, 0)


def test_lone_items_are_counted_replicates_averaged_and_cells_kept():
    before = pa.table({"id": [1, 1, 2, 3], "s": list("aaab"), "ok": [True, False, True, True]})
    after = pa.table(
        {"id": [1, 2, 4], "s": list("baz"), "ok": [True, None, False], "new": [True] * 3}
    )
    result = assay.compare(before, after, "id", by="s")
    assert result.select("metric, s, n, only_before, only_after, delta").fetchall() == [
        *[("ok", None, 1, 2, 1, 0.5), ("ok", "a", 1, 1, 0, 0.5)],
        *[("ok", "b", 0, 1, 0, None), ("ok", "z", 0, 0, 1, None)],
    ]
    assert rows(result)[-1]["p_adjusted"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "name the key"),
        ({"key": "gap"}, "the key 'gap' is missing"),
        ({"key": "id", "by": "s"}, "the key 1 has several values of 's'"),
    ],
)
def test_compare_refuses_items_that_it_cannot_pair(arguments, message):
    table = pa.table({"id": [1, 1], "gap": [1, None], "s": ["a", "b"], "ok": [True, True]})
    with pytest.raises(assay.AssayError, match=message):
        assay.compare(table, table, **arguments)


def test_calibration_matches_scikit_learn():
    random = np.random.default_rng(4)
    stated = random.random(900) ** 0.6
    right = random.random(900) < stated**2
    table = pa.table({"s": np.arange(900) % 2, "right": right, "confidence": stated})
    result = rows(assay.calibration(table, by="s"))
    assert len(result) == 33
    for start, cell in [(0, slice(None)), (11, slice(0, None, 2)), (22, slice(1, None, 2))]:
        whole, *bins = result[start : start + 11]
        accuracy, confidence = calibration_curve(right[cell], stated[cell], n_bins=10)
        sizes = np.histogram(stated[cell], bins=10, range=(0, 1))[0]
        assert [row["n"] for row in bins] == list(sizes)
        assert [row["point"] for row in bins] == pytest.approx(accuracy)
        assert [row["mean_confidence"] for row in bins] == pytest.approx(confidence)
        assert whole["ece"] == pytest.approx(np.average(abs(accuracy - confidence), weights=sizes))
        wrong = (~right[cell] & (stated[cell] >= 0.9)).mean()
        found = [whole[f"confident_wrong_{name}"] for name in ("rate", "low", "high")]
        assert found == pytest.approx(reference.wilson(wrong, whole["n"]))


@pytest.mark.parametrize("kind", [pa.float32(), pa.float64()])
def test_a_tenth_opens_its_bin_and_missing_values_are_counted(kind):
    stated = pa.array([i / 10 for i in range(11)] + [None, 0.5], kind)
    whole, *bins = rows(
        assay.calibration(pa.table({"ok": [False] * 12 + [None], "confidence": stated}))
    )
    assert [row["n"] for row in bins] == [1] * 9 + [2]
    assert (whole["n"], whole["confident_wrong"], whole["unscored"]) == (11, 2, 1)


def test_calibration_counts_a_repeated_item_once():
    table = pa.table({"id": [1, 2] * 5, "ok": [True, False] * 5, "confidence": [0.95] * 10})
    whole = rows(assay.calibration(table, unit="id"))[0]
    assert interval(whole) == pytest.approx(reference.wilson(0.5, 2))
    assert whole["confident_wrong_high"] == pytest.approx(whole["high"])


def test_calibration_refuses_percentages_and_an_unclear_outcome():
    table = pa.table({"a": [True], "b": [True], "confidence": [95]})
    with pytest.raises(assay.AssayError, match=r"holds the value 95. It must be from 0 to 1"):
        assay.calibration(table, "a")
    with pytest.raises(assay.AssayError, match=r"name the outcome. Columns of booleans: a, b"):
        assay.calibration(table)


@pytest.fixture
def replicates():
    random = np.random.default_rng(5)
    return [
        {"id": i, "replicate": r, "s": "ab"[(i + r // 3) % 2], "ok": random.random() < 0.8, "x": i}
        for i in range(30)
        for r in range(4 if i else 1)
    ]


def test_replicate_spread(replicates):
    result = by_stratum(assay.replicate_spread(pa.Table.from_pylist(replicates), by="s", key="id"))
    for name, cell in reference.cells(replicates, ["s"]).items():
        rates = [mean(run) for run in reference.grouped(cell, "replicate", "ok").values()]
        items = reference.grouped(cell, "id", "ok").values()
        expected = {
            "replicates": 4,
            "n": len(cell),
            "mean": mean(rates),
            "sd": stdev(rates),
            "spread": max(rates) - min(rates),
            "repeated_items": sum(len(item) > 1 for item in items),
            "changed_items": sum(len(set(item)) > 1 for item in items),
        }
        assert {column: result[name][column] for column in expected} == pytest.approx(expected)


def test_one_replicate_has_no_spread():
    result = assay.replicate_spread(pa.table({"replicate": [0, 0], "ok": [True, False]}))
    assert result.select("mean, sd, spread").fetchall() == [(0.5, None, None)]


def test_changed_items(replicates):
    result = assay.changed_items(pa.Table.from_pylist(replicates), "id", "ok", "x")
    items = reference.grouped(replicates, "id", "ok")
    assert result.fetchall() == [
        (key, "ok", 4, mean(answers), 0, 1)
        for key, answers in items.items()
        if len(set(answers)) > 1
    ]


def test_empty_tables(replicates):
    empty = pa.Table.from_pylist(replicates).slice(0, 0)
    assert assay.compare(empty, empty, "id", by="s").fetchall() == []
    assert assay.replicate_spread(empty, key="id", by="s").fetchall() == []
    assert assay.changed_items(empty, "id").fetchall() == []
    assert assay.calibration(empty, confidence="x").select("n, ece").fetchall() == [(0, None)] * 11


def test_replicates_in_another_order_are_no_change():
    random = np.random.default_rng(0)
    run = pa.table({"id": np.arange(900) % 300, "x": random.normal(size=900).round(2)})
    (row,) = rows(assay.compare(run, run.take(random.permutation(900)), "id", means="x"))
    assert (row["increased"], row["decreased"], row["delta"], row["p"]) == (0, 0, 0, 1)


def test_a_small_change_in_large_values_is_still_one():
    old, new = ({"id": [1, 1], "x": [1e9, 1e9 + step]} for step in (0, 1e-5))
    assert assay.compare(old, new, "id", means="x").select("increased").fetchall() == [(1,)]


def test_keys_pair_whatever_their_type_and_metrics_whatever_their_case():
    old = {"id": [1.0, 2.0, 2.0**60], "ok": [True, False, True]}
    for ids in (["1", "2", "3"], [1, 2, 2**60 + 1]):
        (row,) = rows(assay.compare(old, {"id": ids, "OK": [True] * 3}, "id"))
        assert (row["n"], row["increased"], row["only_before"], row["only_after"]) == (2, 1, 1, 1)


def test_a_column_that_only_one_run_lacks_is_laid_to_that_run(runs):
    with pytest.raises(assay.AssayError, match=r"second run, there is no column 's'\. Choose"):
        assay.compare(runs[0], runs[1].drop_columns("s"), "id", by="s")


def test_runs_with_no_key_in_common_are_refused():
    before = {"id": ["q1", "q2"], "ok": [True, False]}
    with pytest.raises(assay.AssayError, match="no scored key in common"):
        assay.compare(before, before | {"id": ["1", "2"]}, "id")


def test_rows_that_are_averaged_as_replicates_are_counted_and_told(capsys):
    before = {"id": [1, 2, 3, 1, 2], "ok": [True, False, True, True, None]}
    result = assay.compare(before, {"id": [1, 2, 3], "ok": [True] * 3}, "id")
    assert result.select("n, rows_before, rows_after").fetchall() == [(3, 4, 3)]
    assert "4 rows before and 3 after were averaged" in capsys.readouterr().err
