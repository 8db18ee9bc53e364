"""A study's scores, and the steps that follow from them. It outlives the study's data."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from assay.ablation.directions import directions
from assay.ablation.plan import Plan
from assay.ablation.scores import CLASS, PREDICTION, Scores
from assay.ablation.steps import Steps
from assay.ablation.tasks import Evaluation
from assay.runtime.macros import call, literal
from assay.runtime.session import Session

Scored = tuple[Evaluation, Scores, pa.Array | None]
"""An evaluation, its scores, and the `assay_row` of each row that they have."""

_SCHEMA = "version text, repeat bigint, fold bigint, metric text, assay_row bigint, value double"
_COLUMNS = [column.split()[0] for column in _SCHEMA.split(", ")] + ["label"]


class Scoreboard:
    def __init__(self, plan: Plan, study: dict[str, Any], hook: object = None) -> None:
        """`study` is the plan's, with what the hook adds. Only a hook brings directions."""
        # On one thread, sums are taken in one order, so the same scores give the same bits.
        self.session = Session(None, progress=False, **_within_limit_of(plan.session), threads="1")
        self.metrics: list[str] = []
        """The names of the results' metrics, in the order in which they came."""
        self.higher_is_better: dict[str, bool] = {}
        self._hook = hook
        stored = not study["ablation"]["slices"]
        self.study = study | {"ablation": study["ablation"] | {"holdout_is_stored": stored}}

        steps = plan.steps
        deciding = f"(select version from {plan.versions} where decides is not null)"
        queries = {
            "versions": f"from {plan.versions} order by place",
            "flags": f"select version, assay_row from {steps['flags']} where version in {deciding}",
        }
        holdout = plan.holdout or f"(from {plan.rows} limit 0)"
        narrow = call("_holdout_strata", holdout, study)["sql"]
        queries["holdout"] = narrow if stored else f"from {holdout}"
        if study["ablation"]["folds"]:
            queries["held_out"] = f"from {steps['held_out']}"
        # These may fail, which must not come after the training.
        for name in ("checks", "failures", "rollups", "worst_strata"):
            if name in steps and not plan.is_built:
                queries[name] = f"from {steps[name]}"
        self._given = {name: self.carry(plan.session.arrow(sql)) for name, sql in queries.items()}
        self._given["scores"] = self.session.store("select 1 as unused")
        self.session.execute(
            f"create or replace temp table {self._given['scores']} ({_SCHEMA}, label text)"
        )
        self.steps = Steps(self.session, self.study, self._given)

    @property
    def ablation(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.study["ablation"]
        return settings

    def carry(self, rows: pa.Table) -> str:
        return self.session.store(f"from {self.session.register(rows)}")

    def add(self, rows: pa.Table) -> None:
        """Take scores in the shape of the step `scores`."""
        self.session.execute(
            f"insert into {self._given['scores']} select {', '.join(_COLUMNS)}"
            f" from {self.session.register(rows)} where value is not null or label is not null"
        )
        if not self.metrics:
            self._learn_metrics(rows["metric"].unique().to_pylist())
        self.steps.forget("scores")

    def refuse_faulty(self, rows: pa.Table, *, aligned: bool) -> None:
        """Hold some evaluations' scores against each other and the holdout."""
        given = f"(select '' as plan_id, * from {self.session.register(rows)})"
        folds = self._given.get("held_out")
        inputs = given, self._given["versions"], None, self._given.get("holdout"), folds
        self.session.rows(self.steps.render("_score_faults", *inputs, aligned=aligned))

    def set_tolerance(self, share: float) -> None:
        """To a share of the full table's distance from a perfect score, which is 0 or 1."""
        metric = self.ablation["metric"]
        inputs = map(self.steps.get, ("scores", "versions", "holdout"))
        evaluations = self.steps.render("_ablation_evaluations", *inputs)
        (row,) = self.session.rows(
            f"select avg(value) as score from ({evaluations})"
            f" where version = 'full' and metric = {literal(metric)}"
        )
        if row["score"] is not None:
            perfect = (
                1 if self.higher_is_better.get(metric) and not metric.startswith("neg_") else 0
            )
            self.ablation["tolerance"] = float(f"{share * abs(perfect - row['score']):.2g}") or None

    def wanted(self, ignores_seed: bool) -> list[tuple[str, int, int | None]]:
        """The evaluations that could still change a verdict."""
        inputs = map(self.steps.get, ("scores", "versions", "holdout"))
        sql = self.steps.render("_ablation_wanted", *inputs, ignores_seed=ignores_seed)
        rows = self.session.rows(f"select version, repeat, fold from ({sql}) order by all")
        return [(row["version"], row["repeat"], row["fold"]) for row in rows]

    def chosen(self) -> list[dict[str, Any]]:
        """The variants whose actions are to be tried together, in order."""
        if "choices" not in self.steps:
            return []
        inputs = self.steps["choices"], self.steps["versions"]
        return self.session.rows(str(call("_chosen_variants", *inputs)))

    def keeps(self, trial: str, rows: pa.Table) -> bool:
        """Take a trial's scores, which change no variant's effect, and judge it."""
        names = "contrasts", "variant_effects", "stratum_effects", "slice_effects", "choices"
        settled = {name: self.steps[name] for name in names if name in self.steps}
        self.steps = Steps(self.session, self.study, self._given | settled)
        self.add(rows)
        sql = f"from {self.steps['trials']} where is_kept and version = {literal(trial)}"
        return bool(self.session.rows(sql))

    def _learn_metrics(self, given: list[str]) -> None:
        computed = [metric["name"] for metric in self.ablation["metrics"]]
        self.metrics = computed + [name for name in given if not computed or name != PREDICTION]
        primary = self.ablation["metric"] or self.metrics[0]
        self.metrics.sort(key=lambda name: name != primary)
        self.higher_is_better = directions(self.session, self.study, self.metrics, self._hook)
        stated = self.higher_is_better or self.ablation["higher_is_better"]
        self.ablation.update(metric=primary, higher_is_better=stated)


def long_form(scored: Iterable[Scored], predicts: bool) -> pa.Table:
    """Scores in the shape of the step `scores`. Evaluations share the buffers that they can."""
    zeros = cache(lambda n: pa.array(np.zeros(n, dtype=np.int8)))
    nulls = cache(pa.nulls)
    repeated = cache(lambda value, n: pa.repeat(pa.scalar(value, pa.int16()), n))

    def part(which: Evaluation, metric: str, rows: Any, value: Any, label: Any) -> pa.Table:
        n = len(rows)
        version, name = (
            pa.DictionaryArray.from_arrays(zeros(n), [text], safe=False)
            for text in (which.version, metric)
        )
        value = nulls(n, pa.float64()) if value is None else value
        label = nulls(n, pa.string()) if label is None else label
        numbers = repeated(which.repeat, n), repeated(which.fold, n)
        return pa.table([version, *numbers, name, rows, value, label], _COLUMNS)

    parts = []
    for which, scores, rows in scored:
        table = pa.table({}) if scores.rows is None else scores.rows
        columns: Mapping[str, Any] = dict(zip(table.column_names, table.columns, strict=True))
        for name in columns:
            if not predicts or name not in (PREDICTION, CLASS):
                parts.append(part(which, name, rows, columns[name], None))
            elif name == PREDICTION or PREDICTION not in columns:
                values = columns.get(PREDICTION), columns.get(CLASS)
                parts.append(part(which, PREDICTION, rows, *values))
        for name, number in scores.numbers.items():
            parts.append(part(which, name, nulls(1, pa.int64()), pa.array([number]), None))
    whole = pa.concat_tables(parts)
    # DuckDB pays for each chunk, so many small ones are joined.
    plain = pa.schema(f.with_type(getattr(f.type, "value_type", f.type)) for f in whole.schema)
    return whole.cast(plain).combine_chunks() if len(whole) < 2000 * len(parts) else whole


def _within_limit_of(session: Session) -> dict[str, str]:
    """A limit on memory is shared in thirds: the data's database, the scores', and the frames."""
    limit = session.settings.get("memory_limit")
    if limit is None:
        return {}
    (row,) = session.rows(f"select parse_formatted_bytes({literal(limit)}) // 3 as part")
    session.execute(f"set memory_limit = '{row['part']}B'")
    return {"memory_limit": f"{row['part']}B"}
