"""Where evaluations run: here, in threads or processes, or on a user's executor."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

from assay.ablation.own_code import is_own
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


class _Elsewhere(Executor):
    """A library's executor, whose workers may lack the user's modules or hold older ones."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        packages = {name.partition(".")[0] for name in [*sys.modules]} - {"__main__"}
        self._own = [sys.modules[name] for name in packages if is_own(name) and name in sys.modules]

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        work = self._pickled(partial(fn, *args, **kwargs))
        # Dask never answers for a task that it cannot unpickle. This one holds only what every
        # Python has, so a missing module is an error inside the task, which is reported.
        return self._executor.submit(eval, "loads(work)()", {"loads": pickle.loads, "work": work})

    def _pickled(self, work: object) -> bytes:
        """With the user's own code in it, unless that holds something such as a connection."""
        import cloudpickle  # type: ignore[import-untyped, unused-ignore]

        registered = cloudpickle.list_registry_pickle_by_value()
        modules = {
            m for m in self._own if m.__name__ not in registered and m.__name__ in sys.modules
        }
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            with suppress(Exception):
                return bytes(cloudpickle.dumps(work))
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(work))
        except TypeError as error:
            raise pickle.PicklingError(str(error)) from error


@contextmanager
def executing(
    workers: int | None = None,
    pool: str = "processes",
    executor: Executor | None = None,
    hook: object = None,
) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many evaluations to keep under way on it.

    New processes import the module of `hook` at once, while this one prepares their work.
    """
    call("_one_of", pool, ["processes", "threads"], "run", "pool")
    if workers is not None:
        call("_whole_number", workers, "run", "workers", 1, 10_000)
    if executor is not None:
        if not isinstance(executor, Executor):
            raise AssayError(
                f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}."
                " For Dask, pass client.get_executor()."
            )
        is_here = isinstance(executor, ThreadPoolExecutor) or is_own(type(executor).__module__)
        yield executor if is_here else _Elsewhere(executor), workers or os.cpu_count() or 1
    elif workers is None or workers == 1:
        yield _Here(), 1
    elif pool == "threads":
        with ThreadPoolExecutor(workers) as threads:
            yield threads, workers
    else:
        with _processes(workers, getattr(hook, "__module__", None)) as processes:
            # With the next frame already on its way, a worker that finishes does not wait for it.
            yield processes, workers + 1


@contextmanager
def _processes(workers: int, module: str | None) -> Iterator[Executor]:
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
        starting = [processes.submit(_import, module) for _ in range(workers if module else 0)]
        try:
            yield processes
        except BaseException:
            processes.shutdown(kill_workers=True)
            raise
        # Where every result was in the cache, nobody should wait for the imports.
        processes.shutdown(kill_workers=not all(future.done() for future in starting))


def _import(module: str) -> None:
    """Nobody reads the result: if it fails, so will the evaluation, with a better message."""
    import_module("assay.ablation.hooks")
    import_module(module)


def _end_with_parent(lifeline: Connection) -> None:
    """A worker whose parent is killed would keep its memory, and wait for ever for a frame."""

    def watch() -> None:
        wait([lifeline])  # Nothing is ever sent, so this returns when the other end closes.
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
