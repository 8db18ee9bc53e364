"""The page of a rollup: an interval plot for each metric."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from assay.reports.axis import Axis
from assay.reports.figures import effective_size, estimate, percent
from assay.reports.findings import Row, grouped
from assay.reports.pages import page
from assay.reports.plots import Grain, Line, heat_map


@dataclass(frozen=True)
class Metric:
    """The plots of one metric, which share an axis."""

    heading: str
    value_heading: str
    axis: Axis
    overall: Line | None
    grains: list[Grain]
    in_short: str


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
    metrics = plotted_metrics(rows, marked, min_n, confidence)
    level = f"{confidence * 100:g}%"
    return page("rollup.html", title=title, metrics=metrics, level=level, min_n=min_n)


def plotted_metrics(
    rows: Sequence[Row], marked: Iterable[Row], min_n: int, confidence: float = 0.95
) -> list[Metric]:
    cells: dict[str, list[Row]] = {}
    for row in rows:
        cells.setdefault(_heading(row), []).append(row)
    marks: dict[str, dict[tuple[str, str], Row]] = {heading: {} for heading in cells}
    for row in marked:
        marks[_heading(row)].setdefault((row["grain"], row["stratum"]), row)
    return [_metric(name, cells[name], marks[name], min_n, confidence) for name in cells]


def _heading(row: Row) -> str:
    """The metric, and the values of the `within` columns, which stand before it."""
    within = [f"{name}={row[name]}" for name in takewhile(lambda name: name != "metric", row)]
    return f"{row['metric']} ({', '.join(within)})" if within else str(row["metric"])


def _metric(
    heading: str,
    cells: list[Row],
    marks: Mapping[tuple[str, str], Row],
    min_n: int,
    confidence: float,
) -> Metric:
    is_rate = cells[0]["k"] is not None
    # The limits of a thin cell's mean can be wide enough to squeeze all the others into a dot.
    sturdy = [cell for cell in cells if is_rate or cell["n"] >= min_n] or cells
    values = [cell["point"] for cell in cells]
    values += [cell[end] for cell in (*sturdy, *marks.values()) for end in ("low", "high")]
    axis = Axis(values, scale=100, unit="%") if is_rate else Axis(values)

    by_grain = {name: rows for (name,), rows in grouped(cells, "grain").items()}
    overall = next((_line(cell, min_n) for cell in by_grain.pop("overall", [])), None)
    worst_ends = {mark["end"] for mark in marks.values() if mark["is_worst"]}
    higher = "highest" not in worst_ends if worst_ends else None
    grains = []
    for name, rows in by_grain.items():
        lines = [_line(cell, min_n, marks.get((name, cell["stratum"]))) for cell in rows]
        remarks = [_remark(mark) for mark in marks.values() if mark["grain"] == name]
        remarks += ["Every cell is thin."] if all(cell["n"] < min_n for cell in rows) else []
        drawn = heat_map(name, lines, overall.point if overall else None, higher)
        grains.append(Grain(name, lines, remarks, drawn))

    kind = "Rate" if is_rate else "Mean" if cells[0]["estimator"] == "skew_t" else "Value"
    value_heading = f"{kind} ({confidence * 100:g}% CI, n)"
    return Metric(heading, value_heading, axis, overall, grains, _in_short(overall, marks.values()))


def _line(cell: Row, min_n: int = 0, mark: Row | None = None) -> Line:
    limits = cell["point"], cell["low"], cell["high"]
    interval: str | None
    if cell["point"] is None:
        figure, interval = "not defined" if cell["n"] else "no data", None
    elif cell["k"] is not None and None not in limits:
        figure, interval = percent(*limits)
    else:
        figure, interval = estimate(*limits)
    details = [interval, f"n={cell['n']:,}"]
    if size := effective_size(cell):
        details.append(f"effective n={size:,}")
    line = Line(cell["stratum"], *limits, figure, ", ".join(filter(None, details)), n=cell["n"])
    if mark is None:
        is_thin = cell["n"] < min_n
        return replace(line, tone="thin" if is_thin else "cell", tag="thin" * is_thin)
    widened = _line(mark) if mark["selected_from"] > 1 else None
    if mark["is_worst"]:
        return replace(line, tone="worst", tag="worst", widened=widened)
    return replace(line, tone="cell", tag=mark["end"], widened=widened)


def _remark(mark: Row) -> str:
    name = f"Worst ({mark['end']})" if mark["is_worst"] else mark["end"].capitalize()
    return f"{name} of {mark['selected_from']:,}: {_picked(mark)}"


def _picked(mark: Row) -> str:
    line = _line(mark)
    widened = ", widened for the choice" if mark["selected_from"] > 1 else ""
    return f"{line.label}, at {line.figure} ({line.detail}){widened}"


def _in_short(overall: Line | None, marks: Iterable[Row]) -> str:
    sentences = [f"{overall.figure} ({overall.detail}) overall."] if overall else []
    for (end,), picked in grouped(marks, "end").items():
        mark = (min if end == "lowest" else max)(picked, key=lambda mark: mark["point"])
        sentences.append(f"The {'worst' if mark['is_worst'] else end} cell is {_picked(mark)}.")
    return " ".join(sentences)
