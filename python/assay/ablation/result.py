"""What a study found: its tables, and the report made from them."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from assay.ablation.directions import directions
from assay.ablation.plan import Plan
from assay.io.formats import copy
from assay.io.outputs import whole_file, whole_folder
from assay.runtime.macros import call, literal, render
from assay.runtime.session import Relation, Session

if TYPE_CHECKING:
    from assay.reports.findings import Findings


class AblationResult:
    """Each table is a DuckDB relation, computed when it is first read."""

    metric: str
    """The primary metric, on which the report gives advice."""
    higher_is_better: dict[str, bool]
    """For each metric that gets verdicts."""
    notes: list[str]
    reused: int
    """How many evaluations came from the cache."""

    def __init__(
        self,
        plan: Plan,
        summaries: Mapping[str, pa.Table],
        scores: pa.Table,
        hook: object = None,
        reused: int = 0,
    ) -> None:
        # On one thread, sums are taken in one order, so the same scores give the same bits.
        self._session = session = Session(threads="1")
        self._inputs = list(plan.session.inputs)
        self._title = plan.title
        self._scores = session.store(
            "select version, repeat, cast(null as bigint) as fold, metric, assay_row, value,"
            f" cast(null as text) as label from {session.register(scores)} where value is not null"
        )
        self._versions = session.register(
            plan.session.arrow(f"from {plan.versions} order by place")
        )
        self._carried = {name: session.register(rows) for name, rows in summaries.items()}
        metrics = scores["metric"].unique().to_pylist()
        self.metric = plan.ablation["metric"] or getattr(hook, "metric", None) or metrics[0]
        self.higher_is_better = directions(session, plan.study, metrics, hook)
        higher = self.higher_is_better or plan.ablation["higher_is_better"]
        by = call("_holdout_strata", "", plan.study)["by"]
        self._study = plan.study | {
            "ablation": plan.ablation
            | {"metric": self.metric, "higher_is_better": higher, "by": by}
            | {"holdout_is_stored": True}
        }
        self.reused = reused
        self.notes = plan.notes + self._remarks(metrics, scores)

    @cached_property
    def plan(self) -> Relation:
        return self._session.result(render("_ablation_plan", self._versions))

    @cached_property
    def evaluations(self) -> Relation:
        """A score for each version, repeat and metric."""
        return self._scored("_ablation_evaluations", self._carried["holdout"])

    @cached_property
    def effects(self) -> Relation:
        """Each variant against its control, per metric, with the verdict."""
        return self._scored("_ablation_effects", self._carried["holdout"])

    @cached_property
    def stratum_effects(self) -> Relation:
        """The effects in each cell of `by`. Empty unless the hook scores each row."""
        return self._scored("_ablation_stratum_effects", self._carried["holdout"])

    @cached_property
    def rollups(self) -> Relation:
        """Each version's scores in each cell of `by`. Empty unless the hook scores each row."""
        return self._scored("_ablation_rollups", self._carried["holdout"])

    @cached_property
    def worst_strata(self) -> Relation:
        rollups = self._session.register(self.rollups)
        return self._session.result(render("_ablation_worst_strata", rollups, self._study))

    @cached_property
    def shapley(self) -> Relation | None:
        """Each check's share of the joint effect, if the study asked for it."""
        return (
            self._scored("_ablation_shapley", self._carried["holdout"])
            if self._study["ablation"]["shapley"]
            else None
        )

    @cached_property
    def checks(self) -> Relation | None:
        """The check summary of each `part`, training and holdout, if the study has checks."""
        name = self._carried.get("checks")
        return self._session.result(f"from {name}") if name else None

    def suggest_thresholds(self, tolerance: float) -> Relation:
        """`warn` and `error` shares for each injected check, from the harm that is tolerable."""
        failures = self._carried.get("failures")
        return self._scored(
            "_ablation_thresholds", self._carried["holdout"], failures, tolerance=tolerance
        )

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        with whole_file(Path(path), self._inputs) as scratch:
            scratch.write_text(self._page, encoding="utf-8")

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write every table as Parquet, and the report, into a folder."""
        with whole_folder(Path(folder), self._inputs, last="report.html") as scratch:
            for name, table in self.tables.items():
                source = self._session.register(table)
                copy(self._session, f"from {source}", scratch / f"{name}.parquet", "parquet")
            (scratch / "report.html").write_text(self._page, encoding="utf-8")

    @cached_property
    def tables(self) -> Mapping[str, Relation]:
        """All that the study has, by name."""
        names = ["plan", "evaluations", "effects", "stratum_effects", "rollups", "worst_strata"]
        tables = {name: getattr(self, name) for name in [*names, "shapley", "checks"]}
        if tolerance := self._study["ablation"]["tolerance"]:
            tables["thresholds"] = self.suggest_thresholds(tolerance)
        for name in self._carried.keys() & {"table_rollups", "table_worst_strata"}:
            tables[name] = self._session.result(f"from {self._carried[name]}")
        return {name: table for name, table in tables.items() if table is not None}

    def findings(self, *names: str) -> "Findings":
        """The tables with these names, by default all, as the reports take them."""
        from assay.reports.findings import Findings

        tables = {name: getattr(self, name) for name in names} or self.tables
        return Findings(
            {name: table.to_arrow_table().to_pylist() for name, table in tables.items()},
            self.metric,
            self.higher_is_better,
            self._study["ablation"]["repeats"],
            self.notes,
            self._title,
        )

    def __repr__(self) -> str:
        columns = "variant, metric, n_removed, delta, low, high, p_adjusted, verdict"
        return "\n".join([str(self.effects.select(columns)), *self.notes])

    def _repr_html_(self) -> str:
        from assay.reports.ablation import in_frame

        return in_frame(self._page)

    @cached_property
    def _page(self) -> str:
        from assay.reports.ablation import ablation_page

        return ablation_page(self.findings())

    def _scored(self, macro: str, *relations: object, **arguments: Any) -> Relation:
        return self._session.result(
            render(macro, self._scores, self._versions, *relations, self._study, **arguments)
        )

    def _remarks(self, metrics: list[str], scores: pa.Table) -> list[str]:
        remarks = []
        if self._study["ablation"]["repeats"] < 3:
            remarks.append("There are no verdicts: they need three repeats.")
        if others := [name for name in metrics if name not in self.higher_is_better]:
            remarks.append(
                f"There are no verdicts on {', '.join(others)}. To get them, give higher_is_better"
                " a mapping from each metric to true or false."
            )
        if scores["assay_row"].null_count and self._study["ablation"]["by"]:
            remarks.append("Nothing is rolled up by strata: that needs a score for each row.")
        elif not scores["assay_row"].null_count:
            (row,) = self._session.rows(
                f"select (select count(*) from {self._carried['holdout']}) - count(*) as n from"
                f" {self._scores} where version = 'full' and repeat = 0"
                f" and metric = {literal(self.metric)}"
            )
            if row["n"]:
                remarks.append(f"Holdout rows with no {self.metric} do not count ({row['n']:,}).")
        return remarks
