"""Finds and trains estimators."""

import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import all_estimators

from assay.evaluator.features import encode, with_numbers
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


def fitted(
    estimator: Any,
    seed: int,
    classes: Sequence[Any],
    train: pa.Table,
    target: pa.ChunkedArray,
    holdout: pa.Table,
    spoiled: Sequence[str] = (),
) -> tuple[Any, Any]:
    """A model trained on the features `train`, and those of `holdout` in the form that it takes.

    The text columns `spoiled` hold numbers.
    """
    model = _seeded(_default(bool(classes)) if estimator is None else estimator, seed)
    boosting = _boosting_in(model)
    if boosting is None and any(map(_picks_columns, _parts(model))):
        train_x, test_x = train.to_pandas(), holdout.to_pandas()
    else:
        categories = _categories_of(boosting, train)
        numbers = [name for name in spoiled if name not in categories]
        train, holdout = with_numbers(train, numbers), with_numbers(holdout, numbers)
        train_x, test_x, categorical = encode(train, holdout, categories)
        if boosting is None:
            model = make_pipeline(_preprocessing(np.array(categorical)), model)
        else:
            boosting.set_params(categorical_features=categorical if any(categorical) else None)
    y = target.to_numpy()
    if classes and len(target.unique()) == 1:
        # A check may remove all the other classes, which most estimators refuse.
        labels = np.unique(np.array([*classes, y[0]], y.dtype))
        return DummyClassifier().fit(labels[:, None], labels, labels == y[0]), test_x
    return model.fit(train_x, y), test_x


def _default(classifying: bool) -> Any:
    # Early stopping starts at 10,000 rows, so versions on either side of that size would get
    # different models, and it refuses a class of one row.
    return _BOOSTING[0 if classifying else 1](early_stopping=False)


def _parts(value: Any) -> Iterator[Any]:
    """An estimator and all that it holds: steps, members, splitters, and a search's candidates."""
    yield value
    if isinstance(value, Mapping):
        value = list(value.values())
    elif _is_estimator(value):
        value = list(value.get_params(deep=False).values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _parts(item)


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "get_params") and not isinstance(value, type)


def _seeded(estimator: Any, seed: int) -> Any:
    """A fresh copy, in which every `random_state` is the seed."""
    model = clone(estimator)
    for part in _parts(model):
        if _is_estimator(part) and "random_state" in part.get_params(deep=False):
            part.set_params(random_state=seed % 2**32)
        elif hasattr(part, "get_n_splits") and hasattr(part, "random_state"):
            part.random_state = seed % 2**32
    return model


def _names_categories(part: Any) -> bool:
    return isinstance(part, _BOOSTING) and not isinstance(part.categorical_features, str | None)


def _picks_columns(part: Any) -> bool:
    return isinstance(part, ColumnTransformer) or _names_categories(part)


def _boosting_in(model: Any) -> Any:
    """The boosting that takes categories as codes: the model, or one that it only wraps."""
    if isinstance(model, _BOOSTING):
        return model
    while model is not None and not _names_categories(model):
        model = getattr(model, "estimator", getattr(model, "regressor", None))
    return model


def _categories_of(boosting: Any, features: pa.Table) -> list[str]:
    """The columns that `categorical_features` gives by name, by position or as a mask."""
    if not _names_categories(boosting) or not len(boosting.categorical_features):
        return []
    given, names = np.asarray(boosting.categorical_features), features.column_names
    if given.dtype.kind in "OU":
        return [call("_one_of", name, names, _WHERE, "categorical_features") for name in given]
    try:
        return list(np.array(names)[given])
    except IndexError:
        raise AssayError(
            f"{_WHERE}: categorical_features does not fit the {len(names)} features. Give names."
        ) from None


def _preprocessing(is_category: Any) -> Any:
    """Makes a matrix with missing values and codes of categories fit for any estimator."""
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    categories = OneHotEncoder(handle_unknown="ignore", sparse_output=False, dtype=np.float32)
    return ColumnTransformer(
        [("numbers", numbers, ~is_category), ("categories", categories, is_category)]
    )
