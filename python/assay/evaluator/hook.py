"""Trains on one version of a table and scores the holdout."""

import copy
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.base import is_classifier

from assay.evaluator import models, scoring
from assay.evaluator.answers import Answers
from assay.evaluator.features import is_text, plain, spoiled_numbers
from assay.evaluator.target import Task, classification, holds_classes, known_targets
from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_WHERE = "sklearn_evaluator"
_DEFAULT_SCORING = {True: "accuracy", False: "mean_absolute_error"}

Numbers = dict[str, float]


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
        self._asked = {} if scorers is None else scoring.resolve(scorers)
        self._scoring = self._asked
        self._task: Task | None = None
        self._weight: str | None = None
        self._spoiled: list[str] = []

    @property
    def metric(self) -> str | None:
        """The primary metric. The default one is known once the target has been seen."""
        return next(iter(self._scoring), None)

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """Those that a study computes from the predictions."""
        return [{**m.measure, "name": name} for name, m in self._scoring.items() if m.measure]

    @property
    def positive(self) -> Any:
        return self._task.positive if self._task else None

    @property
    def higher_is_better(self) -> dict[str, bool]:
        metrics = self._scoring or scoring.resolve(list(_DEFAULT_SCORING.values()))
        return {name: metric.higher_is_better for name, metric in metrics.items()}

    @property
    def identity(self) -> list[object]:
        """What a cached result must have been computed with."""
        # One of scikit-learn's scorers holds the user's function in an attribute.
        scorers = [
            (name, vars(metric), getattr(metric.scorer, "__dict__", None))
            for name, metric in self._scoring.items()
        ]
        versions = version("dbt-assay"), version("scikit-learn")
        settings = [self.target, self.features, self.estimator, self._task, self._weight]
        return [versions, *settings, scorers]

    def predicts_classes(self, rows: pa.Table) -> bool:
        """Whether it would take the target of these rows for a class."""
        return self._is_classifying(known_targets(rows, self.target, "table"))

    def prepare(
        self,
        train: pa.Table,
        holdout: pa.Table | None,
        key: Sequence[str] = (),
        weight: str | None = None,
        positive: Any = None,
        threshold: float = 0.5,
    ) -> None:
        """Settle the task for a whole study, and refuse what could not be trained or scored."""
        if holdout is None:
            raise AssayError(f"{_WHERE} needs a holdout to score, such as {{'share': 0.25}}.")
        call("_one_of", self.target, train.column_names, _WHERE, "target")
        self._weight = weight
        self._spoiled = spoiled_numbers(train.select(self._features(train.column_names, key)))
        seen = known_targets(train, self.target, "training table")
        held = known_targets(holdout, self.target, "holdout")
        classifying = self._is_classifying(held)
        if is_text(held) and not classifying:
            raise AssayError(f"{_WHERE}: the target {self.target!r} is text. Use a classifier.")
        task = classification(seen, held, positive, threshold) if classifying else Task()
        self._scoring = self._asked or scoring.resolve(_DEFAULT_SCORING[classifying])
        self._refuse_unfit_scoring(task)
        self._task = task

    def __call__(
        self, train: pa.Table, *, seed: int, holdout: pa.Table | None, key: Sequence[str]
    ) -> pa.Table | Numbers | tuple[pa.Table, Numbers]:
        if self._task is None or holdout is None:
            return self._alone(train, seed, holdout, key)
        answers = self._answers(train, seed, holdout, key)
        metrics = self._scoring.items()
        columns = {name: metric.of_rows(answers) for name, metric in metrics if metric.row_score}
        reads = {metric.reads for _, metric in metrics}
        if "number" in reads:
            columns["prediction"] = answers.predicted.astype(float)
        if "chance" in reads:
            if any(metric["measure"] == "brier" for metric in self.metrics):
                columns["prediction"] = answers.chance_of(self.positive).clip(0, 1)
            else:
                columns["prediction"] = answers.ranking()
        if "class" in reads:
            columns["predicted_class"] = answers.predicted
        numbers = {n: m.of_holdout(answers) for n, m in metrics if not (m.row_score or m.measure)}
        if not columns:
            return numbers
        table = self._table(holdout, key, columns)
        return (table, numbers) if numbers else table

    def _alone(
        self, train: pa.Table, seed: int, holdout: pa.Table | None, key: Sequence[str]
    ) -> pa.Table | Numbers:
        """Called by another hook, it has no study to hand predictions to, and gives only scores."""
        hook = copy.copy(self)
        hook.prepare(train, holdout, key)
        answers = hook._answers(train, seed, holdout, key)
        metrics = hook._scoring.items()
        if all(metric.row_score for _, metric in metrics):
            return self._table(holdout, key, {name: m.of_rows(answers) for name, m in metrics})
        return {name: metric.of_holdout(answers) for name, metric in metrics}

    def _answers(
        self, train: pa.Table, seed: int, holdout: pa.Table, key: Sequence[str]
    ) -> Answers:
        assert self._task
        features = self._features(train.column_names, key)
        train_x, train_y = self._labelled(train, features, "training table")
        test_x, test_y = self._labelled(holdout, features, "holdout")
        model, test_x = models.fitted(
            self.estimator, seed, self._task.classes, train_x, train_y, test_x, self._spoiled
        )
        weights = None
        if self._weight:
            weights = plain(holdout[self._weight]).filter(plain(holdout[self.target]).is_valid())
            weights = weights.cast(pa.float64()).fill_null(0).to_numpy()
        return Answers(model, test_x, test_y.to_numpy(), self._task, weights)

    def _table(self, holdout: pa.Table, key: Sequence[str], columns: dict[str, Any]) -> pa.Table:
        """A row for each of the holdout's, which is NULL where that has no target."""
        scored = plain(holdout[self.target]).is_valid().to_numpy()
        rows = pa.array(np.cumsum(scored) - 1, mask=~scored)
        keys = {name: holdout[name] for name in key}
        return pa.table(keys | {name: pa.array(each).take(rows) for name, each in columns.items()})

    def _features(self, columns: list[str], key: Sequence[str]) -> list[str]:
        for name in self.features or []:
            if name not in columns:
                call("_one_of", name, columns, _WHERE, "features")
            if name in key:
                raise AssayError(f"{_WHERE}: the key {name!r} cannot be a feature. Remove it.")
        taken = {self.target, self._weight, *key}
        features = self.features or [name for name in columns if name not in taken]
        if not features:
            raise AssayError(f"{_WHERE}: the table has only the key and the target. Add a feature.")
        return features

    def _labelled(self, table: pa.Table, features: list[str], part: str) -> tuple[Any, Any]:
        """The features and targets of the rows that have a target."""
        target = known_targets(table, self.target, part)
        columns = pa.table({feature: plain(table[feature]) for feature in features})
        if target.null_count:
            return columns.filter(target.is_valid()), target.drop_null()
        return columns, target

    def _is_classifying(self, held: pa.ChunkedArray) -> bool:
        if self.estimator is not None:
            return bool(is_classifier(self.estimator))
        for metric in self._asked.values():
            if metric.of_classes is not None:
                return metric.of_classes
        return holds_classes(held)

    def _refuse_unfit_scoring(self, task: Task) -> None:
        for name, metric in self._scoring.items():
            if metric.of_classes and not task.classes:
                raise AssayError(
                    f"{_WHERE}: {name!r} scores classes, but the model predicts numbers."
                    " Use a classifier, or a metric such as rmse."
                )
            if metric.needs_positive and task.positive is None:
                raise AssayError(
                    f"{_WHERE}: {name!r} is for two classes, and {self.target!r} has"
                    f" {len(task.classes):,}. Name one as the study's `positive`, or use macro_f1,"
                    " balanced_accuracy, log_loss or roc_auc_ovr."
                )
            if metric.of_classes is False and any(isinstance(c, str) for c in task.classes):
                raise AssayError(f"{_WHERE}: {name!r} scores numbers, but {self.target!r} is text.")
        if {"number", "chance"} <= {metric.reads for metric in self._scoring.values()}:
            raise AssayError(
                f"{_WHERE}: one prediction cannot be both a chance and a number. For the error of"
                " the chances use brier, and for that of the classes mean_squared_error."
            )
