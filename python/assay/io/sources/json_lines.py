"""Opens JSON Lines files, and JSON files that hold a list of records.

Values are stored as their JSON text and typed from all rows. With types from a sample, DuckDB
would round a late 1.5 to 2, and drop a value that follows a run of nulls.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from assay.io.sources.inference import typed
from assay.io.sources.kinds import BOOLEAN, NOTHING, Kind, Sql, date_kinds, number_kinds
from assay.io.sources.options import Csv
from assay.io.sources.paths import Files, file_list
from assay.io.sources.table import MAX_COLUMNS, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier
from assay.runtime.session import Session


def open_json(session: Session, files: Files, options: Csv) -> Table:
    try:
        stored = _store(session, files)
        sql = f"(select cast(columns(*) as varchar) from {stored})"
        text = Table(session, sql, session.columns(f"from {sql}"), files=files.paths)
        nested = _nested_types(text, files)
    except AssayError as error:
        if "records" in str(error):
            raise AssayError(
                f"{files.name} must hold records: a JSON object on each line, or a list of objects,"
                f" with at most {MAX_COLUMNS:,} keys among them."
            ) from None
        raise AssayError(f"cannot read {files.name}: {error}") from None
    plain = _any("VARCHAR", _unquoted)
    kinds = [NOTHING, BOOLEAN, *number_kinds("."), *map(_quoted, date_kinds(options)), plain]
    candidates = dict.fromkeys(text.columns, kinds)
    candidates |= {name: [_any(kind, partial(_parsed, kind))] for name, kind in nested.items()}
    candidates |= {name: [plain] for name in map(text.column, options.text)}
    # What a partition's folder gives is bare text, and no JSON.
    for name, kind in session.columns(f"from {stored}").items():
        if kind != "JSON":
            candidates[name] = [*date_kinds(options), *number_kinds(".")]
    return typed(text, candidates)


def _store(session: Session, files: Files) -> str:
    flat = f"maximum_depth = 1, map_inference_threshold = {MAX_COLUMNS + 1}"
    # In one file, a key that the sample lacked is an error. Among several it would be dropped.
    if len(files.paths) == 1:
        with suppress(AssayError):
            return session.store(_reader(files, flat))
    return session.store(_reader(files, f"{flat}, sample_size = -1"))


def _reader(files: Files, options: str) -> str:
    return f"""from read_json(
        {file_list(files.paths)}, records = true, case_insensitive_keys = true,
        maximum_sample_files = -1, field_appearance_threshold = 0,
        hive_partitioning = {files.partitioned}, hive_types_autocast = false, {options})"""


def _nested_types(text: Table, files: Files) -> dict[str, str]:
    """The types of the columns that hold lists or objects. Only these take a second reading."""
    tests = ", ".join(
        f"bool_or(starts_with({name}, '[') or starts_with({name}, '{{')) as {name}"
        for name in map(identifier, text.columns)
    )
    (nested,) = text.session.rows(f"select {tests} from {text.sql}")
    if not any(nested.values()):
        return {}
    # Left to itself, DuckDB would guess whether 01-02-2024 is day or month first.
    exact = "sample_size = -1, dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d'"
    # An object with more keys than this is a map, which the record itself must not become.
    keys = max(200, len(text.columns) + 1)
    types = text.session.columns(_reader(files, f"{exact}, map_inference_threshold = {keys}"))
    return {name: kind for name, kind in types.items() if nested.get(name) and kind != "JSON"}


def _any(type: str, read: Sql) -> Kind:
    return Kind(type, "(?s:.*)", read, plain=lambda text: "true")


def _quoted(kind: Kind) -> Kind:
    """The same kind, written as a JSON string."""

    def inside(sql: Sql) -> Sql:
        return lambda text: sql(_unquoted(text))

    return replace(
        kind,
        pattern=f'"({kind.pattern})"',
        read=inside(kind.read),
        exact=kind.exact and inside(kind.exact),
        plain=kind.plain and inside(kind.plain),
    )


def _unquoted(text: str) -> str:
    return f"json_extract_string({text}, '$')"


def _parsed(type: str, text: str) -> str:
    return f"cast(cast({text} as json) as {type})"
