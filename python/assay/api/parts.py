"""A split as one frame for each part."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from assay.api.draws import part_numbers
from assay.api.sampling import Bins, By, Columns
from assay.io.sources import Source, opened
from assay.io.sources.frames import without_views
from assay.runtime.errors import AssayError

Frame = TypeVar("Frame")

_FRAMES = {
    ("pandas", "DataFrame"): "pandas",
    ("polars", "DataFrame"): "polars",
    ("polars", "LazyFrame"): "lazy",
    ("pyarrow", "Table"): "arrow",
    ("pyarrow", "RecordBatch"): "arrow",
}


def parts(
    frame: Frame,
    shares: Mapping[str, float],
    by: By = None,
    key: Columns = None,
    seed: int = 0,
    bins: Bins = None,
    group: Columns = None,
    previous: Source = None,
    order_by: By = None,
    min_per_stratum: int | None = None,
    labels: Columns = None,
) -> dict[str, Frame]:
    """Split a frame, and return a mapping from each part's name to its rows.

    `frame` is a pandas or Polars frame or an Arrow table, and the other arguments are those of
    `split`. Each part has the frame's type, index, column types and order of rows.
    """
    kind = _kind_of(frame)
    if kind is None:
        raise AssayError(
            "parts: the first argument must be a pandas or Polars frame or an Arrow table, not"
            f" {type(frame).__name__}. For a file or a database table, use split."
        )
    rows: Any = frame
    rows = rows.collect() if kind == "lazy" else rows
    named = {"by": by, "key": key, "bins": bins, "group": group}
    named |= {"order_by": order_by, "labels": labels}
    options = {"shares": shares, "seed": seed, "min_per_stratum": min_per_stratum}
    with opened(needed_columns(rows, named)) as table:
        table.session.known_columns[:] = _column_names(rows)
        names, numbers = part_numbers(table, "split", previous, **named, **options)
    with ThreadPoolExecutor() as pool:
        chosen = pool.map(lambda name: _rows_of(rows, kind, numbers, names.index(name)), shares)
        return dict(zip(shares, chosen, strict=True))


def needed_columns(frame: Any, arguments: Mapping[str, Any]) -> Any:
    """A frame with only the columns that a draw's arguments may read. Other data is unchanged."""
    import pyarrow as pa

    kind = _kind_of(frame)
    if kind not in ("pandas", "polars", "arrow"):
        return frame
    names = [name.lower() for name in _column_names(frame)]
    index = [str(name).lower() for name in frame.index.names] if kind == "pandas" else []
    wanted: set[int] = set()
    texts = [found for name, value in arguments.items() for found in _texts(name, value)]
    for text, is_sql in texts:
        if is_sql:
            unquoted = text.replace('""', '"')
            wanted |= {place for place, name in enumerate(names) if name in unquoted}
        elif found := {p for p, name in enumerate(names) if f"{text}.".startswith(f"{name}.")}:
            wanted |= found
        elif text not in index:
            # The error that follows will then offer all the columns.
            return frame
    if not wanted and not any(text in index or is_sql for text, is_sql in texts):
        return pa.table({"assay_row": pa.nulls(len(frame))})
    places = sorted(wanted) or [0][: len(names)]
    if kind == "arrow":
        return frame.select(places)
    return frame.iloc[:, places] if kind == "pandas" else frame[:, places]


def _texts(argument: str, value: Any) -> Iterator[tuple[str, bool]]:
    """Each name and expression in an argument, in lower case, and whether it is an expression."""
    if isinstance(value, str):
        yield value.lower(), False
    elif isinstance(value, Mapping) and argument != "bins":
        yield from ((str(sql).lower(), True) for sql in value.values())
    elif hasattr(value, "__len__"):
        for item in value:
            yield from _texts(argument, item)


def _kind_of(frame: Any) -> str | None:
    kinds = ((kind.__module__.split(".")[0], kind.__name__) for kind in type(frame).__mro__)
    return next((_FRAMES[kind] for kind in kinds if kind in _FRAMES), None)


def _column_names(frame: Any) -> list[str]:
    return list(map(str, frame.schema.names if _kind_of(frame) == "arrow" else frame.columns))


def _rows_of(frame: Any, kind: str, numbers: Any, number: int) -> Any:
    import pyarrow as pa
    import pyarrow.compute as pc

    mask = pc.equal(numbers, pa.scalar(number, pa.uint8())).combine_chunks()
    if kind == "arrow":
        try:
            return frame.filter(mask)
        except pa.ArrowNotImplementedError:
            return without_views(frame).filter(mask).cast(frame.schema)
    if kind == "pandas":
        return frame.take(mask.to_numpy(zero_copy_only=False).nonzero()[0])
    import polars as pl

    rows = frame.filter(pl.Series(mask))
    return rows.lazy() if kind == "lazy" else rows
