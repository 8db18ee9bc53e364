"""Writes a study's decisions down as a recipe, which `assay.apply` carries out."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assay.ablation.plan import Plan
from assay.ablation.scoreboard import Scoreboard
from assay.ablation.settings import with_table_named
from assay.runtime.macros import call, render

FORMAT = 1
Check = dict[str, Any]


def written_checks(checks: Sequence[Mapping[str, Any]], folder: Path | None) -> list[Check]:
    """Checks as their user wrote them, but one for each column, and each with its name."""
    written = []
    for item in checks:
        parsed = call("_checks", [with_table_named(item)], "study")
        is_several = "columns" in item and parsed[0].get("column")
        for check in parsed:
            own = {"name": check["name"]} | ({"column": check["column"]} if is_several else {})
            dropped = {*own, "columns"} if is_several else own.keys()
            rest = {name: value for name, value in item.items() if name not in dropped}
            if "in_table" in rest:
                rest["in_table"] = _from_anywhere(rest["in_table"], folder)
            written.append(own | rest)
    return written


def learned_values(plan: Plan, board: Scoreboard) -> dict[str, object]:
    """The value of each chosen repair that learns one, by its variant's name."""
    if "fills" not in plan.steps:
        return {}
    decisions = board.session.arrow(f"from {board.steps['decisions']}")
    chosen = {row["variant"] for row in decisions.to_pylist() if row["action"] == "repair"}
    variants = {v["version"]: v for v in plan.ablation["variants"] if v["version"] in chosen}
    study = plan.study | {"ablation": plan.ablation | {"variants": list(variants.values())}}
    inputs = plan.steps["training"], plan.steps["flags"], plan.session.register(decisions)
    return {
        row["variant"]: typed_value(
            row["value"], plan.table.columns[variants[row["variant"]]["repair"]["column"]]
        )
        for row in plan.session.rows(render("_recipe_fills", *inputs, study))
    }


def typed_value(text: str | None, column_type: str) -> object:
    kind = call("_kind_of", column_type)
    if text is None or kind not in ("integer", "float", "decimal", "boolean"):
        return text
    if kind == "boolean":
        return text == "true"
    return int(text) if text.lstrip("-").isdigit() else float(text)


def recipe(
    study: Mapping[str, Any],
    key: list[str],
    checks: list[Check],
    decisions: list[dict[str, Any]],
    values: Mapping[str, object],
) -> dict[str, Any]:
    variants = {variant["version"]: variant for variant in study["ablation"]["variants"]}
    decided = {row["check_name"]: row for row in decisions}
    entries = []
    for check in checks:
        decision = decided[check["name"]]
        entry = {name: value for name, value in check.items() if name != "repair"}
        entry["action"] = decision["action"]
        if decision["action"] == "repair":
            entry |= _repair(
                variants[decision["variant"]]["repair"], values.get(decision["variant"])
            )
        entries.append(entry | {"reason": decision["reason"]})
    return {"format": FORMAT, "key": key, "target": study["ablation"]["target"], "checks": entries}


def _repair(repair: Mapping[str, Any], learned: object) -> dict[str, object]:
    if repair["learned"]:
        return (
            {"repair": "missing"}
            if learned is None
            else {"repair": repair["kind"], "value": learned}
        )
    written = {"value": {"value": repair["value"]}, "expr": {"expr": repair["sql"]}}
    return {"repair": written.get(repair["kind"], repair["kind"])}


def _from_anywhere(lookup: object, folder: Path | None) -> object:
    """A recipe is kept in another folder than its study, so a relative path would be lost."""
    if isinstance(lookup, Mapping):
        return {**lookup, "table": _from_anywhere(lookup.get("table"), folder)}
    if isinstance(lookup, str | os.PathLike) and (path := (folder or Path()) / lookup).exists():
        return str(path.absolute())
    return lookup
