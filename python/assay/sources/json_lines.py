"""Opens JSON Lines files, and JSON files that hold a list of records."""

from assay.errors import AssayError
from assay.macros import identifier, literal
from assay.session import Session
from assay.sources.inference import typed
from assay.sources.kinds import date_kinds, number_kinds
from assay.sources.options import Csv
from assay.sources.paths import Files, file_list
from assay.sources.table import Table

# Read as text, since DuckDB would guess at their spelling or give a type that few tools know.
_AS_TEXT = ("DATE", "TIME", "UUID", "JSON", "HUGEINT", "UBIGINT")


def open_json(session: Session, files: Files, options: Csv) -> Table:
    reader = (
        f"read_json({file_list(files.paths)}, records = true, case_insensitive_keys = true,"
        f" hive_partitioning = {files.partitioned}"
    )
    try:
        # From a sample, DuckDB would round a late 1.5 to 2, and drop a value after a run of nulls.
        found = session.columns(
            f"from {reader}, sample_size = -1, maximum_sample_files = -1,"
            " field_appearance_threshold = 0,"
            " dateformat = '%Y-%m-%d', timestampformat = '%Y-%m-%d')"
        )
        types = {name: "VARCHAR" if t.startswith(_AS_TEXT) else t for name, t in found.items()}
        stored = _store(session, reader, types)
        if long := _too_long_for_doubles(session, stored, types):
            types |= dict.fromkeys(long, "VARCHAR")
            stored = _store(session, reader, types)
    except AssayError as error:
        raise AssayError(_explain(str(error), files)) from None
    text = Table(session, stored, types, files=files.paths)
    candidates = {name: date_kinds(options) for name, kind in types.items() if kind == "VARCHAR"}
    candidates |= {
        name: number_kinds(".")
        for name in types
        if found[name].endswith("INT") and name in candidates
    }
    candidates |= {name: number_kinds(".") for name in long}
    candidates |= {name: [] for name in text.among(options.text)}
    return typed(text, candidates)


def _store(session: Session, reader: str, types: dict[str, str]) -> str:
    columns = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in types.items())
    return session.store(f"from {reader}, format = 'auto', columns = {{{columns}}})")


def _too_long_for_doubles(session: Session, stored: str, types: dict[str, str]) -> list[str]:
    """The columns in which a whole number may have lost digits."""
    tests = [
        f"bool_or(abs({identifier(name)}) between 2 ** 53 and 1e38) as {identifier(name)}"
        for name, kind in types.items()
        if kind == "DOUBLE"
    ]
    (long,) = session.rows(f"select {', '.join(tests)} from {stored}") if tests else [{}]
    return [name for name in long if long[name]]


def _explain(reason: str, files: Files) -> str:
    if "records" in reason:
        return f"{files.name} must hold records: a JSON object on each line, or a list of objects."
    return f"cannot read {files.name}: {reason}"
