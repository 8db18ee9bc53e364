"""A split that survives appends and deletions."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sampling.tables import EIGHTY, counts, parts, strata

import assay


def test_old_rows_stay_and_new_rows_keep_the_shares():
    first = assay.split(strata(a=10), EIGHTY, by="s", key="id")
    second = assay.split(strata(a=15), EIGHTY, by="s", key="id", previous=first, seed=9)
    assert parts(first).items() <= parts(second).items()
    assert counts(second.filter("id >= 10"), "split") == {"train": 4, "test": 1}


def test_new_rows_refill_a_part_that_lost_rows():
    first = assay.split(strata(a=50), EIGHTY, key="id")
    kept = [key for key, part in parts(first).items() if part == "train"]
    table = pa.table({"id": kept + list(range(100, 106))})
    second = assay.split(table, EIGHTY, key="id", previous=first)
    assert counts(second, "split") == {"train": 40, "test": 6}


def test_an_empty_previous_is_a_fresh_draw():
    table = strata(a=17, b=6)
    fresh = assay.folds(table, 3, by="s", key="id")
    again = assay.folds(table, 3, by="s", key="id", previous=fresh.limit(0))
    assert again.fetchall() == fresh.fetchall()


@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.sets(st.integers(0, 60), min_size=3), st.sets(st.integers(0, 60), min_size=3))
def test_no_row_ever_moves(before, after):
    def dealt(keys, previous=None):
        table = pa.table({"id": sorted(keys), "s": [key % 4 for key in sorted(keys)]})
        return assay.folds(table, 3, by="s", key="id", previous=previous)

    first = dealt(before)
    old, new = parts(first, part="fold"), parts(dealt(after, first), part="fold")
    assert new.keys() == after
    assert all(old[key] == new[key] for key in before & after)


def test_a_key_is_known_again_in_another_type():
    first = assay.split(strata(a=20), EIGHTY, key="id")
    as_text = first.select("id::text as id, split")
    assert parts(assay.split(strata(a=20), EIGHTY, key="id", previous=as_text, seed=1)) == parts(
        first
    )


def test_new_rows_join_their_group_even_if_its_old_rows_are_gone():
    first = assay.split(pa.table({"g": list(range(10)) * 2}), EIGHTY, group="g")
    second = assay.split(pa.table({"g": range(20)}), EIGHTY, group="g", previous=first, seed=5)
    assert parts(first, "g").items() <= parts(second, "g").items()
    assert counts(second, "split") == {"train": 16, "test": 4}


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        ({"id": [1], "split": ["valid"]}, "has the split valid, which is not among test, train"),
        ({"id": [1], "split": [None]}, "has the split NULL"),
        ({"id": [1, 1], "split": ["test", "train"]}, "id=1 in more than one part"),
        ({"id": [1], "fold": [1]}, "previous has no column 'split'"),
    ],
)
def test_a_previous_that_does_not_fit_is_refused(previous, message):
    with pytest.raises(assay.AssayError, match=message):
        assay.split(strata(a=5), EIGHTY, key="id", previous=pa.table(previous))


def test_previous_needs_a_key():
    with pytest.raises(assay.AssayError, match="previous needs key or group"):
        assay.split(strata(a=5), EIGHTY, previous=assay.split(strata(a=5), EIGHTY))
