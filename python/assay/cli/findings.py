"""Prints what a study found."""

import math
import textwrap
from collections.abc import Sequence

from assay.cli.terminal import print_rows, say
from assay.reports import overview, phrases
from assay.reports.advice import (
    IDLE,
    KEEP,
    TO_ACT_ON,
    UNCLEAR,
    UNTESTED,
    Advice,
    on_checks,
    on_others,
)
from assay.reports.figures import estimate, shares_make_sense
from assay.reports.findings import Findings, Row

_WIDTH = 96


def show_findings(findings: Findings) -> None:
    """A study with repairs or `auto` has too many variants to list, so it gets a line per check."""
    checks = on_checks(findings)
    is_brief = bool(findings.setting("auto")) or any(
        version.get("n_repaired") for version in findings.rows("plan")
    )
    conclusions = overview.conclusions(findings, checks)
    answers = [f"{heading}: {text}" for heading, text in conclusions.items()]
    if not findings.rows("effects"):
        _paragraphs(overview.checked(findings), *conclusions.values())
        return
    if is_brief and findings.rows("decisions"):
        _show_decisions(findings, checks)
        # Where there is something to do, the table has just said it.
        _paragraphs(*(answers[1:] or answers))
        say("")
        _paragraphs(overview.checked(findings), *_footnotes(checks))
        _show_further(findings, on_others(findings))
        return
    _show_effects(findings)
    _show_further(findings, checks + on_others(findings))
    if "Gain in all" in conclusions:
        say("")
        _paragraphs(*answers)


def _paragraphs(*texts: str) -> None:
    for text in texts:
        for line in textwrap.wrap(text, _WIDTH, subsequent_indent="  ", break_on_hyphens=False):
            say(line)


def _show_decisions(findings: Findings, checks: Sequence[Advice]) -> None:
    scale = findings.scale(findings.metric)
    heading = f"change in {findings.metric}{', points' if scale == 100 else ''} (95% CI)"
    lines = []
    for piece in sorted(checks, key=lambda piece: piece.action not in TO_ACT_ON):
        failures, change = findings.failures(piece.subject), "-"
        if piece.effect:
            overall = phrases.against_full(piece.effect)
            limits = overall["low"], overall["high"]
            point, interval = estimate(overall["delta"], *limits, scale=scale, sign="+")
            change = f"{point} ({interval})" if interval else point
        line = {"check": piece.subject, "fails": failures and failures["failed"]}
        lines.append(line | {"what to do": _in_short(findings, piece), heading: change})
    print_rows(lines)
    say("")


def _in_short(findings: Findings, piece: Advice) -> str:
    effect = piece.effect
    if effect is None:
        return "nothing" if piece.action == IDLE else "leave: not tested"
    if piece.action in TO_ACT_ON:
        is_repair = effect.get("n_repaired")
        return phrases.deed(findings, effect).rpartition(" in ")[0] if is_repair else "remove"
    if piece.action == KEEP:
        why = {"hurts": "acting hurts", "helps": "adds nothing to the others"}
        return f"leave: {why.get(effect['verdict'], effect['verdict'])}"
    if effect.get("settled_by"):
        return f"leave: open, needs ~{effect['needed']:,} {effect['settled_by']}"
    return f"leave: {piece.action.lower()}"


def _footnotes(checks: Sequence[Advice]) -> list[str]:
    """What the lines of the open checks have no room for, each thing once."""
    effects = [p.effect for p in checks if p.effect and p.action in (UNCLEAR, UNTESTED)]
    notes = [row["reason"] for row in effects if not row["verdict"] and row.get("reason")]
    if effects:
        notes.insert(0, "An open check shows the change from the action nearest to a verdict.")
    if any(row["verdict"] and phrases.side(phrases.against_full(row)) for row in effects):
        notes[0] += " Its interval may miss zero and still be chance, among so many tests."
    return list(dict.fromkeys(notes))


def _show_effects(findings: Findings) -> None:
    for metric in findings.metrics:
        effects = findings.effects(metric)
        largest = max((abs(effect["delta"] or 0) for effect in effects), default=0)
        print_rows(
            [_effect_line(effect, largest) for effect in effects],
            f"{metric} ({overview.direction(findings, metric)}), {overview.repeats(findings)}",
        )
        say("")


def _show_further(findings: Findings, pieces: Sequence[Advice]) -> None:
    parts = findings.rows("shapley", metric=findings.metric)
    tables = {
        "shapley": ["check_name", "value", "low", "high"] + ["share"] * shares_make_sense(parts),
        "thresholds": ["check_name", "series", "slope", "warn", "error", "reason"],
    }
    for name, columns in tables.items():
        if rows := findings.rows(name, metric=findings.metric):
            print_rows([{column: row[column] for column in columns} for row in rows], name.title())
            say("")
    _paragraphs(*(f"{piece.subject}: {piece.action}. {piece.sentence}" for piece in pieces))


def _effect_line(effect: Row, largest: float) -> dict[str, object]:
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
