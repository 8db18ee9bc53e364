"""Opens a study's data, and finds its holdout, its versions and their rows."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from assay.ablation.settings import Settings, validated
from assay.ablation.steps import Steps
from assay.api.checks import prepare_checks
from assay.io.sources import POSITION, Csv, Postgres, Source, Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render
from assay.runtime.session import Session


class Plan:
    """A study's steps in a session. In each, `assay_row` is a row's position, from 0."""

    def __init__(
        self,
        session: Session,
        settings: Settings,
        folder: Path | None = None,
        opener: Callable[[Source], Table] | None = None,
        built: Mapping[str, pa.Table] | None = None,
    ) -> None:
        """Paths start from `folder`. `opener` opens a source in the session.

        `built` has steps that dbt computed, with positions as `assay_row`.
        """
        self.session, self.settings, self.folder = session, settings, folder
        self.is_built = built is not None
        kind = validated(settings)["ablation"]["holdout_kind"]
        opener = opener or partial(open_table, session)
        if settings.get("table") is None:
            raise AssayError("the study needs `table`, the path of its data.")
        self.source = settings["table"]
        self.evaluate = settings["ablation"].get("evaluate")
        self.table = opener(self._located(self.source))
        key = call("_columns", settings.get("key"), "", "key")
        self.key = [self.table.column(name) for name in key]
        self.study = self._prepared()
        self.study["column_types"] = self._types(self.table)
        self.title = f"Ablation of {self.table.files[0].name}" if self.table.files else "Ablation"
        self.remarks: list[str] = []
        """What a reader of the results should know about the data."""

        self.rows = self._numbered(self.table)
        self.n_rows = self._count(self.rows)
        given = {"table": self.table.sql, "rows": self.rows}
        self.holdout_source: Source = None
        self.holdout_table: Table | None = None
        if kind == "table":
            self.holdout_source = settings["ablation"]["holdout"].get("table")
            if self.holdout_source is None:
                raise AssayError("only dbt knows models and sources. Give the holdout `table`.")
            self.holdout_table = opener(self._located(self.holdout_source))
            self.study["holdout_types"] = self._types(self.holdout_table)
            given["holdout_rows"] = self._numbered(self.holdout_table, first=self.n_rows)
        for name, rows in (built or {}).items():
            given[name] = session.store(f"from {session.register(rows)}")
        self.steps = Steps(session, self.study, given)
        self.versions = self.steps["versions"]
        self.holdout = self.steps.get("holdout")
        self._try_changes()
        if self.holdout:
            self._count_twins()
            self._try_rollups()
        if self.holdout_table and self.study["checks"] and not self.is_built:
            self._try_checks_on(self.holdout_table)

    @property
    def ablation(self) -> dict[str, Any]:
        settings: dict[str, Any] = self.study["ablation"]
        return settings

    @cached_property
    def planned(self) -> dict[str, dict[str, Any]]:
        """The versions that need evaluating, by name."""
        rows = self.session.rows(f"from {self.versions} where evaluations > 0 order by place")
        return {row["version"]: row for row in rows}

    @cached_property
    def plan_id(self) -> str:
        return str(self.session.rows(f"from {self.steps['plan_id']}")[0]["plan_id"])

    @cached_property
    def notes(self) -> list[str]:
        left_out = self.session.rows(f"from {self.versions} where note is not null order by place")
        return [f"{row['version']} is left out: {row['note']}." for row in left_out]

    def _located(self, source: Source) -> Source:
        if isinstance(source, Mapping) and isinstance(source.get("path"), str):
            options = ["path", *Csv.__dataclass_fields__]
            call("_known_keys", source, list(dict.fromkeys(options)), "study", "table")
            return Csv(**{**source, "path": self._located(source["path"])})
        if isinstance(source, Mapping) and "address" in source:
            call("_known_keys", source, ["address", "table"], "study", "table", ["table"])
            return Postgres(**source)
        if self.folder and isinstance(source, str) and "://" not in source:
            return self.folder / Path(source).expanduser()
        return source

    def _prepared(self) -> dict[str, Any]:
        """The study as the macros take it, with its checks and columns held against the table."""
        settings = {**self.settings, "key": self.key}
        if self.is_built:
            return validated(settings) | {"is_built": True}
        checks = settings.get("checks") and prepare_checks(
            self.table, settings["checks"], "study", self.folder
        )
        study = validated(settings, checks)
        ablation = study["ablation"]
        for name in filter(ablation.get, ("target", "weight")):
            self.table.column(ablation[name])
        for variant in ablation["variants"]:
            self.table.require_numbers(*variant["numbers"])
            for check in variant["checks"]:
                if check not in study["checks"] and check["kind"] != "in_table":
                    prepare_checks(self.table, [check], variant["strategy"])
            if (change := variant["injection"] or variant["repair"]) and change["column"]:
                column = change["column"] = self.table.column(change["column"])
                if change["kind"] == "truncate" and self.table.columns[column] != "VARCHAR":
                    raise AssayError(
                        f"inject: truncate cuts text, and {column!r} holds"
                        f" {self.table.columns[column]}. Give a SQL expression as the kind."
                    )
        return study

    def _types(self, table: Table) -> dict[str, str]:
        return table.columns | ({} if self.key else {POSITION: "BIGINT"})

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

    def _count_twins(self) -> None:
        (row,) = self.session.rows(f"from {self.steps['twins']}")
        if row["twins"]:
            self.remarks.append(
                f"{row['twins']:,} of the {row['n']:,} scored rows equal a training row in every"
                " column but the key. If they are copies, a `unique` check keeps them on one side."
            )

    # These refuse now what would otherwise fail after hours of training.

    def _try_changes(self) -> None:
        """Run a user's SQL on every row that it could be asked to change."""
        steps, tried = self.steps, []
        for variant in self.ablation["variants"]:
            change = variant["injection"] or variant["repair"]
            if not change or not change["sql"] or change in tried:
                continue
            tried.append(change)
            training, flags, columns = steps["training"], steps["flags"], [change["column"]]
            if variant["repair"]:
                rows = steps.render(
                    "_repaired_rows", training, flags, training, flags, [variant], columns
                )
            else:
                invalid = f"(from {flags} where version = 'assay_invalid')"
                valid = f"({render('_part', steps['pool'], invalid, 'training')})"
                rows = steps.render("_injected_rows", training, valid, variant, 0, columns)
            try:
                self.session.arrow(rows)
            except AssayError as error:
                raise AssayError(
                    f"{variant['strategy']}: {change['sql']!r} must give one value of"
                    f" {change['column']!r} for each row that it changes. It fails: {error}"
                ) from None

    def _try_rollups(self) -> None:
        if self.ablation["slices"]:
            self.steps.render("_study_slice_rows", "scores", self.versions, self.holdout)
        if by := self.ablation["by"]:
            self.steps.render("_ablation_rollups", "scores", self.versions, self.holdout)
            self.steps.render("_ablation_worst_strata", "rollups")
            holdout = call("_typed", self.holdout, self.study, True)
            self.session.result(
                render("rollup", holdout, {"any": "true"}, by=by, strata=self.study["strata"])
            )

    def _try_checks_on(self, holdout: Table) -> None:
        """A holdout of its own may lack a column that only the checks need."""
        try:
            prepare_checks(holdout, self.settings["checks"], "study", self.folder)
        except AssayError as error:
            self.study["checks_holdout"] = False
            reason = str(error).removeprefix("study: ")
            self.remarks.append(f"The holdout is not checked: {reason}")
