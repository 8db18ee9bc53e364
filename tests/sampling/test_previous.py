"""A split that survives appends and deletions."""

import datetime

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.sampling.tables import EIGHTY, column, counts, parts, strata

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

    after |= {min(before)}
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


DAYS = [datetime.datetime(2024, 1, day) for day in range(1, 31)]


@pytest.mark.parametrize("argument", ["key", "group"])
@pytest.mark.parametrize(
    ("old", "new", "added"),
    [
        ([day.date() for day in DAYS], DAYS, datetime.datetime(2024, 3, 1, 9, 30)),
        ([*range(90, 120)], [f"{i:03}" for i in range(90, 120)], "777"),
        ([f"{i:02X}" for i in range(30)], [f"{i:02x}" for i in range(30)], "zz"),
        ([i / 4 for i in range(30)], [f"{i / 4:.2f} " for i in range(30)], "x"),
    ],
)
def test_a_key_is_known_again_in_another_spelling(argument, old, new, added):
    first = assay.split(pa.table({"id": old}), EIGHTY, **{argument: "id"})
    table = pa.table({"id": [*new, added]})
    second = assay.split(table, EIGHTY, previous=first, seed=1, **{argument: "id"})
    assert column(second, "split")[:-1] == column(first, "split")


@pytest.mark.parametrize("argument", ["key", "group"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ([1, 2, 3], ["u1", "u2", "u3"], "matches no row .* it has id=1 where the table has u1"),
        ([1, 2, 2**60 + 1], [1.0, 2.0, 2.0**60], "id was BIGINT in previous and is now DOUBLE"),
        (["07", "7", "8"], ["007", "8", "9"], "id=007 in more than one part"),
    ],
)
def test_keys_that_cannot_be_known_again_are_refused(argument, old, new, message):
    previous = pa.table({"id": old, "split": ["train", "test", "train"]})
    with pytest.raises(assay.AssayError, match=message):
        assay.split(pa.table({"id": new}), EIGHTY, previous=previous, **{argument: "id"})


def test_spellings_that_are_both_in_the_table_stay_apart():
    previous = pa.table({"id": ["a", "A"], "split": ["train", "test"]})
    again = assay.split(pa.table({"id": ["a", "A", "b"]}), EIGHTY, key="id", previous=previous)
    assert column(again, "split")[:2] == ["train", "test"]
