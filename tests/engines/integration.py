"""What integration_tests/ must hold once it is built, on any engine."""

from collections import Counter


class KnownAnswers:
    """A test class that inherits these supplies the fixture `built`, the Project."""

    def test_sensors(self, built):
        plan = {r["version"]: r for r in built.records("assay_plan", study="sensors")}
        assert {version: row["n_removed"] for version, row in plan.items()} == {
            "full": 0,
            "temp_range": 13,
            "control_13": 13,
        }
        assert sum(row["evaluations"] for row in plan.values()) == 15

        removed = built.records("assay_removals", study="sensors", version="control_13")
        draws = [{int(r["row_key"]) for r in removed if r["repeat"] == i} for i in range(5)]
        assert all(Counter("aab"[key % 3] for key in draw) == {"a": 9, "b": 4} for draw in draws)
        assert len(set(map(frozenset, draws))) == 5

        [effect] = built.records("assay_effects", study="sensors")
        assert effect["verdict"] == "helps"

    def test_big_spenders(self, built):
        test = built.records("customers_split", split="test")
        assert len(test) == 75
        assert sum(row["big_spender"] for row in test) in (8, 9)

    def test_rungs(self, built):
        cells = {
            row["stratum"]: (row["n"], *(round(100 * row[x], 1) for x in ("point", "low", "high")))
            for row in built.records("assay_rollups", study="rungs")
        }
        assert cells == {
            "overall": (6772, 3.6, 3.2, 4.0),
            "rung=hybas_entry": (3682, 0.0, 0.0, 0.1),
            "rung=real_gauge": (3090, 7.8, 6.9, 8.8),
        }
        [worst] = built.records("assay_worst_strata", study="rungs", role="worst")
        assert (worst["rung"], worst["selected_from"]) == ("hybas_entry", 2)

    def test_gates_fail_where_they_should(self, built):
        results = built.attempt("test", "--vars", "{with_failing_tests: true}")
        statuses = Counter((r.node.name.startswith("fails_"), str(r.status)) for r in results)
        assert statuses == {(False, "pass"): 5, (True, "fail"): 5}
        [wild] = [r.node.relation_name for r in results if "13_readings" in r.node.name]
        _, keys = built.engine.query(f"select id from {wild}")
        assert sorted(keys) == [(i,) for i in range(2, 300, 24)]

    def test_an_incremental_split_moves_no_row(self, built):
        before = {row["id"]: row["split"] for row in built.records("customers_kept_split")}
        built.dbt("run", "-s", "customers", "customers_kept_split", "--vars", "{customers: 400}")
        rows = built.records("customers_kept_split")
        assert before.items() < {row["id"]: row["split"] for row in rows}.items()
        assert Counter(row["split"] for row in rows) == {"train": 300, "test": 100}
