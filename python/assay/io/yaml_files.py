"""Reads and writes the YAML files that hold checks, studies, recipes and score cards."""

import re
import sys
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

import yaml

from assay.io.notes import escaped
from assay.runtime.errors import AssayError

MAX_BYTES = 2_000_000
MAX_DEPTH = 32
MAX_VALUES = 200_000
MAX_CHARACTERS = 10_000_000

_STRAY_CHARACTER = " Indent with spaces and not tabs, and quote text that starts with @, % or `."
_TAG = "tag:yaml.org,2002:"
# YAML 1.1, which PyYAML follows, reads NO as false, 007 as 7, 12:30 as 750 and 1e-3 as text.
_WHOLE = r"[-+]?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(_[0-9]{3})+)"
_PLAIN = {
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": _WHOLE,
    "float": rf"({_WHOLE}(\.[0-9]*)?|[-+]?\.[0-9]+)([eE][-+]?[0-9]+)?"
    r"|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
}
_Base: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _Loader(_Base):  # type: ignore[misc]
    yaml_implicit_resolvers: ClassVar = {
        first: [pair for pair in pairs if pair[0].removeprefix(_TAG) not in {*_PLAIN, "value"}]
        for first, pairs in yaml.SafeLoader.yaml_implicit_resolvers.items()
    } | {None: [(_TAG + tag, re.compile(rf"({form})\Z")) for tag, form in _PLAIN.items()]}

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, LookupError, AttributeError) as error:
            raise _problem(f"{node.value!r:.60} is not valid ({error})", node) from None


class _Dumper(yaml.SafeDumper):
    """Quotes whatever text either `read_yaml` or dbt would take for something else."""

    yaml_implicit_resolvers = yaml.SafeDumper.yaml_implicit_resolvers | {
        None: _Loader.yaml_implicit_resolvers[None]
    }

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Mapping):
            return self.represent_mapping(_TAG + "map", dict(data), flow_style=False)
        if isinstance(data, list | tuple):
            return self.represent_sequence(_TAG + "seq", data)
        if isinstance(data, str):
            # Only double quotes keep every kind of line break.
            return self.represent_scalar(_TAG + "str", data, None if data.isprintable() else '"')
        if hasattr(data, "tolist"):
            return self.represent_data(data.tolist())
        if isinstance(data, Decimal) and data == data.to_integral_value():
            return self.represent_data(int(data))
        if isinstance(data, Decimal) and data == Decimal(str(float(data))):
            return self.represent_data(float(data))
        if type(data) not in self.yaml_representers:
            return self.represent_data(str(data))
        return super().represent_data(data)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def to_yaml(value: object, comment: str = "") -> str:
    """YAML for people to edit, which `read_yaml` gives back unchanged, below a comment.

    What YAML has no type for, such as a time of day or a decimal of 20 places, is written as text.
    """
    heading = "".join(f"# {escaped(line)}".rstrip() + "\n" for line in comment.splitlines())
    style: Any = {"default_flow_style": None, "allow_unicode": True, "width": sys.maxsize}
    return heading + str(yaml.dump(value, Dumper=_Dumper, sort_keys=False, **style))


def read_yaml(path: Path) -> Any:
    """What a YAML file holds. Anything wrong with it is one error that names the line."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise AssayError(
                f"{path} is over the limit of {MAX_BYTES:,} bytes for a YAML file."
                " Move long lists of values to a table, and use in_table."
            )
        _measure(content)
        settings = yaml.load(content, _Loader)
    except OSError as error:
        raise AssayError(f"cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        context = error.context and error.context_mark
        within = f" ({error.context} from line {context.line + 1})" if context else ""
        remedy = _STRAY_CHARACTER if "cannot start any token" in str(error.problem) else ""
        if b":\xc2\xa0" in content:
            remedy += " A colon is followed by a no-break space. Type a plain space there."
        raise AssayError(f"{path}{line}: {error.problem}{within}.{remedy}") from None
    except yaml.YAMLError as error:
        reason = str(error).splitlines()[0]
        raise AssayError(f"{path} is not YAML text ({reason}). Save it as UTF-8.") from None
    if settings is None:
        raise AssayError(f"{path} is empty.")
    return settings


def _measure(content: bytes) -> None:
    """Refuse repeated keys, and what would be too large or deep once aliases are spelled out.

    It looks at the parser's events, so nothing has been built yet.
    """
    values = characters = 0
    anchored: dict[str, tuple[int, int, int]] = {}
    parents = [_Collection(None, 0, 0)]
    for event in yaml.parse(content, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            parents[-1].add(event)
            parents.append(_Collection(event, values, characters))
            values += 1
            height = 0
        elif isinstance(event, yaml.CollectionEndEvent):
            done = parents.pop()
            height = done.height + 1
            if done.start and done.start.anchor:
                size = values - done.values_before, characters - done.characters_before, height
                anchored[done.start.anchor] = size
        elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            parents[-1].add(event)
            if isinstance(event, yaml.ScalarEvent):
                size = 1, len(event.value), 0
                if event.anchor:
                    anchored[event.anchor] = size
            elif event.anchor in anchored:
                size = anchored[event.anchor]
            else:
                raise _problem(f"*{event.anchor} names no finished anchor above it", event)
            values, characters, height = values + size[0], characters + size[1], size[2]
        else:
            continue
        parents[-1].height = max(parents[-1].height, height)
        if len(parents) - 1 + height > MAX_DEPTH:
            raise _problem(f"nesting is deeper than the limit of {MAX_DEPTH} levels", event)
        if values > MAX_VALUES or characters > MAX_CHARACTERS:
            raise _problem(
                f"with aliases spelled out, the file is over the limit of {MAX_VALUES:,} values"
                f" or {MAX_CHARACTERS:,} characters",
                event,
            )


class _Collection:
    """A list or a mapping whose end the parser has not reached."""

    def __init__(
        self, start: yaml.CollectionStartEvent | None, values_before: int, characters_before: int
    ) -> None:
        self.start = start
        self.values_before = values_before
        self.characters_before = characters_before
        self.height = 0
        self._items = 0
        self._keys: set[str] = set()

    def add(self, event: yaml.Event) -> None:
        self._items += 1
        is_key = isinstance(self.start, yaml.MappingStartEvent) and self._items % 2
        if is_key and isinstance(event, yaml.ScalarEvent):
            if event.value in self._keys:
                raise _problem(f"the key {event.value!r} is repeated. Keep one", event)
            self._keys.add(event.value)


def _problem(problem: str, place: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)
