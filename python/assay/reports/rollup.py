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
    marked: list[Row] = field(default_factory=list)

    @property
    def shown(self) -> list[Row]:
        """The first cells, and the marked ones wherever they stand."""
        return self.cells[:MOST_ROWS] + list(filter(self.mark_of, self.cells[MOST_ROWS:]))

    def mark_of(self, cell: Row) -> Row | None:
        return next((row for row in self.marked if row["stratum"] == cell["stratum"]), None)


def rollup_page(
    rows: Sequence[Row],
    title: str,
    confidence: float = 0.95,
    min_n: int = 30,
    marked: Iterable[Row] = (),
) -> str:
    """HTML for the rows of `rollup` or `performance`.

    `marked` are cells that `worst_stratum` picked, each with its `end`, "lowest" or "highest", and
    with `is_worst`, which is false where the metric has no direction.
    """
    metrics: dict[str, dict[str, _Grain]] = {}
    for row in rows:
        metrics.setdefault(_heading(row), {}).setdefault(row["grain"], _Grain()).cells.append(row)
    for row in marked:
        grain = metrics[_heading(row)][row["grain"]]
        if not grain.mark_of(row):
            grain.marked.append(row)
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
    sturdy += [row for grain in grains.values() for row in grain.marked]
    values = [cell["point"] for cell in cells] + [c[end] for c in sturdy for end in ("low", "high")]
    return {
        "heading": heading,
        "grains": grains,
        "is_rate": is_rate,
        "kind": "Rate" if is_rate else "Mean" if cells[0]["estimator"] == "skew_t" else "Value",
        "overall": grains["overall"].cells[0]["point"] if "overall" in grains else None,
        "axis": Axis(values, scale=100, unit="%") if is_rate else Axis(values),
    }
