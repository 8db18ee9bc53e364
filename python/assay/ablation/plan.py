"""Lays a study out over its data: the holdout, the versions, and the rows that each one changes."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from assay.api.checks import prepare_checks
from assay.io.sources import POSITION, Csv, Source, Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render
from assay.runtime.session import Session

Settings = Mapping[str, Any]
"""A study as its file holds it, except that a table may be any source and the hook a function."""


class Plan:
    """Names of relations in a session. In each, `assay_row` is a row's position, from 0."""

    def __init__(
        self,
        session: Session,
        settings: Settings,
        folder: Path | None = None,
        opener: Callable[[Source], Table] | None = None,
    ) -> None:
        """Paths start from `folder`. `opener` opens a source in the session."""
        self.session = session
        self.folder = folder
        ablation = validated(settings)["ablation"]
        opener = opener or partial(open_table, session)
        if settings.get("table") is None:
            raise AssayError("the study needs `table`, the path of its data.")
        self.source = settings["table"]
        self.evaluate = settings["ablation"].get("evaluate")
        self._given_checks = settings.get("checks")
        self.table = opener(self._located(self.source))
        self.key = [
            self.table.column(name) for name in call("_columns", settings.get("key"), "", "key")
        ]
        self.study = self._prepared(settings)
        self.rows = self.training = self._numbered(self.table)
        self.n_rows = self._count(self.rows)

        self.holdout: str | None = None
        self.holdout_source: Source = None
        self.holdout_table: Table | None = None
        if ablation["holdout"] and "share" in ablation["holdout"]:
            held = session.store(render("_held_out", self.rows, self.study))
            self.training = f"({render('_part', self.rows, held, 'training')})"
            self.holdout = f"({render('_part', self.rows, held, 'holdout')})"
        elif ablation["holdout"]:
            self.holdout_source = settings["ablation"]["holdout"].get("table")
            if self.holdout_source is None:
                raise AssayError("only dbt knows models and sources. Give the holdout `table`.")
            self.holdout_table = opener(self._located(self.holdout_source))
            self.holdout = self._numbered(self.holdout_table, first=self.n_rows)

        self.pool = session.store(render("_ablation_pool", self.training, self.study, self.holdout))
        self.flags = session.store(render("_ablation_flags", self.training, self.study))
        self.versions = session.store(self.render("_ablation_versions", self.pool, self.flags))
        self._try_injections()
        self._table_rollups = self._roll_up_table()
        if self.holdout:
            self._try_rollups()

    @property
    def ablation(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.study["ablation"]
        return settings

    def render(self, macro: str, *relations: object, **arguments: Any) -> str:
        return render(macro, *relations, self.study, **arguments)

    def draws(self, repeats: range) -> str:
        return self.render("_ablation_draws", self.pool, self.flags, self.versions, repeats=repeats)

    @cached_property
    def planned(self) -> list[dict[str, Any]]:
        """The versions that need evaluating."""
        return self.session.rows(f"from {self.versions} where evaluations > 0 order by place")

    @cached_property
    def plan_id(self) -> str:
        sql = self.render("_plan_id", self.training, self.holdout, self.versions)
        return str(self.session.rows(sql)[0]["plan_id"])

    @cached_property
    def notes(self) -> list[str]:
        left_out = self.session.rows(f"from {self.versions} where note is not null order by place")
        return [f"{row['version']} is left out: {row['note']}." for row in left_out]

    @property
    def title(self) -> str:
        return f"Ablation of {self.table.files[0].name}" if self.table.files else "Ablation"

    def summaries(self) -> dict[str, pa.Table]:
        """All that a result needs of the data, which it outlives."""
        empty = f"(from {self.rows} limit 0)"
        queries = {"holdout": call("_holdout_strata", self.holdout or empty, self.study)["sql"]}
        if checks := self.study["checks"]:
            parts = {"training": self.training, "holdout": self.holdout}
            queries["checks"] = " union all ".join(
                f"(select '{part}' as part, * from"
                f" ({render('check_summary', rows, checks, key=self.study['key'])}))"
                for part, rows in parts.items()
                if rows and (part == "training" or self._holdout_takes_checks())
            )
        if self.ablation["injects"]:
            columns = list(self.session.columns(f"from {self.rows}"))
            queries["failures"] = self.render(
                "_injected_failures", self.training, f"({self.draws(range(1))})", columns=columns
            )
        queries |= self._table_rollups
        return {name: self.session.arrow(sql) for name, sql in queries.items()}

    def _holdout_takes_checks(self) -> bool:
        """A holdout of its own may lack a column that only the checks need."""
        try:
            if self.holdout_table:
                prepare_checks(self.holdout_table, self._given_checks, "study", self.folder)
        except AssayError as error:
            self.notes.append(f"The holdout is not checked: {str(error).removeprefix('study: ')}")
            return False
        return True

    def _roll_up_table(self) -> dict[str, str]:
        """The study's `rollup`, of the table's own columns."""
        rollup = self.study["rollup"]
        if rollup is None:
            return {}
        cells = self.session.store(render("_table_rollup", self.table.sql, self.study))
        return {
            "table_rollups": f"from {cells}",
            "table_worst_strata": render("_table_worst_strata", cells, self.study),
        }

    def _located(self, source: Source) -> Source:
        if isinstance(source, Mapping) and isinstance(source.get("path"), str):
            options = ["path", *Csv.__dataclass_fields__]
            call("_known_keys", source, list(dict.fromkeys(options)), "study", "table")
            return Csv(**{**source, "path": self._located(source["path"])})
        if self.folder and isinstance(source, str):
            return self.folder / Path(source).expanduser()
        return source

    def _prepared(self, settings: Settings) -> dict[str, Any]:
        """The study as the macros take it, with its checks and columns held against the table."""
        checks = settings.get("checks") and prepare_checks(
            self.table, settings["checks"], "study", self.folder
        )
        study = validated({**settings, "key": self.key}, checks)
        for variant in study["ablation"]["variants"]:
            if variant.get("score"):
                self.table.require_numbers(variant["score"])
            if variant["strategy"] == "sweep_check" and variant["checks"][0]["kind"] != "in_table":
                prepare_checks(self.table, variant["checks"], "sweep_check")
            if variant["injection"] and variant["injection"]["column"]:
                self._prepare_injection(variant["injection"])
        return study

    def _prepare_injection(self, injection: dict[str, str]) -> None:
        column = injection["column"] = self.table.column(injection["column"])
        if injection["kind"] == "truncate" and self.table.columns[column] != "VARCHAR":
            raise AssayError(
                f"inject: truncate cuts text, and {column!r} holds {self.table.columns[column]}."
                " Give a SQL expression as the kind."
            )

    def _try_injections(self) -> None:
        """Refuse SQL that fails on any row that could be drawn, and not after hours of training."""
        expressions = {
            (injection["sql"], injection["column"]): variant["version"]
            for variant in self.ablation["variants"]
            if (injection := variant["injection"]) and injection["sql"]
        }
        invalid = f"(from {self.flags} where version = 'assay_invalid')"
        valid = f"({render('_part', self.pool, invalid, 'training')})"
        for (sql, column), version in expressions.items():
            changed = render(
                "_changed_rows", self.training, valid, self.study, version, 0, ["assay_row", column]
            )
            fault = f"inject: {sql!r} must give one value of {column!r} for each valid row."
            try:
                n_changed = len(self.session.arrow(changed))
            except AssayError as error:
                raise AssayError(f"{fault} It fails: {error}") from None
            if n_changed != self._count(self.pool):
                raise AssayError(f"{fault} It changes the number of rows.")

    def _numbered(self, table: Table, first: int = 0) -> str:
        for column in table.columns:
            if column.lower().startswith("assay_"):
                raise AssayError(f"an ablation keeps names like {column!r} for itself. Rename it.")
        key = ", ".join(identifier(table.column(name)) for name in self.key)
        if table.positioned:
            position = f"{POSITION} + {first}"
            return (
                f"(select * replace ({position} as {POSITION}), {position} as assay_row"
                f" from {table.positioned})"
            )
        if not key:
            raise AssayError("a database table has no order of rows, so the study needs `key`.")
        return self.session.store(
            f"select *, row_number() over (order by {key}) - 1 + {first} as assay_row"
            f" from {table.sql} order by assay_row"
        )

    def _count(self, relation: str) -> int:
        return int(self.session.rows(f"select count(*) as n from {relation}")[0]["n"])

    def _try_rollups(self) -> None:
        """Refuse a stratum that is unknown or undeclared now, and not after hours of training."""
        if by := self.ablation["by"]:
            self.render("_ablation_rollups", "scores", self.versions, self.holdout)
            self.render("_ablation_worst_strata", "rollups")
            self.session.result(
                render("rollup", self.holdout, {"any": "true"}, by=by, strata=self.study["strata"])
            )


def validated(settings: Settings, checks: object = None) -> dict[str, Any]:
    """The study with its defaults, and with names in place of what a macro cannot hold.

    `checks` are prepared ones, to use in place of the study's own.
    """
    if not isinstance(settings, Mapping) or not isinstance(settings.get("ablation"), Mapping):
        call("_study", settings)
        raise AssayError("the study has no `ablation`. Add one, or run `assay check` on it.")
    ablation = {**settings["ablation"], "evaluate": None}
    if isinstance(ablation.get("holdout"), Mapping) and "table" in ablation["holdout"]:
        ablation["holdout"] = {**ablation["holdout"], "table": "holdout"}
    checks = checks or settings.get("checks")
    if checks is settings.get("checks") and isinstance(checks, list | tuple):
        checks = [
            {**check, "in_table": "other"}
            if isinstance(check, Mapping) and "in_table" in check
            else check
            for check in checks
        ]
    key = settings.get("key") or POSITION
    study: dict[str, Any] = call(
        "_study", {**settings, "table": None, "key": key, "checks": checks, "ablation": ablation}
    )
    return study
