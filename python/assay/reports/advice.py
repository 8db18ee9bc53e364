"""Puts a study's decisions and verdicts into words. All of them were made in SQL."""

from typing import NamedTuple

from assay.reports.figures import count, figure
from assay.reports.findings import Findings, Row
from assay.reports.phrases import against_full, amount, change, deed, harms, side, some, tolerance

__all__ = ["Advice", "Findings", "advice"]

REMOVE = "Remove the rows"
REMOVE_WITH_CARE = "Remove with care"
REPAIR = "Repair the values"
REPAIR_WITH_CARE = "Repair with care"
KEEP = "Keep the rows"
IDLE = "Nothing to do"
GUARD = "Guard against it"
HELPS = "Removal helps"
HURTS = "Removal hurts"
MIXED = "Mixed"
NEGLIGIBLE = "Negligible"
UNCLEAR = "No clear effect"
UNTESTED = "No verdict"
TO_ACT_ON = (REMOVE, REMOVE_WITH_CARE, REPAIR, REPAIR_WITH_CARE)

_VERDICTS = {"helps": HELPS, "hurts": HURTS, "negligible": NEGLIGIBLE, None: UNTESTED}
_DEFAULT = "Leave the rows as they are."


class Advice(NamedTuple):
    subject: str
    """A check, a variant, or the name of a sweep or an injection."""
    action: str
    sentence: str
    effect: Row | None = None
    """The effect that it rests on."""


def advice(findings: Findings) -> list[Advice]:
    """One piece for each check, then for each other variant, sweep and injection."""
    return [*on_checks(findings), *on_others(findings)]


def on_checks(findings: Findings) -> list[Advice]:
    """The decision on each check. One that has none gets whatever was measured of it."""
    effects = [row for row in findings.effects(findings.metric) if _is_of_a_check(row)]
    pieces = []
    for check in dict.fromkeys([*findings.checks, *(row["check_name"] for row in effects)]):
        own = [row for row in effects if row["check_name"] == check]
        alone = [row for row in own if row["tested"] == row["variant"]]
        added = next((row for row in own if row["tested"] != row["variant"]), None)
        decision = findings.row("decisions", check_name=check)
        part = findings.row("shapley", check_name=check, metric=findings.metric)
        failures = findings.failures(check)

        if failures and not failures["failed"]:
            piece = Advice(check, IDLE, "No training row fails it.") if decision else None
        elif decision and any(row["variant"] == decision["variant"] for row in alone):
            piece = _and_beside_others(findings, _on_decision(findings, decision, alone), added)
        elif alone:
            piece = _and_beside_others(findings, _on_variant(findings, check, alone[0]), added)
        elif added:
            claim = f"On top of the other checks, removing its rows {change(findings, added)}."
            sentences = [claim, *_caveats(findings, added), *_harms(findings, added)]
            piece = Advice(check, _verdict(added), " ".join(sentences), added)
        elif part:
            piece = _on_shapley_value(findings, part)
        elif decision:
            piece = Advice(check, UNTESTED, f"{decision['reason']} {_DEFAULT}")
        else:
            piece = None
        pieces += [piece] if piece else []
    return pieces


def on_others(findings: Findings) -> list[Advice]:
    needed = {
        piece.subject
        for piece in on_checks(findings)
        if piece.action == HURTS or (piece.effect and _hurts_to_remove(piece.effect))
    }
    pieces = [
        _on_several(findings, effect, needed)
        for effect in findings.effects(findings.metric)
        if effect["series"] is None and not _is_of_a_check(effect)
    ]
    for series, points in findings.curves(findings.metric).items():
        on_curve = _on_injection if points[0]["n_corrupted"] else _on_sweep
        pieces.append(on_curve(findings, series, points))
    return pieces


def _is_of_a_check(effect: Row) -> bool:
    return effect["check_name"] is not None and effect["series"] is None


def _on_decision(findings: Findings, decision: Row, candidates: list[Row]) -> Advice:
    effect = next(row for row in candidates if row["variant"] == decision["variant"])
    sentences = _claims(findings, effect)
    if decision["action"] in ("remove", "repair"):
        action = _taken(findings, effect)
        sentences += _harms(findings, effect) + _ties(effect, candidates)
        sentences += [
            f"Removing the rows instead {change(findings, row)}."
            for row in candidates
            if row["n_removed"] and row["verdict"] == "hurts"
        ]
    elif decision["action"] == "keep":
        action = KEEP
        if effect["preference"]:
            sentences.append(decision["reason"])
        elif len(candidates) > 1:
            sentences.append(f"Each of its {len(candidates)} actions hurts or is negligible.")
        sentences += _harms(findings, effect)
    else:
        action = UNTESTED if effect["verdict"] is None else UNCLEAR
        sentences += [*_harms(findings, effect), _DEFAULT]
    return Advice(decision["check_name"], action, " ".join(sentences), effect)


def _and_beside_others(findings: Findings, piece: Advice, added: Row | None) -> Advice:
    if added and added["verdict"] == "redundant":
        more = "Removing its rows adds nothing clear to the other checks."
    elif added and added["verdict"] in ("helps", "hurts"):
        more = f"On top of the other checks, removing its rows {change(findings, added)}."
    else:
        return piece
    return piece._replace(sentence=f"{piece.sentence} {more}")


def _on_variant(findings: Findings, subject: str, effect: Row) -> Advice:
    """A finding and no order, since a removal that helps can include rows that should stay."""
    sentences = _claims(findings, effect) + _harms(findings, effect)
    return Advice(subject, _verdict(effect), " ".join(sentences), effect)


def _on_several(findings: Findings, effect: Row, needed: set[str]) -> Advice:
    """`needed` are the checks whose failing rows were shown to help."""
    piece = _on_variant(findings, effect["variant"], effect)
    asked = [row for row in findings.setting("variants") or () if row["version"] == piece.subject]
    among = [check["name"] for row in asked for check in row["checks"] if check["name"] in needed]
    if piece.action != HELPS or not among:
        return piece
    warning = f"But these include the rows that fail {some(among, ', ')}, which should stay."
    return piece._replace(action=MIXED, sentence=f"{piece.sentence} {warning}")


def _hurts_to_remove(effect: Row) -> bool:
    return bool(effect["n_removed"]) and effect["verdict"] == "hurts"


def _on_shapley_value(findings: Findings, part: Row) -> Advice:
    effect = {**part, "delta": part["value"]}
    direction = findings.higher_is_better.get(findings.metric)
    action = UNTESTED if direction is None or findings.repeats < 3 else UNCLEAR
    if action == UNCLEAR and side(effect):
        action = HELPS if (side(effect) > 0) == direction else HURTS
    sentence = (
        f"Removing its rows changes {findings.metric} by {amount(findings, effect)}, on average"
        " over the orders in which the checks could be applied."
    )
    return Advice(part["check_name"], action, sentence)


def _on_sweep(findings: Findings, series: str, points: list[Row]) -> Advice:
    for best in (point for point in points if point.get("preference") == 1):
        sentences = [f"The setting to use is {best['variant']}.", *_claims(findings, best)]
        sentences += _harms(findings, best) + _ties(best, points)
        return Advice(series, _taken(findings, best), " ".join(sentences), best)
    if all(point["verdict"] is None for point in points):
        return Advice(series, UNTESTED, " ".join(_caveats(findings, points[0])))
    helpful, harmful = (
        [point["variant"] for point in points if point["verdict"] == verdict]
        for verdict in ("helps", "hurts")
    )
    sentences = [f"Better than removing as many at random: {some(helpful)}."] if helpful else []
    sentences += [f"Harmful: {some(harmful)}."] if harmful else []
    if helpful and all(point.get("beats_full") is None for point in points):
        return Advice(series, HELPS, " ".join(sentences))
    sentences = ["No setting clearly beats both its control and the full table.", *sentences]
    return Advice(series, KEEP if harmful else UNCLEAR, " ".join([*sentences, _DEFAULT]))


def _on_injection(findings: Findings, series: str, points: list[Row]) -> Advice:
    point = next((point for point in points if point["verdict"] == "hurts"), points[-1])
    corrupting = f"Corrupting {count(point['n_corrupted'], 'row')} ({point['variant']})"
    sentences = [f"{corrupting} {change(findings, point)}.", *_caveats(findings, point)]
    sentences += _harms(findings, point)
    for row in findings.rows("thresholds", series=series, metric=findings.metric):
        limits = [f"{name}: {figure(row[name])}" for name in ("warn", "error") if row[name]]
        if limits:
            sentences.append(f"Suggested for {row['check_name']}: {', '.join(limits)}.")
        elif row["reason"]:
            sentences.append(f"No threshold is suggested: {row['reason'].rstrip('.')}.")
    action = {"hurts": GUARD, "helps": "It does no harm"}.get(point["verdict"], _verdict(point))
    return Advice(series, action, " ".join(sentences), point)


def _verdict(effect: Row) -> str:
    return _VERDICTS.get(effect["verdict"], UNCLEAR)


def _taken(findings: Findings, effect: Row) -> str:
    if effect.get("n_repaired"):
        return REPAIR_WITH_CARE if harms(findings, effect) else REPAIR
    return REMOVE_WITH_CARE if harms(findings, effect) else REMOVE


def _claims(findings: Findings, effect: Row) -> list[str]:
    """What a variant does to the score, and what limits that."""
    if effect.get("n_repaired"):
        setting = f"Setting {deed(findings, effect).removeprefix('set ')}"
        return [f"{setting} {change(findings, effect)}.", *_caveats(findings, effect)]
    against = "keeping them" if effect["control"] == "full" else "removing as many at random"
    removing = f"Removing {count(effect['n_removed'], 'row')}"
    sentences = [f"{removing} {change(findings, effect)}, compared with {against}."]
    sentences += _caveats(findings, effect)
    overall = against_full(effect)
    if effect["low"] == effect["high"] == 0 != overall["delta"]:
        sentences.append(
            "Its control scores exactly the same, as when it is matched on the column that picks"
            " the rows."
        )
    elif side(overall) == side(effect):
        return sentences
    sentences.append(f"Against the full table the change is {amount(findings, overall)}.")
    if effect["verdict"] == "helps" and effect.get("beats_full") is False:
        sentences.append("That is no clear gain, so it is not recommended.")
    return sentences


def _caveats(findings: Findings, effect: Row) -> list[str]:
    """These qualify the overall change, so they follow it directly."""
    sentences = []
    if effect["verdict"] in ("inconclusive", "redundant") and side(effect):
        sentences.append("Allowing for all that was tested, that could be chance.")
    if effect["verdict"] == "negligible" and (limit := tolerance(findings)):
        sentences.append(f"The tolerance is {limit}.")
    if effect.get("reason"):
        sentences.append(effect["reason"])
    elif effect["verdict"] is None:
        sentences.append("A verdict needs three repeats, and higher_is_better for this metric.")
    return sentences


def _harms(findings: Findings, effect: Row) -> list[str]:
    named = harms(findings, effect) if effect["verdict"] != "hurts" else []
    return [f"It hurts {some(named)}."] if named else []


def _ties(chosen: Row, rivals: list[Row]) -> list[str]:
    tied = [
        f"{row['variant']} (which removes {count(row['n_removed'], 'row')})"
        if row["n_removed"]
        else row["variant"]
        for row in rivals
        if row.get("preference") and row is not chosen
    ]
    return [f"It ties with {some(tied, ', ')}, and none loses fewer rows."] if tied else []
