"""A project that is built day after day, in which one study after another goes wrong."""

import pyarrow as pa
from tests.engines.project import Project

SALES = {
    "model": "sales",
    "key": "id",
    "dbt_tests": True,
    "ablation": {
        "results": "errors",
        "metric": "error",
        "higher_is_better": False,
        "tolerance": 0.5,
        "repeats": 3,
        "strategies": ["drop_each", {"inject_each": {"rates": [0.1]}}],
    },
}
VISITS = {
    "source": ["daily", "visits"],
    "key": "id",
    "checks": [{"name": "brief", "column": "price", "lt": 25}],
    "ablation": {
        "results": "counts",
        "higher_is_better": True,
        "holdout": {"model": "later", "version": 1},
        "repeats": 1,
    },
}
RESULTS = """
    select plan_id, version, assay_repeat as repeat, '%(metric)s' as metric, %(value)s as value
    from ({{ assay.training_rows('%(study)s') }}) as training
    join {{ ref('assay', 'assay_plan') }} on study = '%(study)s' and version = assay_version
    group by 1, 2, 3"""
TESTS = [
    {"not_null": {"name": "priced", "arguments": {"column_name": "price"}}},
    {"accepted_values": {"name": "known", "arguments": {"column_name": "shop", "values": ["a"]}}},
    {"assay.no_change": {"name": "steady", "arguments": {"study": "sales"}}},
]


def rows(ids, foreign=lambda i: False):
    shops = ["b" if foreign(i) else "a" for i in ids]
    prices = [900 if foreign(i) else 20 + i % 7 for i in ids]
    return pa.table({"id": ids, "shop": shops, "price": prices})


def start(engine, folder):
    project = Project(folder, engine)
    tables = [{"name": "sales"}, {"name": "visits"}]
    models = [{"name": "sales", "data_tests": TESTS}, {"name": "later", "versions": [{"v": 1}]}]
    project.write(
        "models/shop.yml", {"models": models, "sources": [{"name": "daily", "tables": tables}]}
    )
    project.write("models/sales.sql", "select * from {{ source('daily', 'sales') }}")
    project.write("models/later_v1.sql", "select 1000 as id, 20 as price")
    error = "abs({{ assay._double('sum(price)') }} / count(*) - 23)"
    project.write(
        "models/errors.sql", RESULTS % {"study": "sales", "metric": "error", "value": error}
    )
    counts = RESULTS % {"study": "visits", "metric": "rows", "value": "count(*)"}
    project.write("models/counts.sql", counts + " {{ var('counts_end', '') }}")
    project.configure(assay_studies={"sales": SALES, "visits": VISITS})
    return project


def build(project, *options):
    """The message of each model that failed, and the studies that have effects."""
    results = project.attempt("run", *options)
    failed = {result.node.name: result.message for result in results if result.status == "error"}
    assert not any(result.status == "skipped" for result in results), failed
    return failed, {row["study"] for row in project.records("assay_effects")}


def two_days(engine, folder):
    """Clean sales beside bad results, and then dirty sales beside a repeated key."""
    project = start(engine, folder)
    engine.load("daily", "sales", rows(range(200)))
    engine.load("daily", "visits", rows(range(30)))
    project.first = build(project, "--vars", "counts_end: having count(*) < 30")
    project.first_thresholds = project.records("assay_thresholds")
    project.first_test = project.attempt("test", "--select", "steady")[0]

    engine.load("daily", "sales", rows(range(200), lambda i: i % 10 == 0))
    engine.load("daily", "visits", rows([*range(30), 7]))
    project.second = build(project, "--full-refresh")
    return project


class DayAfterDay:
    """A test class that inherits these supplies the fixture `daily`, from `two_days`."""

    def test_bad_results_stop_only_their_study(self, daily):
        failed, built = daily.first
        assert list(failed) == ["assay_sound_results"]
        assert "study 'visits': the results lack the metric rows" in failed["assay_sound_results"]
        assert built == {"sales"}

    def test_a_repeated_key_stops_only_its_study(self, daily):
        failed, built = daily.second
        assert list(failed) == ["assay_sound_tables"]
        assert "study 'visits': the key id=7 is repeated" in failed["assay_sound_tables"]
        assert built == {"sales"}
        [checked] = daily.records("assay_checks", study="visits")
        assert (checked["part"], checked["n"]) == ("all", 31)

    def test_passing_tests_get_thresholds(self, daily):
        found = {row["check_name"]: row for row in daily.first_thresholds}
        # A missing price counts as 0, so a share s of them lowers the mean by about 23 s.
        assert 0.02 < found["priced"]["error"] < 0.024
        assert (found["priced"]["warn_if"], found["priced"]["error_if"]) == (">= 2", ">= 4")
        assert found["known"]["reason"] == "the injected faults do no clear harm"

    def test_history_outlives_a_full_refresh(self, daily):
        history = daily.records("assay_history", study="sales", check_name="known")
        first, second = sorted(history, key=lambda row: row["built_at"])
        assert [(row["n"], row["failed"]) for row in (first, second)] == [(200, 0), (200, 20)]
        assert first["action"] != second["action"] == "remove"
        assert first["plan_id"] != second["plan_id"]
        assert {row["built_at"] for row in daily.records("assay_effects")} == {second["built_at"]}

    def test_the_change_trips_the_test(self, daily):
        [second] = daily.attempt("test", "--select", "steady")
        assert (daily.first_test.status, second.status, second.failures) == ("pass", "fail", 1)

    def test_a_study_built_alone_leaves_the_others_as_they_were(self, daily):
        tables = ["assay_checks", "assay_effects", "assay_thresholds", "assay_history"]
        before = {name: sorted(map(str, daily.records(name, study="sales"))) for name in tables}
        daily.engine.load("daily", "sales", rows(range(5)))
        daily.engine.load("daily", "visits", rows(range(30)))
        assert build(daily, "--vars", "assay_only: visits") == ({}, {"sales", "visits"})
        for name in tables:
            assert sorted(map(str, daily.records(name, study="sales"))) == before[name]
        assert len(daily.records("assay_history", study="visits")) == 3
