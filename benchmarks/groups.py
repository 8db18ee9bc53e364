"""Grouped folds beside scikit-learn's, where a few groups are very large."""

from functools import partial

import numpy as np
import pandas as pd
from benchmarks import data
from benchmarks.measuring import against, agree, call
from sklearn.model_selection import StratifiedGroupKFold

import assay


def grouped_folds(label, description, scale):
    rows = int(1e6 * scale)
    given = partial(pd.read_parquet, data.table(rows, f"patient {label}"))

    def tests_of(splitter, frame):
        return [test for _, test in splitter.split(frame, frame[label], frame["patient"])]

    def evenness(tests):
        """The rows dealt and the groups in them, then the largest errors of mix and of size."""
        frame = given()
        folds = [frame.iloc[test] for test in tests]
        mix = frame[label].value_counts(normalize=True)
        return (
            [sum(map(len, folds)), sum(fold["patient"].nunique() for fold in folds)],
            max((fold[label].value_counts(normalize=True) - mix).abs().max() for fold in folds),
            max(np.abs([len(fold) / rows - 1 / len(folds) for fold in folds])),
        )

    splitters = {"`assay.cv`": assay.cv(k=5), "`StratifiedGroupKFold`": StratifiedGroupKFold(5)}
    ours, theirs = (call(partial(tests_of, each), evenness, given) for each in splitters.values())
    agree(ours.answer[0], theirs.answer[0])
    ratios = [against(theirs.seconds / ours.seconds, at_least=10), {}]
    for name, measured, ratio in zip(splitters, (ours, theirs), ratios, strict=True):
        (_, groups), mix, size = measured.answer
        yield {
            "Data": f"{rows:,} rows in {groups:,} groups, {description}",
            "Splitter": name,
            "Worst class share": f"{mix:.4%}",
            "Worst fold size": f"{size:.4%}",
            "Time": measured.time,
            **ratio,
            "Memory": measured.megabytes,
        }


CASES = {
    "pure": partial(grouped_folds, "diagnosis", "each of one class"),
    "mixed": partial(grouped_folds, "label", "each with its own mix"),
}
