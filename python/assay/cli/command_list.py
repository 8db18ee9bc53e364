"""The module of each command, imported only when it runs. Its function has the command's name."""

MODULES = {
    "check": "checks",
    "sample": "sampling",
    "split": "sampling",
    "folds": "sampling",
    "quotas": "sampling",
    "rollup": "rollups",
    "worst": "rollups",
    "compare": "comparisons",
    "calibration": "comparisons",
    "replicate-spread": "comparisons",
    "changed-items": "comparisons",
    "grade": "grading",
    "ablate": "ablation",
    "check-determinism": "ablation",
    "export": "ablation",
    "load-results": "ablation",
    "suggest": "suggest",
    "apply": "recipes",
    "performance": "performance",
    "weak-slices": "slices",
}
