"""Shows the progress of long work on standard error, in a terminal or a notebook."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from rich.progress import Progress

_PATIENCE_SECONDS = 1.0
_ONE_BAR = threading.Lock()


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def counting(total: int, label: str) -> Iterator[Callable[[], None]]:
    """A bar of `total` steps. Call what this yields after each."""
    with _bar("{task.completed:,}/{task.total:,}") as bar:
        if bar is not None:
            task = bar.add_task(label, total=total)
            yield lambda: bar.advance(task)
        elif type(sys.stderr).__module__.startswith("ipykernel."):
            yield _counter(total, label)
        else:
            yield lambda: None


def _counter(total: int, label: str) -> Callable[[], None]:
    """A notebook cannot draw a bar without widgets, but it can write a line over again."""
    began, done = time.monotonic(), 0

    def advance() -> None:
        nonlocal done
        done += 1
        if time.monotonic() - began > _PATIENCE_SECONDS:
            sys.stderr.write(f"\r{label} {done:,}/{total:,}" + "\n" * (done == total))

    return advance


@contextmanager
def watching(con: "DuckDBPyConnection") -> Iterator[None]:
    """A bar for the query that runs meanwhile, if it takes long."""
    finished = threading.Event()

    def watch() -> None:
        if finished.wait(_PATIENCE_SECONDS):
            return
        with _bar("{task.percentage:.0f}%") as bar:
            if bar is not None:
                task = bar.add_task("Working", total=100)
                while not finished.wait(0.1):
                    bar.update(task, completed=max(0, con.query_progress()))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


@contextmanager
def _bar(amount: str) -> Iterator["Progress | None"]:
    """None off a terminal, or while another bar shows."""
    if not on_terminal() or not _ONE_BAR.acquire(blocking=False):
        yield None
        return
    try:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

        with Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn(amount),
            TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            # What a hook prints goes above the bar, unless the user has sent it elsewhere.
            redirect_stdout=sys.stdout.isatty(),
        ) as bar:
            yield bar
    finally:
        _ONE_BAR.release()
