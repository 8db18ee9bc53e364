"""A file in cases/ has CASES, a list of these, and may have TABLES, its own inputs."""

import datetime
import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Ref:
    """An argument that is a table: a fixture, or the result of an earlier case."""

    name: str


@dataclass(frozen=True)
class Case:
    """A public macro over a table. The Python function of that name gets the same arguments."""

    name: str
    macro: str
    table: str
    arguments: dict = field(default_factory=dict)
    error: str | None = None
    """A regular expression that the failure must match everywhere."""

    @property
    def jinja(self):
        named = [f"{name}={spelled(value)}" for name, value in self.arguments.items()]
        return f"{{{{ assay.{self.macro}({', '.join([spelled(Ref(self.table)), *named])}) }}}}"


@dataclass(frozen=True)
class Query:
    """A model's text, for private macros and chains of macros. `table('name')` gives an input."""

    name: str
    jinja: str
    error: str | None = None


@dataclass(frozen=True)
class DataTest:
    """A generic test on a table. Its stored failures must be the same on every engine."""

    name: str
    test: str
    table: str
    arguments: dict
    status: str = "pass"
    config: dict = field(default_factory=dict)


def spelled(value):
    """A Python value as Jinja source."""
    if isinstance(value, Ref):
        return f"table({value.name!r})"
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{spelled(k)}: {spelled(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(spelled, value)) + "]"
    if isinstance(value, datetime.date):
        return f"modules.datetime.{type(value).__name__}.fromisoformat({value.isoformat()!r})"
    if isinstance(value, float) and not math.isfinite(value):
        # Jinja would fold a constant into Python source, where `inf` is no name. A call stops it.
        return f"('{value}'.strip() | float)"
    return repr(value)
