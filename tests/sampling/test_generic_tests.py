"""The queries behind the dbt tests keeps_mix and no_leakage."""

import duckdb
import pyarrow as pa
import pytest
from tests.sampling.tables import EIGHTY, strata

import assay
from assay.runtime.macros import render


def faults(macro, table, *arguments, other=None):
    con = duckdb.connect()
    con.register("t", table)
    con.register("other", other or table)
    return sorted(con.sql(render(macro, "t", *arguments)).fetchall())


@pytest.mark.parametrize("sizes", [{"a": 3, "b": 2, "c": 2}, {"a": 101, "b": 7, "c": 1}, {}])
def test_an_exact_split_keeps_the_mix_with_no_tolerance(sizes):
    for shares in (EIGHTY, {"x": 0.5, "y": 0.3, "z": 0.2}):
        table = assay.split(strata(**sizes), shares, by="s").to_arrow_table()
        assert faults("_mix_faults", table, "split", "s", None, 0) == []


def test_a_stratum_absent_from_a_part_breaks_the_mix():
    table = strata(a=90, b=10).append_column("split", [["test"] * 20 + ["train"] * 80])
    found = faults("_mix_faults", table, "split", "s", None, 0.05)
    assert [row[:3] for row in found] == [("s=a", "test", 20), ("s=b", "test", 0)]
    assert faults("_mix_faults", table, "split", "s", None, 0.1) == []


def test_a_group_in_two_parts_leaks():
    table = pa.table({"g": [1, 1, 2, 2, 3, 3, None, None], "p": [*"abaaa", None, *"ab"]})
    assert faults("_leaks", table, "g", "p", None) == [("1", "a", "b", 2), ("3", "(unset)", "a", 2)]


def test_a_key_in_two_tables_leaks_whatever_its_type():
    table, other = pa.table({"id": [1, 2, 2]}), pa.table({"id": ["1", "3"]})
    assert faults("_leaks", table, "id", "split", "other", other=other) == [("1", "model", "to", 2)]
