"""Opens Parquet files, which are read in place."""

import itertools

from assay.io.sources.paths import FILE, Files, file_list, file_number, folder_columns
from assay.io.sources.table import POSITION, Table, numbered
from assay.runtime.errors import AssayError
from assay.runtime.session import Session


def open_parquet(session: Session, files: Files) -> Table:
    paths = file_list(files.paths)
    # Without union_by_name, later files are cast to the first one's types, and 1.5 becomes 2.
    # Without can_have_nan, DuckDB trusts a file's least and greatest value, which leave NaN out.
    options = f"hive_partitioning = false, union_by_name = {len(files.paths) > 1}"
    scan = f"read_parquet({paths}, {options}, can_have_nan = true)"
    listed = "*"
    try:
        own = session.columns(f"from {scan}")
    except AssayError as error:
        raise AssayError(f"cannot read {files.name} as Parquet: {error}") from None
    if files.partitioned:
        scan = f"read_parquet({paths}, {options}, can_have_nan = true, filename = '{FILE}')"
        folders = folder_columns(session, files, scan, own, file_number(files.paths))
        listed = ", ".join([f"* exclude ({FILE})", *folders])
    sql = f"(select {listed} from {scan})"

    def numbering() -> str:
        if table.among(["file_row_number", "file_index"]):
            return numbered(sql)
        position = "file_row_number"
        if files.paths[1:]:
            metadata = session.rows(
                f"select file_name, num_rows from parquet_file_metadata({paths})"
            )
            sizes = {row["file_name"]: row["num_rows"] for row in metadata}
            starts = itertools.accumulate(
                (sizes[str(p.absolute())] for p in files.paths), initial=0
            )
            position += f" + {list(starts)}[cast(file_index as bigint) + 1]"
        return f"(select {listed}, {position} as {POSITION} from {scan})"

    table = Table.of(session, sql, numbering, files.paths)
    return table
