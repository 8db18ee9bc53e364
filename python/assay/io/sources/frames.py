"""Opens data in memory by way of Arrow. Neither pandas nor Polars is needed."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from assay.io.sources.table import POSITION, Table, check_names
from assay.runtime.errors import AssayError
from assay.runtime.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


def open_frame(session: Session, frame: Any) -> Table:
    import pyarrow as pa

    rows = as_arrow(frame)
    check_names(rows.column_names, f"the {type(frame).__name__}")
    for index, field in enumerate(rows.schema):
        if field.type == pa.float16():
            rows = rows.set_column(index, field.name, rows[index].cast(pa.float32()))
    table = Table.of(
        session,
        session.register(rows),
        lambda: session.register(rows.append_column(POSITION, pa.arange(0, len(rows)))),
    )
    return replace(table, frame=rows)


def as_arrow(frame: Any) -> "pa.Table":
    """Any frame as an Arrow table, without a copy where its memory allows."""
    import pyarrow as pa

    try:
        return _convert(frame)
    except (pa.ArrowException, ValueError, TypeError, OverflowError) as error:
        reason = "; ".join(map(str, error.args))[:500]
        raise AssayError(
            f"cannot read the {type(frame).__name__} as a table: {reason}. Each column needs a name"
            " of its own and values of one type. Leave out one that mixes types, or convert it: in"
            " pandas, with .astype('string') or pd.to_numeric."
        ) from None


def _convert(frame: Any) -> "pa.Table":
    import pyarrow as pa

    kinds = {(kind.__module__.split(".")[0], kind.__name__) for kind in type(frame).__mro__}
    if ("pandas", "DataFrame") in kinds:
        return _from_pandas(frame)
    if kinds & {("polars", "DataFrame"), ("polars", "LazyFrame")}:
        return _from_polars(frame)
    if ("pyarrow", "Dataset") in kinds:
        return frame.to_table()
    if isinstance(frame, list) and frame and all(isinstance(row, dict) for row in frame):
        return pa.Table.from_struct_array(pa.array(frame))
    if isinstance(frame, dict) or hasattr(frame, "__arrow_c_stream__"):
        return pa.table(frame)
    raise AssayError(
        "data must be a path, an Arrow table, a pandas or Polars frame, a DuckDB relation or a"
        f" table's name with con=, not {type(frame).__name__}."
    )


def _from_polars(frame: Any) -> "pa.Table":
    import polars as pl

    try:
        rows = frame.collect() if isinstance(frame, pl.LazyFrame) else frame
    except pl.exceptions.PolarsError as error:
        raise AssayError(f"the LazyFrame failed: {str(error).splitlines()[0]}") from None
    for name in rows.select(pl.col(pl.Object)).columns:
        # Arrow would be given their addresses in memory.
        raise AssayError(f"the column {name!r} holds Python objects. Leave it out, or cast it.")
    # pa.table would first copy every column into one chunk.
    return rows.to_arrow(compat_level=pl.CompatLevel.newest())


def _from_pandas(frame: Any) -> "pa.Table":
    import pyarrow as pa

    # An index with a name is data. One without is what filtering or shuffling left behind.
    rows = pa.Table.from_pandas(frame, preserve_index=any(frame.index.names))
    for index, field in enumerate(rows.schema):
        kind = getattr(field.type, "value_type", field.type)
        # What pd.cut and to_period make would be pairs of bounds, and counts from 1970.
        if getattr(kind, "extension_name", None) in ("pandas.interval", "pandas.period"):
            column = (
                frame.iloc[:, index] if index < frame.shape[1] else frame.reset_index()[field.name]
            )
            labels = column.astype("category").cat.rename_categories(str)
            rows = rows.set_column(index, field.name, pa.array(labels))
    return rows
