"""Finds a user's hook, and calls it."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

import pyarrow as pa

from assay.ablation import hook_frames
from assay.ablation.hook_frames import Frame
from assay.ablation.own_code import is_own
from assay.ablation.read_files import Files, noticing
from assay.ablation.scores import Refusal, Returned, read_returned
from assay.runtime.errors import AssayError, HookError
from assay.runtime.macros import call

_OPTIONAL = ("holdout", "variant", "key", "fold")


@dataclass(frozen=True)
class Hook:
    """A user's function with what it asks for. It is sent to worker processes."""

    function: Callable[..., Any]
    form: str
    key: list[str]
    wanted: frozenset[str]

    def __call__(
        self, train: Frame, holdout: Frame | None, version: str, seed: int, fold: int | None
    ) -> tuple[Returned, Files]:
        """What the function returned, and the files that it read."""
        arguments = {"seed": seed, "variant": version, "key": list(self.key), "fold": fold}
        if holdout is not None:
            arguments["holdout"] = hook_frames.own_copy(holdout, self.form)
        train = hook_frames.own_copy(train, self.form)
        try:
            with noticing() as files:
                returned = self.function(train, **{name: arguments[name] for name in self.wanted})
        except SystemExit as stop:
            raise RuntimeError(f"the hook tried to exit with {stop.code!r}") from stop
        if self.key or holdout is None:
            return read_returned(returned), files
        read = read_returned(hook_frames.in_order_of(holdout, returned))
        if isinstance(read, Refusal) or read[0] is None:
            return read, files
        rows = _without_passengers(read[0], holdout)
        return rows if isinstance(rows, Refusal) else (rows, read[1]), files


def _without_passengers(rows: pa.Table, holdout: Frame) -> pa.Table | Refusal:
    """With no key, the holdout's own columns are the only sign that its rows have been moved."""
    passengers = []
    for name in rows.column_names if len(rows) == len(holdout) else ():
        given = hook_frames.as_text(rows, name)
        if (held := hook_frames.as_text(holdout, name)) is None or given is None:
            continue
        if given.equals(held):
            passengers.append(name)
        elif given.sort().equals(held.sort()):
            return Refusal(
                f"the holdout's rows in another order, as its column {name!r} shows. Keep their"
                " order, or give the study a `key` and return that too."
            )
    return rows.drop_columns(passengers) if len(passengers) < rows.num_columns else rows


def prepare(function: object, frames: Callable[[], tuple[Frame, Frame]], **known: object) -> None:
    """Let a hook see all the rows once, if it asks to, before any evaluation."""
    if callable(method := getattr(function, "prepare", None)):
        parameters = inspect.signature(method).parameters
        if list(parameters)[:2] == ["train", "holdout"]:
            method(*frames(), **{name: known[name] for name in known.keys() & parameters})


def wanted_by(function: Callable[..., Any], has_holdout: bool) -> frozenset[str]:
    """The keyword arguments to pass, or a refusal of a function that cannot take them."""
    signature = inspect.signature(function)
    parameters = signature.parameters
    wanted = {"seed", *(name for name in _OPTIONAL if name in parameters)}
    if "holdout" in wanted and not has_holdout:
        if parameters["holdout"].default is inspect.Parameter.empty:
            raise AssayError(
                "the hook takes `holdout`, but the study has none. Add one, such as {share: 0.25}."
            )
        wanted.remove("holdout")
    try:
        signature.bind("train", **dict.fromkeys(wanted))
    except TypeError as error:
        raise AssayError(
            f"the hook cannot be called as evaluate(train, *, seed): {error}. Besides those it may"
            f" take {', '.join(_OPTIONAL)}."
        ) from None
    return frozenset(wanted)


@contextmanager
def loaded(evaluate: object, folder: Path | None) -> Iterator[Callable[..., Any]]:
    """The hook that a study names: a function, `module:function`, or `{sklearn: {...}}`."""
    if callable(evaluate):
        yield evaluate
    elif isinstance(evaluate, Mapping):
        from assay.evaluator import sklearn_evaluator

        call("_known_keys", evaluate, ["sklearn"], "study", "evaluate", ["sklearn"])
        known = list(inspect.signature(sklearn_evaluator).parameters)
        call("_known_keys", evaluate["sklearn"], known, "study", "evaluate.sklearn", ["target"])
        yield sklearn_evaluator(**evaluate["sklearn"])
    elif isinstance(evaluate, str) and all(evaluate.partition(":")):
        with _importing_from((folder or Path()).resolve()):
            yield _imported(evaluate, folder or Path())
    else:
        raise AssayError(
            "evaluate must be a function, its name such as model:evaluate, or"
            f" {{sklearn: {{target: ...}}}}, not {evaluate!r}. In Python, assay.sklearn_evaluator"
            " makes one from an estimator."
        )


def _imported(evaluate: str, folder: Path) -> Callable[..., Any]:
    path, _, attribute = evaluate.partition(":")
    name = path.removesuffix(".py").replace("/", ".")
    if not all(part for part in name.split(".")):
        raise AssayError(f"the hook {evaluate} must be in the study's folder, or be installed.")
    try:
        module = import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            file = folder / f"{name.replace('.', '/')}.py"
            raise AssayError(f"cannot find the hook {evaluate}: there is no {file}.") from None
        raise HookError(f"importing the hook {evaluate} failed: {error!r}") from error
    function: object = getattr(module, attribute, None)
    if not callable(function):
        choices = call("_choices", attribute, [n for n, v in vars(module).items() if callable(v)])
        raise AssayError(f"{module.__file__} has no function {attribute!r}. {choices}")
    return function


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Import a folder's modules anew, and forget them after: two studies may each have a model.py.

    No bytecode is written, since Python would take it for current after an edit in the same second.
    """
    here = {module.name for module in iter_modules([str(folder)])} & sys.modules.keys()
    here = {name for name in here - {"__main__"} if is_own(name)}
    hidden = {name: sys.modules.pop(name) for name in [*sys.modules] if name.split(".")[0] in here}
    before, wrote_none = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_none
        for name in set(sys.modules) - before:
            top = folder / name.split(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file.is_relative_to(top) or file == top.with_suffix(".py"):
                del sys.modules[name]
        sys.modules.update(hidden)
