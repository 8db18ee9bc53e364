"""What the templates draw: interval plots, heat maps and curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

from assay.reports.axis import Axis
from assay.reports.figures import is_known

_SHADES = 3
_WIDEST_MAP = 16
_LEAST_FILLED = 0.15


@dataclass(frozen=True)
class Line:
    """One row of an interval plot, or one point of a curve."""

    label: str
    point: float | None
    low: float | None
    high: float | None
    figure: str
    detail: str = ""
    """What follows the figure: its interval and its n."""
    tone: str = "plain"
    tag: str = ""
    n: int | None = None
    widened: "Line | None" = None
    """The same cell, with the interval that allows for its having been picked."""


@dataclass(frozen=True)
class HeatMap:
    """A crossed grain, with one key's values across and the others' down."""

    down: str
    across: str
    rows: list[str]
    blocks: list[list[str]]
    """The columns, in as many tables as it takes to fit them on a page."""
    cells: dict[tuple[str, str], Line]
    centre: float
    reach: float
    """The distance from the centre that gets the darkest shade."""
    higher_is_better: bool | None

    def shade(self, line: Line) -> str:
        if line.point is None or line.tone == "thin":
            return "faint"
        distance = line.point - self.centre
        depth = min(_SHADES, round(_SHADES * abs(distance) / self.reach))
        is_warm = (distance > 0) == (self.higher_is_better is False)
        return f"{'warm' if is_warm else 'cool'}{depth}"


@dataclass(frozen=True)
class Grain:
    """The cells of one grouping."""

    name: str
    lines: list[Line]
    remarks: list[str] = field(default_factory=list)
    heat_map: HeatMap | None = None


@dataclass(frozen=True)
class Curve:
    points: list[tuple[float, Line]]
    across: Axis
    up: Axis
    ticks: dict[float, str]
    across_title: str
    up_title: str
    limit: float | None = None
    """A level to rule across it."""


def heat_map(
    grain: str, lines: Sequence[Line], centre: float | None, higher_is_better: bool | None
) -> HeatMap | None:
    """None for a grain of one key, or one so sparse that its map would be mostly blank."""
    others, _, last = grain.rpartition(", ")
    known = [line.point for line in lines if line.point is not None and line.tone != "thin"]
    if not others or not known or not all(f", {last}=" in line.label for line in lines):
        return None
    cells = {}
    for line in lines:
        start, _, value = line.label.rpartition(f", {last}=")
        cells[start if ", " in others else start.removeprefix(f"{others}="), value] = line
    rows, columns = (list(dict.fromkeys(values)) for values in zip(*cells, strict=True))
    if min(len(rows), len(columns)) < 2 or len(cells) < _LEAST_FILLED * len(rows) * len(columns):
        return None
    if ", " not in others and len(columns) > len(rows):
        cells = {(c, r): cells[r, c] for r, c in product(rows, columns) if (r, c) in cells}
        rows, columns, others, last = columns, rows, last, others
    width = math.ceil(len(columns) / math.ceil(len(columns) / _WIDEST_MAP))
    blocks = [columns[start : start + width] for start in range(0, len(columns), width)]
    middle = centre if centre is not None and is_known(centre) else sum(known) / len(known)
    # The typical margin is the least reach, or pure noise would be drawn in full colour.
    margins = sorted(x.high - x.low for x in lines if x.low is not None and x.high is not None)
    reach = max(*(abs(point - middle) for point in known), (margins or [0])[len(margins) // 2])
    return HeatMap(others, last, rows, blocks, cells, middle, reach or 1, higher_is_better)
