"""A hook's classes are held against the target's, however each is stored."""

import polars as pl
import pytest

import assay

ROWS = pl.DataFrame({"id": range(40)}).with_columns(
    flag=pl.col("id") % 2 == 0,
    bit=(pl.col("id") % 2 == 0).cast(int),
    word=pl.when(pl.col("id") % 2 == 0).then(pl.lit("yes")).otherwise(pl.lit("no")),
)


def accuracy(target, **returned):
    def hook(train, *, seed, holdout):
        return holdout.select("id", **returned)

    checks = [{"name": "late", "column": "id", "ge": 10}]
    settings = {"holdout": {"share": 0.5}, "repeats": 1, "control": None, "metrics": "accuracy"}
    result = assay.Ablation(ROWS, checks, "id", evaluate=hook, target=target, **settings).run()
    return result.evaluations.filter("version = 'full'").select("value").fetchall()


@pytest.mark.parametrize(("target", "said"), [("flag", "bit"), ("bit", "flag")])
def test_true_matches_one(target, said):
    assert accuracy(target, prediction=pl.lit(0.5), predicted_class=said) == [(1.0,)]


def test_classes_may_be_categorical():
    assert accuracy("word", prediction=pl.col("word").cast(pl.Categorical)) == [(1.0,)]


def test_classes_in_another_spelling_are_refused():
    with pytest.raises(assay.AssayError, match="no prediction is a class of the target"):
        accuracy("word", prediction=pl.col("word").str.to_uppercase())
