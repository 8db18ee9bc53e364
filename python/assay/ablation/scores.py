"""Reads what a hook returns. Whether its scores are complete and finite is for the macros."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assay.ablation.hook_frames import library_of
from assay.io.sources.frames import as_arrow, without_views
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, render
from assay.runtime.session import Relation, Session

PREDICTION = "prediction"
CLASS = "predicted_class"
_FORMS = "Return a number, a dict of numbers, or a table with the key and a column per metric."


@dataclass(frozen=True)
class Refusal:
    """Why a returned value is no result. Raised in a worker, it would pass for the hook's error."""

    reason: str


Returned: TypeAlias = "tuple[pa.Table | None, float | dict[str, float]] | Refusal"


@dataclass(frozen=True)
class Scores:
    """One evaluation's result."""

    rows: pa.Table | None = None
    """A column of doubles per metric, in the holdout's order. `predicted_class` is text."""
    numbers: dict[str, float] = field(default_factory=dict)
    """The metrics of the holdout as a whole."""

    @property
    def names(self) -> list[str]:
        return [*([] if self.rows is None else self.rows.column_names), *self.numbers]

    def close_to(self, other: "Scores", name: str, tolerance: float = 0) -> bool:
        """Whether both give a metric the same values, to a relative tolerance."""
        ours, theirs = self._values(name), other._values(name)
        if ours.shape != theirs.shape or object in (ours.dtype, theirs.dtype):
            return np.array_equal(ours, theirs)
        scale = np.abs(np.nan_to_num(ours)).max(initial=0)
        return np.allclose(ours, theirs, rtol=0, atol=tolerance * scale, equal_nan=True)

    def same_as(self, other: "Scores", tolerance: float = 0) -> bool:
        same_names = sorted(self.names) == sorted(other.names)
        return same_names and all(self.close_to(other, name, tolerance) for name in self.names)

    def _values(self, name: str) -> np.ndarray[Any, Any]:
        if self.rows is not None and name in self.rows.column_names:
            return np.asarray(self.rows[name].to_numpy())
        return np.array([self.numbers.get(name, np.nan)])


def read_returned(returned: Any) -> Returned:
    """A hook's result in a form that can leave a worker process."""
    if isinstance(returned, tuple) and len(returned) == 2:
        rows = read_returned(returned[0])
        has_none = isinstance(returned[1], Mapping) and not returned[1]
        numbers: Returned = (None, {}) if has_none else read_returned(returned[1])
        if isinstance(rows, Refusal) or isinstance(numbers, Refusal):
            return rows if isinstance(rows, Refusal) else numbers
        if rows[0] is None or numbers[0] is not None:
            return Refusal(f"a pair that is not a table and a dict of numbers. {_FORMS}")
        return rows[0], numbers[1]
    if (number := _number(returned)) is not None:
        return None, number
    if isinstance(returned, Mapping):
        if not returned or not all(isinstance(name, str) and name for name in returned):
            return Refusal(f"a dict that does not name its metrics in text. {_FORMS}")
        named = {name: _number(value) for name, value in returned.items()}
        if any(value is not None for value in named.values()):
            for name in (name for name, value in named.items() if value is None):
                return Refusal(f"a {type(returned[name]).__name__} for {name!r}. {_FORMS}")
            return None, {name: value for name, value in named.items() if value is not None}
    names = list(map(str, getattr(returned, "column_names", getattr(returned, "columns", []))))
    for name in (name for name in names if names.count(name) > 1):
        return Refusal(f"two columns called {name!r}. Rename one.")
    try:
        table = returned.to_arrow_table() if isinstance(returned, Relation) else as_arrow(returned)
    except AssayError:
        return Refusal(f"{'None' if returned is None else type(returned).__name__}. {_FORMS}")
    if library_of(returned) == "pandas":
        # pandas has no other word for NaN than the one that Arrow reads as NULL.
        columns = [c.fill_null(np.nan) if pa.types.is_floating(c.type) else c for c in table]
        table = pa.table(columns, table.column_names)
    return without_views(table), {}


def scores_of(
    returned: Returned, ablation: Mapping[str, Any], key: list[str], holdout_keys: pa.Table | None
) -> tuple[Scores, pa.Array | None]:
    """The scores, and each one's `assay_row` unless they are the holdout's rows in order.

    Raises AssayError with what follows "the hook returned".
    """
    if isinstance(returned, Refusal):
        raise AssayError(returned.reason)
    rows, numbers = returned
    if not isinstance(numbers, dict):
        numbers = {ablation["metric"] or "score": numbers}
    if rows is None:
        return Scores(None, numbers), None
    if holdout_keys is None:
        raise AssayError(
            "a table, but the study has no holdout whose rows it could score. Add one."
        )
    for name in (name for name in key if name not in rows.column_names):
        raise AssayError(f"a table without the key {name!r}. Add that column.")
    if not len(rows) or not rows.drop_columns(key).column_names:
        raise AssayError("a table with no scores. Give each row a column for each metric.")
    scores = Scores(_metrics(rows.drop_columns(key), bool(ablation["metrics"])), numbers)
    if len(rows) == len(holdout_keys) and all(_alike(rows[n], holdout_keys[n]) for n in key):
        return scores, None
    return scores, _positions(rows, key, holdout_keys)


def _number(value: Any) -> float | None:
    if isinstance(value, pa.Scalar):
        value = value.as_py()
    elif getattr(value, "ndim", None) == 0:
        value = value.item()
    return float(value) if isinstance(value, Real | Decimal) else None


def _metrics(rows: pa.Table, predicts: bool) -> pa.Table:
    tests = pa.types.is_boolean, pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal
    columns = {}
    for name, values in zip(rows.column_names, rows.columns, strict=True):
        is_number = any(test(values.type) for test in tests)
        if predicts and (name == CLASS or (name == PREDICTION and not is_number)):
            columns[CLASS] = _as_labels(values)
        elif is_number:
            columns[name] = values.cast(pa.float64(), safe=False)
        else:
            raise AssayError(
                f"{values.type} in the column {name!r}. Besides the key, return only metrics"
                " (booleans or numbers), or give the study `target` and `metrics` for predictions."
            )
    return pa.table(columns)


def _as_labels(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Classes in the text that the macros give the target."""
    if pa.types.is_floating(values.type) or pa.types.is_temporal(values.type):
        with Session() as session:
            name = session.register(pa.table({CLASS: values}))
            return session.arrow(f"select {render('_as_text', identifier(CLASS))} from {name}")[0]
    return values.cast(pa.string())


def _alike(given: pa.ChunkedArray, expected: pa.ChunkedArray) -> bool:
    try:
        return bool(pc.all(pc.equal(given, expected), skip_nulls=False).as_py())
    except pa.ArrowException:
        return False


def _positions(rows: pa.Table, key: list[str], holdout_keys: pa.Table) -> pa.Array:
    """Each row's `assay_row`. One that is not in the holdout gets a position that no row has."""
    if not key:
        unknown = pa.arange(-len(rows), 0)
        return pa.concat_arrays([holdout_keys["assay_row"].combine_chunks(), unknown])[: len(rows)]
    numbered = rows.select(key).append_column("assay_given", pa.arange(0, len(rows)))
    with Session() as session:
        held, given = (render("_key_text", key, name) for name in ("held", "given"))
        return session.arrow(
            f"select coalesce(assay_row, -1 - assay_given) from {session.register(numbered)} given"
            f" left join {session.register(holdout_keys)} held on {held} = {given}"
            " order by assay_given"
        )[0].combine_chunks()
