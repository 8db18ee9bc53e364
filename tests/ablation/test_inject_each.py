"""The strategy that injects the fault which each check guards against."""

import pyarrow as pa

import assay

TABLE = pa.table(
    {
        "id": range(200),
        "size": [i % 9 for i in range(200)],
        "limit": [9] * 200,
        "word": ["ab", "cd"] * 100,
        "sure": [True] * 200,
    }
)
CHECKS = [
    {"column": "size", "not_null": True},
    {"column": "size", "between": [0, 8]},
    {"column": "size", "ge": 0},
    {"column": "size", "lt": {"column": "limit"}},
    {"column": "size", "outside": [10, 20]},
    {"column": "size", "ne": 999},
    {"column": "size", "in_set": list(range(9))},
    {"column": "word", "in_set": ["ab", "cd"]},
    {"column": "word", "not_in_set": ["?"]},
    {"column": "word", "regex": "^[a-z]+$"},
    {"column": "word", "length": [0, 2]},
    {"column": "word", "in_table": pa.table({"word": ["ab", "cd"]})},
    {"column": "sure", "eq": True},
    {"name": "odd", "column": "word", "expr": "(word = 'cd') = (id % 2 = 1)"},
    {"unique": ["id"]},
]


def test_every_fault_fails_its_check_and_the_rest_are_named():
    study = assay.Ablation(
        TABLE,
        [*CHECKS, {"name": "vague", "expr": "size < 10"}],
        key="id",
        evaluate=lambda train, *, seed: len(train),
        metric="score",
        higher_is_better=True,
        tolerance=5,
        repeats=1,
    )
    result = study.inject_each(rates=[0.1]).run()
    reasons = result.suggest_thresholds(5).select("reason").fetchall()
    # With one repeat, this is the reason that is left once the injected rows fail the check.
    assert reasons == [("a threshold needs three repeats",)] * len(CHECKS)
    assert any("inject_vague is left out: no fault is known" in note for note in result.notes)
