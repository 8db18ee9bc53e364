"""Find out which data checks matter to your model, and for whom."""

from importlib import import_module
from typing import TYPE_CHECKING

from assay.errors import AssayError

if TYPE_CHECKING:
    from assay.ablation.design import Ablation, Matched, Stratified
    from assay.ablation.result import AblationResult
    from assay.checks import check, check_summary
    from assay.comparisons import calibration, changed_items, compare, replicate_spread
    from assay.cross_validation import cv
    from assay.evaluator import sklearn_evaluator
    from assay.grading import grade
    from assay.rollups import rollup, worst_stratum
    from assay.sampling import folds, quotas, sample, split
    from assay.sources import Csv

# Imported on first use, so that a command pays only for the modules it needs.
_MODULES = {
    "ablation.design": ["Ablation", "Matched", "Stratified"],
    "ablation.result": ["AblationResult"],
    "checks": ["check", "check_summary"],
    "comparisons": ["calibration", "changed_items", "compare", "replicate_spread"],
    "cross_validation": ["cv"],
    "evaluator": ["sklearn_evaluator"],
    "grading": ["grade"],
    "rollups": ["rollup", "worst_stratum"],
    "sampling": ["folds", "quotas", "sample", "split"],
    "sources": ["Csv"],
}

__all__ = [
    "Ablation",
    "AblationResult",
    "AssayError",
    "Csv",
    "Matched",
    "Stratified",
    "calibration",
    "changed_items",
    "check",
    "check_summary",
    "compare",
    "cv",
    "folds",
    "grade",
    "quotas",
    "replicate_spread",
    "rollup",
    "sample",
    "sklearn_evaluator",
    "split",
    "worst_stratum",
]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"assay.{module}"), name)
    raise AttributeError(f"module 'assay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
