"""Tells a file's format from its name, and writes a query's rows in one."""

from pathlib import Path

from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

COMPRESSIONS = {".gz": "gzip", ".zst": "zstd"}
FORMATS = {
    ".parquet": "parquet",
    ".pq": "parquet",
    ".csv": "csv",
    ".txt": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "workbook"),
    ".duckdb": "duckdb",
    ".ddb": "duckdb",
    ".db": "duckdb",
}
# JSON has no such words. Every common parser reads 1e999 as infinity.
NOT_FINITE = {"NaN": "null", "Infinity": "1e999"}
JSON_STRING = r'"(?:[^"\\]|\\.)*"'

# A spreadsheet runs text that starts with one of these signs, unless it is just a number.
_FORMULA = r"^\s*[-=+@＝＋－＠]|^[\t\r]"
_NUMBER = r"[-+]?[0-9.]+(e[-+]?[0-9]+)?"


def format_of(path: Path) -> str | None:
    return FORMATS.get((path.with_suffix("") if compression_of(path) else path).suffix.lower())


def compression_of(path: Path) -> str | None:
    return COMPRESSIONS.get(path.suffix.lower())


def output_format(path: Path) -> str:
    format = format_of(path)
    is_packed_twice = format == "parquet" and compression_of(path)
    if format is None or format in ("duckdb", "workbook") or is_packed_twice:
        raise AssayError(
            f"cannot tell what to write from the name {path}. End it with .parquet, or with"
            " .csv, .tsv, .jsonl or .json, to which .gz or .zst may be added."
        )
    return format


def copy(
    session: Session,
    sql: str,
    path: Path,
    format: str,
    *,
    compression: str | None = None,
    report: bool = False,
) -> int:
    """Write a query's rows to a file, in their order. Returns how many there were."""
    if format == "parquet":
        select, options = _exact(session.columns(sql)), "format parquet"
    else:
        options = f"format csv, compression {compression or 'none'}, "
        if format in ("csv", "tsv"):
            select = _without_formulas(session, session.columns(sql)) if report else "*"
            options += "header, delimiter " + literal("," if format == "csv" else "\t")
        else:
            select = _json()
            options += "header false, quote '', escape '', delimiter e'\\x02'"
            if format == "json":
                options += ", prefix e'[\\n', new_line e',\\n', suffix e'\\n]\\n'"
    (written,) = session.rows(
        f"copy (select {select} from ({sql}\n) as assay_row) to {literal(str(path.absolute()))}"
        f" ({options}, use_tmp_file false)"
    )
    return int(written["Count"])


def _exact(columns: dict[str, str]) -> str:
    """DuckDB would round 128-bit integers to doubles in Parquet."""
    return ", ".join(
        f"cast({name} as decimal(38, 0)) as {name}" if kind.endswith("HUGEINT") else name
        for name, kind in zip(map(identifier, columns), columns.values(), strict=True)
    )


def _without_formulas(session: Session, columns: dict[str, str]) -> str:
    def guarded(text: str) -> str:
        return (
            f"if(regexp_matches({text}, '{_FORMULA}') and not regexp_full_match({text},"
            f" '{_NUMBER}'), '''' || {text}, {text})"
        )

    names = ", ".join(map(literal, columns))
    headers = session.rows(f"select {guarded('name')} as name from unnest([{names}]) t(name)")
    return ", ".join(
        (guarded(identifier(name)) if kind.startswith(("VARCHAR", "ENUM")) else identifier(name))
        + f" as {identifier(header['name'])}"
        for (name, kind), header in zip(columns.items(), headers, strict=True)
    )


def _json() -> str:
    """A row as valid JSON, at any depth. DuckDB's own writer gives NaN and Infinity as words."""
    valid = row = "cast(to_json(assay_row) as varchar)"
    for word, spelling in NOT_FINITE.items():
        # Marks the end of every string and the place of every word, then tells the two apart.
        marked = f"regexp_replace({valid}, '({JSON_STRING})|{word}', '\\1' || chr(1), 'g')"
        valid = f"replace(replace({marked}, '\"' || chr(1), '\"'), chr(1), '{spelling}')"
    return f"if(contains({row}, 'NaN') or contains({row}, 'Infinity'), {valid}, {row})"
