"""Follows a study's graph, which macros/ablation/graph.sql declares for dbt and Python alike."""

from collections.abc import Mapping
from typing import Any

from assay.runtime.macros import call, render
from assay.runtime.session import Session


class Steps:
    """A study's steps as relations in a session. Each is computed when it is first read."""

    def __init__(self, session: Session, study: dict[str, Any], given: Mapping[str, str]) -> None:
        """`given` has the graph's inputs, and any steps that were computed elsewhere."""
        self.session = session
        self.study = study
        self._graph: dict[str, dict[str, Any]] = call("_study_graph", study)
        self._given = dict(given)
        self._computed: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._given or bool(self._graph.get(name, {}).get("needed"))

    def __getitem__(self, name: str) -> str:
        """What follows `from`."""
        if name in self._given:
            return self._given[name]
        if name not in self._computed:
            sql = self.sql(name)
            stored = self._graph[name]["stored"]
            self._computed[name] = self.session.store(sql) if stored else f"({sql})"
        return self._computed[name]

    def get(self, name: str) -> str | None:
        """None for a step that the study lacks."""
        return self[name] if name in self else None  # noqa: SIM401

    def sql(self, name: str, **arguments: object) -> str:
        step = self._graph[name]
        return self.render(step["macro"], *map(self.get, step["reads"]), **arguments)

    def render(self, macro: str, *relations: object, **arguments: Any) -> str:
        return render(macro, *relations, self.study, **arguments)

    def forget(self, name: str) -> None:
        """Have a step computed anew, with all that reads it."""
        self._computed.pop(name, None)
        for other, step in self._graph.items():
            if name in step["reads"] and other in self._computed:
                self.forget(other)


def script(study: dict[str, Any], given: Mapping[str, str], dialect: str) -> str:
    """A statement for each step, in order, over the tables that `given` names."""
    names: dict[str, str | None] = dict(given)
    statements = []
    for name, step in call("_study_graph", study).items():
        # Only a run in Python reads these two, and it knows the table's columns.
        if step["needed"] and name not in ("other_holdouts", "twins"):
            inputs = map(names.get, step["reads"])
            select = render(step["macro"], *inputs, study, dialect=dialect)
            kind = "table" if step["stored"] else "view"
            names[name] = f"assay_step_{name}"
            statements.append(f"create {kind} {names[name]} as\n{select};")
    return "\n\n".join(statements)
