"""Draws that users already have. A change that fails one of these would move their rows."""

import pyarrow as pa
import pytest
from tests.sampling.tables import column

import assay

TABLE = pa.table(
    {
        "id": range(40),
        "big": [(i - 20) * 2**58 + i for i in range(40)],
        "name": [f"Ǹ|{i}" for i in range(40)],
        "s": ["a", "b", None, "a", "c"] * 8,
        "x": [i * 37 % 23 / 2 for i in range(40)],
        "g": [i * i // 90 for i in range(40)],
    }
)
THREE = {"a": 0.6, "b": 0.25, "c": 0.15}
EARLIER = pa.table({"id": range(10), "fold": [1] * 7 + [2] * 3})
DRAWS = {
    "split": lambda: assay.split(TABLE, THREE, by="s", key="id"),
    "seed": lambda: assay.split(TABLE, THREE, by="s", key="id", seed=1),
    "64 bits": lambda: assay.split(TABLE, THREE, key="big"),
    "text": lambda: assay.split(TABLE, THREE, key="name"),
    "composite": lambda: assay.split(TABLE, THREE, key=["name", "id"]),
    "bins": lambda: assay.split(TABLE, THREE, by="s", bins={"x": 3}, key="id"),
    "folds": lambda: assay.folds(TABLE, 3, by="s", key="id"),
    "previous": lambda: assay.folds(TABLE, 3, by="s", key="id", previous=EARLIER),
    "groups": lambda: assay.folds(TABLE, 3, by={"s": "g % 3"}, group="g"),
    "mixed groups": lambda: assay.folds(TABLE, 3, by="s", group="g"),
    "sample": lambda: assay.sample(TABLE, n=13, by="s", key="id"),
    "equal": lambda: assay.sample(TABLE, n=13, by="s", key="id", allocation="equal"),
}
GOLDEN = {
    "split": "aaaabcbbacaaabaacbabbbcbaaaaaabaacaaaaca",
    "seed": "acabcaaacacaaabaacaabbabacbbaaaabbbaaaaa",
    "64 bits": "acaabbbaabacbacaaabaacbabcaaaaaabaaaaabc",
    "text": "bcaaacaaacaaabbbaacaaaaaababbabbbacaaaac",
    "composite": "bbabbaaaaabbcaabacaaaabaaaaccbaaaabaccaa",
    "bins": "aaabbcbbacaaacaacbaabbcaaaaaaabaabbaaaca",
    "folds": "2221313313312323111122121233332231211132",
    "previous": "1111111222323333211123122233332231311232",
    "groups": "1111111111333311122222223313321132222311",
    "mixed groups": "2222222222111133333222113313311131113133",
    "sample": "x.x....x.xx........xxxxx.......x....x.x.",
    "equal": "x.x....x.x.........xxxxx..x....x..x.x...",
}


def spelled(result):
    if result.columns == TABLE.column_names:
        return "".join("x" if i in column(result, "id") else "." for i in range(40))
    return "".join(map(str, column(result, result.columns[-1])))


@pytest.mark.parametrize("name", DRAWS)
def test_the_draw_has_not_moved(name):
    assert spelled(DRAWS[name]()) == GOLDEN[name]
