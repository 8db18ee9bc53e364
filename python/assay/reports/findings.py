"""The results of an ablation as plain rows, and the questions that reports ask of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Findings:
    tables: Mapping[str, Sequence[Row]]
    """The result's tables by name. One that is absent counts as empty."""
    metric: str
    """The primary metric, on which advice is given."""
    higher_is_better: Mapping[str, bool]
    repeats: int
    notes: Sequence[str] = ()
    title: str = "Ablation"

    def rows(self, table: str, **values: object) -> list[Row]:
        """The rows of a table that hold these values."""
        rows = self.tables.get(table, ())
        return [row for row in rows if all(row[name] == value for name, value in values.items())]

    @cached_property
    def metrics(self) -> list[str]:
        return list(dict.fromkeys([self.metric, *(row["metric"] for row in self.rows("effects"))]))

    def effects(self, metric: str) -> list[Row]:
        """Each variant's effect with its row of the plan. Shapley's subsets answer no question."""
        found = {row["variant"]: row for row in self.rows("effects", metric=metric)}
        return [
            {**version, **found[version["version"]]}
            for version in self.rows("plan")
            if version["version"] in found and version["strategy"] != "shapley"
        ]

    def curves(self, metric: str) -> dict[str, list[Row]]:
        """The effects of each sweep or injection, in the order of their settings."""
        curves: dict[str, list[Row]] = {}
        for effect in self.effects(metric):
            if effect["series"] is not None:
                curves.setdefault(effect["series"], []).append(effect)
        for points in curves.values():
            if all(point["setting"] is not None for point in points):
                points.sort(key=lambda point: point["setting"])
        return curves

    def hurt(self, variant: str, metric: str) -> list[Row]:
        """The cells that a variant hurts: single keys before crossed ones, most hurt first."""
        cells = self._hurt.get((variant, metric), [])
        return sorted(cells, key=lambda cell: (cell["grain"].count(", "), -abs(cell["delta"])))

    def scale(self, metric: str) -> int:
        """100 for a rate, which is shown in percentage points, and otherwise 1."""
        return 100 if metric in self._rates else 1

    @cached_property
    def _hurt(self) -> dict[tuple[str, str], list[Row]]:
        cells: dict[tuple[str, str], list[Row]] = {}
        for cell in self.rows("stratum_effects", verdict="hurts"):
            if cell["grain"] != "overall":
                cells.setdefault((cell["variant"], cell["metric"]), []).append(cell)
        return cells

    @cached_property
    def _rates(self) -> set[str]:
        return {row["metric"] for row in self.rows("rollups") if row["k"] is not None}
