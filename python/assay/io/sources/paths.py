"""Finds the files that a path, a folder or a glob names."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path

from assay.io.formats import format_of
from assay.io.sources.options import Paths
from assay.runtime.errors import AssayError
from assay.runtime.macros import literal


@dataclass(frozen=True)
class Files:
    paths: list[Path]
    partitioned: bool
    """Whether folders named like `year=2024`, below what the user named, hold a column."""

    @property
    def name(self) -> str:
        """For a message."""
        return str(self.paths[0]) + (" and the files with it" if self.paths[1:] else "")


def find_files(named: Paths) -> Files:
    """A name that exists is never a pattern. Files come in the order of their names."""
    paths: list[Path] = []
    partitioned = False
    for item in named if isinstance(named, list | tuple) else [named]:
        if not isinstance(item, str | os.PathLike):
            raise AssayError(f"a path is needed, not {type(item).__name__}.")
        try:
            root, found = _find(os.fspath(item))
        except OSError as error:
            raise AssayError(f"cannot read {str(item)[:200]}: {error.strerror}.") from None
        paths += found
        partitioned |= any("=" in str(path.relative_to(root).parent) for path in found)
    if not paths:
        raise AssayError("the list of files is empty.")
    return Files(paths, partitioned)


def file_list(paths: list[Path]) -> str:
    """SQL for exactly these files. DuckDB would take each name for a pattern."""
    return f"[{', '.join(literal(glob.escape(str(path.absolute()))) for path in paths)}]"


def _find(name: str) -> tuple[Path, list[Path]]:
    """The deepest folder that the name spells out, and the files."""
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
        return path.parent, [path]
    if path.is_dir():
        found = [file for file in _matches(path, "**/*") if _is_data(file.relative_to(path))]
        if not found:
            raise AssayError(f"the folder {name} holds no Parquet, CSV, TSV or JSON files.")
        return path, found
    if path.exists():
        raise AssayError(f"{name} is not an ordinary file. Save the data to one first.")
    root = next((parent for parent in path.parents if parent.is_dir()), Path())
    if found := _matches(root, str(path.relative_to(root))):
        return root, found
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
    return not private and format_of(path) not in (None, "duckdb") and path.suffix != ".txt"
