"""The metrics of a model on a holdout, per row where a metric is a mean over rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names

from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_WHERE = "sklearn_evaluator"
_EPSILON = np.finfo(np.float64).eps


def _correct(model: Any, x: Any, y: Any) -> Any:
    return model.predict(x) == y


def _chances(model: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """Each row's chances of the model's classes, and of its true class, which may be unseen."""
    chances = model.predict_proba(x)
    return chances, (chances * (model.classes_ == y[:, None])).sum(axis=1)


def _log_loss(model: Any, x: Any, y: Any) -> Any:
    return -np.log(_chances(model, x, y)[1].clip(_EPSILON, 1 - _EPSILON))


def _brier_score(model: Any, x: Any, y: Any) -> Any:
    chances, right = _chances(model, x, y)
    # As in scikit-learn, it is halved for two classes. The holdout's count is the same for every
    # version, where the model's need not be.
    return ((chances**2).sum(axis=1) - 2 * right + 1) / (2 if len(np.unique(y)) <= 2 else 1)


def _absolute_error(model: Any, x: Any, y: Any) -> Any:
    return np.abs(model.predict(x) - y.astype(float))


def _squared_error(model: Any, x: Any, y: Any) -> Any:
    return _absolute_error(model, x, y) ** 2


def _percentage_error(model: Any, x: Any, y: Any) -> Any:
    return _absolute_error(model, x, y) / np.abs(y.astype(float)).clip(_EPSILON)


_LOSSES = {
    "log_loss": _log_loss,
    "brier_score": _brier_score,
    "mean_absolute_error": _absolute_error,
    "mean_squared_error": _squared_error,
    "mean_absolute_percentage_error": _percentage_error,
}


@dataclass(frozen=True)
class Metric:
    score: Callable[[Any, Any, Any], Any]
    """Of a model, features and targets: a value per row, or one in all."""
    per_row: bool = False
    negated: bool = False
    higher_is_better: bool = True
    of_classes: bool | None = None
    """Whether it scores a classifier; None where that is not known."""

    def __call__(self, model: Any, x: Any, y: Any) -> Any:
        values = self.score(model, x, y)
        return -values if self.negated else values


def resolve(scoring: Any) -> dict[str, Metric]:
    """Metrics by name, from a name, a scorer, a list of names, or a mapping to either."""
    if callable(scoring):
        scoring = {"score": scoring}
    elif not isinstance(scoring, Mapping):
        scoring = {name: name for name in call("_columns", scoring, _WHERE, "scoring")}
    if not scoring:
        raise AssayError(f"{_WHERE}: scoring names no metric. Name one, or leave it out.")
    return {
        call("_name", name, _WHERE, "each key of scoring"): _metric(scorer)
        for name, scorer in scoring.items()
    }


def _metric(scorer: Any) -> Metric:
    if callable(scorer):
        return Metric(scorer)
    call("_one_of", scorer, [*_LOSSES, *get_scorer_names()], _WHERE, "scoring")
    loss = scorer.removeprefix("neg_")
    of_classes = not any(word in scorer for word in ("error", "deviance", "variance", "r2"))
    if loss in _LOSSES:
        negated = scorer != loss
        return Metric(_LOSSES[loss], True, negated, negated, of_classes)
    if scorer == "accuracy":
        return Metric(_correct, per_row=True, of_classes=True)
    return Metric(get_scorer(scorer), of_classes=of_classes)
