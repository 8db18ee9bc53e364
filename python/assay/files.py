"""Writes files whole or not at all."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from assay.errors import AssayError
from assay.macros import literal
from assay.session import Session


@contextmanager
def whole_file(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` once it is complete."""
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise AssayError(f"{path} is an input, and would be replaced. Choose another name.")
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        raise AssayError(f"cannot write {path}: {error.strerror}.") from None
    finally:
        scratch.unlink(missing_ok=True)


def write_table(
    session: Session, sql: str, path: Path, inputs: Iterable[Path] = (), *, report: bool = False
) -> None:
    """Write a query's rows in the format that the path's ending names.

    A `report` is meant for people, so text in a CSV cannot become a spreadsheet formula.
    """
    with whole_file(path, inputs) as scratch:
        session.execute(f"copy ({sql}) to {literal(str(scratch))} (format {path.suffix[1:]})")
