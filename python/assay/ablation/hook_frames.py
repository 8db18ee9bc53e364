"""Tables in the forms that a hook takes. pandas and Polars are imported only if asked for."""

import contextlib
import copy
import hashlib
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeAlias

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assay.io.sources.frames import without_views
from assay.runtime.errors import AssayError
from assay.runtime.macros import call

Frame: TypeAlias = Any
"""An Arrow table, or a pandas or Polars frame."""

Mask = NDArray[np.bool_]
Positions = NDArray[np.int64]

FORMS = ("arrow", "pandas", "polars", "relation", "keys")


def library_of(frame: object) -> str | None:
    if isinstance(frame, pa.Table):
        return "arrow"
    for kind in type(frame).__mro__:
        library = kind.__module__.split(".")[0]
        if library in ("pandas", "polars") and kind.__name__ == "DataFrame":
            return library
    return None


def form_for(source: object, pass_as: object) -> str:
    """How a hook gets its rows: as asked, or as they came in."""
    if pass_as is None:
        return library_of(source) or ("polars" if "polars" in str(type(source)) else "arrow")
    form: str = call("_one_of", pass_as, FORMS, "study", "pass_as")
    if form in ("pandas", "polars") and find_spec(form) is None:
        raise AssayError(f"pass_as is {form}, which is not installed: pip install {form}.")
    return form


def from_arrow(rows: pa.Table, form: str) -> Frame:
    if form == "pandas":
        return rows.to_pandas()
    return import_module("polars").from_arrow(rows) if form == "polars" else rows


def selectable(frame: Frame) -> Frame:
    return without_views(frame) if library_of(frame) == "arrow" else frame


def as_text(frame: Frame, name: str) -> pa.Array | None:
    """A column's values as text, if the frame has it and they can be written so."""
    try:
        column = frame[name]
        if not isinstance(column, pa.ChunkedArray):
            column = pa.chunked_array([pa.array(column)])
        text = without_views(pa.table([column], [name]))[0].cast(pa.large_string()).combine_chunks()
    except Exception:  # Each library has an error of its own for a column that is not there.
        return None
    return pc.replace_substring_regex(text.fill_null(""), "^nan$", "")


def kept(frame: Frame, mask: Mask) -> Frame:
    if mask.all():
        return frame
    if library_of(frame) == "pandas":
        return frame.loc[mask]
    if library_of(frame) == "polars":
        return frame.filter(mask)
    return frame.filter(pa.array(mask))


def taken(frame: Frame, positions: Positions) -> Frame:
    if library_of(frame) == "pandas":
        return frame.iloc[positions]
    if library_of(frame) == "polars":
        return frame[positions]
    return frame.take(positions)


def replaced(frame: Frame, name: str, values: pa.ChunkedArray) -> Frame:
    """A frame with new values in a column, which keeps its type if they all fit that."""
    if library_of(frame) == "arrow":
        with contextlib.suppress(pa.ArrowException):
            fitted = values.cast(frame[name].type)
            values = fitted if fitted.cast(values.type).equals(values) else values
        return frame.set_column(frame.schema.get_field_index(name), name, values)
    if library_of(frame) == "polars":
        series = import_module("polars").Series(name, values)
        fitted = series.cast(frame[name].dtype, strict=False)
        lossless = fitted.cast(series.dtype, strict=False).equals(series)
        return frame.with_columns(fitted if lossless else series)
    labels = {str(label): label for label in frame.columns}
    if name not in labels:
        raise AssayError(
            f"{name!r} is the frame's index, and cannot be changed. Make it a column first."
        )
    name = labels[name]
    series = values.to_pandas()
    with contextlib.suppress(TypeError, ValueError):
        fitted = series.astype(frame[name].dtype)
        series = fitted if fitted.astype(series.dtype).equals(series) else series
    changed = frame.copy(deep=False)
    changed[name] = series.array
    return changed


def own_copy(frame: Frame, form: str) -> Any:
    """What a hook is handed, and may change without harm to another call."""
    if form == "relation":
        return duckdb.connect().from_arrow(frame)
    if form == "polars":
        return frame.clone()
    if form != "pandas":
        return frame
    frame = frame.copy(deep=True)
    for name in frame.columns[frame.dtypes == object]:  # noqa: E721
        # pandas shares the lists and arrays that cells hold, even in a deep copy.
        if import_module("pandas").api.types.infer_dtype(frame[name]) == "mixed":
            frame[name] = frame[name].map(copy.deepcopy)
    return frame


def in_order_of(holdout: Frame, scores: Any) -> Any:
    """Scores that pandas labels with the holdout's index, even if the hook sorted or grouped it."""
    if library_of(holdout) == library_of(scores) == "pandas" and len(scores) == len(holdout):
        labelled = not scores.index.equals(import_module("pandas").RangeIndex(len(scores)))
        if labelled and holdout.index.is_unique and holdout.index.isin(scores.index).all():
            return scores.loc[holdout.index]
    return scores


def shape_of(frame: Frame) -> str:
    """What a hook can see in a frame besides its values."""
    if library_of(frame) == "pandas":
        index = import_module("pandas").util.hash_pandas_object(frame.index).to_numpy()
        return f"{frame.dtypes.to_dict()} {hashlib.sha256(index.tobytes()).hexdigest()}"
    return str(list(frame.schema.items() if library_of(frame) == "polars" else frame.schema))
