"""Reads an evaluation's item records, in Touchstone's format, as a flat table."""

import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assay.io.formats import format_of
from assay.io.sources import Source, Table
from assay.io.sources.paths import Files, file_list, find_files
from assay.io.sources.text import open_text
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, literal, render
from assay.runtime.session import Session

ITEMS = "items.jsonl"
PACK = "pack_id"
MOST_NAMES = 1000

_FIELDS = {"item_id": "varchar", PACK: "varchar", "replicate": "bigint", "confidence": "double"}
# An outcome is read as a number, since a cast to boolean would take 0.5 for true.
_MAPS = {
    "outcome": "map(varchar, double)",
    "score": "map(varchar, double)",
    "stratum": "map(varchar, varchar)",
}
_REPEATING = ["outcome", "stratum"]
_LONGEST_LINE = 2**24  # DuckDB's own limit.


@dataclasses.dataclass(frozen=True)
class Records:
    """Item records, with a column for each stratum key, outcome and score."""

    table: Table
    rates: list[str]
    means: list[str]
    keys: list[str]
    item: list[str]
    """The columns that name an item."""
    unit: list[str] | None
    """What to take for the unit, if any item is scored more than once."""
    metrics: dict[str, str]
    """The column of each outcome and score, by its own name."""
    packs: list[str] = dataclasses.field(default_factory=list)
    apart: list[str] = dataclasses.field(default_factory=list)
    """The columns, such as a log's task, whose values are never pooled by default."""
    directions: dict[str, bool] = dataclasses.field(default_factory=dict)
    """Whether higher is better, where the records say."""
    calibrates: str | None = None
    """The outcome that the confidence is about, where the records say."""
    is_touchstone: bool = False

    def rollup_arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        """The arguments of `rollup`, with the records' own unit and packs filled in."""
        arguments = given | {"unit": given.get("unit") or self.unit}
        by = listed(given.get("by"))
        strata = call("_strata", by, "rollup")
        named = [stratum["name"] for stratum in strata]
        within = call("_columns", given.get("within"), "rollup", "within")
        if len(self.packs) > 1 and PACK not in named + within:
            pooled = call("_grouping_sets", given.get("sets"), strata, "rollup")
            arguments |= {"by": [PACK, *by], "sets": pooled + [[PACK, *keys] for keys in pooled]}
        apart = [key for key in self.apart if key not in within]
        return arguments | kept_apart(apart, arguments.get("by"), arguments.get("sets"))

    def require_keys(self, keys: list[str]) -> None:
        for key in keys:
            if not self.table.among([key]) or (key == PACK and not self.packs):
                choices = render("_choices", key, self.keys)
                raise AssayError(f"no item has the stratum key {key!r}. {choices}")


def listed(by: Any) -> list[Any]:
    """Keys as a list, however they were given."""
    return [by] if isinstance(by, str | Mapping) else list(by or [])


def kept_apart(apart: list[str], by: Any, sets: Any) -> dict[str, Any]:
    """`by` and `sets` with these keys in every grouping.

    Whoever names such a key in `by`, and gives sets without it, pools on purpose.
    """
    if not apart:
        return {}
    strata = call("_strata", by, "rollup")
    spelt = {stratum["name"].lower(): stratum["name"] for stratum in strata}
    added = [key for key in apart if key not in spelt]
    always = added if sets else [spelt.get(key, key) for key in apart]
    free = [stratum for stratum in strata if stratum["name"] not in always]
    grains = call("_grouping_sets", sets, free, "rollup")
    return {"by": [*added, *listed(by)], "sets": [[*always, *grain] for grain in grains]}


def free_name(name: str, prefix: str, taken: set[str]) -> str:
    """A name that is not yet taken in any letter case, which it then is."""
    while name.lower() in taken:
        name = f"{prefix}.{name}"
    taken.add(name.lower())
    return name


def open_records(session: Session, source: Source) -> Records | None:
    """The records of a run's folder or of JSON Lines files. None for any other data."""
    files = _records_files(source)
    if files is None:
        return None
    session.inputs += files.paths
    stored, parsed = _store(session, files)
    found = _survey(session, stored, parsed)
    if not found["records"]:
        raise AssayError(f"{files.name} holds no records. Give the folder of a finished run.")
    if found["unnamed"] is not None:
        raise AssayError(f"record {found['unnamed']} of {files.name} has no item_id. Give it one.")
    if sum(len(found[field]) for field in _MAPS) > MOST_NAMES:
        raise AssayError(
            f"{files.name} has over {MOST_NAMES} names of strata, outcomes and scores. "
            "Keep what varies by item in the values, not in the names."
        )

    columns = _column_names(found)
    table = Table.of(session, _flattened(stored, parsed, columns), None, files.paths)
    rates, means, keys = (list(columns[field]) for field in _MAPS)
    return Records(
        table,
        rates,
        means,
        keys,
        item=[PACK, "item_id"] if len(found["packs"]) > 1 else ["item_id"],
        unit=["item_id"] if found["items"] < found["records"] else None,
        metrics={key: name for kind in ("score", "outcome") for name, key in columns[kind].items()},
        packs=found["packs"],
        is_touchstone=True,
    )


def _records_files(source: Source) -> Files | None:
    if not isinstance(source, str | os.PathLike):
        return None
    try:
        for name in (ITEMS, f"{ITEMS}.gz", f"{ITEMS}.zst"):
            if (path := Path(source, name).expanduser()).is_file():
                return Files([path], partitioned=False)
        if format_of(Path(source)) != "jsonl":
            return None
        files = find_files(source)
        with open_text(files.paths[0]) as file:
            lines = iter(lambda: file.readline(_LONGEST_LINE), "")
            first = json.loads(next(filter(str.strip, lines), ""))
    except (AssayError, OSError, ValueError, RuntimeError):
        return None  # Whatever opens it as a plain table will say what is wrong.
    if not isinstance(first, dict) or "item_id" not in first:
        return None
    has_map = any(isinstance(first.get(field), dict) for field in _MAPS)
    is_bare = all(
        name in (*_FIELDS, "cost", "trace_ref") or value is None for name, value in first.items()
    )
    return files if has_map or (is_bare and files.paths[0].name.startswith(ITEMS)) else None


def _store(session: Session, files: Files) -> tuple[str, dict[str, str]]:
    """The table of records, and for each map the table that holds it parsed.

    Maps need no sample of the keys, so one on the last line is kept. They are slow to build, so
    those that repeat from line to line are stored as text, and parsed once for each distinct text.
    """
    try:
        stored = session.store(_reader(files, _MAPS | dict.fromkeys(_REPEATING, "json")))
        parsed = {
            field: session.store(
                f"select text, cast(text as {_MAPS[field]}) as {field} "
                f"from (select distinct {field} as text from {stored})"
            )
            for field in _REPEATING
        }
    except AssayError:
        reason = _fault(session, files)
        if reason is None:
            raise
        raise AssayError(
            f"cannot read the records in {files.name}: {reason}. Each line must be one JSON "
            "object, with maps of booleans in outcome, of numbers in score and of text in stratum."
        ) from None
    return stored, dict.fromkeys(_MAPS, stored) | parsed


def _reader(files: Files, maps: dict[str, str]) -> str:
    columns = ", ".join(f"{name}: '{kind}'" for name, kind in (_FIELDS | maps).items())
    return (
        f"from read_json({file_list(files.paths)}, format = 'newline_delimited', "
        f"columns = {{{columns}}}, hive_partitioning = false)"
    )


def _fault(session: Session, files: Files) -> str | None:
    """What is wrong with a file, and on which line. Only the slow way of reading it can tell."""
    try:
        session.execute(f"select count(columns(*)) {_reader(files, _MAPS)}")
    except AssayError as error:
        reason = str(error).splitlines()[0].strip(". ")
        return ("Malformed JSON" in reason and _first_broken_line(files.paths)) or reason
    return None


def _first_broken_line(paths: list[Path]) -> str | None:
    """DuckDB names the line after the broken one."""
    for path in paths:
        with open_text(path) as file:
            for number, line in enumerate(file, 1):
                try:
                    json.loads(line.strip() or "{}")
                except (ValueError, RecursionError):
                    return f"line {number}{f' of {path}' if paths[1:] else ''} is not JSON"
    return None


def _survey(session: Session, stored: str, parsed: dict[str, str]) -> dict[str, Any]:
    """The counts of records and items, the first record with no id, and the names in use."""
    names = {field: f"unnest(map_keys({field})) from {parsed[field]}" for field in _MAPS}
    names["packs"] = f"{PACK} from {stored}"
    lists = ", ".join(
        f"array(select distinct name from (select {sql}) as names (name) "
        f"where name is not null order by name) as {kind}"
        for kind, sql in names.items()
    )
    return session.rows(
        "select count(*) as records, count(distinct item_id) as items, "
        f"min(rowid + 1) filter (coalesce(item_id, '') = '') as unnamed, {lists} from {stored}"
    )[0]


def _column_names(keys: dict[str, list[str]]) -> dict[str, dict[str, str]]:
    """For each map, its columns' names and their keys. A name that is taken gets the map's."""
    taken = {"", *_FIELDS}
    return {field: {free_name(key, field, taken): key for key in keys[field]} for field in _MAPS}


def _flattened(stored: str, parsed: dict[str, str], columns: dict[str, dict[str, str]]) -> str:
    selected = [f"items.{name}" for name in _FIELDS if name != "replicate"]
    selected.append("coalesce(items.replicate, 0) as replicate")
    joins = []
    for field, keys in columns.items():
        values = [_value(field, key) for key in keys.values()]
        if field in _REPEATING:
            extras = "".join(f", {value} as {field}_{i}" for i, value in enumerate(values))
            joins.append(
                f"left join (select text{extras} from {parsed[field]}) as {field}_texts "
                f"on items.{field} = {field}_texts.text"
            )
            values = [f"{field}_texts.{field}_{i}" for i in range(len(values))]
        selected += [f"{sql} as {identifier(name)}" for name, sql in zip(keys, values, strict=True)]
    return f"(select {', '.join(selected)} from {stored} as items {' '.join(joins)})"


def _value(field: str, key: str) -> str:
    value = f"{field}[{literal(key)}]"
    if field != "outcome":
        return value
    message = [
        f"the outcome {key!r} holds ",
        value,
        ". It takes true or false; put numbers in score.",
    ]
    return (
        f"case when {value} = 1 then true when {value} = 0 then false "
        f"when not isnan({value}) then {render('_fail', message)} = 1 end"
    )
