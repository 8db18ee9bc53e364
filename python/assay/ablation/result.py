"""What a study found: its tables, and the report and the recipe that are made from them."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from assay.ablation.plan import Plan
from assay.ablation.recipe import learned_values, recipe, written_checks
from assay.ablation.scoreboard import Scoreboard
from assay.io.formats import copy
from assay.io.notes import escaped
from assay.io.outputs import whole_file, whole_folder
from assay.runtime.macros import literal
from assay.runtime.session import Relation

if TYPE_CHECKING:
    from assay.reports.findings import Findings

RECIPE_HEADING = """What to do about each check. Edit it as you see fit, then run:
assay apply DATA --recipe recipe.yml --out FILE"""


class AblationResult:
    """Each table is a DuckDB relation, computed when it is first read."""

    metric: str
    """The primary metric, on which decisions are made."""
    higher_is_better: dict[str, bool]
    """For each metric that gets verdicts."""
    tolerance: float | None
    """The change in the primary metric that counts as negligible."""
    notes: list[str]
    reused: int
    """How many evaluations came from the cache."""
    trained: int
    """How many times the hook was called."""

    def __init__(
        self,
        plan: Plan,
        board: Scoreboard,
        notes: list[str] | None = None,
        reused: int = 0,
        trained: int = 0,
    ) -> None:
        self._board, self._session, self._steps = board, board.session, board.steps
        self._inputs = list(plan.session.inputs)
        self._title, self._key = plan.title, plan.key
        self._checks = written_checks(plan.settings.get("checks") or [], plan.folder)
        self._values = learned_values(plan, board)
        self.tolerance = board.ablation["tolerance"]
        self.metric, self.higher_is_better = board.ablation["metric"], board.higher_is_better
        self.reused, self.trained = reused, trained
        self.notes = [*plan.notes, *plan.remarks, *(notes or []), *self._remarks()]

    @cached_property
    def plan(self) -> Relation:
        """The versions of the training table."""
        versions = map(self._steps.get, ("versions", "final_versions"))
        listed = self._steps.render("_listed_versions", *versions)
        return self._session.result(self._steps.render("_ablation_plan", listed))

    @cached_property
    def evaluations(self) -> Relation:
        """A score for each version, repeat and metric."""
        return self._table("evaluations")

    @cached_property
    def effects(self) -> Relation:
        """Each variant against its control, per metric, with the verdict."""
        return self._table("effects")

    @cached_property
    def decisions(self) -> Relation | None:
        """What to do about each check, if the study tests checks one by one."""
        return self._optional("decisions")

    @cached_property
    def recommended(self) -> Relation | None:
        """What the decisions gain together over the full table. Empty if there is nothing to do."""
        return self._optional("recommended")

    @cached_property
    def stratum_effects(self) -> Relation:
        """The effects in each cell of `by`. Empty unless the hook scores each row."""
        return self._table("stratum_effects")

    @cached_property
    def slice_effects(self) -> Relation | None:
        """The effects in the slices that were found, if the study has `slices`."""
        return self._optional("slice_effects")

    @cached_property
    def rollups(self) -> Relation:
        """Each version's scores in each cell of `by`. Empty unless the hook scores each row."""
        return self._table("score_rollups")

    @cached_property
    def worst_strata(self) -> Relation:
        """Those cells, with the worst of each version, metric and grain marked."""
        cells = self._steps["score_rollups"]
        return self._session.result(self._steps.render("_ablation_worst_strata", cells))

    @cached_property
    def shapley(self) -> Relation | None:
        """Each check's share of the joint effect, if the study asked for it."""
        return self._optional("shapley")

    @cached_property
    def checks(self) -> Relation | None:
        """The check summary of each `part`, training and holdout, if the study has checks."""
        return self._optional("checks")

    @cached_property
    def recipe(self) -> dict[str, Any] | None:
        """The decisions with their checks and learned values, for `assay.apply`."""
        if self._checks and "decisions" not in self._steps:
            return None
        decisions = self._session.rows(f"from {self._steps['decisions']}") if self._checks else []
        return recipe(self._board.study, self._key, self._checks, decisions, self._values)

    def suggest_thresholds(self, tolerance: float) -> Relation:
        """`warn` and `error` shares for each injected check, from the harm that is tolerable."""
        return self._session.result(self._steps.sql("thresholds", tolerance=tolerance))

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        with whole_file(Path(path), self._inputs) as scratch:
            scratch.write_text(self._page, encoding="utf-8")

    def write(self, folder: str | os.PathLike[str], files: Mapping[str, Any] | None = None) -> None:
        """Write every table as Parquet, the recipe and the report into a folder.

        `files` has further texts or Arrow tables, by the names of their files.
        """
        from assay.io.yaml_files import to_yaml

        contents: dict[str, Any] = {f"{name}.parquet": rows for name, rows in self.tables.items()}
        contents |= {**(files or {}), "report.html": self._page}
        if self.recipe is not None and (self._checks or files):
            contents["recipe.yml"] = to_yaml(_writable(self.recipe), RECIPE_HEADING)
        with whole_folder(Path(folder), self._inputs, last="report.html") as scratch:
            for name, content in contents.items():
                if isinstance(content, str):
                    (scratch / name).write_text(content, encoding="utf-8")
                else:
                    source = self._session.register(content)
                    copy(self._session, f"from {source}", scratch / name, "parquet")

    @cached_property
    def tables(self) -> Mapping[str, Relation]:
        """All that the study has, by name."""
        names = ["plan", "evaluations", "effects", "stratum_effects", "rollups", "worst_strata"]
        names += ["shapley", "checks", "decisions", "recommended", "slice_effects"]
        tables = {name: getattr(self, name) for name in names}
        tables["thresholds"] = self._optional("thresholds")
        for name in ("rollups", "worst_strata"):
            tables[f"table_{name}"] = self._optional(name)
        return {name: table for name, table in tables.items() if table is not None}

    def findings(self, *names: str) -> "Findings":
        """The tables with these names, by default all, as the reports take them."""
        from assay.reports.findings import Findings

        tables = {name: getattr(self, name) for name in names} or self.tables
        return Findings(
            {name: t.to_arrow_table().to_pylist() for name, t in tables.items() if t is not None},
            self.metric,
            self.higher_is_better,
            self._board.ablation["repeats"],
            self.notes,
            self._title,
            self._board.study,
            self._values,
        )

    def __repr__(self) -> str:
        from assay.reports.advice import on_checks
        from assay.reports.overview import conclusions

        columns = "variant, metric, n_removed, delta, low, high, p_adjusted, verdict"
        table = self.effects.select(columns)
        if self.decisions is None:
            return "\n".join([str(table), *self.notes])
        if self._board.ablation["repairs"]:
            table = self.decisions.select("check_name, action, variant, delta, low, high")
        findings = self.findings()
        answers = conclusions(findings, on_checks(findings))
        lines = [*(f"{heading}: {text}" for heading, text in answers.items()), *self.notes]
        return "\n".join([str(table), *map(escaped, lines)])

    def _repr_html_(self) -> str:
        from assay.reports.ablation import in_frame

        return in_frame(self._page)

    @cached_property
    def _page(self) -> str:
        from assay.reports.ablation import ablation_page

        return ablation_page(self.findings())

    def _table(self, step: str) -> Relation:
        return self._session.result(f"from {self._steps[step]}")

    def _optional(self, step: str) -> Relation | None:
        return self._table(step) if step in self._steps else None

    def _remarks(self) -> list[str]:
        ablation, remarks = self._board.ablation, []
        if ablation["repeats"] < 3:
            remarks.append("There are no verdicts: they need three repeats.")
        if others := [name for name in self._board.metrics if name not in self.higher_is_better]:
            remarks.append(
                f"There are no verdicts on {', '.join(others)}, since nothing says which way is"
                " better. Give higher_is_better: true or false, or a mapping by metric."
            )
        predicted = self.metric in [metric["name"] for metric in ablation["metrics"]]
        (row,) = self._session.rows(
            f"select count(assay_row) as any, count(assay_row) filter (metric ="
            f" {literal('prediction' if predicted else self.metric)}) as own,"
            f" (select count(*) from {self._steps['holdout']}) as held"
            f" from {self._steps['scores']} where version = 'full' and repeat = 0"
        )
        if not row["any"] and (ablation["by"] or ablation["slices"]):
            remarks.append("Nothing is rolled up by strata: that needs a score for each row.")
        elif 0 < row["own"] < row["held"]:
            unscored = row["held"] - row["own"]
            remarks.append(f"Holdout rows with no {self.metric} do not count ({unscored:,}).")
        return remarks


def _writable(recipe: dict[str, Any]) -> dict[str, Any]:
    """A table in memory has no name that a file could give."""

    def named(lookup: object) -> object:
        if isinstance(lookup, Mapping):
            return {**lookup, "table": named(lookup["table"])}
        return lookup if isinstance(lookup, str) else "NAME THE FILE OF THIS TABLE"

    checks = [
        check | {"in_table": named(check["in_table"])} if "in_table" in check else check
        for check in recipe["checks"]
    ]
    return recipe | {"checks": checks}
