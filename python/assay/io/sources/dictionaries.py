"""Gives a frame's text the dictionary that it would have in Parquet.

DuckDB runs a regex once for each entry of a dictionary, and otherwise once for each row. It takes
none from Arrow, but a join on dense whole numbers makes one.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from assay.io.sources.table import Table
from assay.runtime.macros import identifier

if TYPE_CHECKING:
    import pyarrow as pa

_FEWEST_ROWS = 500_000
_SLICE = 250_000
# DuckDB makes no use of a larger dictionary.
_MOST_VALUES = 20_000


def with_dictionaries(table: Table, columns: Iterable[str]) -> str:
    """What follows `from` for the same rows, with these columns quick to test where they can be."""
    rows, session = table.frame, table.session
    if rows is None or len(rows) < _FEWEST_ROWS:
        return table.sql
    replaced, joins = [], []
    for name in dict.fromkeys(columns):
        if table.columns[name] == "VARCHAR" and (encoded := _encoded(rows[name])):
            codes, entries = encoded
            rows = rows.set_column(rows.schema.get_field_index(name), name, codes)
            # Only a stored table has the statistics that show its codes to be dense.
            lookup = session.store(f"from {session.register(entries)}")
            replaced.append(f"{lookup}.entry as {identifier(name)}")
            joins.append(f"join {lookup} on {lookup}.code = assay_coded.{identifier(name)}")
    if not joins:
        return table.sql
    return (
        f"(select assay_coded.* replace ({', '.join(replaced)})"
        f" from {session.register(rows)} as assay_coded {' '.join(joins)})"
    )


def _encoded(text: "pa.ChunkedArray") -> "tuple[pa.Array, pa.Table] | None":
    """Each row's code, and each code's entry, the last being NULL. None if there are too many."""
    from concurrent.futures import ThreadPoolExecutor

    import pyarrow as pa

    def encode(start: int) -> "pa.DictionaryArray":
        piece = text.slice(start, _SLICE).dictionary_encode().combine_chunks()
        return pa.DictionaryArray.from_arrays(
            piece.indices.cast(pa.int32()), piece.dictionary.cast(pa.large_string()), safe=False
        )

    try:
        first = encode(0)
        if len(first.dictionary) >= _MOST_VALUES:
            return None
        with ThreadPoolExecutor(pa.cpu_count()) as threads:
            rest = threads.map(encode, range(_SLICE, len(text), _SLICE))
            whole = pa.chunked_array([first, *rest]).combine_chunks()
    except pa.ArrowException:
        # Arrow cannot encode every layout of text that DuckDB can read.
        return None
    size = len(whole.dictionary)
    if size >= _MOST_VALUES:
        return None
    entries = pa.concat_arrays([whole.dictionary, pa.nulls(1, pa.large_string())])
    codes = pa.arange(0, size + 1).cast(pa.int32())
    return whole.indices.fill_null(size), pa.table({"code": codes, "entry": entries})
