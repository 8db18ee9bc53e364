"""A study's settings, in the form that the macros take."""

from collections.abc import Mapping
from typing import Any

from assay.io.sources import POSITION
from assay.runtime.errors import AssayError
from assay.runtime.macros import call

Settings = Mapping[str, Any]
"""A study as its file holds it, except that a table may be any source and the hook a function."""


def validated(settings: Settings, checks: object = None, dialect: str = "duckdb") -> dict[str, Any]:
    """The study with its defaults, and with names in place of what a macro cannot hold.

    `checks` are prepared ones, to use in place of the study's own.
    """
    if not isinstance(settings, Mapping) or not isinstance(settings.get("ablation"), Mapping):
        call("_study", settings)
        raise AssayError("the study has no `ablation`. Add one, or run `assay check` on it.")
    ablation = {
        **settings["ablation"],
        "evaluate": _described(settings["ablation"].get("evaluate")),
    }
    if isinstance(ablation.get("holdout"), Mapping) and "table" in ablation["holdout"]:
        ablation["holdout"] = {**ablation["holdout"], "table": "holdout"}
    if ablation.get("target") is None:
        ablation["target"] = getattr(settings["ablation"].get("evaluate"), "target", None)
    checks = checks or settings.get("checks")
    if checks is settings.get("checks") and isinstance(checks, list | tuple):
        checks = [with_table_named(check) for check in checks]
    key = settings.get("key") or POSITION
    plain = {**settings, "table": None, "key": key, "checks": checks, "ablation": ablation}
    study: dict[str, Any] = call("_study", plain, dialect=dialect)
    return study


def with_hooks_scoring(study: dict[str, Any], hook: object) -> dict[str, Any]:
    """The study, with the target and the metrics that its hook brings."""
    ablation = study["ablation"]
    target = getattr(hook, "target", None)
    if isinstance(target, str) and ablation["target"] not in (None, target):
        raise AssayError(
            f"the study's target is {ablation['target']!r}, but its hook predicts {target!r}."
            " Name one."
        )
    own = {
        "target": target if isinstance(target, str) else None,
        "positive": getattr(hook, "positive", None) if ablation["positive"] is None else None,
        "metric": None if ablation["metric"] else getattr(hook, "metric", None),
    }
    ablation = ablation | {name: value for name, value in own.items() if value is not None}
    if isinstance(metrics := getattr(hook, "metrics", None), list) and ablation["target"]:
        ablation["metrics"] = call("_study_metrics", metrics, study["place"])
    return study | {"ablation": ablation}


def _described(evaluate: object) -> object:
    """A macro reads the ready-made evaluator's target, and nothing of other hooks."""
    if isinstance(evaluate, Mapping) and isinstance(evaluate.get("sklearn"), Mapping):
        return {"sklearn": {"target": evaluate["sklearn"].get("target")}}
    return None


def with_table_named(check: object) -> object:
    if not isinstance(check, Mapping) or "in_table" not in check:
        return check
    lookup = check["in_table"] if isinstance(check["in_table"], Mapping) else {}
    columns = {name: lookup[name] for name in ("column", "columns") if name in lookup}
    return {**check, "in_table": {"table": "other", **columns}}
