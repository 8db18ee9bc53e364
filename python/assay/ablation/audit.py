"""Makes a whole study from a table and a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from assay.api.suggest import suggested_checks
from assay.io.sources import POSITION, Table, open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render

MOST_CHECKS = 20
MOST_ROWS = 100_000
"""A larger table is studied on a sample of this size."""
_MOST_ROWS_FOR_FOLDS = 20_000
_FEWEST_ROWS = 50
_PROBED_ROWS = 5_000
_GIVES_AWAY = 0.9
_RARE = 0.05


@dataclass
class Audit:
    """A study's settings but for its `table`, and what its reader should know of them."""

    settings: dict[str, Any]
    table: Table
    """The rows to study."""
    sample: pa.Table | None = None
    """Those rows, if they are not the whole table."""
    notes: list[str] = field(default_factory=list)


def design(
    table: Table,
    target: str,
    key: str | Sequence[str] | None = None,
    features: str | Sequence[str] | None = None,
    estimator: Any = None,
    metric: str | None = None,
    checks: Sequence[Mapping[str, Any]] | None = None,
    **ablation: Any,
) -> Audit:
    """`ablation` has settings that replace the audit's own, unless they are None."""
    from assay.evaluator import sklearn_evaluator

    target = table.column(call("_name", target, "audit", "target"))
    key = [table.column(name) for name in call("_columns", key, "audit", "key")]
    if not key and not table.positioned:
        raise AssayError("audit: a database table has no order of rows, so it needs `key`.")
    audit = Audit({}, table)
    if features is None:
        features = _features(table, target, key, audit.notes)
    features = [table.column(n) for n in call("_columns", features, "audit", "features", 1, 10_000)]
    hook = sklearn_evaluator(target, features, estimator, metric)

    seed = ablation.get("seed") or 0
    n_rows = table.session.rows(f"select count(*) as n from {table.sql}")[0]["n"]
    if n_rows < _FEWEST_ROWS:
        raise AssayError(f"audit: {n_rows} rows are too few to test on. It needs {_FEWEST_ROWS}.")
    if n_rows > MOST_ROWS:
        audit.sample = _sample(table, MOST_ROWS, key, seed)
        audit.table = open_table(table.session, audit.sample)
        audit.notes.append(
            f"The actions were tested on a random {MOST_ROWS:,} of the {n_rows:,} rows, and the"
            " counts of rows are of those. The recipe applies to all."
        )
    targets = table.session.arrow(f"select {identifier(target)} from {audit.table.sql}")
    shares = _class_shares(hook.predicts_classes(targets), targets[0])
    audit.notes += _giveaways(audit.table, features, target, key, bool(shares))

    if checks is None:
        checks = suggested_checks(table, target, key, features)
        if left_out := [check["name"] for check in checks[MOST_CHECKS:]]:
            audit.notes.append(
                f"The {MOST_CHECKS} surest of {len(checks)} suggested checks were tested, and"
                f" {len(left_out)} were not. `assay suggest` lists them all."
            )
        checks = checks[:MOST_CHECKS]
    holdout: dict[str, Any] = {"folds": 5} if n_rows <= _MOST_ROWS_FOR_FOLDS else {"share": 0.25}
    model = {"target": target, "features": features, "estimator": estimator}
    model["scoring"] = metric or _default_metric(shares)
    own = {
        "evaluate": {"sklearn": {name: v for name, v in model.items() if v is not None}},
        "holdout": holdout | ({"by": [target]} if shares else {}),
        "repeats": "auto",
        "slices": True,
        # With nothing to test, the full table is still scored.
        **({} if checks else {"strategies": []}),
    }
    given = {name: value for name, value in ablation.items() if value is not None}
    audit.settings = ({"key": key} if key else {}) | {"checks": checks, "ablation": own | given}
    if not checks:
        audit.notes.append("No fault was found in the table, so there is nothing to test.")
    return audit


def _features(table: Table, target: str, key: list[str], notes: list[str]) -> list[str]:
    others = [name for name in table.columns if name not in (target, *key)]
    naming = table.session.rows(table.render("_row_naming_columns", others))
    left_out = {
        "they only number or name the rows": [row["column_name"] for row in naming],
        "they hold lists or other nested values": [
            name for name in others if call("_kind_of", table.columns[name]) in ("list", "struct")
        ],
    }
    for why, names in left_out.items():
        if names:
            notes.append(f"These columns are not features, since {why}: {', '.join(names)}.")
        others = [name for name in others if name not in names]
    if not others:
        raise AssayError(f"audit: no column can predict {target!r}. Name some as `features`.")
    return others


def _sample(table: Table, n: int, key: list[str], seed: int) -> pa.Table:
    def drawn(source: str) -> str:
        return render("sample", source, n=n, key=key or POSITION, seed=seed)

    return table.session.arrow(table.in_order(drawn))


def _class_shares(has_classes: bool, targets: pa.ChunkedArray) -> list[float]:
    """Empty where the target is a quantity."""
    counts = pc.value_counts(targets.drop_null()).field("counts").to_pylist() if has_classes else []
    return [count / sum(counts) for count in counts]


def _default_metric(class_shares: list[float]) -> str:
    if len(class_shares) == 2:
        return "average_precision" if min(class_shares) < _RARE else "auc"
    return "macro_f1" if class_shares else "mae"


def _giveaways(
    table: Table, features: list[str], target: str, key: list[str], is_class: bool
) -> list[str]:
    session = table.session
    if session.rows(f"select count(*) as n from {table.sql}")[0]["n"] > _PROBED_ROWS:
        table = open_table(session, _sample(table, _PROBED_ROWS, key, 0))
    source = call("_typed", table.positioned or table.sql, {"column_types": table.columns})
    sql = render("_giveaway_strengths", source, features, target, key or [POSITION], is_class)
    return [
        f"{row['column_name']} alone tells {target} almost exactly. If it is not known when a"
        " prediction is needed, leave it out of `features`: beside it, nothing else can matter."
        for row in session.rows(f"from ({sql}) where strength >= {_GIVES_AWAY}")
    ]
