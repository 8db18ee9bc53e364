"""Renders the dbt package's macros with plain Jinja2, standing in for dbt's context."""

import contextlib
import datetime
import hashlib
import json
import pickle
import re
from collections.abc import Callable, Iterator, KeysView, Mapping, ValuesView
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2.bccache import Bucket

from assay.runtime.errors import AssayError
from assay.runtime.expressions import parsing_first

DIALECTS = ("duckdb", "postgres", "spark", "trino")

# A wheel carries the macros inside the package; a checkout has them where dbt looks.
_PACKAGE = Path(__file__).parents[1]
_MACROS = (
    _PACKAGE / "_macros" if (_PACKAGE / "_macros").is_dir() else _PACKAGE.parents[1] / "macros"
)
_DEFINITION = re.compile(r"(\{%-?\s*macro\s+)(\w+)(.*?\{%-?\s*endmacro\s*-?%\})", re.DOTALL)


class Typed(str):
    """What follows `from`, with the types of its columns, which a macro reads by _column_types."""

    column_types: Mapping[str, str]


def typed(sql: str, column_types: Mapping[str, str]) -> Typed:
    source = Typed(sql)
    source.column_types = column_types
    return source


def render(name: str, /, *args: object, dialect: str = "duckdb", **kwargs: object) -> str:
    """The SQL that a macro expands to."""
    return str(call(name, *args, dialect=dialect, **kwargs)).strip()


def call(name: str, /, *args: object, dialect: str = "duckdb", **kwargs: object) -> Any:
    """What a macro returns, which for a private one may be a list or a mapping."""
    try:
        arguments, named = _plain(args), _plain(kwargs)
    except (RecursionError, TypeError) as error:
        # Python can pass what YAML never could, such as a list that holds itself.
        raise AssayError(f"{name.lstrip('_')}: an argument is not usable ({error}).") from None
    try:
        return _package(dialect)[name](*arguments, **named)
    except AssayError as error:
        # A notebook would print some two hundred lines of Jinja's frames above the message.
        raise error.with_traceback(None) from None


def identifier(name: str) -> str:
    """A column's name, quoted for DuckDB."""
    return render("_identifier", name)


def literal(value: object) -> str:
    """A value, quoted for DuckDB."""
    return render("_literal", value)


def _plain(value: Any) -> Any:
    """An argument as YAML would give it to dbt: lists, dicts and Python's own scalars."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | KeysView | ValuesView):
        return [_plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=repr)
    if isinstance(value, complex):
        raise TypeError(f"{value} is a complex number")
    as_list = getattr(value, "tolist", None) or getattr(value, "to_list", None)
    return as_list() if as_list else value


class _Return(Exception):
    """Carries the value of dbt's return() out of a macro."""


def _return(value: object) -> NoReturn:
    raise _Return(value)


def _refuse(message: str) -> NoReturn:
    raise AssayError(message.removeprefix("assay: "))


def _catching_return(macro: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    try:
        return macro(*args, **kwargs)
    except _Return as returned:
        return returned.args[0]


@cache
def _sources() -> dict[str, str]:
    """Each macro's text by its name. Jinja hides `_names`, so every one is renamed `macro`."""
    return {
        name: f"{opening}macro{rest}"
        for path in _MACROS.rglob("*.sql")
        for opening, name, rest in _DEFINITION.findall(path.read_text(encoding="utf-8"))
    }


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    """Compiling macros takes longer than a small query does, but the cache is never needed."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


def _bytecode_cache() -> _BytecodeCache | None:
    """Jinja refuses a cache folder that another user owns or could write to."""
    try:
        return _BytecodeCache(pattern="assay-%s.cache")
    except (RuntimeError, OSError):
        return None


class _Package(dict[str, Callable[..., Any]]):
    """The `assay` namespace of one dialect. A macro is compiled when it is first called."""

    def __init__(self, dialect: str) -> None:
        self._dialect = dialect
        self._environment = jinja2.Environment(
            loader=jinja2.DictLoader(_sources()),
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            undefined=jinja2.StrictUndefined,
            bytecode_cache=_bytecode_cache(),
        )
        self._environment.globals |= {
            "assay": self,
            "adapter": SimpleNamespace(dispatch=self._dispatch, type=lambda: dialect),
            "exceptions": SimpleNamespace(raise_compiler_error=_refuse),
            "local_md5": lambda text: hashlib.md5(text.encode()).hexdigest(),
            "modules": SimpleNamespace(re=re, datetime=datetime),
            "return": _return,
            "tojson": json.dumps,
            "zip": zip,
        }

    def __iter__(self) -> Iterator[str]:
        """Every macro's name, as in dbt, whether or not it has been compiled."""
        return iter(_sources())

    def __contains__(self, name: object) -> bool:
        return name in _sources()

    def __missing__(self, name: str) -> Callable[..., Any]:
        module = self._environment.get_template(name).module
        macro = partial(_catching_return, vars(module)["macro"])
        if name == "_expression" and self._dialect == "duckdb":
            macro = partial(parsing_first, macro)
        self[name] = macro
        return macro

    def _dispatch(self, name: str, package: str) -> Callable[..., Any]:
        own = f"{self._dialect}__{name}"
        return self[own if own in _sources() else f"default__{name}"]


_package = cache(_Package)
