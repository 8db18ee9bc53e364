"""What a fitted model says of a holdout. Each kind of answer is computed once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from assay.evaluator.target import Task
from assay.runtime.errors import AssayError


@dataclass
class Answers:
    model: Any
    x: Any
    y: Any
    task: Task
    weights: Any = None

    @cached_property
    def predicted(self) -> Any:
        """A number or a class for each row."""
        if self.task.threshold is None:
            return np.ravel(self.model.predict(self.x))
        positive = self.task.positive
        negative = next((c for c in self.task.classes if c != positive), positive)
        labels = np.array([negative, positive], self.y.dtype)
        return labels[(self.chance_of(positive) >= self.task.threshold).astype(int)]

    @cached_property
    def chances(self) -> Any:
        """A column for each class that the model has seen."""
        if not hasattr(self.model, "predict_proba"):
            raise AssayError(
                "sklearn_evaluator: the scoring needs chances, and the estimator has no"
                " predict_proba. Choose another of either, or wrap it in CalibratedClassifierCV."
            )
        return self.model.predict_proba(self.x)

    def chance_of(self, label: Any) -> Any:
        """Of one class, or of a column with a class for each row. An unseen class has none."""
        return (self.chances * (self.model.classes_ == label)).sum(axis=1)

    def ranking(self) -> Any:
        """The chance of the positive class, or failing that a score that rises with it."""
        if hasattr(self.model, "predict_proba") or not hasattr(self.model, "decision_function"):
            return self.chance_of(self.task.positive)
        scores = self.model.decision_function(self.x)
        columns = np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return (columns * (self.model.classes_ == self.task.positive)).sum(axis=1)

    def scored_by(self, scorer: Any, names_positive: bool) -> float:
        """One of scikit-learn's scorers. Those that it has a name for take 1 as positive."""
        weights = {} if self.weights is None else {"sample_weight": self.weights}
        model, y = self.model, self.y
        if self.task.classes and hasattr(scorer, "_score_func"):
            recoded = not names_positive and self.task.positive not in (None, 1)
            recoded = recoded and len(self.task.classes) <= 2
            if recoded or self.task.threshold or not np.array_equal(model.classes_, np.unique(y)):
                model = _OnHoldoutClasses(self, recoded)
                y = model.coded(y)
        return float(scorer(model, self.x, y, **weights))


class _OnHoldoutClasses(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A model as a scorer must see it: with the classes of the scored rows, and no others."""

    def __init__(self, answers: Answers, recoded: bool) -> None:
        self.answers, self.recoded = answers, recoded
        classes = np.array(answers.task.classes, answers.y.dtype)
        labels = classes if len(classes) == 2 else np.unique(answers.y)
        self._labels = labels[np.argsort(self.coded(labels))]
        self.classes_ = self.coded(self._labels)

    def coded(self, labels: Any) -> Any:
        return (labels == self.answers.task.positive).astype(int) if self.recoded else labels

    def predict(self, x: Any) -> Any:
        return self.coded(self.answers.predicted)

    def predict_proba(self, x: Any) -> Any:
        answers = self.answers
        if len(self._labels) == 2 and not hasattr(answers.model, "predict_proba"):
            # A scorer of ranks is all that can take a model without chances.
            rising = answers.ranking() * (1 if self._labels[1] == answers.task.positive else -1)
            return np.column_stack([-rising, rising])
        chances = np.column_stack([answers.chance_of(label) for label in self._labels])
        chances[chances.sum(axis=1) == 0] = 1
        return chances / chances.sum(axis=1, keepdims=True)
