"""Tells whether a hook is the one that made a stored result."""

import ast
import copyreg
import dis
import functools
import hashlib
import inspect
import re
import secrets
import sys
import textwrap
from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from assay.ablation.own_code import imported_by, is_own, sources_of
from assay.runtime.session import Relation

# The values that a hook left behind, by digest, and those that it had before it ran.
_BEFORE_RUNNING: dict[str, str] = {}


class Identity:
    """Text that changes with a hook, the user's code that it calls, and the values that it uses."""

    def __init__(self, hook: object, just_imported: bool) -> None:
        """The variables of a module that was `just_imported` are as its file says."""
        self._hook, self._just_imported = hook, just_imported
        walk = _Walk(just_imported)
        values = walk.whole(hook)
        self._values = _BEFORE_RUNNING.get(values, values)
        self.text = [self._values, *sources_of(walk.modules, getattr(hook, "__module__", None))]

    def has_run(self) -> None:
        """What the hook itself changed, such as a log or a model that it fits, is no edit."""
        _BEFORE_RUNNING[_Walk(self._just_imported).whole(self._hook)] = self._values


class _Walk:
    """Visits all that a hook holds, and notes the modules that it comes from."""

    def __init__(self, just_imported: bool) -> None:
        self.modules: set[str] = set()
        self._just_imported = just_imported
        self._is_own = functools.cache(is_own)
        self._digests: dict[int, str] = {}
        self._visited: list[object] = []  # An id is used again once its object is freed.

    def whole(self, hook: object) -> str:
        """A hook whose values cannot be read still runs, and is like no other."""
        try:
            return self._digest(hook)
        except Exception:
            return secrets.token_hex()

    def _digest(self, value: object) -> str:
        if value is None or isinstance(value, str | int | float):
            return repr(value)
        if id(value) not in self._digests:
            self._visited.append(value)
            self._digests[id(value)] = "a cycle"
            if isinstance(value, bytes | bytearray):
                self._digests[id(value)] = hashlib.sha256(value).hexdigest()
            else:
                parts = [type(value).__qualname__, *map(self._digest, self._contents(value))]
                self._digests[id(value)] = hashlib.sha256(",".join(parts).encode()).hexdigest()
        return self._digests[id(value)]

    def _contents(self, value: Any) -> list[object]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return list(value.items())
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            return [value.__name__]
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, value.co_varnames, value.co_consts]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, type):
            self.modules.add(value.__module__)
            own = vars(value).items() if self._is_own(value.__module__) else []
            named = {n: v for n, v in own if not n.startswith("__") or isinstance(v, FunctionType)}
            return [value.__module__, value.__qualname__, value.__bases__, named]
        return [type(value), *_state(value)]

    def _function(self, function: FunctionType) -> list[object]:
        """Its code counts beside its file, which may have been edited since it was imported."""
        code, known = function.__code__, function.__globals__
        module = known.get("__name__", "")
        self.modules.add(module)
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        held = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
        fileless = module == "__main__" or module not in sys.modules
        if fileless or (self._is_own(module) and not self._just_imported):
            # A script or a notebook holds much else, so only the names that are used count.
            held |= {name: known[name] for name in _names(code, "GLOBAL") if name in known}
            held |= dict(self._attributes(held, _names(code, "ATTR", "METHOD")))
        if fileless:
            self.modules |= imported_by(_syntax(function), "")
        return [code, function.__defaults__, function.__kwdefaults__, held]

    def _attributes(self, held: Mapping[str, object], names: list[str]) -> Iterator[Any]:
        """What `config.alpha` is now, where `config` is one of the user's modules."""
        for path, module in held.items():
            if isinstance(module, ModuleType) and self._is_own(module.__name__):
                found = {f"{path}.{n}": vars(module)[n] for n in names if n in vars(module)}
                yield from found.items()
                yield from self._attributes(found, [n for n in names if n not in path.split(".")])


def _state(value: Any) -> list[object]:
    """What pickle would keep of a value, since its text may show only the first rows or none."""
    if type(value).__module__.startswith("assay.") and hasattr(value, "identity"):
        return [value.identity]
    if isinstance(value, Relation):
        return [value.columns, value.aggregate("sum(hash(*columns(*)))").fetchall()]
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    try:
        if "__wrapped__" in getattr(value, "__dict__", ()):
            return [value.__wrapped__]
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:
        return [re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))]
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _names(code: CodeType, *kinds: str) -> list[str]:
    """The names that some kinds of instruction load, and those that pandas reads as `@name`."""
    loads = {f"LOAD_{kind}" for kind in kinds}
    names = [step.argval for step in dis.get_instructions(code) if step.opname in loads]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names(constant, *kinds)
        elif isinstance(constant, str):
            names += re.findall(r"@(\w+)", constant)
    return names


def _syntax(function: FunctionType) -> ast.AST:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return ast.parse("")
