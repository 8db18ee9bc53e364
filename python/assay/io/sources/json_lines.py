"""Opens JSON Lines files, and JSON files that hold a list of records.

Values are stored as their JSON text and typed from all rows. With types from a sample, DuckDB
would round a late 1.5 to 2, and drop a value that follows a run of nulls.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from assay.io.notes import note
from assay.io.sources.date_kinds import UNREAD_DATES, date_kinds
from assay.io.sources.inference import settle, typed
from assay.io.sources.kinds import BOOLEAN, MISSING_WORDS, NOTHING, Kind, Sql
from assay.io.sources.number_kinds import number_pattern, plain_numbers
from assay.io.sources.options import Csv
from assay.io.sources.paths import FILE, Files, file_list, file_number, folder_columns
from assay.io.sources.table import MAX_COLUMNS, Table
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

_MOST_LISTED = 1000


def open_json(session: Session, files: Files, options: Csv) -> Table:
    try:
        stored = _store(session, files)
    except AssayError as error:
        if "records" in str(error):
            raise AssayError(
                f"{files.name} must hold records: a JSON object on each line, or a list of objects,"
                f" with at most {MAX_COLUMNS:,} keys among them."
            ) from None
        raise AssayError(f"cannot read {files.name}: {error}") from None
    own = session.columns(f"select * exclude ({FILE}) from {stored}")
    folders = folder_columns(session, files, stored, own)
    listed = ", ".join([f"cast(columns(* exclude ({FILE})) as varchar)", *folders])
    sql = f"(select {listed} from {stored})"
    text = Table(session, sql, session.columns(f"from {sql}"), files=files.paths)
    strings = Kind("VARCHAR", '(?s:".*")', _unquoted, plain=lambda text: f"{text}[1] = '\"'")
    mixed = _any("VARCHAR", _unquoted)
    dates = map(_quoted, [*date_kinds(options), *UNREAD_DATES])
    kinds = [NOTHING, BOOLEAN, *plain_numbers(".", codes=True), *dates, strings, mixed]
    candidates = dict.fromkeys(own, kinds)
    nested = _nested_types(replace(text, columns=own), files)
    candidates |= {name: [_any(kind, partial(_parsed, kind))] for name, kind in nested.items()}
    kept = list(map(text.column, options.text))
    candidates |= {name: [mixed] for name in kept if name in own}
    found = settle(text, candidates)
    named = list(map(text.column, options.number))
    spoiled = [name for name, kind in found.items() if kind is mixed or name in named]
    numbers = _numbers(text, [name for name in spoiled if name not in kept], named)
    found |= numbers
    _note_quoted_numbers(text, [n for n, k in found.items() if k is strings and n not in kept])
    as_json = {}
    for name in [name for name, kind in found.items() if kind is mixed]:
        if restored := _restored(text, name):
            as_json[name] = restored
        elif name not in kept:
            found[name] = _any("JSON", lambda text: f"cast({text} as json)")
    dated = [name for name, kind in found.items() if kind.type.startswith(("DATE", "TIME"))]
    spelled = map(identifier, [*numbers, *([] if options.date_format else dated)])
    texts = ", ".join(f"cast({name} as json) as {name}" for name in spelled)
    cells = f"(select {texts} from {sql})" if texts else None
    return replace(typed(text, found), as_json=as_json, cells=cells)


def _numbers(text: Table, names: list[str], named: list[str]) -> dict[str, Kind]:
    """The kinds of those columns that hold numbers but for words for missing, or are `named`."""
    words = ", ".join(literal(json.dumps(word)) for word in MISSING_WORDS)

    def bare(name: str, value: str) -> str:
        number = _unquoted(value) if name in named else value
        return f"if({value} in ({words}), null, {number})"

    if not names:
        return {}
    listed = ", ".join(f"{bare(name, identifier(name))} as {identifier(name)}" for name in names)
    rest = replace(text, sql=f"(select {listed} from {text.sql})")
    found = settle(rest, dict.fromkeys(names, plain_numbers(".", codes=True)))
    if worded := [name for name in found if name not in named]:
        note(
            f"{text.files[0]}: words such as NA are read as missing in"
            f" {', '.join(map(repr, worded))}. --text keeps a column as it is written."
        )
    return {name: kind.through(partial(bare, name)) for name, kind in found.items()}


def _note_quoted_numbers(text: Table, names: list[str]) -> None:
    """Whole numbers in quotes are often ids. A fraction shows that the file quotes its numbers."""
    rows = text.session.rows(f"from {text.sql} limit 100") if names else []
    pattern = re.compile(f'"({number_pattern(".")})"')
    values = {name: [row[name] for row in rows if row[name]] for name in names}
    quoted = [name for name in names if values[name] and all(map(pattern.fullmatch, values[name]))]
    if any("." in value for name in quoted for value in values[name]):
        note(
            f"{text.files[0]}: the numbers in {', '.join(map(repr, quoted))} are in quotes, so"
            " they are text. --number reads a column as numbers."
        )


def _store(session: Session, files: Files) -> str:
    flat = f"maximum_depth = 1, map_inference_threshold = {MAX_COLUMNS + 1}"
    flat += f", filename = '{FILE}'"
    numbered = f"select * replace ({file_number(files.paths)} as {FILE})"
    # In one file, a key that the sample lacked is an error. Among several it would be dropped.
    if len(files.paths) == 1:
        with suppress(AssayError):
            return session.store(f"{numbered} {_reader(files, flat)}")
    return session.store(f"{numbered} {_reader(files, f'{flat}, sample_size = -1')}")


def _reader(files: Files, options: str) -> str:
    return f"""from read_json(
        {file_list(files.paths)}, records = true, case_insensitive_keys = true,
        maximum_sample_files = -1, field_appearance_threshold = 0,
        hive_partitioning = false, {options})"""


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
    try:
        with text.session.running():
            rows = text.session.con.sql(
                _reader(files, f"{exact}, map_inference_threshold = {keys}")
            )
            types = dict(zip(rows.columns, map(_keeping_text, rows.types), strict=True))
    except AssayError:
        return {}  # No struct can have both the keys a and A, so such objects stay JSON text.
    return {name: kind for name, kind in types.items() if nested.get(name) and kind != "JSON"}


def _keeping_text(kind: Any) -> str:
    """A type without the guesses that would write a string such as 10:30 back in another way."""
    if kind.id == "struct":
        fields = (f"{identifier(name)} {_keeping_text(each)}" for name, each in kind.children)
        return f"STRUCT({', '.join(fields)})"
    if kind.id == "list":
        return f"{_keeping_text(kind.children[0][1])}[]"
    if kind.id == "map":
        return f"MAP(VARCHAR, {_keeping_text(kind.children[1][1])})"
    return "VARCHAR" if kind.id in ("uuid", "time") else str(kind)


def _restored(text: Table, name: str) -> str | None:
    """SQL that turns the text of a column of mixed types into its JSON again, if any can."""
    column = identifier(name)
    # Text that is valid JSON was no string, except for these.
    strings = text.session.rows(
        f"select text, bool_and(quoted) as only from (select {_unquoted(column)} as text,"
        f" {column}[1] = '\"' as quoted from {text.sql})"
        " where json_valid(text) group by text having bool_or(quoted)"
        f" limit {_MOST_LISTED + 1}"
    )
    if len(strings) > _MOST_LISTED or not all(row["only"] for row in strings):
        return None
    listed = ", ".join(literal(row["text"]) for row in strings)
    is_json = f"json_valid({column}) and not list_contains([{listed}], {column})"
    return f"if({is_json}, cast({column} as json), to_json({column}))"


def _any(type: str, read: Sql) -> Kind:
    return Kind(type, "(?s:.*)", read, plain=lambda text: "true")


def _quoted(kind: Kind) -> Kind:
    """The same kind, written as a JSON string."""
    return replace(kind.through(_unquoted), pattern=f'"({kind.pattern})"')


def _unquoted(text: str) -> str:
    return f"json_extract_string({text}, '$')"


def _parsed(type: str, text: str) -> str:
    # Unlike a cast, this takes an object that lacks some of the keys.
    return f"json_transform({text}, {literal(json.dumps(type))})"
