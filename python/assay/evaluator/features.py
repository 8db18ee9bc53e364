"""Turns Arrow columns into the numbers that a model takes."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assay.runtime.errors import AssayError

# Histogram gradient boosting takes no more categories than this.
_MOST_CATEGORIES = 255
_NUMBER = r"^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$"
_FEWEST_NUMBERS = 20
_MOST_WORDS = 5


def plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column in a type that Arrow's kernels and NumPy take, with NaN as NULL."""
    if pa.types.is_dictionary(column.type):
        column = pa.chunked_array(
            [plain(chunk.dictionary).take(chunk.indices) for chunk in column.chunks]
            or [pa.nulls(0)]
        )
    if pa.types.is_string_view(column.type) or pa.types.is_string(column.type):
        return column.cast(pa.large_string())
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        column = column.cast(pa.float64())
        return pc.if_else(pc.is_nan(column), None, column)
    return column


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_large_string(column.type))


def spoiled_numbers(table: pa.Table) -> list[str]:
    """The columns of numbers that are text only because of a few words, such as `?`."""
    found = []
    for name in table.column_names:
        if is_text(column := plain(table[name])):
            values = column.drop_null().unique()
            numbers = pc.match_substring_regex(values, _NUMBER).true_count
            if numbers >= _FEWEST_NUMBERS and 0 < len(values) - numbers <= _MOST_WORDS:
                found.append(name)
    return found


def with_numbers(table: pa.Table, names: Collection[str]) -> pa.Table:
    """The table with these text columns as numbers, and their words missing."""
    for name in names:
        column = plain(table[name])
        numbers = pc.if_else(pc.match_substring_regex(column, _NUMBER), column, None)
        place = table.column_names.index(name)
        table = table.set_column(place, name, pc.utf8_trim(numbers, " +").cast(pa.float64()))
    return table


def encode(
    train: pa.Table, holdout: pa.Table, categories: Collection[str] = ()
) -> tuple[NDArray[np.float64], NDArray[np.float64], list[bool]]:
    """Both tables as matrices, and which columns hold codes of categories. NaN is missing.

    Text and the columns `categories` hold categories. They are learned from `train` alone, and a
    rare or unseen one counts as missing.
    """
    columns, categorical = [], []
    for name in train.column_names:
        both = [plain(train[name]), plain(holdout[name])]
        categorical.append(is_text(both[0]) or name in categories)
        if categorical[-1]:
            common = _commonest(both[0])
            both = [pc.index_in(column.cast(common.type), common) for column in both]
        seen, held = (_numbers(column, name) for column in both)
        # A column with no values teaches nothing, and some estimators refuse it.
        columns.append((np.zeros_like(seen) if np.isnan(seen).all() else seen, held))
    seen_columns, held_columns = zip(*columns, strict=True)
    # Column by column in memory, as they are copied here and as most estimators read them.
    return np.array(seen_columns).T, np.array(held_columns).T, categorical


def _commonest(column: pa.ChunkedArray) -> pa.Array:
    counts = pa.Table.from_struct_array(column.drop_null().value_counts())
    ranked = counts.sort_by([("counts", "descending"), ("values", "ascending")])
    return ranked["values"][:_MOST_CATEGORIES].combine_chunks()


def _numbers(column: pa.ChunkedArray, name: str) -> NDArray[np.float64]:
    kind = column.type
    try:
        if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
            column = column.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
        elif pa.types.is_time(kind):
            column = column.cast(pa.time64("us"), safe=False)
        if pa.types.is_temporal(kind):
            column = column.cast(pa.int64())
        values: Any = column.cast(pa.float64(), safe=False).to_numpy()
    except pa.ArrowException:
        raise AssayError(
            f"sklearn_evaluator: the column {name!r} holds {kind}, which cannot be a feature. "
            "List the other columns in `features`."
        ) from None
    return np.where(np.isfinite(values), values, np.nan)
