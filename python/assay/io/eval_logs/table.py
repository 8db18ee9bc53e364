"""Lays logs out as one table, with a row for each answer."""

from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from assay.io.eval_logs.log import Log, Scalar
from assay.io.records import MOST_NAMES, Records, free_name
from assay.io.sources import open_table
from assay.runtime.errors import AssayError
from assay.runtime.macros import call
from assay.runtime.session import Session

_MOST_GROUPS = 50


def as_records(session: Session, logs: list[Log]) -> Records:
    answers = [answer for log in logs for answer in log.answers]
    columns: dict[str, Any] = {
        "model": [log.model for log in logs for _ in log.answers],
        "task": [log.task for log in logs for _ in log.answers],
        "item_id": [answer.item for answer in answers],
        "replicate": [answer.epoch for answer in answers],
        "confidence": pa.array([answer.confidence for answer in answers], pa.float64()),
    }
    scores = _names(answer.scores for answer in answers)
    fields = _names(answer.metadata for answer in answers)
    if not scores:
        raise AssayError(f"{logs[0].path} has no score that is a mean of items.")
    if len(scores) + len(fields) > MOST_NAMES:
        raise AssayError(f"{logs[0].path} has over {MOST_NAMES} names of scores and metadata.")

    taken = {"", *columns}
    metrics = {score: free_name(score, "score", taken) for score in scores}
    rates = []
    for score, name in metrics.items():
        values = [answer.scores.get(score) for answer in answers]
        columns[name] = pa.array(values, pa.float64())
        if set(values) <= {0, 1, None}:
            columns[name] = columns[name].cast(pa.bool_())
            rates.append(name)

    keys = {}
    taken.update(call("_rollup_columns"))
    for field in fields:
        keys[field] = name = free_name(field, "metadata", taken)
        columns[name] = _column([answer.metadata.get(field) for answer in answers])

    apart = [name for name in ("model", "task") if len(set(columns[name])) > 1]
    item = [*(["model"] if "model" in apart else []), "task", "item_id"]
    is_repeated = any(len({a.item for a in log.answers}) < len(log.answers) for log in logs)
    stated = {score: higher for log in logs for score, higher in log.directions.items()}
    calibrated = {metrics.get(log.calibrates or "") for log in logs} - {None}
    return Records(
        open_table(session, pa.table(columns)),
        rates=rates,
        means=[name for name in metrics.values() if name not in rates],
        keys=[name for field, name in keys.items() if _makes_groups(logs, field)],
        item=item,
        unit=item if is_repeated else None,
        metrics=metrics,
        apart=apart,
        directions={
            name: stated.get(score, call("_known_direction", score.split(",")[0]) is not False)
            for score, name in metrics.items()
        },
        calibrates=calibrated.pop() if len(calibrated) == 1 else None,
    )


def _names(mappings: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for mapping in mappings for name in mapping))


def _column(values: list[Scalar | None]) -> pa.Array:
    """Values of several types become text."""
    kinds = {type(value) for value in values if value is not None}
    fits = all(abs(value) < 2**53 for value in values if isinstance(value, int))
    if fits and (len(kinds) == 1 or kinds == {int, float}):
        return pa.array(values)
    return pa.array([None if value is None else str(value) for value in values], pa.string())


def _makes_groups(logs: list[Log], field: str) -> bool:
    """Whether in some task a field sorts the items into groups, as a question's text does not."""
    for log in logs:
        items = {answer.item: answer.metadata.get(field) for answer in log.answers}
        if 2 <= len(set(items.values())) <= max(2, min(_MOST_GROUPS, len(items) // 2)):
            return True
    return False
