"""Finds the source files that a user wrote, as against installed libraries."""

import ast
import sysconfig
from contextlib import suppress
from importlib.util import find_spec, resolve_name
from pathlib import Path

_NOT_OWN = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])


def is_own(module: str) -> bool:
    if module == "__main__":
        return True
    place = _place(module.partition(".")[0])
    if place is None or {"site-packages", "dist-packages"} & set(place.parts):
        return False
    return not any(map(place.is_relative_to, _NOT_OWN))


def sources_of(modules: set[str], always: str | None) -> list[str]:
    """The text of the module `always`, the user's own among `modules`, and what they import."""
    texts: dict[str, str] = {}
    waiting = {*modules, always or "__main__"}
    while waiting:
        name = waiting.pop()
        if name in texts or name == "__main__" or not (name == always or is_own(name)):
            continue
        texts[name] = ""
        place = _place(name)
        with suppress(OSError, SyntaxError, ValueError):
            if place and place.suffix == ".py":
                texts[name] = place.read_text("utf-8", "replace")
                package = name if place.stem == "__init__" else name.rpartition(".")[0]
                waiting |= imported_by(ast.parse(texts[name]), package)
    return [text for _, text in sorted(texts.items()) if text]


def imported_by(tree: ast.AST, package: str) -> set[str]:
    """Every name in an import statement that could be a module's."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
    return names


def _place(module: str) -> Path | None:
    """A module's file, or the folder of a package that has none."""
    try:
        spec = find_spec(module)
    except (ImportError, ValueError):
        return None
    if spec is None:
        return None
    places = [spec.origin] if spec.has_location else spec.submodule_search_locations or []
    return next((Path(place) for place in places if place), None)
