"""The plots behind a study's advice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from assay.reports.axis import Axis
from assay.reports.figures import count, estimate, shares_make_sense
from assay.reports.findings import Findings, Row, grouped
from assay.reports.phrases import against_full
from assay.reports.plots import Curve, Grain, Line, heat_map
from assay.reports.rollup import Metric, plotted_metrics

MOST_CELL_EFFECTS = 20_000
"""Past so many variants times cells, a browser is slow to open the page."""


@dataclass(frozen=True)
class Breakdown:
    """One variant's effect on one metric, in some cells."""

    effect: Row
    remark: str
    axis: Axis
    grains: list[Grain]


def change_line(findings: Findings, label: str, effect: Row) -> Line:
    limits = effect["delta"], effect["low"], effect["high"]
    figure, interval = estimate(*limits, scale=findings.scale(effect["metric"]), sign="+")
    details = [interval, f"n={effect['n']:,}" if "n" in effect else None]
    detail = ", ".join(filter(None, details))
    return Line(label, *limits, figure, detail, effect.get("verdict") or "plain", n=effect.get("n"))


def axis_of(lines: Sequence[Line], scale: float, *more: float | None) -> Axis:
    """An axis that holds zero, the lines, and any more values."""
    limits = (end for line in lines if line.tone != "thin" for end in (line.low, line.high))
    return Axis([0, *more, *(line.point for line in lines), *limits], scale=scale)


def effect_lines(findings: Findings, metric: str) -> list[tuple[Row, Line | None, Line]]:
    """Each variant against its control, if it has one, and against the full table."""
    effects = [*findings.rows("recommended", metric=metric), *findings.effects(metric)]
    return [
        (
            row,
            change_line(findings, row["variant"], row) if row["control"] != "full" else None,
            change_line(findings, row["variant"], against_full(row)),
        )
        for row in effects
    ]


def harmed(findings: Findings, chosen: set[str]) -> list[Breakdown]:
    """The cells and slices that each variant hurts, those of the `chosen` variants first."""
    found = []
    for metric in findings.metrics:
        for effect in findings.effects(metric):
            if cells := findings.hurt(effect["variant"], metric):
                lines = [change_line(findings, cell["stratum"], cell) for cell in cells]
                overall = {"helps": ", though it helps overall", "hurts": ", as it does overall"}
                remark = f"hurts {metric} in {count(len(cells), 'group')} of rows"
                remark += overall.get(effect["verdict"], "")
                axis = axis_of(lines, findings.scale(metric))
                found.append(Breakdown(effect, remark, axis, [Grain("", lines)]))
    return sorted(found, key=lambda harm: harm.effect["variant"] not in chosen)


def by_stratum(findings: Findings) -> list[Breakdown]:
    """Each variant's effect in every cell."""
    found = []
    for metric in findings.metrics:
        for effect in findings.effects(metric):
            cells, grains = findings.cells(effect["variant"], metric), []
            for (name,), rows in grouped(cells, "grain").items():
                lines = [_cell_line(findings, row) for row in rows]
                drawn = heat_map(name, lines, 0, findings.higher_is_better.get(metric))
                grains.append(Grain(name, lines, heat_map=drawn))
            if grains:
                axis = axis_of([x for g in grains for x in g.lines], findings.scale(metric))
                remark = f"{metric} in {count(len(cells), 'cell')}"
                found.append(Breakdown(effect, remark, axis, grains))
    return found


def _cell_line(findings: Findings, cell: Row) -> Line:
    line = change_line(findings, cell["stratum"], cell)
    if cell["verdict"] is None and cell["n"] < _min_n(findings):
        return replace(line, tone="thin", tag="thin")
    return replace(line, tag=cell["verdict"]) if cell["verdict"] in ("helps", "hurts") else line


def curves(findings: Findings) -> dict[str, Curve]:
    """The change from the full table along each sweep and injection."""
    scale, drawn = findings.scale(findings.metric), {}
    for series, effects in findings.curves(findings.metric).items():
        lines = [change_line(findings, row["variant"], against_full(row)) for row in effects]
        lines = [
            replace(line, tag="chosen") if row.get("preference") == 1 else line
            for line, row in zip(lines, effects, strict=True)
        ]
        places = [row["setting"] for row in effects]
        title = series.rpartition("[")[2].removesuffix("]")
        if None in places:
            places = list(range(1, len(effects) + 1))
            title = "; ".join(f"{n}: {line.label}" for n, line in enumerate(lines, 1))
        across = Axis(places)
        is_numbered = places != [row["setting"] for row in effects]
        ticks = {at: text for at, text in across.ticks.items() if at in places or not is_numbered}
        limit, higher = (
            findings.setting("tolerance"),
            findings.higher_is_better.get(findings.metric),
        )
        is_ruled = limit and higher is not None and effects[0]["n_corrupted"]
        limit = (-limit if higher else limit) if is_ruled else None
        up_title = f"Change in {findings.metric}{', in points' if scale == 100 else ''}"
        points = [(at, x) for at, x in zip(places, lines, strict=True) if x.point is not None]
        up = axis_of(lines, scale, limit)
        drawn[series] = Curve(points, across, up, ticks, title, up_title, limit)
    return drawn


def shapley_lines(findings: Findings) -> list[Line]:
    parts = findings.rows("shapley", metric=findings.metric)
    lines = [change_line(findings, p["check_name"], {**p, "delta": p["value"]}) for p in parts]
    if not shares_make_sense(parts):
        return lines
    return [
        replace(line, tag=f"{part['share']:z.0%} of the joint effect")
        for line, part in zip(lines, parts, strict=True)
    ]


def score_rollups(findings: Findings) -> list[Metric]:
    """The full table's scores in each cell, if there are cells."""
    cells, worst = (_cells(findings, name, version="full") for name in ("rollups", "worst_strata"))
    if all(cell["grain"] == "overall" for cell in cells):
        return []
    return plotted_metrics(cells, _marks(worst, findings.higher_is_better), _min_n(findings))


def table_rollups(findings: Findings) -> list[Metric]:
    """The study's `rollup`, of the table's own columns."""
    cells, asked = _cells(findings, "table_rollups"), findings.study.get("rollup") or {}
    # Tables that come without their study may be of a release that assumed a direction.
    marks = _marks(_cells(findings, "table_worst_strata"), {}, is_sure=bool(asked))
    confidence = cells[0]["confidence_level"] if cells else 0.95
    return plotted_metrics(cells, marks, asked.get("min_n", 30), confidence)


def _marks(
    worst_strata: list[Row], higher_is_better: Mapping[str, bool], *, is_sure: bool = True
) -> list[Row]:
    """The picked cells, each with the end of its grain at which it stands."""
    marks: list[Row] = []
    for (metric, grain), cells in grouped(worst_strata, "metric", "grain").items():
        points = [c["point"] for c in cells if c["role"] != "excluded" and c["point"] is not None]
        for cell in cells if grain != "overall" else ():
            if cell["role"] in ("lowest", "highest"):
                marks.append({**cell, "end": cell["role"], "is_worst": False})
            elif cell["role"] == "worst":
                is_lowest = higher_is_better.get(metric, cell["point"] <= min(points))
                end = "lowest" if is_lowest else "highest"
                marks.append({**cell, "end": end, "is_worst": is_sure})
    return marks


def _min_n(findings: Findings) -> int:
    given = findings.setting("min_n")
    return 30 if given is None else int(given)


def _cells(findings: Findings, table: str, **values: object) -> list[Row]:
    """The metric is put first, or columns such as `study` and `version` would join its heading."""
    return [{"metric": row["metric"], **row} for row in findings.rows(table, **values)]
