"""Finds the files that a path, a folder or a glob names."""

import glob
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from assay.io.formats import format_of
from assay.io.sources.options import Paths
from assay.runtime.errors import AssayError
from assay.runtime.macros import identifier, literal
from assay.runtime.session import Session

FILE = "assay_file_of_row"
"""A column that tells which file a row is from."""
_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")


@dataclass(frozen=True)
class Files:
    paths: list[Path]
    partitioned: bool = False
    """Whether folders named like `year=2024`, below what the user named, hold a column."""
    folders: list[dict[str, str]] = field(default_factory=list)
    """The names and values of those folders, for each file."""
    skipped: list[Path] = field(default_factory=list)
    """Files of a folder that may hold data, but are not read."""

    @property
    def name(self) -> str:
        """For a message."""
        return str(self.paths[0]) + (" and the files with it" if self.paths[1:] else "")


def find_files(named: Paths) -> Files:
    """A name that exists is never a pattern. Files come in the order of their names."""
    paths: list[Path] = []
    folders, skipped = [], []
    for item in named if isinstance(named, list | tuple) else [named]:
        if not isinstance(item, str | os.PathLike):
            raise AssayError(f"a path is needed, not {type(item).__name__}.")
        try:
            root, found, others = _find(os.fspath(item))
        except OSError as error:
            raise AssayError(f"cannot read {str(item)[:200]}: {error.strerror}.") from None
        paths += found
        skipped += others
        for path in found:
            pairs = (part.partition("=") for part in path.relative_to(root).parent.parts)
            folders.append({unquote(key): unquote(value) for key, sign, value in pairs if sign})
    if not paths:
        raise AssayError("the list of files is empty.")
    return Files(paths, any(folders), folders, skipped)


def file_list(paths: list[Path]) -> str:
    """SQL for exactly these files. DuckDB would take each name for a pattern."""
    return f"[{', '.join(literal(glob.escape(str(path.absolute()))) for path in paths)}]"


def file_number(paths: list[Path]) -> str:
    """SQL for the place of a row's file among these, from 1, where `FILE` holds its name."""
    names = ", ".join(literal(str(path.absolute())) for path in paths)
    return f"list_position([{names}], {FILE})" if paths[1:] else "1"


def folder_columns(
    session: Session, files: Files, rows: str, own: Mapping[str, str], number: str = FILE
) -> list[str]:
    """The items of a select over `rows` that give what folders such as `year=2024` say, as text.

    `own` are the columns in the files, and `number` is SQL for the place of a row's file.
    """
    items = []
    for name in dict.fromkeys(key for folder in files.folders for key in folder):
        values = (folder.get(name, "") for folder in files.folders)
        listed = ", ".join("null" if value in _NO_VALUE else literal(value) for value in values)
        value = f"cast([{listed}] as varchar[])[{number}]"
        twin = next((column for column in own if column.lower() == name.lower()), None)
        if twin is None:
            items.append(f"{value} as {identifier(name)}")
            continue
        held = f"trim(cast({identifier(twin)} as varchar), '\"')"
        for row in session.rows(
            f"select {number} as number, {held} as held from {rows} where {value} is not null"
            f" and {held} is distinct from {value}"
            f" and {identifier(twin)} is distinct from try_cast({value} as {own[twin]}) limit 1"
        ):
            raise AssayError(
                f"{files.paths[row['number'] - 1]} has {row['held']!r} in its column {twin!r}, and"
                " lies in a folder that says otherwise. Rename the folder or the column."
            )
    return items


def _find(name: str) -> tuple[Path, list[Path], list[Path]]:
    """The deepest folder that the name spells out, the files, and those that are passed over."""
    if re.match(r"\w{2,}://", name):
        raise AssayError(
            "assay reads local files, not URLs. Download the file, or in Python pass a DuckDB"
            " relation that reads it."
        )
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own fails on a file called ~x)
    if not name:
        raise AssayError("the path is empty. Name a file.")
    if path.is_file():
        path.open("rb").close()
        return path.parent, [path], []
    if path.is_dir():
        data = {file: _is_data(file.relative_to(path)) for file in _matches(path, "**/*")}
        found = [file for file in data if data[file]]
        if not found:
            raise AssayError(f"the folder {name} holds no Parquet, CSV, TSV or JSON files.")
        return path, found, [file for file in data if format_of(file) and not data[file]]
    if path.exists():
        raise AssayError(f"{name} is not an ordinary file. Save the data to one first.")
    root = next((parent for parent in path.parents if parent.is_dir()), Path())
    if found := _matches(root, str(path.relative_to(root))):
        return root, found, []
    if glob.has_magic(str(path.relative_to(root))):
        raise AssayError(f"no file matches {name}.")
    aside = "" if format_of(path) else " For a table of that name, pass con= in Python."
    raise AssayError(f"there is no file {name}.{aside}")


def _matches(root: Path, pattern: str) -> list[Path]:
    # Unlike Path.glob, this passes over hidden files, such as an output still being written.
    names = glob.glob(pattern, root_dir=root, recursive=True)  # noqa: PTH207
    return [root / name for name in sorted(names) if (root / name).is_file()]


def _is_data(path: Path) -> bool:
    """Spark and others keep their own records beside the data, under names that start with _."""
    if any(part == "_delta_log" for part in path.parts):
        raise AssayError(
            "the folder is a Delta table, whose files also hold deleted rows. Export it to"
            " Parquet, or in Python pass a DuckDB relation that reads it."
        )
    private = any(part.startswith("_") and "=" not in part for part in path.parts)
    return (
        not private
        and format_of(path) not in (None, "duckdb", "workbook")
        and path.suffix != ".txt"
    )
