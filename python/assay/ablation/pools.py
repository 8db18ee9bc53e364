"""Where evaluations run: here, in threads or processes, or on a user's executor."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

from assay.runtime.errors import AssayError
from assay.runtime.macros import call

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class _Here(Executor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(fn(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def executing(
    workers: int | None = None, pool: str = "processes", executor: Executor | None = None
) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many evaluations to keep under way on it."""
    call("_one_of", pool, ["processes", "threads"], "run", "pool")
    if workers is not None:
        call("_whole_number", workers, "run", "workers", 1, 10_000)
    if executor is not None:
        if not isinstance(executor, Executor):
            raise AssayError(
                f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}."
                " For Dask, pass client.get_executor()."
            )
        yield executor, workers or os.cpu_count() or 1
    elif workers is None or workers == 1:
        yield _Here(), 1
    elif pool == "threads":
        with ThreadPoolExecutor(workers) as threads:
            yield threads, workers
    else:
        with _processes(workers) as processes:
            # With the next frame already on its way, a worker that finishes does not wait for it.
            yield processes, workers + 1


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    import loky

    # Without a limit, each worker's numerical libraries would take every core.
    share = str(max(1, loky.cpu_count() // workers))
    env = {name: os.environ.get(name, share) for name in _THREAD_LIMITS}
    lifeline, held = Pipe(duplex=False)
    with lifeline, held:
        processes = loky.ProcessPoolExecutor(
            workers,
            initializer=_end_with_parent,
            initargs=(lifeline,),
            env={**env, "PYTHONDONTWRITEBYTECODE": "1"},
        )
        try:
            yield processes
        except BaseException:
            processes.shutdown(kill_workers=True)
            raise
        processes.shutdown()


def _end_with_parent(lifeline: Connection) -> None:
    """A worker whose parent is killed would keep its memory, and wait for ever for a frame."""

    def watch() -> None:
        wait([lifeline])  # Nothing is ever sent, so this returns when the other end closes.
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
