"""The page of an ablation."""

from assay.reports.advice import GUARD, KEEP, REMOVE, REMOVE_WITH_CARE, advice
from assay.reports.findings import Findings
from assay.reports.pages import in_frame, page

__all__ = ["ablation_page", "in_frame"]

_TONES = {REMOVE: "helps", REMOVE_WITH_CARE: "mixed", KEEP: "hurts", GUARD: "hurts"}


def ablation_page(findings: Findings) -> str:
    """One self-contained HTML document: the advice first, then the evidence for it."""
    pieces = [(piece, _TONES.get(piece.action, "plain")) for piece in advice(findings)]
    return page("ablation.html", title=findings.title, findings=findings, advice=pieces)
