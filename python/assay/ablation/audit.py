"""Makes a whole study from a table and a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from assay.ablation.recipe import Check, written_checks
from assay.api.checks import prepare_checks
from assay.api.suggest import suggested_checks
from assay.io.sources import POSITION, Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render

MOST_CHECKS = 20
MOST_ROWS = 100_000
"""A larger table is studied on a sample of this size."""
_MOST_ROWS_FOR_FOLDS = 20_000
_FEWEST_ROWS = 50
_MOST_CLASSES = 100
_PROBED_ROWS = 5_000
_GIVES_AWAY = 0.9
_RARE = 0.05

Names = str | Sequence[str] | None


@dataclass
class Audit:
    """A study's settings but for its `table`, and what its reader should know of them."""

    title: str
    table: Table
    """The rows to study."""
    is_sample: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def design(
    table: Table,
    target: str,
    key: Names = None,
    features: Names = None,
    estimator: Any = None,
    metric: str | None = None,
    checks: Sequence[Mapping[str, Any]] | None = None,
    *,
    folder: Path | None = None,
    group: Names = None,
    order_by: str | None = None,
    seed: int = 0,
    **ablation: Any,
) -> Audit:
    """Paths in `checks` start from `folder`. `ablation` replaces the audit's own settings."""
    target = table.column(call("_name", target, "audit", "target"))
    key, group = _columns(table, key, "key"), _columns(table, group, "group")
    if target in key:
        raise AssayError(f"audit: {target!r} is both the target and in the key. Name another key.")
    if not key and not table.positioned:
        raise AssayError("audit: a database table has no order of rows, so it needs `key`.")
    if (group or order_by) and (bool(group) == bool(order_by) or ablation.get("holdout")):
        raise AssayError("audit: give only one of group, order_by and holdout.")
    if metric is not None:
        call("_name", metric, "audit", "metric")
    if checks is not None:
        prepare_checks(table, checks, "audit", folder)
        checks = written_checks(checks, folder)

    audit = Audit(f"Audit of {table.files[0].name}" if table.files else "Audit", table)
    n_rows = _count(table)
    if n_rows < _FEWEST_ROWS:
        raise AssayError(f"audit: {n_rows} rows are too few to test on. It needs {_FEWEST_ROWS}.")
    if n_rows > MOST_ROWS:
        audit.table, audit.is_sample = _sample(table, MOST_ROWS, key, seed), True
        audit.notes.append(
            f"The audit used a random {MOST_ROWS:,} of the {n_rows:,} rows, and its counts of rows"
            " are of those. The recipe applies to all."
        )
    if features is None:
        features = _features(audit, target, [*key, *group])
    features = _columns(table, features, "features", 1)
    model = {"target": target, "features": features, "estimator": estimator, "scoring": metric}
    classes, positive = _settle_scoring(audit, model, key)
    audit.notes += _giveaways(audit.table, features, target, key, bool(classes))
    checks = _checks(audit, checks, suggested_checks(audit.table, target, key, features))

    holdout: dict[str, Any] = {"folds": 5} if n_rows <= _MOST_ROWS_FOR_FOLDS else {"share": 0.25}
    holdout |= _given(by=[target] if classes else None, group=group or None)
    if order_by:
        holdout = {"share": 0.25, "order_by": table.column(order_by)}
    own = _given(
        evaluate={"sklearn": _given(**model)},
        positive=positive,
        holdout=holdout,
        repeats="auto",
        slices=True,
        seed=seed,
        # With nothing to test, the full table is still scored.
        strategies=None if checks else [],
    )
    audit.settings = _given(key=key or None, checks=checks, ablation=own | _given(**ablation))
    return audit


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _columns(table: Table, names: Names, argument: str, fewest: int = 0) -> list[str]:
    return [table.column(n) for n in call("_columns", names, "audit", argument, fewest, 10_000)]


def _count(table: Table) -> int:
    return int(table.session.rows(f"select count(*) as n from {table.sql}")[0]["n"])


def _values(table: Table, *names: str) -> pa.Table:
    return table.session.arrow(f"select {', '.join(map(identifier, names))} from {table.sql}")


def _sample(table: Table, n: int, key: list[str], seed: int) -> Table:
    def drawn(source: str) -> str:
        return render("sample", source, n=n, key=key or POSITION, seed=seed)

    return open_table(table.session, table.session.arrow(table.in_order(drawn)))


def _features(audit: Audit, target: str, taken: list[str]) -> list[str]:
    table = audit.table
    others = [name for name in table.columns if name not in (target, *taken)]
    naming = table.session.rows(table.render("_row_naming_columns", others))
    left_out = {
        "they only number or name the rows": [row["column_name"] for row in naming],
        "a model cannot read their types": [
            name
            for name in others
            if call("_kind_of", table.columns[name]) in ("list", "struct", "interval", "other")
        ],
    }
    for why, names in left_out.items():
        if names:
            audit.notes.append(f"These columns are not features, since {why}: {', '.join(names)}.")
        others = [name for name in others if name not in names]
    if not others:
        raise AssayError(f"audit: no column can predict {target!r}. Name some as `features`.")
    return others


def _settle_scoring(audit: Audit, model: dict[str, Any], key: list[str]) -> tuple[int, Any]:
    """Give `model` a metric. Returns the number of classes, and the rare one of two, if any."""
    from assay.evaluator import sklearn_evaluator
    from assay.evaluator.features import plain

    target = model["target"]
    rows = _values(audit.table, target, *(name for name in model["features"] if name != target))
    try:
        hook = sklearn_evaluator(**model)
        has_classes = hook.predicts_classes(rows)
        counts = pa.Table.from_struct_array(pc.value_counts(plain(rows[target]).drop_null()))
        if len(counts) < 2:
            raise AssayError(f"audit: the target {target!r} has one value, so there is no task.")
        if has_classes and len(counts) > _MOST_CLASSES:
            raise AssayError(
                f"audit: the target {target!r} has {len(counts):,} classes, and the most is"
                f" {_MOST_CLASSES}. For a quantity, give a column of numbers and no classifier."
            )
        hook.prepare(rows, rows, key)
    except AssayError as error:
        message = str(error).replace("sklearn_evaluator: scoring", "audit: metric")
        raise AssayError(message.replace("sklearn_evaluator", "audit")) from None

    if not has_classes:
        model["scoring"] = model["scoring"] or "mae"
        return 0, None
    rarest = counts.sort_by("counts").to_pylist()[0]
    is_rare = rarest["counts"] < _RARE * pc.sum(counts["counts"]).as_py()
    if is_rare and model["scoring"] == "accuracy":
        audit.notes.append(
            f"The class {rarest['values']!r} is rare, so accuracy hardly shows whether the model"
            " finds it. The default metric does."
        )
    default = "macro_f1" if len(counts) > 2 else "average_precision" if is_rare else "auc"
    model["scoring"] = model["scoring"] or default
    return len(counts), rarest["values"] if is_rare and len(counts) == 2 else None


def _checks(
    audit: Audit, given: Sequence[Mapping[str, Any]] | None, suggested: list[Check]
) -> list[Check]:
    """The check for copies is always among them, since it keeps copies out of the scored rows."""
    copies = [check for check in suggested if "unique" in check]
    if given is None:
        others = [check for check in suggested if check not in copies]
        left_out = others[MOST_CHECKS - len(copies) :]
        if left_out:
            audit.notes.append(
                f"The {MOST_CHECKS} surest of {len(suggested)} suggested checks were tested."
                " `assay suggest` lists them all."
            )
        if not suggested:
            audit.notes.append("No fault was found in the table, so there is nothing to test.")
        return [check for check in suggested if check not in left_out]

    checks = [dict(check) for check in given]
    for copy in copies:
        if not any(c.get("unique") == copy["unique"] and "where" not in c for c in checks):
            while copy["name"] in [check["name"] for check in checks]:
                copy["name"] += "_too"
            checks.append(copy)
            audit.notes.append(
                f"The check {copy['name']} was added, so that no row is scored by a model that"
                " has learned from its copy."
            )
    return checks


def _giveaways(
    table: Table, features: list[str], target: str, key: list[str], is_class: bool
) -> list[str]:
    if _count(table) > _PROBED_ROWS:
        table = _sample(table, _PROBED_ROWS, key, 0)
    source = call("_typed", table.positioned or table.sql, {"column_types": table.columns})
    sql = render("_giveaway_strengths", source, features, target, key or [POSITION], is_class)
    strong = f"from ({sql}) where strength >= {_GIVES_AWAY} order by column_name"
    return [
        f"{row['column_name']} alone tells {target} almost exactly. If it is not known when a"
        " prediction is needed, leave it out of `features`: beside it, nothing else can matter."
        for row in table.session.rows(strong)
    ]
