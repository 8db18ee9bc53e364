"""The results of a study as plain rows, and the questions that reports ask of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Findings:
    tables: Mapping[str, Sequence[Row]]
    """The result's tables by name. One that is absent counts as empty."""
    metric: str
    """The primary metric, on which advice is given. Empty if nothing was scored."""
    higher_is_better: Mapping[str, bool]
    repeats: int
    notes: Sequence[str] = ()
    title: str = "Ablation"
    study: Row = field(default_factory=dict)
    """The parsed study, if it is known."""
    fills: Mapping[str, object] = field(default_factory=dict)
    """The value that each chosen repair learned, by its variant's name."""

    def rows(self, table: str, **values: object) -> list[Row]:
        """The rows of a table that hold these values."""
        rows = self.tables.get(table, ())
        return [row for row in rows if all(row.get(name) == v for name, v in values.items())]

    def row(self, table: str, **values: object) -> Row | None:
        return next(iter(self.rows(table, **values)), None)

    def setting(self, name: str) -> Any:
        """A setting of the study's ablation, or None."""
        return (self.study.get("ablation") or {}).get(name)

    @cached_property
    def checks(self) -> dict[str, Row]:
        """Each check by name, with its `description` and `note` where the study is known."""
        parsed = {check["name"]: check for check in self.study.get("checks") or ()}
        counted = [row["check_name"] for row in (*self.rows("checks"), *self.rows("decisions"))]
        return {name: parsed.get(name, {}) for name in (*parsed, *counted)}

    def failures(self, check: str) -> Row | None:
        """A check's summary on the rows that a model learns from."""
        parts = self.rows("checks", check_name=check, grain="overall")
        return next((row for row in parts if row["part"] != "holdout"), None)

    @cached_property
    def metrics(self) -> list[str]:
        names = [self.metric, *(row["metric"] for row in self.rows("effects"))]
        return list(dict.fromkeys(filter(None, names)))

    def baseline(self, metric: str) -> float | None:
        """The full table's score."""
        scores = [row["value"] for row in self.rows("evaluations", version="full", metric=metric)]
        return sum(scores) / len(scores) if scores and None not in scores else None

    def effects(self, metric: str) -> list[Row]:
        """The effect of each variant that was compared with another, with its row of the plan."""
        found = {row["variant"]: row for row in self.rows("effects", metric=metric)}
        together = {row["variant"] for row in self.rows("recommended")}
        return [
            {**version, **found[version["version"]]}
            for version in self.rows("plan")
            if version["version"] in found.keys() - together and version["control"] is not None
        ]

    def curves(self, metric: str) -> dict[str, list[Row]]:
        """The effects of each sweep or injection, in the order of their settings."""
        swept = (effect for effect in self.effects(metric) if effect["series"] is not None)
        curves = {series: points for (series,), points in grouped(swept, "series").items()}
        for points in curves.values():
            if all(point["setting"] is not None for point in points):
                points.sort(key=lambda point: point["setting"])
        return curves

    def cells(self, variant: str, metric: str) -> list[Row]:
        """A variant's effect in each cell of `by`."""
        return self._cells.get((variant, metric), [])

    def hurt(self, variant: str, metric: str) -> list[Row]:
        """The cells and slices that a variant hurts, the worst first."""
        slices = self.rows("slice_effects", variant=variant, metric=metric)
        named = {cell["stratum"]: cell for cell in (*slices, *self.cells(variant, metric))}
        hurt = [cell for cell in named.values() if cell["verdict"] == "hurts"]
        return sorted(hurt, key=lambda cell: (-abs(cell["delta"]), cell["stratum"]))

    def scale(self, metric: str) -> int:
        """100 for a rate, which is shown in percentage points, and otherwise 1."""
        return 100 if metric in self._rates else 1

    @cached_property
    def _cells(self) -> dict[tuple[Any, ...], list[Row]]:
        cells = (cell for cell in self.rows("stratum_effects") if cell["grain"] != "overall")
        return grouped(cells, "variant", "metric")

    @cached_property
    def _rates(self) -> set[str]:
        return {row["metric"] for row in self.rows("rollups") if row["k"] is not None}


def grouped(rows: Iterable[Row], *columns: str) -> dict[tuple[Any, ...], list[Row]]:
    """The rows by their values in these columns, in the order in which they came."""
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups
