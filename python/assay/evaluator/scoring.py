"""The metrics that the evaluator knows, and how each is computed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import get_scorer, get_scorer_names

from assay.evaluator.answers import Answers
from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_WHERE = "sklearn_evaluator"
_EPSILON = np.finfo(np.float64).eps


def _correct(answers: Answers) -> Any:
    return answers.predicted == answers.y


def _log_loss(answers: Answers) -> Any:
    return -np.log(answers.chance_of(answers.y[:, None]).clip(_EPSILON, 1 - _EPSILON))


def _brier_score(answers: Answers) -> Any:
    squares = (answers.chances**2).sum(axis=1) - 2 * answers.chance_of(answers.y[:, None]) + 1
    # As in scikit-learn, it is halved for two classes.
    return squares / (2 if len(answers.task.classes) <= 2 else 1)


def _absolute_error(answers: Answers) -> Any:
    return np.abs(answers.predicted - answers.y.astype(float))


def _squared_error(answers: Answers) -> Any:
    return _absolute_error(answers) ** 2


def _percentage_error(answers: Answers) -> Any:
    return _absolute_error(answers) / np.abs(answers.y.astype(float)).clip(_EPSILON)


_LOSSES = {
    "log_loss": _log_loss,
    "brier_score": _brier_score,
    "mean_absolute_error": _absolute_error,
    "mean_squared_error": _squared_error,
    "mean_absolute_percentage_error": _percentage_error,
}
# The names that only `performance` has, each with scikit-learn's scorer and its sign.
_SCORERS_OF_MEASURES = {
    "auc": ("roc_auc", 1),
    "macro_f1": ("f1_macro", 1),
    "rmse": ("neg_root_mean_squared_error", -1),
    "mae": ("neg_mean_absolute_error", -1),
    "brier": ("neg_brier_score", -1),
}
_OF_A_POSITIVE_CLASS = {"auc", "average_precision", "precision", "recall", "f1", "brier"}


@dataclass(frozen=True)
class Metric:
    row_score: Callable[[Answers], Any] | None = None
    """Where the metric is a mean over rows."""
    scorer: Any = None
    """Otherwise, a function of a model, features and targets."""
    sign: int = 1
    higher_is_better: bool = True
    of_classes: bool | None = None
    """Whether it scores a classifier. None for the user's own scorer, of which that is unknown."""
    measure: Mapping[str, Any] | None = None
    """Where a study computes it from predictions: performance's name for it, and the sign."""
    reads: str | None = None
    """What that is computed from: `class`, `chance` or `number`."""

    @property
    def needs_positive(self) -> bool:
        return self.measure is not None and self.measure["measure"] in _OF_A_POSITIVE_CLASS

    def of_rows(self, answers: Answers) -> Any:
        assert self.row_score
        values = self.row_score(answers)
        return values if self.sign > 0 else -values

    def of_holdout(self, answers: Answers) -> float:
        if self.row_score:
            return float(np.average(self.of_rows(answers), weights=answers.weights))
        return self.sign * answers.scored_by(self.scorer, names_positive=self.of_classes is None)


def resolve(scoring: Any) -> dict[str, Metric]:
    """Metrics by name, from a name, a scorer, a list of names, or a mapping to either."""
    if callable(scoring):
        scoring = {"score": scoring}
    elif not isinstance(scoring, Mapping):
        scoring = {name: name for name in call("_columns", scoring, _WHERE, "scoring")}
    if not scoring:
        raise AssayError(f"{_WHERE}: scoring names no metric. Name one, or leave it out.")
    for name in scoring.keys() & {"prediction", "predicted_class"}:
        raise AssayError(f"{_WHERE}: a study has its own use for {name!r}. Rename that metric.")
    return {
        call("_name", name, _WHERE, "each key of scoring"): _metric(scorer)
        for name, scorer in scoring.items()
    }


def _metric(name: Any) -> Metric:
    if callable(name):
        return Metric(scorer=name)
    known = [*_LOSSES, *_SCORERS_OF_MEASURES, *get_scorer_names()]
    call("_one_of", name, known, _WHERE, "scoring")
    scorer, sign = _SCORERS_OF_MEASURES.get(name, (name, 1))
    of_classes = not any(word in scorer for word in ("error", "deviance", "variance", "r2"))
    loss = name.removeprefix("neg_")
    if loss in _LOSSES:
        negated = name != loss
        return Metric(_LOSSES[loss], None, -1 if negated else 1, negated, of_classes)
    if name == "accuracy":
        return Metric(_correct, of_classes=True)
    metric = Metric(None, get_scorer(scorer), sign, sign > 0, of_classes)
    if measure := call("_scorer_measure", name):
        reads = call("_performance_metrics")[measure["measure"]]["of"]
        return replace(metric, measure=measure, reads=reads)
    return metric
