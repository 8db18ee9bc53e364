"""Opens data in memory by way of Arrow. Neither pandas nor Polars is needed."""

from contextlib import suppress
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
            " of its own, and as many values as the others."
        ) from None


def without_views(rows: "pa.Table") -> "pa.Table":
    """Arrow cannot take rows of the view types, in which Polars gives its text."""
    import pyarrow as pa

    return rows.cast(pa.schema(map(_plain_field, rows.schema), rows.schema.metadata))


def _plain_field(field: "pa.Field") -> "pa.Field":
    import pyarrow as pa

    kind = field.type
    if pa.types.is_struct(kind):
        kind = pa.struct(map(_plain_field, kind))
    elif pa.types.is_large_list(kind):
        kind = pa.large_list(_plain_field(kind.value_field))
    elif pa.types.is_list(kind) or pa.types.is_fixed_size_list(kind):
        kind = pa.list_(_plain_field(kind.value_field), getattr(kind, "list_size", -1))
    elif pa.types.is_dictionary(kind):
        values = _plain_field(field.with_type(kind.value_type)).type
        kind = pa.dictionary(kind.index_type, values, kind.ordered)
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return field.with_type(plain.get(kind, kind))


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
        names = dict.fromkeys(name for row in frame for name in row)
        frame = {name: [row.get(name) for row in frame] for name in names}
    if isinstance(frame, dict):
        return pa.table(
            {name: _array(v) if isinstance(v, list) else v for name, v in frame.items()}
        )
    if hasattr(frame, "__arrow_c_stream__"):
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
    # Arrow would be given the addresses of Python objects.
    objects = {name: rows[name].to_list() for name in rows.select(pl.col(pl.Object)).columns}
    rows = rows.with_columns(pl.lit(None).alias(name) for name in objects)
    # pa.table would first copy every column into one chunk.
    table = rows.to_arrow(compat_level=pl.CompatLevel.newest())
    for name, values in objects.items():
        table = table.set_column(table.column_names.index(name), name, _array(values))
    return table


def _array(values: Any, *, from_pandas: bool = False) -> "pa.Array":
    """A column. Mixed types become a union, from which DuckDB gives each value back as it was."""
    import pyarrow as pa

    with suppress(pa.ArrowException, TypeError, OverflowError):
        return pa.array(values, from_pandas=from_pandas)
    values = [
        value.item() if type(value).__module__ == "numpy" and not value.shape else value
        for value in values
    ]
    tags = {kind: tag for tag, kind in enumerate(dict.fromkeys(map(type, values)))}
    members = []
    for kind in tags:
        own = [value if type(value) is kind else None for value in values]
        try:
            members.append(pa.array(own, from_pandas=from_pandas))
        except (pa.ArrowException, TypeError, OverflowError):
            # Arrow has no type for such objects, or they mix types within.
            members.append(pa.array([None if value is None else str(value) for value in own]))
    members = [m.cast(pa.string()) if pa.types.is_null(m.type) else m for m in members]
    chosen = pa.array([tags[type(value)] for value in values], pa.int8())
    return pa.UnionArray.from_sparse(chosen, members, [f"type{tag}" for tag in tags.values()])


def _from_pandas(frame: Any) -> "pa.Table":
    import pyarrow as pa

    # An index with a name is data. One without is what filtering or shuffling left behind.
    has_index = any(frame.index.names)
    try:
        rows = pa.Table.from_pandas(frame, preserve_index=has_index)
    except (pa.ArrowException, TypeError, OverflowError):
        names = [name for name in frame if frame[name].dtype.kind in "Oc"]
        objects = {name: _array(frame[name], from_pandas=True) for name in names}
        blanked = frame.copy(deep=False)
        blanked[names] = None
        rows = pa.Table.from_pandas(blanked, preserve_index=has_index)
        for name, values in objects.items():
            rows = rows.set_column(frame.columns.get_loc(name), str(name), values)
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
