"""The page of a study."""

from assay.reports import advice, evidence, overview
from assay.reports.findings import Findings
from assay.reports.pages import in_frame, page
from assay.reports.trends import trends

__all__ = ["ablation_page", "in_frame"]

_TONES = {
    **dict.fromkeys([advice.REMOVE, advice.REPAIR, advice.HELPS], "helps"),
    **dict.fromkeys([advice.REMOVE_WITH_CARE, advice.REPAIR_WITH_CARE, advice.MIXED], "mixed"),
    **dict.fromkeys([advice.GUARD, advice.HURTS], "hurts"),
}


def ablation_page(findings: Findings) -> str:
    """One self-contained HTML document: the advice first, then the evidence for it."""
    checks = advice.on_checks(findings)
    checks.sort(key=lambda piece: piece.action not in advice.TO_ACT_ON)
    pieces = checks + advice.on_others(findings)
    chosen = {p.effect["variant"] for p in pieces if p.effect and p.action in advice.TO_ACT_ON}
    # Notes on variants that were left out belong to the plan, and would crowd out the warnings.
    left_out = [note for note in findings.notes if " is left out: " in note]
    n_cells = len(findings.rows("stratum_effects"))
    return page(
        "ablation.html",
        title=findings.title,
        findings=findings,
        overview=overview,
        evidence=evidence,
        conclusions=overview.conclusions(findings, checks),
        notes=[note for note in findings.notes if note not in left_out],
        left_out=left_out,
        advice=[(piece, _TONES.get(piece.action, "plain")) for piece in pieces],
        chosen=chosen,
        cells_left_off=n_cells if n_cells > evidence.MOST_CELL_EFFECTS else 0,
        trends=trends(findings),
    )
