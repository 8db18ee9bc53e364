"""Notices the files that a hook reads, so that no stored result outlives an edit to one."""

import hashlib
import os
import site
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

Files = dict[str, str]
"""A digest of each file's content, by its path."""

_LIBRARIES = (sys.prefix, sys.base_prefix, *site.getsitepackages(), "/proc", "/sys", "/dev")
_current = threading.local()


@contextmanager
def noticing() -> Iterator[Files]:
    """On leaving, what this yields has the files that this thread opened only to read."""
    _listen()
    files: Files = {}
    opened: dict[str, bool] = {}
    _current.opened = opened
    try:
        yield files
    finally:
        _current.opened = None
    for path, is_written in opened.items():
        if not is_written and not path.endswith((".py", ".pyc")) and (digest := _digest(path)):
            files[path] = digest


def unchanged(files: Files) -> bool:
    return all(_digest(path) == digest for path, digest in files.items())


@cache
def _listen() -> None:
    """Python tells of each file that it opens. A library written in C may open one unseen."""
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (opened := getattr(_current, "opened", None)) is None:
        return
    if isinstance(arguments[0], str | os.PathLike):
        path = Path(os.fsdecode(arguments[0])).absolute()
        if not any(map(path.is_relative_to, _LIBRARIES)):
            writes = bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
            opened[str(path)] = opened.get(str(path), False) or writes


def _digest(path: str) -> str | None:
    try:
        status = Path(path).stat()
        return _read(path, status.st_size, status.st_ctime_ns) if Path(path).is_file() else None
    except OSError:
        return None


@cache
def _read(path: str, size: int, changed: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
