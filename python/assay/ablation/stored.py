"""A study's findings and its recipe, from the tables that dbt or `--out` stored."""

from functools import cached_property
from typing import Any

import yaml

from assay.ablation.directions import directions
from assay.ablation.recipe import recipe, typed_value, written_checks
from assay.ablation.warehouse import Readers, Rows, one_study
from assay.reports.findings import Findings
from assay.runtime.errors import AssayError
from assay.runtime.macros import call
from assay.runtime.session import Session

_SAME_NAME = (
    "plan evaluations effects stratum_effects slice_effects shapley thresholds checks decisions"
    " recommended history fills studies tests"
)
_IN_DBT = {name: f"assay_{name}" for name in _SAME_NAME.split()} | {
    "rollups": "assay_score_rollups",
    "worst_strata": "assay_score_worst_strata",
    "table_rollups": "assay_rollups",
    "table_worst_strata": "assay_worst_strata",
}
"""The model that holds each of a result's tables."""


class StoredStudy:
    def __init__(self, session: Session, readers: Readers, name: str | None) -> None:
        """`name` picks one of the studies in dbt's tables."""
        is_from_dbt = not readers.keys().isdisjoint(_IN_DBT.values())
        found = {
            table: read()
            for table, model in _IN_DBT.items()
            if (read := readers.get(model if is_from_dbt else table))
        }
        names = [row["study"] for rows in found.values() for row in rows if "study" in row]
        if not any(found.get(table) for table in ("plan", "checks", "history")):
            raise AssayError(
                "found no results: neither assay_plan nor assay_checks, nor what --out writes."
            )
        self._session = session
        self.name = one_study(map(str, names), name) if names else None
        self.tables = {
            table: [row for row in rows if str(row.get("study", self.name)) == str(self.name)]
            for table, rows in found.items()
        }
        self._refuse_mixed_builds()

    def findings(self, metric: str | None = None) -> Findings:
        tables = {name: rows for name, rows in self.tables.items() if rows}
        tables["checks"] = [row for row in self._rows("checks") if row["grain"] == "overall"]
        tables["history"] = sorted(self._rows("history"), key=lambda row: str(row["built_at"]))

        metrics = list(dict.fromkeys(row["metric"] for row in self._rows("effects")))
        notes = [
            f"The test {test['test_name']} is left out. {test['reason']}"
            for test in self._rows("tests")
            if test["status"] == "left out"
        ]
        stated = self._stated_metric()
        if metric is not None:
            call("_one_of", metric, metrics, "", "--metric")
        elif stated is None and len(metrics) > 1:
            notes.append(f"The advice is for {metrics[0]}. Choose another metric with --metric.")
        study = self._study or {}
        if metric not in (None, stated):
            # The decisions and the tolerance are about another metric.
            undecided = dict.fromkeys(["action", "delta", "low", "high"])
            tables |= {"decisions": [], "recommended": []}
            tables["history"] = [row | undecided for row in tables["history"]]
            study = study and study | {"ablation": study["ablation"] | {"tolerance": None}}
        if self._rows("plan") and not self._rows("evaluations"):
            notes.append("The study has a plan, but no scores.")
        return Findings(
            tables,
            metric or stated or next(iter(metrics), ""),
            self._directions(metrics),
            max((row["repeat"] + 1 for row in self._rows("evaluations")), default=0),
            notes,
            f"Study {self.name}" if self.name else "Ablation",
            study,
            self._fills,
        )

    def recipe(self) -> dict[str, Any]:
        if not self._study or not self._rows("decisions"):
            raise AssayError(
                "a recipe needs the study's rows in assay_studies and assay_decisions."
            )
        study, decisions = self._study, self._rows("decisions")
        acted = {row["check_name"] for row in decisions if row["action"] in ("remove", "repair")}
        checks = []
        for check in written_checks(self._settings["checks"], None):
            test = check.pop("dbt_test", {})
            if not ("in_table" in check or test.get("parent") or test.get("upstream")):
                checks.append(check)
            elif check["name"] in acted:
                raise AssayError(
                    f"there can be no recipe: {check['name']} is to be acted on, and it reads"
                    " another table of the warehouse. Act on it in dbt."
                )
        for row in decisions:
            is_learned = row["action"] == "repair" and self._repairs[row["variant"]]["learned"]
            if is_learned and row["variant"] not in self._fills:
                raise AssayError(f"a recipe needs assay_fills, for the value of {row['variant']}.")
        return recipe(study, study["key"], checks, decisions, self._fills)

    def _rows(self, table: str) -> Rows:
        return self.tables.get(table, [])

    @cached_property
    def _settings(self) -> Any:
        return next((yaml.safe_load(row["settings"]) for row in self._rows("studies")), None)

    @cached_property
    def _study(self) -> Any:
        return self._settings and call("_study", self._settings, self.name)

    @cached_property
    def _repairs(self) -> dict[str, Any]:
        return {v["version"]: v["repair"] for v in self._study["ablation"]["variants"]}

    @cached_property
    def _fills(self) -> dict[str, object]:
        """The value that each repair has learned, in the type of its column."""
        if not self._study:
            return {}
        types = yaml.safe_load(self._rows("studies")[0]["column_types"])
        return {
            row["variant"]: typed_value(
                None if row["value"] is None else str(row["value"]),
                types[self._repairs[row["variant"]]["column"]],
            )
            for row in self._rows("fills")
        }

    def _stated_metric(self) -> str | None:
        """The study's own, or else the one on which its decisions or its thresholds rest."""
        if self._study and (metric := call("_primary_metric", self._study)):
            return str(metric)
        decided = {
            (row["variant"], row["delta"]) for row in self._rows("decisions") if row["delta"]
        }
        used = [
            row
            for row in self._rows("effects")
            if (row["variant"], row["delta_vs_full"]) in decided
        ]
        return next((row["metric"] for row in used + self._rows("thresholds")), None)

    def _directions(self, metrics: list[str]) -> dict[str, bool]:
        """Where the study is not at hand, a verdict shows which way is better."""
        study = self._study or {"ablation": {"higher_is_better": None, "metrics": []}}
        shown = {
            row["metric"]: (row["delta"] > 0) == (row["verdict"] == "helps")
            for row in self._rows("stratum_effects") + self._rows("effects")
            if row["verdict"] in ("helps", "hurts")
        }
        return directions(self._session, study, metrics) | shown if metrics else {}

    def _refuse_mixed_builds(self) -> None:
        plan, effects = (
            max((str(row.get("built_at") or "") for row in self._rows(table)), default="")
            for table in ("plan", "effects")
        )
        if effects and effects < plan:
            raise AssayError(
                f"the plan was built at {plan}, but the effects earlier, at {effects}."
                " Finish the build with `dbt build --select assay_scores+`."
            )
