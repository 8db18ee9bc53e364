"""Draws are as good as random. The macros' own hash is run for many seeds in one query."""

import functools

import duckdb
import numpy as np
import pytest
from scipy import stats
from tests.sampling.tables import column, strata

import assay
from assay.runtime.macros import render

ROWS, SEEDS, DRAWN = 200, 2000, 50
KEYS = ["i", "i * 65536", "i * 4294967296", "-i * 1000003", "'user-' || i"]


@functools.cache
def draws(key, stream):
    """Whether each row is drawn, as a matrix of seeds by rows."""
    hashes = duckdb.sql(f"""
        select {render("_draw_hash", "number", "salt")} as hash
        from (select seed, {render("_salt", stream, "seed")} as salt from range({SEEDS}) s(seed)),
            (select i, {render("_key_number", ["id"])} as number
                from (select i, {key} as id from range({ROWS}) r(i)))
        order by seed, i""").fetchnumpy()["hash"]
    return hashes.reshape(SEEDS, ROWS).argsort().argsort() < DRAWN


def assert_unrelated(first, second, expected=0.0):
    correlation = np.corrcoef(first.ravel(), second.ravel())[0, 1]
    assert abs(correlation - expected) < 4 / np.sqrt(first.size)


@pytest.mark.parametrize("key", KEYS)
def test_every_row_is_drawn_equally_often(key):
    times = draws(key, "sample").sum(axis=0)
    statistic = stats.chisquare(times).statistic / (1 - DRAWN / ROWS)
    assert 0.001 < stats.chi2.sf(statistic, ROWS - 1) < 0.999


@pytest.mark.parametrize("key", KEYS)
def test_neighbours_seeds_and_streams_are_unrelated(key):
    drawn = draws(key, "sample")
    for gap in (1, 2, 3, 16, 64):
        # Two rows of one exact sample compete for its places.
        assert_unrelated(drawn[:, gap:], drawn[:, :-gap], expected=-1 / (ROWS - 1))
    assert_unrelated(drawn[1:], drawn[:-1])
    assert_unrelated(drawn, draws(key, "split"))
    assert_unrelated(drawn, draws(key, "folds"))


@pytest.mark.parametrize("key", KEYS)
def test_no_pair_of_rows_travels_together(key):
    correlations = np.corrcoef(draws(key, "sample").T)[np.triu_indices(ROWS, 1)]
    assert np.abs(correlations + 1 / (ROWS - 1)).max() < 5.5 / np.sqrt(SEEDS)


def test_a_sample_and_a_split_of_one_seed_overlap_by_chance():
    table = strata(a=20000)
    sampled = set(column(assay.sample(table, share=0.25, key="id"), "id"))
    split = assay.split(table, {"train": 0.75, "test": 0.25}, key="id")
    overlap = len(sampled & set(column(split.filter("split = 'test'"), "id")))
    assert 0.001 < stats.hypergeom(20000, 5000, 5000).cdf(overlap) < 0.999


def test_no_stratum_always_wins_a_tie():
    table = strata(a=3, b=3, c=3)
    winners = [column(assay.quotas(table, n=1, by="s", seed=s), "quota") for s in range(45)]
    assert stats.chisquare(np.sum(winners, axis=0)).pvalue > 0.01
