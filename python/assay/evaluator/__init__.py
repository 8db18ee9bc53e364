"""A ready-made hook for ablations, which trains a scikit-learn model."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from assay.runtime.errors import AssayError

if TYPE_CHECKING:
    from assay.evaluator.hook import SklearnEvaluator


def sklearn_evaluator(
    target: str,
    features: str | Sequence[str] | None = None,
    estimator: Any = None,
    scoring: Any = None,
) -> "SklearnEvaluator":
    """A hook that trains a model to predict `target`, and scores it on the holdout.

    `features` defaults to every column but the target and the key. `estimator` is a scikit-learn
    estimator, its name, or `{"name": ..., "params": {...}}`; the default is histogram gradient
    boosting. `scoring` is a scorer's name, a list of names, or a mapping from names to scorers.
    """
    if find_spec("sklearn") is None:
        raise AssayError("sklearn_evaluator needs scikit-learn: pip install 'dbt-assay[ml]'.")
    from assay.evaluator.hook import SklearnEvaluator

    return SklearnEvaluator(target, features, estimator, scoring)
