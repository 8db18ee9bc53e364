"""Tells whether a hook is the one that made a stored result."""

import ast
import contextlib
import functools
import hashlib
import inspect
import re
import site
import sys
import sysconfig
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType

_CHANGING_METHODS = {"append", "extend", "add", "update", "setdefault", "pop", "clear", "put"}


def identity_of(hook: object) -> list[str]:
    """Text that changes with the hook, the user's code that it calls, and values it holds."""
    module = sys.modules.get(getattr(hook, "__module__", None) or "")
    installed = module and isinstance(hook, FunctionType) and not _is_users(module.__name__)
    return [*_parts(hook, {}), *(_source(module) if module and installed else [])]


def _parts(value: object, seen: dict[int, object]) -> Iterator[str]:
    if value is None or isinstance(value, str | bytes | int | float | Path):
        yield repr(value)
        return
    if id(value) in seen:
        return
    seen[id(value)] = value
    if isinstance(value, ModuleType):
        yield from _module(value, seen)
    elif isinstance(value, FunctionType):
        yield from _function(value, seen)
    elif isinstance(value, type):
        yield value.__qualname__
        if _is_users(value.__module__):
            members = [
                v for v in vars(value).values() if isinstance(v, FunctionType | int | float | str)
            ]
            yield from _parts([sys.modules.get(value.__module__), value.__bases__, members], seen)
    else:
        yield type(value).__qualname__
        for item in _contents(value):
            yield from _parts(item, seen)


def _contents(value: object) -> list[object]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(getattr(type(value), "identity", None), property) or "identity" in _state(value):
        return [value.identity]  # type: ignore[attr-defined]
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if hasattr(value, "get_params"):
        return [value.get_params()]
    if _is_users(type(value).__module__):
        changed = _changed_names(type(value))
        return [type(value), {n: v for n, v in _state(value).items() if n not in changed}]
    if hasattr(value, "tobytes") and not getattr(getattr(value, "dtype", None), "hasobject", False):
        return [hashlib.sha256(value.tobytes()).hexdigest()]
    return [re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))]


def _state(value: object) -> dict[str, object]:
    return dict(getattr(value, "__dict__", {}))


def _function(function: FunctionType, seen: dict[int, object]) -> Iterator[str]:
    yield function.__qualname__
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    held = {name: cell.cell_contents for name, cell in cells if cell != CellType()}
    # The code that runs: a file may have been edited since it was imported.
    yield from _code(function.__code__)
    yield from _parts(sys.modules.get(function.__module__), seen)
    if function.__module__ == "__main__":
        names = _global_names(function.__code__)
        held |= {name: function.__globals__[name] for name in names if name in function.__globals__}
    changed = _changed_names(function)
    kept = {name: value for name, value in held.items() if name not in changed}
    yield from _parts([function.__defaults__, function.__kwdefaults__, kept], seen)


def _module(module: ModuleType, seen: dict[int, object]) -> Iterator[str]:
    """A user's module counts whole. A script or a notebook holds much else, so it does not."""
    if module.__name__ == "__main__" or not _is_users(module.__name__):
        return
    yield from _source(module)
    for value in list(vars(module).values()):
        if isinstance(value, ModuleType):
            yield from _parts(value, seen)
        elif isinstance(value, FunctionType | type):
            yield from _parts(sys.modules.get(value.__module__), seen)


def _source(module: ModuleType) -> Iterator[str]:
    with contextlib.suppress(OSError):
        yield Path(getattr(module, "__file__", None) or "").read_text("utf-8", "replace")


def _code(code: CodeType) -> Iterator[str]:
    yield f"{code.co_code.hex()} {code.co_names}"
    for constant in code.co_consts:
        yield from _code(constant) if isinstance(constant, CodeType) else _parts(constant, {})


def _global_names(code: CodeType) -> list[str]:
    nested = (_global_names(c) for c in code.co_consts if isinstance(c, CodeType))
    return [*code.co_names, *(name for names in nested for name in names)]


def _changed_names(code: FunctionType | type) -> set[str]:
    """What a hook itself changes, such as a log of its calls, is not among its settings."""
    try:
        tree = ast.parse(textwrap.dedent(inspect.getsource(code)))
    except (OSError, TypeError, SyntaxError):
        return set()
    targets: list[ast.expr] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.AugAssign):
            targets.append(node.target)
        elif (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)) or (
            isinstance(node, ast.Attribute) and node.attr in _CHANGING_METHODS
        ):
            targets.append(node.value)
    return {getattr(target, "id", getattr(target, "attr", "")) for target in targets}


def _is_users(name: str | None) -> bool:
    module = sys.modules.get(name or "")
    if name == "__main__" or module is None:
        return True
    file = getattr(module, "__file__", None)
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return bool(file) and not any(
        Path(str(file)).is_relative_to(folder) for folder in [*libraries, Path(__file__).parents[1]]
    )
