"""Find out which data checks matter to your model, and for whom."""

from importlib import import_module
from typing import TYPE_CHECKING

from assay.runtime.errors import AssayError

if TYPE_CHECKING:
    from assay.ablation.result import AblationResult
    from assay.ablation.study import Ablation, Matched, Stratified
    from assay.api.audit import audit
    from assay.api.checks import check, check_summary
    from assay.api.comparisons import calibration, changed_items, compare, replicate_spread
    from assay.api.cross_validation import cv
    from assay.api.grading import grade
    from assay.api.parts import parts
    from assay.api.performance import performance
    from assay.api.recipes import apply
    from assay.api.rollups import rollup, worst_stratum
    from assay.api.sampling import folds, quotas, sample, split
    from assay.api.slices import weak_slices
    from assay.api.suggest import suggest
    from assay.evaluator import sklearn_evaluator
    from assay.io.sources import Csv, Postgres, Workbook

# Imported on first use, so that a command pays only for the modules it needs.
_MODULES = {
    "ablation.study": ["Ablation", "Matched", "Stratified"],
    "ablation.result": ["AblationResult"],
    "api.checks": ["check", "check_summary"],
    "api.comparisons": ["calibration", "changed_items", "compare", "replicate_spread"],
    "api.cross_validation": ["cv"],
    "evaluator": ["sklearn_evaluator"],
    "api.grading": ["grade"],
    "api.suggest": ["suggest"],
    "api.recipes": ["apply"],
    "api.performance": ["performance"],
    "api.slices": ["weak_slices"],
    "api.parts": ["parts"],
    "api.audit": ["audit"],
    "api.rollups": ["rollup", "worst_stratum"],
    "api.sampling": ["folds", "quotas", "sample", "split"],
    "io.sources": ["Csv", "Postgres", "Workbook"],
}

__all__ = [
    "Ablation",
    "AblationResult",
    "AssayError",
    "Csv",
    "Matched",
    "Postgres",
    "Stratified",
    "Workbook",
    "apply",
    "audit",
    "calibration",
    "changed_items",
    "check",
    "check_summary",
    "compare",
    "cv",
    "folds",
    "grade",
    "parts",
    "performance",
    "quotas",
    "replicate_spread",
    "rollup",
    "sample",
    "sklearn_evaluator",
    "split",
    "suggest",
    "weak_slices",
    "worst_stratum",
]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"assay.{module}"), name)
    raise AttributeError(f"module 'assay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
