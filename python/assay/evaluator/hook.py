"""Trains on one version of a table and scores the holdout."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier

from assay.evaluator import models, scoring
from assay.evaluator.features import encode, is_text, plain
from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_WHERE = "sklearn_evaluator"
_DEFAULT_SCORING = {True: "accuracy", False: "mean_absolute_error"}
_MOST_NUMBERED_CLASSES = 20


class SklearnEvaluator:
    """The hook that `assay.sklearn_evaluator` returns. It can be pickled."""

    pass_as = "arrow"

    def __init__(self, target: str, features: Any, estimator: Any, scorers: Any) -> None:
        self.target: str = call("_name", target, _WHERE, "target")
        self.features: list[str] | None = (
            None if features is None else call("_columns", features, _WHERE, "features", 1, 10_000)
        )
        if self.target in (self.features or []):
            raise AssayError(f"{_WHERE}: the target {target!r} is among the features. Remove it.")
        self.estimator = None if estimator is None else models.resolve(estimator)
        if scorers is None and self.estimator is not None:
            scorers = _DEFAULT_SCORING[is_classifier(self.estimator)]
        self.metrics = None if scorers is None else scoring.resolve(scorers)

    @property
    def metric(self) -> str | None:
        """The primary metric, unless that depends on the target's type."""
        return next(iter(self.metrics)) if self.metrics else None

    @property
    def higher_is_better(self) -> dict[str, bool]:
        metrics = self.metrics or scoring.resolve(list(_DEFAULT_SCORING.values()))
        return {name: metric.higher_is_better for name, metric in metrics.items()}

    @property
    def identity(self) -> list[object]:
        """What a cached result must have been computed with."""
        # One of scikit-learn's scorers holds the user's function in an attribute.
        scorers = [
            (name, vars(metric), getattr(metric.score, "__dict__", None))
            for name, metric in (self.metrics or {}).items()
        ]
        versions = version("dbt-assay"), version("scikit-learn")
        return [versions, self.target, self.features, self.estimator, scorers]

    def __call__(
        self, train: pa.Table, *, seed: int, holdout: pa.Table | None, key: Sequence[str]
    ) -> pa.Table | dict[str, float]:
        if holdout is None:
            raise AssayError(f"{_WHERE} needs a holdout to score, such as {{'share': 0.25}}.")
        features = self._features(train.column_names, key)
        train_x, train_y, _ = self._labelled(train, features, "training table")
        test_x, test_y, scored = self._labelled(holdout, features, "holdout")
        classifying = self._is_classifying(test_y)
        if is_text(test_y) and not classifying:
            raise AssayError(f"{_WHERE}: the target {self.target!r} is text. Use a classifier.")

        estimator = models.default(classifying) if self.estimator is None else self.estimator
        model = models.seeded(estimator, seed)
        if models.picks_own_columns(model):
            train_x, test_x = train_x.to_pandas(), test_x.to_pandas()
        else:
            train_x, test_x, categorical = encode(train_x, test_x)
            model = models.prepared(model, categorical)
        if classifying and len(train_y.unique()) == 1:
            # A check may remove all the other classes, which most estimators refuse.
            model = DummyClassifier()
        model.fit(train_x, train_y.to_numpy())

        metrics = self.metrics or scoring.resolve(_DEFAULT_SCORING[classifying])
        scores = {name: score(model, test_x, test_y.to_numpy()) for name, score in metrics.items()}
        if not all(metric.per_row for metric in metrics.values()):
            return {name: float(np.mean(values)) for name, values in scores.items()}
        rows = pa.array(np.cumsum(scored) - 1, mask=~scored)
        keys = {name: holdout[name] for name in key}
        return pa.table(keys | {name: pa.array(each).take(rows) for name, each in scores.items()})

    def _features(self, columns: list[str], key: Sequence[str]) -> list[str]:
        call("_one_of", self.target, columns, _WHERE, "target")
        for name in self.features or []:
            if name not in columns:
                call("_one_of", name, columns, _WHERE, "features")
            if name in key:
                raise AssayError(f"{_WHERE}: the key {name!r} cannot be a feature. Remove it.")
        features = self.features or [name for name in columns if name not in {self.target, *key}]
        if not features:
            raise AssayError(f"{_WHERE}: the table has only the key and the target. Add a feature.")
        return features

    def _labelled(self, table: pa.Table, features: list[str], name: str) -> tuple[Any, Any, Any]:
        """The features and targets of the rows that have a target, and which rows those are."""
        target = plain(table[self.target])
        known = target.is_valid()
        if not pc.any(known).as_py():
            raise AssayError(f"{_WHERE}: no row of the {name} has the target {self.target!r}.")
        if pa.types.is_floating(target.type) and pc.any(pc.is_inf(target)).as_py():
            raise AssayError(
                f"{_WHERE}: the target {self.target!r} is infinite in a row of the {name}."
                " Mend the value, or make it missing."
            )
        columns = pa.table({feature: plain(table[feature]) for feature in features})
        return columns.filter(known), target.filter(known), known.to_numpy()

    def _is_classifying(self, target: pa.ChunkedArray) -> bool:
        """Decided on the holdout, so that every version gets the same kind of model."""
        if self.estimator is not None:
            return bool(is_classifier(self.estimator))
        for metric in (self.metrics or {}).values():
            if metric.of_classes is not None:
                return metric.of_classes
        values = target.unique().to_numpy(zero_copy_only=False)
        if not np.issubdtype(values.dtype, np.number):
            return True
        few = len(values) <= max(2, min(_MOST_NUMBERED_CLASSES, len(target) // 5))
        return few and bool((values == np.floor(values)).all())
