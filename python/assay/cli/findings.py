"""Prints what an ablation found."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

from assay.cli.terminal import print_rows, say
from assay.reports.advice import advice
from assay.reports.findings import Findings


def show_findings(findings: Findings) -> None:
    for metric in findings.metrics:
        better = {True: "higher is better", False: "lower is better", None: "no direction given"}
        direction = better[findings.higher_is_better.get(metric)]
        effects = findings.effects(metric)
        largest = max((abs(effect["delta"]) for effect in effects), default=0)
        print_rows(
            [_effect_line(effect, largest) for effect in effects],
            f"{metric} ({direction}), {findings.repeats} repeats",
        )
        say("")
    for name, columns in _FURTHER.items():
        if rows := findings.rows(name, metric=findings.metric):
            print_rows([{column: row[column] for column in columns} for row in rows], name.title())
            say("")
    for piece in advice(findings):
        for line in textwrap.wrap(
            f"{piece.subject}: {piece.action}. {piece.sentence}", 96, subsequent_indent="  "
        ):
            say(line)


_FURTHER = {
    "shapley": ("check_name", "value", "low", "high", "share"),
    "thresholds": ("check_name", "series", "slope", "warn", "error", "reason"),
}


def _effect_line(effect: Mapping[str, Any], largest: float) -> dict[str, object]:
    """Differences are shown to four digits of the `largest`, so that their points line up."""
    places = min(max(0, 3 - math.floor(math.log10(largest or 1))), 10)

    def figure(value: float | None, sign: str = "") -> str:
        return "-" if value is None else f"{value:{sign}z.{places}f}"

    p = effect["p_adjusted"]
    return {
        "variant": effect["variant"],
        "removed": effect["n_removed"],
        "score": figure(effect["mean"]),
        "vs full": figure(effect["delta_vs_full"], "+"),
        "vs control": figure(effect["delta"], "+"),
        "95% CI": f"{figure(effect['low'], '+')} to {figure(effect['high'], '+')}",
        "p (Holm)": None if p is None else "<0.001" if p < 0.001 else f"{p:.3f}",
        "verdict": effect["verdict"],
    }
