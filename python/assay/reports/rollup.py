"""The page of a rollup: an interval plot for each metric."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from assay.reports.axis import Axis
from assay.reports.pages import MOST_ROWS, page

Row = Mapping[str, Any]


@dataclass
class _Grain:
    cells: list[Row] = field(default_factory=list)
    worst: Row | None = None
    worst_end: str = "lowest"

    @property
    def shown(self) -> list[Row]:
        """The first cells, and the worst wherever it stands."""
        worst = self.worst["stratum"] if self.worst else None
        later = [cell for cell in self.cells[MOST_ROWS:] if cell["stratum"] == worst]
        return self.cells[:MOST_ROWS] + later


def rollup_page(
    rows: Sequence[Row],
    title: str,
    confidence: float = 0.95,
    min_n: int = 30,
    worst: Iterable[Row] = (),
) -> str:
    """HTML for the rows of `rollup`, marking the worst cells among those of `worst_stratum`."""
    metrics: dict[str, dict[str, _Grain]] = {}
    for row in rows:
        metrics.setdefault(_heading(row), {}).setdefault(row["grain"], _Grain()).cells.append(row)
    for row in worst:
        if row["role"] == "worst" and row["grain"] != "overall":
            grain = metrics[_heading(row)][row["grain"]]
            grain.worst = row
            rivals = [cell["point"] for cell in grain.cells if cell["n"] >= max(min_n, 1)]
            if any(point < row["point"] for point in rivals):
                grain.worst_end = "highest"
    plots = [_plot(heading, grains, min_n) for heading, grains in metrics.items()]
    return page(
        "rollup.html", title=title, plots=plots, level=f"{confidence * 100:g}%", min_n=min_n
    )


def _heading(row: Row) -> str:
    """The metric, and the values of the `within` columns, which stand before it."""
    within = [f"{name}={row[name]}" for name in takewhile(lambda name: name != "metric", row)]
    return f"{row['metric']} ({', '.join(within)})" if within else str(row["metric"])


def _plot(heading: str, grains: dict[str, _Grain], min_n: int) -> dict[str, Any]:
    cells = [cell for grain in grains.values() for cell in grain.shown]
    is_rate = cells[0]["k"] is not None
    # The limits of a thin cell's mean can be wide enough to squeeze all the others into a dot.
    sturdy = [cell for cell in cells if is_rate or cell["n"] >= min_n] or cells
    sturdy += [grain.worst for grain in grains.values() if grain.worst]
    values = [cell["point"] for cell in cells] + [c[end] for c in sturdy for end in ("low", "high")]
    return {
        "heading": heading,
        "grains": grains,
        "is_rate": is_rate,
        "overall": grains["overall"].cells[0]["point"] if "overall" in grains else None,
        "axis": Axis(values, scale=100, unit="%") if is_rate else Axis(values),
    }
