"""Folds as a splitter for scikit-learn."""

from collections.abc import Iterator
from typing import Any, ClassVar

from assay.api.draws import part_numbers
from assay.api.parts import needed_columns
from assay.api.sampling import Bins, By, Columns
from assay.io.sources import Source, opened
from assay.runtime.errors import AssayError
from assay.runtime.session import Connection

try:
    import numpy as np
    from sklearn.model_selection import BaseCrossValidator
    from sklearn.utils.multiclass import type_of_target
except ImportError:
    raise AssayError("cv needs scikit-learn. Install dbt-assay[ml].") from None

# The arguments that name columns.
_NAMING = ("by", "key", "bins", "group", "labels")


def cv(
    source: Source = None,
    k: int = 5,
    by: By = None,
    key: Columns = None,
    seed: int = 0,
    bins: Bins = None,
    group: Columns = None,
    previous: Source = None,
    labels: Columns = None,
    *,
    con: Connection | None = None,
) -> "Folds":
    """A splitter for scikit-learn's `cv=`, whose test sets are the `folds` of a table.

    The arguments are those of `folds`. A `source` must have the rows of X, in the same order.

    Without a `source`, the folds are drawn anew for each X, which suits nested cross-validation.
    The arguments then name columns of X, or the target as `y`. A class label is the stratum unless
    `by` or `bins` is given, and scikit-learn's `groups` stay whole. For a multilabel target, pass
    `labels="y"`.
    """
    if isinstance(source, int):
        raise AssayError(f"cv: the first argument is a table. Write cv(k={source}).")
    options = {"by": by, "key": key, "seed": seed, "bins": bins, "group": group, "labels": labels}
    return Folds(source, k, {**options, "previous": previous, "con": con})


class Folds(BaseCrossValidator):  # type: ignore[misc]
    """What `cv` returns. It holds fold numbers and no connection, so it can be pickled."""

    __metadata_request__split: ClassVar = {"groups": True}

    def __init__(self, source: Source, k: int, options: dict[str, Any]) -> None:
        self.k = k
        self._grouped = bool(options["group"])
        self._options = options if source is None else {}
        self._drawn = None if source is None else _fold_numbers(source, k, options)

    def __repr__(self) -> str:
        return f"assay.cv(k={self.k})"

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.k

    def _iter_test_masks(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[Any]:
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        drawn = self._drawn
        if drawn is None:
            drawn = self._draw(X, y, groups, rows)
        elif len(drawn) != rows:
            raise AssayError(
                f"cv: the folds are of {len(drawn):,} rows, but X has {rows:,}. Pass the same rows"
                " in the same order, or leave out the source to draw folds for each X."
            )
        elif groups is not None and not self._grouped:
            raise AssayError("cv: groups would not stay whole. Name their column as group.")
        for fold in range(1, self.k + 1):
            yield drawn == fold

    def _draw(self, X: Any, y: Any, groups: Any, rows: int) -> Any:
        import pyarrow as pa

        options = dict(self._options)
        columns = {"assay_row": np.arange(rows)}
        if np.ndim(y) == 2 and np.array_equal(np.ravel(options["labels"]), ["y"]):
            matrix = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
            columns |= {f"assay_y_{place}": matrix[:, place] for place in range(matrix.shape[1])}
            options["labels"] = None
        targets = list(columns)[1:]
        if hasattr(X, "columns") and any(options[name] is not None for name in _NAMING):
            with opened(needed_columns(X, {name: options[name] for name in _NAMING})) as table:
                frame = table.session.arrow(f"from {table.sql}")
            columns |= {name: frame[name] for name in frame.column_names}
        options["labels"] = targets or options["labels"]
        if np.shape(y) in ((rows,), (rows, 1)):
            columns["assay_y"] = pa.array(np.asarray(y).ravel(), from_pandas=True)
            columns.setdefault("y", columns["assay_y"])
            has_classes = type_of_target(y) in ("binary", "multiclass")
            if has_classes and options["by"] is None and options["bins"] is None:
                options["by"] = "assay_y"
        if groups is not None and not self._grouped:
            columns["assay_groups"] = pa.array(np.asarray(groups), from_pandas=True)
            options["group"] = "assay_groups"
        return _fold_numbers(pa.table(columns), self.k, options)


def _fold_numbers(source: Source, k: int, options: dict[str, Any]) -> Any:
    source = needed_columns(source, {name: options[name] for name in _NAMING})
    with opened(source, options["con"]) as table:
        if table.numbering is None:
            raise AssayError("cv: a database table has no row order to match X. Pass a frame.")
        arguments = {name: value for name, value in options.items() if name != "con"}
        return part_numbers(table, "folds", k=k, **arguments)[1].to_numpy() + 1
