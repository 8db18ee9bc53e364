"""What to do about each check, in plain sentences. Every verdict comes from the result's tables."""

from collections.abc import Sequence
from typing import NamedTuple

from assay.reports.figures import count, estimate, figure
from assay.reports.findings import Findings, Row

__all__ = ["Advice", "Findings", "advice"]

REMOVE = "Remove the rows"
WITH_CARE = "Remove with care"
KEEP = "Keep the rows"
GUARD = "Guard against it"
UNCLEAR = "No clear effect"
UNTESTED = "No verdict"

_ALPHA = 0.05
_MOST_NAMED = 3


class Advice(NamedTuple):
    subject: str
    """A check, a variant, or the name of a sweep or an injection."""
    action: str
    sentence: str


def advice(findings: Findings) -> list[Advice]:
    """One piece of advice per check, other variant, sweep and injection, on the primary metric."""
    effects = findings.effects(findings.metric)
    added = {row["check_name"]: row for row in effects if row["strategy"] == "drop_all_but_each"}
    pieces = []
    for effect in effects:
        if effect["strategy"] == "drop_each":
            check = effect["check_name"]
            pieces.append(_on_removal(findings, check, effect, added.pop(check, None)))
    # The study's notes speak for a check that no row fails.
    for idle in findings.rows("checks", part="training", grain="overall", failed=0):
        added.pop(idle["check_name"], None)
    pieces += [_on_addition(findings, check, effect) for check, effect in added.items()]
    pieces += [
        _on_removal(findings, effect["variant"], effect)
        for effect in effects
        if effect["series"] is None and effect["strategy"] not in ("drop_each", "drop_all_but_each")
    ]
    for series, points in findings.curves(findings.metric).items():
        on_curve = _on_injection if points[0]["strategy"] == "inject" else _on_sweep
        pieces.append(on_curve(findings, series, points))
    return pieces


def _on_removal(findings: Findings, subject: str, effect: Row, added: Row | None = None) -> Advice:
    against = "keeping them" if effect["control"] == "full" else "removing as many at random"
    removing = f"Removing {count(effect['n_removed'], 'row')}"
    sentences = [f"{removing} {_change(findings, effect)}, compared with {against}."]
    action = _action(findings, effect)
    if effect["verdict"] == "helps" and action == KEEP:
        sentences.append("But it does not clearly beat the full table, so it is not recommended.")
    if effect["low"] == effect["high"] == 0 != effect["delta_vs_full"]:
        limits = {"low": effect["full_low"], "high": effect["full_high"]}
        change = _amount(findings, effect["delta_vs_full"], {**effect, **limits}, "+")
        sentences.append(
            "Its control scores exactly the same, as when it is matched on the column that picks"
            f" the rows. Against the full table the change is {change}."
        )
    sentences += _caveats(findings, effect)
    if added and added["verdict"] == "redundant":
        sentences.append("It adds nothing clear to the other checks.")
    elif added and added["verdict"] not in (None, "inconclusive", effect["verdict"]):
        sentences.append(f"On top of the other checks it {_change(findings, added)}.")
        action = WITH_CARE if action == REMOVE else action
    return Advice(subject, action, " ".join(sentences))


def _on_addition(findings: Findings, check: str, effect: Row) -> Advice:
    sentences = [f"On top of the other checks it {_change(findings, effect)}."]
    # Here it is the version `all` that is tested, so that is the one that must beat the full table.
    whole = findings.rows("effects", variant=effect["tested"], metric=findings.metric)
    action = _action(findings, effect, whole[0] if whole else effect)
    if effect["verdict"] == "helps" and action == KEEP:
        sentences.append("But together they do not clearly beat the full table.")
    return Advice(check, action, " ".join(sentences + _caveats(findings, effect)))


def _on_sweep(findings: Findings, series: str, points: list[Row]) -> Advice:
    good = [point for point in points if _action(findings, point) in (REMOVE, WITH_CARE)]
    if good:
        best = max(good, key=lambda point: abs(point["delta_vs_full"]))
        _, action, sentence = _on_removal(findings, series, best)
        return Advice(series, action, f"The best setting tried is {best['variant']}. {sentence}")
    if all(point["verdict"] is None for point in points):
        return Advice(series, UNTESTED, " ".join(_caveats(findings, points[0])))
    harmful = [point["variant"] for point in points if point["verdict"] == "hurts"]
    sentence = "No setting clearly beats both its control and the full table."
    if harmful:
        return Advice(series, KEEP, f"{sentence} Harmful: {_some(harmful)}.")
    return Advice(series, UNCLEAR, sentence)


def _on_injection(findings: Findings, series: str, points: list[Row]) -> Advice:
    harmful = [point for point in points if point["verdict"] == "hurts"]
    point = harmful[0] if harmful else points[-1]
    corrupting = f"Corrupting {count(point['n_corrupted'], 'row')} ({point['variant']})"
    sentences = [f"{corrupting} {_change(findings, point)}.", *_caveats(findings, point)]
    for row in findings.rows("thresholds", series=series, metric=findings.metric):
        limits = [f"{name}: {figure(row[name])}" for name in ("warn", "error") if row[name]]
        if limits:
            sentences.append(f"Suggested for {row['check_name']}: {', '.join(limits)}.")
        elif row["reason"]:
            sentences.append(f"No threshold is suggested: {row['reason'].rstrip('.')}.")
    action = GUARD if harmful else UNTESTED if point["verdict"] is None else UNCLEAR
    return Advice(series, action, " ".join(sentences))


def _action(findings: Findings, effect: Row, tested: Row | None = None) -> str:
    if effect["verdict"] is None:
        return UNTESTED
    if effect["verdict"] not in ("helps", "hurts"):
        return UNCLEAR
    if effect["verdict"] == "hurts" or not _beats_full(findings, tested or effect):
        return KEEP
    return WITH_CARE if _harms(findings, effect) else REMOVE


def _beats_full(findings: Findings, effect: Row) -> bool:
    if findings.higher_is_better[findings.metric]:
        return effect["full_low"] is not None and effect["full_low"] > 0
    return effect["full_high"] is not None and effect["full_high"] < 0


def _harms(findings: Findings, effect: Row) -> list[str]:
    """The cells that a variant hurts, of the coarsest grains that show it, then other metrics."""
    cells = findings.hurt(effect["variant"], findings.metric)
    depth = cells[0]["grain"].count(", ") if cells else 0
    harms = [
        f"{cell['stratum']} ({_amount(findings, cell['delta'], cell, '+')}, n={cell['n']})"
        for cell in cells
        if cell["grain"].count(", ") == depth
    ]
    others = findings.rows("effects", variant=effect["variant"], verdict="hurts")
    return harms + [f"the metric {r['metric']}" for r in others if r["metric"] != findings.metric]


def _caveats(findings: Findings, effect: Row) -> list[str]:
    if effect["verdict"] is None:
        lacks = "three repeats" if findings.repeats < 3 else "higher_is_better for this metric"
        return [f"A verdict needs {lacks}."]
    sentences = []
    if effect["verdict"] != "hurts" and (harms := _harms(findings, effect)):
        sentences.append(f"It hurts {_some(harms)}.")
    if effect["verdict"] == "inconclusive":
        if effect["low"] > 0 or effect["high"] < 0:
            sentences.append("Among so many variants, that could be chance.")
        if effect["paired_p_adjusted"] < _ALPHA:
            sentences.append("More repeats may settle it.")
    return sentences


def _change(findings: Findings, effect: Row) -> str:
    """`raises accuracy by 1.2 points (95% CI 0.9 to 1.5)`, or the like where it is not clear."""
    metric, delta, low, high = (effect[name] for name in ("metric", "delta", "low", "high"))
    scale = findings.scale(metric)
    if effect["verdict"] not in ("helps", "hurts"):
        limits = estimate(delta, low, high, scale=scale, sign="+")[1]
        figures = _amount(findings, delta, effect, "+") + (f", 95% CI {limits}" if limits else "")
        change = "changes" if effect["verdict"] is None else "makes no clear difference to"
        return f"{change} {metric} ({figures})"
    if delta < 0:
        low, high = -high, -low
    limits = estimate(abs(delta), low, high, scale=scale)[1]
    change = "raises" if delta > 0 else "lowers"
    return f"{change} {metric} by {_amount(findings, abs(delta), effect)} (95% CI {limits})"


def _amount(findings: Findings, delta: float, effect: Row, sign: str = "") -> str:
    scale = findings.scale(effect["metric"])
    text = estimate(delta, effect["low"], effect["high"], scale=scale, sign=sign)[0]
    return text if scale == 1 else f"{text} points"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + more
