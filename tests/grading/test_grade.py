import json

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

import assay

COUNTS = {"en": (90, 100), "ha": (44, 71), "ig": (1, 12), "yo": (40, 50), None: (30, 40)}
ROWS = [
    {"language": language, "hard": i % 2 == 0, "correct": i < k, "hit": int(i < k), "seconds": i}
    for language, (k, n) in COUNTS.items()
    for i in range(n)
]
RESULTS = pa.Table.from_pylist(ROWS)
ENGLISH = {"name": "correct", "stratum": {"language": "en"}}  # 0.9, from 0.826 to 0.945
WORST = {"source": "worst_stratum", "name": "correct", "keys": ["language"]}
LOWER, UPPER = "greater_equal_ci_lower", "less_equal_ci_upper"


def indicator(metric, *rules, id="x"):
    rules = rules or [("A", "greater_equal", 0)]
    fields = ["level", "condition", "threshold"]
    assessment = [dict(zip(fields, rule, strict=True)) for rule in rules]
    return {"id": id, "metric": metric, "assessment": assessment}


def card(*indicators):
    return {"score_card_name": "Release", "levels": ["A", "B", "C"], "indicators": list(indicators)}


def grades(*indicators, source=RESULTS, **options):
    return assay.grade(source, card(*indicators), **options).to_arrow_table().to_pylist()


def test_the_ladder():
    cases = [
        ([("A", "greater_equal", 0.9)], ("graded", "A", "A", "A")),
        ([("A", "greater_than", 0.9), ("B", "equal_to", 0.9)], ("graded", "B", "B", "B")),
        ([("A", "less_than", 0.9), ("B", "less_equal", 0.9)], ("graded", "B", "B", "B")),
        ([("B", LOWER, 0.8), ("A", LOWER, 0.7), ("C", LOWER, 0.9)], ("graded", "B", "B", "B")),
        ([("A", LOWER, 0.95), ("B", LOWER, 0.82)], ("graded", "B", "B", "B")),
        ([("A", LOWER, 0.83), ("B", LOWER, 0.5)], ("indeterminate", None, "A", "B")),
        (
            [("A", LOWER, 0.94), ("B", LOWER, 0.85), ("C", LOWER, 0.5)],
            ("indeterminate", None, "A", "C"),
        ),
        ([("A", LOWER, 0.9), ("A", LOWER, 0.5)], ("graded", "A", "A", "A")),
        ([("A", LOWER, 0.99), ("B", LOWER, 0.9)], ("indeterminate", None, "B", None)),
        ([("A", UPPER, 0.82), ("B", UPPER, 0.95)], ("graded", "B", "B", "B")),
        ([("A", UPPER, 0.94), ("C", UPPER, 1)], ("indeterminate", None, "A", "C")),
        (
            [
                ("A", "threshold_crossed_by_interval", 0.5),
                ("B", "threshold_crossed_by_interval", 0.9),
            ],
            ("graded", "B", "B", "B"),
        ),
        ([("A", "greater_equal", 0.91)], ("ungraded", None, None, None)),
    ]
    rows = grades(*(indicator(ENGLISH, *rules, id=f"i{i}") for i, (rules, _) in enumerate(cases)))
    found = [(row["verdict"], row["level"], row["at_best"], row["at_least"]) for row in rows]
    assert found == [expected for _, expected in cases]
    assert [row["reason"] is None for row in rows] == [row["verdict"] == "graded" for row in rows]


def test_each_metric_finds_its_cell():
    metrics = [
        {"name": "correct"},
        {"name": "hit", "stratum": {"language": None}},
        {"name": "seconds", "stratum": {"hard": True, "language": "ig"}},
        WORST,
        WORST | {"min_n": 10},
        WORST | {"higher_is_better": False},
        WORST | {"stratum": {"hard": True}},
    ]
    rows = grades(*(indicator(metric, id=f"i{i}") for i, metric in enumerate(metrics)))
    assert [(row["n"], row["point"], row["is_rate"], row["selected_from"]) for row in rows] == [
        (273, 205 / 273, True, None),
        (40, 0.75, True, None),
        (6, 5, False, None),
        (71, 44 / 71, True, 4),
        (12, 1 / 12, True, 5),
        (100, 0.9, True, 4),
        (36, 22 / 36, True, 2),
    ]
    plain = proportion_confint(30, 40, 2 * norm.sf(1.96), "wilson")
    widened = proportion_confint(44, 71, 0.05 / 4, "wilson")
    assert (rows[1]["low"], rows[1]["high"]) == pytest.approx(plain)
    assert (rows[3]["low"], rows[3]["high"]) == pytest.approx(widened)


def test_nothing_to_grade_is_a_finding():
    one_value = {"name": "seconds", "stratum": {"seconds": 99}}
    rows = grades(
        indicator(WORST | {"min_n": 500}, id="thin"),
        indicator({"name": "correct", "stratum": {"language": "it's"}}, id="absent"),
        indicator(ENGLISH | {"min_n": 101}, id="few"),
        indicator(one_value, ("A", LOWER, 0), ("C", "greater_equal", 0), id="one"),
        require="C",
    )
    assert [(row["verdict"], row["passes"]) for row in rows] == [("ungraded", False)] * 4
    assert [row["reason"] for row in rows] == [
        "no cell of language reaches n=500",
        "no row has correct in language=it's",
        "fewer than 101 rows have correct in language=en",
        "a rule needs an interval, and one value gives none",
    ]
    assert grades(indicator({"name": "correct"}), source=RESULTS[:0])[0]["verdict"] == "ungraded"


def test_a_table_on_a_connection_with_a_unit():
    con = duckdb.connect()
    con.execute("create table t as select range // 10 as item, range < 20 as ok from range(40)")
    (row,) = grades(indicator({"name": "ok"}), source="t", con=con, unit="item")
    expected = proportion_confint(2, 4, 2 * norm.sf(1.96), "wilson")
    assert (row["low"], row["high"]) == pytest.approx(expected)


MANIFEST = {"name": "p", "version": "1", "strata": [{"name": "language", "values": ["en", "ha"]}]}


@pytest.mark.parametrize(
    ("scorecard", "message"),
    [
        (card(indicator(ENGLISH)) | {"tier_ceilings": {}}, "tier_ceilings"),
        (card(indicator(ENGLISH | {"bundle": "prior"})), "bundle"),
        (card(indicator({"expression": "a - b", "values": {}})), "expression"),
        (card(indicator({"source": "audit", "question": "?"})), "source cannot be 'audit'"),
        (card(indicator(ENGLISH, ("D", LOWER, 1))), "level cannot be 'D'"),
        (card(indicator(ENGLISH, ("A", "greater", 1))), "condition cannot be 'greater'"),
        (card(indicator(ENGLISH, ("A", LOWER, "80%"))), "threshold must be a number"),
        (card(indicator(ENGLISH), indicator(ENGLISH)), "'x' twice"),
        (card(indicator(ENGLISH | {"keys": ["language"]})), "keys belongs to"),
        (card(indicator(ENGLISH | {"stratum": "en"})), "stratum must map"),
        (card(indicator(WORST | {"keys": ["zone"]})), "declares no stratum 'zone'"),
        (card(indicator(ENGLISH | {"stratum": {"language": "fr"}})), "cannot be 'fr'"),
        (card(), "indicators must hold"),
        ([], "must be a mapping"),
    ],
)
def test_a_card_is_refused_before_the_data_is_read(scorecard, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.grade("absent.parquet", scorecard, MANIFEST)


@pytest.mark.parametrize(
    ("metric", "options", "message"),
    [
        ({"name": "corect"}, {}, "Did you mean 'correct'"),
        (WORST | {"keys": []}, {}, "needs the keys"),
        (WORST | {"keys": []}, {"manifest": MANIFEST}, "is not declared"),
        (ENGLISH, {"require": "a"}, "require cannot be 'a'"),
        (ENGLISH, {"manifest": {"stratas": []}}, "Did you mean 'strata'"),
    ],
)
def test_refusals(metric, options, message):
    with pytest.raises(assay.AssayError, match=message):
        grades(indicator(metric), **options)


def test_the_command_and_its_gate(cli, tmp_path):
    pq.write_table(RESULTS, tmp_path / "results.parquet")
    scorecard = card(
        indicator(ENGLISH, ("A", LOWER, 0.8), id="english") | {"name": "In English"},
        indicator(WORST, ("A", LOWER, 0.7), ("B", LOWER, 0.4), id="weakest"),
    )
    (tmp_path / "card.yml").write_text(yaml.safe_dump(scorecard))
    command = ["grade", "results.parquet", "--scorecard", "card.yml"]
    assert cli(*command, "--require", "B").stdout.splitlines() == [
        "Release",
        "",
        "english (In English): A",
        "  correct [language=en]: 90.0% (95% CI 82.6-94.5%, n=100)",
        "",
        "weakest: indeterminate between A and B",
        "  correct [language=ha]: 62.0% (95% CI 47.2-74.8%, n=71), the worst of 4",
        "  the threshold of A lies inside the interval",
    ]
    assert "weakest" in cli(*command, "--require", "A", "--out", "grades.json", exit=1).stderr
    written = json.loads((tmp_path / "grades.json").read_text())
    assert [row["passes"] for row in written] == [True, False]

    results = duckdb.connect()
    results.register("results", RESULTS)
    printed = results.sql(cli(*command, "--sql").stdout)
    assert printed.select("verdict").fetchall() == [("graded",), ("indeterminate",)]


@pytest.mark.parametrize("values", [[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]])
def test_a_mean_on_the_threshold_is_on_it_in_any_row_order(values):
    conditions = ["greater_equal", "less_equal", "equal_to", "greater_than", "less_than"]
    indicators = [indicator({"name": "x"}, ("A", name, 0.2), id=name) for name in conditions]
    found = grades(*indicators, source={"x": values})
    assert [row["level"] for row in found] == ["A", "A", "A", None, None]
