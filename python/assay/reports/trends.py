"""How each check has fared from build to build."""

from dataclasses import dataclass, replace
from datetime import datetime

from assay.reports.axis import Axis
from assay.reports.evidence import axis_of, change_line
from assay.reports.figures import count
from assay.reports.findings import Findings, Row, grouped
from assay.reports.plots import Curve, Line


@dataclass(frozen=True)
class Trend:
    check: str
    remark: str
    curves: list[Curve]
    builds: list[tuple[Row, Line, Line]]
    """Each build's row of the history, with its failing share and its change. Newest first."""


def trends(findings: Findings) -> list[Trend]:
    """One for each check that has been built more than once."""
    by_check = grouped(findings.rows("history"), "check_name")
    return [_trend(findings, check, rows) for (check,), rows in by_check.items() if len(rows) > 1]


def _trend(findings: Findings, check: str, builds: list[Row]) -> Trend:
    shares = list(map(_share, builds))
    changes = [
        change_line(findings, share.label, {**_change_of(build), "metric": findings.metric})
        for build, share in zip(builds, shares, strict=True)
    ]
    across = Axis([0, 1])
    ticks = {0.0: shares[0].label, 1.0: shares[-1].label}

    def curve(lines: list[Line], up: Axis, title: str) -> Curve:
        points = [(n / (len(lines) - 1), x) for n, x in enumerate(lines) if x.point is not None]
        return Curve(points, across, up, ticks, "Builds, in order", title)

    scale = findings.scale(findings.metric)
    up = Axis([0, *(share.point for share in shares)], scale=100, unit="%")
    title = f"Change in {findings.metric or 'the score'}{', in points' if scale == 100 else ''}"
    curves = [
        curve(shares, up, "Failing rows"),
        curve([replace(x, tone="cell") for x in changes], axis_of(changes, scale), title),
    ]
    remark = (
        f"{shares[-1].figure} of rows fail now, against {shares[-2].figure} in the build before"
        f" and {shares[0].figure} in the first of {count(len(builds), 'build')}."
    )
    actions = [build["action"] for build in builds if build["action"]]
    if earlier := [action for action in actions if action != actions[-1]]:
        remark += f" The decision changed from {earlier[-1]} to {actions[-1]}."
    listed = list(zip(builds, shares, changes, strict=True))[::-1]
    return Trend(check, remark, [curve for curve in curves if curve.points], listed)


def _share(build: Row) -> Line:
    when = build["built_at"]
    label = f"{when:%Y-%m-%d %H:%M}" if isinstance(when, datetime) else str(when)[:16]
    if not build["n"]:
        return Line(label, None, None, None, "–")
    share = build["failed"] / build["n"]
    counts = f"{build['failed']:,} of {build['n']:,}"
    return Line(label, share, None, None, f"{100 * share:.3g}%", counts, "cell")


def _change_of(build: Row) -> Row:
    return {name: build[name] for name in ("delta", "low", "high")}
