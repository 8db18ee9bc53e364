"""No stored score outlives a change to what the hook reads."""

import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from tests.ablation.studies import rows, sensor_study

import assay


def mean_of(train):
    return np.mean(train["reading"].to_numpy())


def test_a_database_that_the_hook_reads(tmp_path):
    path = str(tmp_path / "truth.db")

    def hook(train, *, seed):
        with closing(sqlite3.connect(path)) as con:
            return abs(mean_of(train) - con.execute("pragma user_version").fetchone()[0])

    found = []
    for truth in (20, 20, 28):
        with closing(sqlite3.connect(path)) as con:
            con.execute(f"pragma user_version = {truth}")
        result = sensor_study(evaluate=hook, cache=tmp_path / "cache").run()
        found.append((rows(result.effects)[0]["verdict"], result.reused))
    assert found == [("helps", 0), ("helps", 15), ("hurts", 0)]


def test_a_file_whose_edit_leaves_the_full_tables_score_as_it_was(tmp_path):
    path = tmp_path / "cost.txt"

    def hook(train, *, seed):
        return float(path.read_text()) * (mean_of(train) < 21)

    found = []
    for cost in ("-1", "+1"):
        path.write_text(cost)
        result = sensor_study(evaluate=hook, cache=tmp_path / "cache").run()
        found.append(rows(result.effects)[0]["delta"])
    assert found == [-1, 1]


def test_a_hook_that_never_repeats_itself_is_trusted_only_with_a_version(tmp_path):
    def run(**settings):
        def hook(train, *, seed):
            return int.from_bytes(os.urandom(4))

        return sensor_study(evaluate=hook, cache=tmp_path, repeats=1, **settings).run()

    assert run().reused == 0 and "one seed gives two scores" in run().notes[0]
    assert [run(evaluate_version=1).reused for _ in range(2)] == [0, 3]


def test_a_faulty_result_is_not_kept(tmp_path, monkeypatch):
    def hook(train, *, seed):
        return float(os.environ["SCORE"]) if seed == 2 else 1

    monkeypatch.setenv("SCORE", "nan")
    with pytest.raises(assay.AssayError, match="infinite value"):
        sensor_study(evaluate=hook, cache=tmp_path).run()
    monkeypatch.setenv("SCORE", "1")
    assert {
        row["value"] for row in rows(sensor_study(evaluate=hook, cache=tmp_path).run().evaluations)
    } == {1}


def test_a_direction_can_be_stated_afterwards_and_auto_resumes(tmp_path):
    settings = {"cache": tmp_path, "metric": "badness"}
    assert rows(sensor_study(**settings, higher_is_better=None).run().effects)[0]["verdict"] is None
    stated = sensor_study(**settings).run()
    assert (rows(stated.effects)[0]["verdict"], stated.trained) == ("helps", 1)
    first, again = (sensor_study(**settings, repeats="auto").run() for _ in range(2))
    assert rows(first.effects) == rows(again.effects) and again.trained == 1
