"""Finds and prepares estimators."""

import pkgutil
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import all_estimators

from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_WHERE = "sklearn_evaluator"
_BOOSTING = (HistGradientBoostingClassifier, HistGradientBoostingRegressor)


def resolve(estimator: Any) -> Any:
    """An unfitted estimator from an estimator, its class, its name, or `{name, params}`."""
    params: dict[str, Any] = {}
    if isinstance(estimator, Mapping):
        call("_known_keys", estimator, ["name", "params"], _WHERE, "estimator", ["name"])
        estimator, params = estimator["name"], estimator.get("params") or {}
    found = _named(estimator) if isinstance(estimator, str) else estimator
    if not all(hasattr(found, method) for method in ("fit", "get_params")):
        raise AssayError(f"{_WHERE}: {estimator!r} is not a scikit-learn estimator.")
    try:
        return clone(found(**params) if isinstance(found, type) else found)
    except TypeError as error:
        raise AssayError(f"{_WHERE}: cannot make the estimator: {error}.") from None


def _named(name: str) -> Any:
    if "." not in name and ":" not in name:
        known = dict(all_estimators(["classifier", "regressor"]))
        return known[call("_one_of", name, list(known), _WHERE, "estimator")]
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise AssayError(f"{_WHERE}: cannot import the estimator {name!r}: {error}.") from None


def default(classifying: bool) -> Any:
    # Early stopping starts at 10,000 rows, so versions on either side of that size would get
    # different models, and it refuses a class of one row.
    return _BOOSTING[0 if classifying else 1](early_stopping=False)


def seeded(estimator: Any, seed: int) -> Any:
    """A fresh copy, in which every `random_state` is the seed."""
    model = clone(estimator)
    names = [name for name in model.get_params() if name.split("__")[-1] == "random_state"]
    return model.set_params(**dict.fromkeys(names, seed % 2**32))


def picks_own_columns(model: Any) -> bool:
    """Whether it starts with a ColumnTransformer, and so wants the columns as they are."""
    if isinstance(model, Pipeline):
        return picks_own_columns(model[0])
    return isinstance(model, ColumnTransformer)


def prepared(model: Any, categorical: list[bool]) -> Any:
    """The model, made ready for a matrix with missing values and codes of categories."""
    codes = np.array(categorical)
    if isinstance(model, _BOOSTING):
        return model.set_params(categorical_features=codes)
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.float32)
    columns = ColumnTransformer([("numbers", numbers, ~codes), ("categories", categories, codes)])
    return make_pipeline(columns, model)
