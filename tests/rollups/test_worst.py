import duckdb
import numpy as np
import pyarrow as pa
import pytest
from tests.rollups import reference
from tests.rollups.reference import by_stratum, interval, rows

import assay
from assay.runtime.macros import render


def ranked(table, **options):
    return rows(
        assay.worst_stratum(assay.rollup(table, by="language"), "correct", "language", **options)
    )


def test_thin_and_empty_cells_do_not_compete(scored):
    strata = [{"name": "language", "values": list("abcd")}]
    cells = assay.rollup(scored(a=(20, 40), b=(36, 40), c=(0, 1)), by="language", strata=strata)
    result = rows(assay.worst_stratum(cells, "correct", ["language"]))
    assert [(row["language"], row["role"], row["selected_from"]) for row in result] == [
        *[("a", "worst", 2), ("b", "eligible", 2)],
        *[("c", "excluded", 2), ("d", "excluded", 2)],
    ]
    assert interval(result[0]) == pytest.approx(reference.widened(0.5, 40, 2))
    assert interval(result[1]) == interval(by_stratum(cells)["language=b"])


def test_the_worst_of_four_is_widened(scored):
    table = scored(ha=(44, 71), a=(30, 30), b=(30, 30), c=(30, 30))
    assert interval(ranked(table)[0])[1:] == pytest.approx((0.47174, 0.74835), abs=1e-5)
    plain = by_stratum(assay.rollup(table, by="language"))["language=ha"]
    assert interval(plain)[1:] == pytest.approx((0.50342, 0.72373), abs=1e-5)


@pytest.mark.parametrize(("cells", "confidence"), [(2, 0.5), (10, 0.95), (5000, 0.999)])
def test_exact_limits_replace_those_that_are_too_near(cells, confidence):
    counts = [(k, n) for n in (1, 30, 50.5, 400, 1e7) for k in (0, 0.4, 1, 7, 20, 21, 25) if k <= n]
    counts += [(n - k, n) for k, n in counts]
    rivals = f"""
        select id, k::double / n as point, n::double as effective_n, cell as stratum, cell,
            100 as n, 'x' as metric, 'wilson' as estimator, 'cell' as grain, null::int as k,
            0.0 as low, 1.0 as high, null::double as standard_error, null::double as skewness,
            {confidence}::double as confidence_level
        from counts, (select range::text as cell from range({cells}))"""
    with duckdb.connect() as con:
        listed = [{"id": i, "k": float(k), "n": float(n)} for i, (k, n) in enumerate(counts)]
        con.register("counts", pa.Table.from_pylist(listed[:: 1 if cells < 100 else 5]))
        worst = assay.worst_stratum(con.sql(rivals), "x", "cell", 30, True, within="id")
        for row in rows(worst.filter("role = 'worst'")):
            k, n = counts[row["id"]]
            expected = reference.widened(k / n, n, cells, 1 - confidence)
            assert interval(row) == pytest.approx(expected, rel=1e-6, abs=1e-12), (k, n)


def test_one_eligible_cell_keeps_its_interval(scored):
    worst = ranked(scored(a=(20, 30), b=(0, 29)))[0]
    assert interval(worst) == pytest.approx(reference.wilson(2 / 3, 30), rel=1e-12)


def test_a_metric_that_is_named_as_a_loss_is_worst_at_its_highest():
    cells = assay.rollup({"s": ["a", "b"], "log_loss": [0.1, 0.9]}, means="log_loss", by="s")
    assert rows(assay.worst_stratum(cells, "log_loss", "s", 1))[0]["s"] == "b"


def test_direction_ties_and_no_eligible_cell(scored):
    table = scored(b=(10, 40), B=(20, 80), c=(30, 40))
    assert ranked(table)[0]["language"] == "B"
    assert ranked(table, higher_is_better=False)[0]["language"] == "c"
    assert {(row["role"], row["selected_from"]) for row in ranked(table, min_n=81)} == {
        ("excluded", 0)
    }


def test_means_and_clustered_rates_are_widened_at_the_rollups_confidence():
    random = np.random.default_rng(2)
    x = random.exponential(size=(3, 12, 4)) + np.arange(3)[:, None, None] / 2
    x += random.normal(size=(3, 12, 1)) / 2
    table = pa.Table.from_pylist(
        [{"s": s, "u": u, "x": v, "ok": bool(v > 1)} for (s, u, _), v in np.ndenumerate(x)]
    )
    cells = assay.rollup(table, "ok", "x", "s", "u", confidence=0.9)
    rate, mean = rows(assay.worst_stratum(cells, None, "s", 30, True).filter("role = 'worst'"))
    units = (x[int(rate["s"])] > 1).tolist()
    p, size = np.mean(units), reference.effective_n(units)
    assert interval(rate) == pytest.approx(reference.widened(p, size, 3, 0.1), rel=1e-7)
    units = x[int(mean["s"])].mean(axis=1)
    assert interval(mean) == pytest.approx(reference.skew_t(units, 0.1 / 3), rel=1e-7)


def test_exactly_one_grain_competes_in_each_group():
    table = pa.table({"run": [1, 1, 2], "a": [1, 1, 1], "b": [1, 2, 2], "ok": [True, False, True]})
    cells = assay.rollup(table, by=["a", "b"], within="run")

    def worst(keys):
        result = assay.worst_stratum(cells, "ok", keys, min_n=1, within="run")
        return result.filter("role = 'worst'").select("run, stratum, selected_from").fetchall()

    assert worst(["b", "a"]) == [(1, "a=1, b=2", 2), (2, "a=1, b=2", 1)]
    assert worst("a") == [(1, "a=1", 1), (2, "a=1", 1)]


def test_groups_of_a_rollup_cannot_compete_unawares():
    table = pa.table({"run": [1, 2], "a": [1, 1], "ok": [True, False]})
    with pytest.raises(assay.AssayError, match=r"holds the cell a=1 twice.*within"):
        assay.worst_stratum(assay.rollup(table, by="a", within="run"), "ok", "a")


@pytest.mark.parametrize(
    ("metric", "keys", "options", "message"),
    [
        ("okay", "a", {"higher_is_better": True}, "no metric 'okay'"),
        ("ok", ["a", "b"], {}, "no cells of the grain 'a, b'"),
        ("ok", "z", {}, "no column 'z'"),
        ("ok", "a", {"min_n": -1}, "min_n must be a whole number"),
        ("ok", "a", {"higher_is_better": "no"}, "must be true or false"),
    ],
)
def test_bad_input_is_named(metric, keys, options, message):
    table = pa.table({"a": [1], "b": [1], "c": [1], "ok": [True]})
    with pytest.raises(assay.AssayError, match=message):
        assay.worst_stratum(assay.rollup(table, by=["a", "b", "c"]), metric, keys, **options)


@pytest.mark.parametrize(
    ("at_least", "threshold", "min_n", "reason"),
    [
        (True, 0.31, 30, None),
        (True, 0.32, 30, "the interval reaches under the threshold"),
        (False, 0.98, 30, None),
        (False, 0.97, 30, "the interval reaches over the threshold"),
        (True, 0, 41, "no cell has 41 rows or more"),
    ],
)
def test_the_generic_tests_gate_on_the_widened_interval(scored, at_least, threshold, min_n, reason):
    arguments = at_least, threshold, "language", "correct", None, min_n, None, 0.95, None
    table = duckdb.from_arrow(scored(a=(20, 40), b=(36, 40), c=(0, 1)))
    failures = rows(table.query("t", render("_worst_stratum_failures", "t", *arguments)))
    assert [row["reason"] for row in failures] == ([reason] if reason else [])


@pytest.mark.parametrize("higher_is_better", [True, False])
def test_rounding_does_not_settle_a_tie(higher_is_better):
    table = {"s": list("aaabbb"), "x": [0.1, 0.2, 0.3, 0.3, 0.2, 0.1]}
    for names in (table["s"], table["s"][::-1]):
        cells = assay.rollup(table | {"s": names}, means="x", by="s")
        assert rows(assay.worst_stratum(cells, "x", "s", 1, higher_is_better))[0]["s"] == "a"


def test_no_direction_is_guessed():
    table = {"s": list("abc") * 40, "refused": [i % 3 > i % 2 for i in range(120)]}
    cells = assay.rollup(table | {"rmse": [0, 1, 2] * 40}, "refused", "rmse", by="s")
    with pytest.raises(assay.AssayError, match="say whether a higher 'refused' is better"):
        assay.worst_stratum(cells, "refused", "s")
    with pytest.raises(assay.AssayError, match="say whether a higher 'refused' is better"):
        assay.weak_slices(table)

    def ends(higher_is_better):
        ranked = rows(assay.worst_stratum(cells, None, "s", 1, higher_is_better))
        return {(row["metric"], row["role"], row["s"]): row for row in ranked if row["s"] != "b"}

    unstated, stated = ends(None), ends({"refused": False})
    assert {("refused", "lowest", "a"), ("refused", "highest", "c")} < unstated.keys()
    assert ("rmse", "worst", "c") in unstated.keys() & stated.keys()
    assert unstated["refused", "highest", "c"]["low"] == stated["refused", "worst", "c"]["low"]
