"""Reads what a hook returns, and holds it against the holdout and the earlier evaluations."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assay.ablation.hook_frames import library_of
from assay.io.sources.frames import as_arrow
from assay.runtime.errors import AssayError
from assay.runtime.macros import render
from assay.runtime.session import Relation, Session

_LARGEST = 1e90
_FORMS = "Return a number, a dict of numbers, or a table with the key and a column per metric."


@dataclass(frozen=True)
class Refusal:
    """Why a returned value is no result. Raised in a worker, it would pass for the hook's error."""

    reason: str


Returned: TypeAlias = "float | dict[str, float] | pa.Table | Refusal"


@dataclass(frozen=True)
class Scores:
    """One evaluation's result: a column of doubles per metric."""

    values: pa.Table
    per_row: bool
    """Whether it has a row for each of the holdout's, in order, or else one for the whole."""

    def shape(self) -> str:
        """Its metrics, as a message names them."""
        names = ", ".join(sorted(self.values.column_names))
        return f"{names} for {'each row' if self.per_row else 'the whole table'}"


def read_returned(returned: Any) -> Returned:
    """A hook's result in a form that can leave a worker process."""
    if (number := _number(returned)) is not None:
        return number
    if isinstance(returned, Mapping):
        if not returned or not all(isinstance(name, str) and name for name in returned):
            return Refusal(f"a dict that does not name its metrics in text. {_FORMS}")
        numbers = {name: _number(value) for name, value in returned.items()}
        if any(value is not None for value in numbers.values()):
            for name in (name for name, value in numbers.items() if value is None):
                return Refusal(f"a {type(returned[name]).__name__} for {name!r}. {_FORMS}")
            return {name: value for name, value in numbers.items() if value is not None}
    try:
        rows = returned.to_arrow_table() if isinstance(returned, Relation) else as_arrow(returned)
    except AssayError:
        return Refusal(f"{'None' if returned is None else type(returned).__name__}. {_FORMS}")
    if library_of(returned) == "pandas":
        # pandas has no other word for NaN than the one that Arrow reads as NULL.
        columns = [c.fill_null(np.nan) if pa.types.is_floating(c.type) else c for c in rows.columns]
        return pa.table(columns, rows.column_names)
    return rows


def scores_of(
    returned: Returned, metric: str | None, key: list[str], holdout_keys: pa.Table | None
) -> Scores:
    """Raises AssayError with what follows "the hook returned"."""
    if isinstance(returned, Refusal):
        raise AssayError(returned.reason)
    if isinstance(returned, pa.Table):
        scores = Scores(_per_row(returned, key, holdout_keys), per_row=True)
    else:
        named = returned if isinstance(returned, dict) else {metric or "score": returned}
        scores = Scores(pa.table({name: [value] for name, value in named.items()}), per_row=False)
    for name, values in zip(scores.values.column_names, scores.values.columns, strict=True):
        given = (values.drop_null() if values.null_count else values).to_numpy()
        unfit = given[~(np.abs(given) < _LARGEST)]
        if len(unfit) or not len(given):
            found = unfit[0] if len(unfit) else "no value"
            raise AssayError(f"{found} for {name!r}. Every score must be a finite number.")
    return scores


def refuse_unlike(scores: Scores, first: Scores, metric: str | None) -> None:
    """Every evaluation must give the study's metric, and score what the first one did."""
    if metric is not None and metric not in scores.values.column_names:
        raise AssayError(f"{scores.shape()}, but the study's metric is {metric!r}. Rename one.")
    if scores.shape() != first.shape():
        raise AssayError(f"{scores.shape()}, but earlier {first.shape()}. Keep to one set.")
    for name in first.values.column_names:
        ours, theirs = scores.values[name], first.values[name]
        if (ours.null_count or theirs.null_count) and ours.is_null() != theirs.is_null():
            raise AssayError(
                f"NULL for {name!r} in other rows than earlier. Leave the same rows unscored in"
                " every evaluation."
            )


def _number(value: Any) -> float | None:
    if isinstance(value, pa.Scalar):
        value = value.as_py()
    elif getattr(value, "ndim", None) == 0:
        value = value.item()
    return float(value) if isinstance(value, Real | Decimal) else None


def _per_row(rows: pa.Table, key: list[str], holdout_keys: pa.Table | None) -> pa.Table:
    if holdout_keys is None:
        raise AssayError(
            "a table, but the study has no holdout whose rows it could score. Add one."
        )
    for name in key:
        if name not in rows.column_names:
            raise AssayError(f"a table without the key {name!r}. Add that column.")
    if len(rows) != len(holdout_keys):
        raise AssayError(
            f"{len(rows):,} rows for a holdout of {len(holdout_keys):,}. Score each row once."
        )
    metrics = rows.drop_columns(key)
    if not metrics.column_names:
        raise AssayError("a table with only the key. Add a column for each metric.")
    for field in metrics.schema:
        tests = (
            pa.types.is_boolean,
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_decimal,
        )
        if not any(test(field.type) for test in tests):
            raise AssayError(
                f"{field.type} in the column {field.name!r}. Besides the key, return only metrics:"
                " booleans or numbers."
            )
    metrics = metrics.cast(pa.schema((n, pa.float64()) for n in metrics.column_names), safe=False)
    if all(_alike(rows[name], holdout_keys[name]) for name in key):
        return metrics
    return metrics.take(_order(rows.select(key), holdout_keys))


def _alike(given: pa.ChunkedArray, expected: pa.ChunkedArray) -> bool:
    try:
        return bool(pc.all(pc.equal(given, expected), skip_nulls=False).as_py())
    except pa.ArrowException:
        return False


def _order(keys: pa.Table, holdout_keys: pa.Table) -> pa.ChunkedArray:
    """For each holdout row, where it is among `keys`, of which there are as many."""
    with Session() as session:
        given = session.register(keys.append_column("assay_given", pa.arange(0, len(keys))))
        held, other = (render("_key_text", keys.column_names, name) for name in ("held", "given"))
        found = session.arrow(
            f"select {held} as key, assay_given from {session.register(holdout_keys)} as held"
            f" left join {given} as given on {held} = {other} order by assay_row"
        )
    absent = found.filter(found["assay_given"].is_null())
    if len(absent):
        raise AssayError(
            f"no row for the holdout's key {absent['key'][0].as_py()}. Score each of its rows once,"
            " and no other."
        )
    return found["assay_given"]
