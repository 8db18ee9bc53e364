"""Tells whether a hook is the one that made a stored result."""

import ast
import functools
import hashlib
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from assay.ablation.own_code import imported_by, is_own, sources_of

_CHANGING_METHODS = {"append", "extend", "add", "update", "setdefault", "pop", "clear", "put"}


def identity_of(hook: object) -> list[str]:
    """Text that changes with the hook, the user's code that it calls, and values it holds."""
    walk = _Walk()
    return [*walk.parts(hook), *sources_of(walk.modules, getattr(hook, "__module__", None))]


class _Walk:
    """Visits all that a hook holds, and notes the modules that it comes from."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self._seen: dict[int, object] = {}

    def parts(self, value: object) -> Iterator[str]:
        if value is None or isinstance(value, str | bytes | int | float):
            yield repr(value)
        elif isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif id(value) not in self._seen:
            self._seen[id(value)] = value
            yield type(value).__qualname__
            for item in self._contents(value):
                yield from self.parts(item)

    def _contents(self, value: Any) -> list[object]:
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, list | tuple):
            return [len(value), *value]
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, functools.partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, type):
            self.modules.add(value.__module__)
            own = vars(value).items() if is_own(value.__module__) else []
            named = {n: v for n, v in own if not n.startswith("__") or isinstance(v, FunctionType)}
            return [value.__qualname__, value.__bases__, named]
        return _state(value)

    def _function(self, function: FunctionType) -> list[object]:
        """Its code counts beside its file, which may have been edited since it was imported."""
        self.modules.add(function.__module__)
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        held = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
        tree = _syntax(function)
        if function.__module__ not in sys.modules or function.__module__ == "__main__":
            # A script or a notebook holds much else, so only the names that are used count.
            known = function.__globals__
            held |= {name: known[name] for name in _names(function.__code__) if name in known}
            self.modules |= imported_by(tree, "")
        changed = _changed_names(tree)
        settings = {name: value for name, value in held.items() if name not in changed}
        return [function.__code__, function.__defaults__, function.__kwdefaults__, settings]


def _state(value: Any) -> list[object]:
    if type(value).__module__.startswith("assay.") and hasattr(value, "identity"):
        return [value.identity]
    if hasattr(type(value), "get_params"):
        return [type(value), value.get_params()]
    if "__wrapped__" in getattr(value, "__dict__", ()):
        return [value.__wrapped__]
    if is_own(type(value).__module__) and hasattr(value, "__dict__"):
        changed = _changed_names(_syntax(type(value)))
        return [type(value), {n: v for n, v in vars(value).items() if n not in changed}]
    if hasattr(value, "tobytes") and not getattr(getattr(value, "dtype", None), "hasobject", False):
        return [hashlib.sha256(value.tobytes()).hexdigest()]
    return [re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))]


def _names(code: CodeType) -> list[str]:
    nested = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for names in nested for name in names)]


def _syntax(code: FunctionType | type) -> ast.AST:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(code)))
    except (OSError, TypeError, SyntaxError):
        return ast.parse("")


def _changed_names(tree: ast.AST) -> set[str]:
    """What a hook itself changes, such as a log of its calls, is not among its settings."""
    targets: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(target=target) | ast.Subscript(value=target, ctx=ast.Store()):
                targets.append(target)
            case ast.Attribute(value=target, attr=method) if method in _CHANGING_METHODS:
                targets.append(target)
    return {getattr(target, "id", getattr(target, "attr", "")) for target in targets}
