"""Writes files and folders whole or not at all, and never over an input."""

import json
import os
import secrets
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from assay.io.formats import compression_of, copy, output_format
from assay.runtime.errors import AssayError
from assay.runtime.session import Session


class Batch:
    """Files that are complete, and wait to take their places together."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.cleanup = cleanup
        self.scratches: dict[Path, Path] = {}
        """The scratch file for each target."""


@contextmanager
def together() -> Iterator[Batch]:
    """A batch for `whole_file` and `write_table`. All of its files appear at the end, or none."""
    with ExitStack() as cleanup:
        batch = Batch(cleanup)
        yield batch
        moves = []
        for number, (target, scratch) in enumerate(batch.scratches.items(), start=1):
            # An earlier file is set aside for as long as a later move may fail.
            if target.exists() and number < len(batch.scratches):
                moves.append((target, scratch.with_name("earlier")))
            moves.append((scratch, target))
        with _writing(" and ".join(map(str, batch.scratches))):
            _move_all(moves)


def write_table(
    session: Session,
    sql: str,
    path: Path,
    inputs: Iterable[Path] = (),
    *,
    report: bool = False,
    batch: Batch | None = None,
) -> int:
    """Write a query's rows in the format that the path's ending names. Returns their number.

    A `report` is meant for people, so text in a CSV cannot become a spreadsheet formula.
    """
    format = output_format(path)
    with whole_file(path, [*inputs, *session.inputs], batch=batch) as scratch:
        try:
            return copy(
                session, sql, scratch, format, compression=compression_of(path), report=report
            )
        except AssayError as error:
            raise AssayError(str(error).replace(str(scratch), str(path))) from None


@contextmanager
def whole_file(
    path: Path, inputs: Iterable[Path] = (), *, batch: Batch | None = None
) -> Iterator[Path]:
    """A scratch file to write, which takes the place of `path` once it, or its batch, is done."""
    with nullcontext(batch) if batch else together() as files, _writing(path):
        refuse_to_replace(path, inputs)
        target = _followed(path)
        if target in files.scratches:
            raise AssayError(f"{path} is named for two outputs. Give each its own name.")
        scratch = files.cleanup.enter_context(_scratch_folder(target.parent)) / "partial"
        yield scratch
        _flush(scratch)
        if target.exists():
            shutil.copymode(target, scratch)
        files.scratches[target] = scratch


@contextmanager
def whole_folder(
    path: Path, inputs: Iterable[Path] = (), *, kind: str = "results", last: str | None = None
) -> Iterator[Path]:
    """A scratch folder to fill, whose files appear in `path` once all are complete.

    They replace those of an earlier run of the same `kind`, which a hidden file lists, and no
    others. The file named `last` goes first and comes last, so it vouches for the rest.
    """
    with _writing(path):
        target = _followed(path)
        if target.exists() and not target.is_dir():
            raise AssayError(f"{path} is a file, and a folder is needed. Choose another name.")
        listing = f".assay-{kind}.json"
        inputs = list(inputs)
        for name in _listed(target, listing):
            refuse_to_replace(path / name, inputs)
        with _scratch_folder(target if target.exists() else target.parent) as folder:
            new = folder / "new"
            new.mkdir()
            yield new
            names = sorted(_files_in(new), key=lambda name: (name == last, name))
            (new / listing).write_text(json.dumps(names))
            for name in [*names, listing]:
                _flush(new / name)
            if not target.exists():
                # Fails only where another run has just made the folder.
                with suppress(OSError):
                    new.rename(target)
                    return
            with _alone_in(target):
                _exchange(new, target, folder / "old", listing)


def refuse_to_replace(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input under any name or link, or that is no ordinary file."""
    # One look, since another run on the same folder may move the file between two.
    try:
        found = _followed(path).stat()
    except OSError:
        return  # If it is more than absent, writing it will say so.
    if not stat.S_ISREG(found.st_mode):
        raise AssayError(f"{path} is not an ordinary file. Name a file to write.")
    if any(each.exists() and os.path.samestat(found, each.stat()) for each in map(Path, inputs)):
        raise AssayError(f"{path} is an input, and would be replaced. Choose another name.")


def refuse_unwritable(folder: Path) -> None:
    """Before long work, refuse a folder that could be neither made nor written to."""
    with _writing(folder):
        target = _followed(folder)
        nearest = next(place for place in (target, *target.parents) if place.exists())
        with tempfile.TemporaryFile(dir=nearest):
            pass


def _exchange(new: Path, target: Path, old: Path, listing: str) -> None:
    """Move an earlier run's files out and the new ones in, or else put everything back."""
    earlier = _listed(target, listing)
    names = json.loads((new / listing).read_text())
    for name in names:
        if name not in earlier and os.path.lexists(target / name):
            kept = new.rename(target / f"assay-{secrets.token_hex(4)}")
            raise AssayError(
                f"{target / name} was not written by assay, so it is not replaced. The new files"
                f" are in {kept} instead."
            )
    moves = [(target / name, old / name) for name in reversed(earlier)]
    if (target / listing).exists():
        moves.append((target / listing, old / listing))
    moves += [(new / name, target / name) for name in [listing, *names]]
    _move_all(moves)
    for folder in sorted({p for name in earlier for p in Path(name).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (target / folder).rmdir()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or else put everything back."""
    begun = []
    try:
        for origin, destination in moves:
            destination.parent.mkdir(parents=True, exist_ok=True)
            begun.append((origin, destination))
            origin.replace(destination)
    except BaseException:
        if moves[-1][0].exists():
            for origin, destination in reversed(begun):
                if not origin.exists():
                    destination.replace(origin)
        raise


def _listed(folder: Path, listing: str) -> list[str]:
    """The files of an earlier run that are still there. A listing cannot reach outside."""
    try:
        paths = {name: folder / name for name in json.loads((folder / listing).read_text())}
    except (FileNotFoundError, ValueError, TypeError):
        return []
    return [
        name
        for name, path in paths.items()
        if path.is_file() and path == path.resolve() and path.is_relative_to(folder)
    ]


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(Path(path).expanduser()))


def _flush(path: Path) -> None:
    """Without this, a power cut could leave the new name on an empty file."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".assay-", suffix=".partial", dir=parent) as folder:
        yield Path(folder)


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Wait for other runs. The system frees the lock of one that is killed."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _writing(path: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AssayError(f"cannot write {path}: {error.strerror or error}.") from None
