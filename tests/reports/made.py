"""Findings written by hand, for wording that would take a long study to reach."""

from assay.reports.findings import Findings


def variant(name="c", **given):
    """A row that serves both as the plan's and as the effect's: a removal that clearly helps."""
    return {
        "version": name,
        "variant": name,
        "tested": name,
        "kind": "variant",
        "description": "without the rows that fail c",
        "check_name": "c",
        "series": None,
        "setting": None,
        "same_as": None,
        "evaluations": 5,
        "share_removed": 0.1,
        "n_removed": 1200,
        "n_corrupted": 0,
        "n_repaired": 0,
        "control": "control_1200",
        "metric": "score",
        "mean": 12,
        "verdict": "helps",
        "delta": 2,
        "low": 1,
        "high": 3,
        "p_adjusted": 0.001,
        "delta_vs_full": 2,
        "full_low": 0.5,
        "full_high": 3.5,
        "beats_full": True,
        "preference": 1,
        "settled_by": None,
        "needed": None,
        "reason": None,
    } | given


def cell(stratum, delta, of="c", verdict="hurts"):
    grain = ", ".join(part.split("=")[0] for part in stratum.split(", "))
    place = {"grain": grain, "stratum": stratum, "n": 50}
    return variant(of, delta=delta, low=delta - 1, high=delta + 1, verdict=verdict) | place


def findings(*variants, action=None, reason="", study=None, notes=(), **tables):
    """`action` is the decision on the check c, which rests on the first variant."""
    if action:
        decision = {"check_name": "c", "action": action, "variant": variants[0]["variant"]}
        tables["decisions"] = [decision | {"reason": reason}]
    tables = {
        "plan": list({row["version"]: row for row in variants}.values()),
        "effects": variants,
        "evaluations": [{"version": "full", "metric": "score", "value": 10}],
    } | tables
    return Findings(tables, "score", {"score": True}, 5, notes, study=study or {})
