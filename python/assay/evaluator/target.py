"""What there is to predict. It is settled once, so that every version and fold has one task."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assay.evaluator.features import is_text, plain
from assay.runtime.errors import AssayError

_WHERE = "sklearn_evaluator"
_MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True)
class Task:
    classes: tuple[Any, ...] = ()
    """In order. There are none where the target is a quantity."""
    positive: Any = None
    """None among more than two classes, unless the study names one."""
    threshold: float | None = None
    """The chance from which a row is positive, where that is not left to the model."""


def known_targets(table: pa.Table, target: str, part: str) -> pa.ChunkedArray:
    """The target's column, if any of its rows can be used."""
    column = plain(table[target])
    if column.null_count == len(column):
        raise AssayError(f"{_WHERE}: no row of the {part} has the target {target!r}.")
    if pa.types.is_floating(column.type) and pc.any(pc.is_inf(column)).as_py():
        raise AssayError(
            f"{_WHERE}: the target {target!r} is infinite in a row of the {part}."
            " Mend the value, or make it missing."
        )
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    if not (is_text(column) or any(test(column.type) for test in tests)):
        raise AssayError(
            f"{_WHERE}: the target {target!r} holds {column.type}."
            " Make it a number, a boolean or text."
        )
    return column


def holds_classes(held: pa.ChunkedArray) -> bool:
    """Whether a holdout's targets look like classes."""
    values = held.drop_null().unique().to_numpy(zero_copy_only=False)
    if not np.issubdtype(values.dtype, np.number):
        return True
    rows = len(held) - held.null_count
    few = len(values) <= max(2, min(_MOST_NUMBERED_CLASSES, rows // 5))
    return few and bool((values == np.floor(values)).all())


def classification(
    seen: pa.ChunkedArray, held: pa.ChunkedArray, positive: Any, threshold: float
) -> Task:
    """The holdout's classes count, since a stray label in training may be the fault under study."""
    classes = set(held.drop_null().unique().to_pylist())
    if len(classes) < 2:
        classes |= set(seen.drop_null().unique().to_pylist())
    ordered = tuple(sorted(classes))
    if positive is not None:
        spellings = {str(positive), str(positive).lower()}
        found = [c for c in ordered if c == positive] or [c for c in ordered if str(c) in spellings]
        if not found:
            shown = ", ".join(map(repr, ordered[:_MOST_NUMBERED_CLASSES]))
            raise AssayError(f"{_WHERE}: positive is {positive!r}, but the classes are {shown}.")
        positive = found[0]
    elif len(ordered) <= 2:
        positive = next((c for c in ordered if c == 1), ordered[-1])
    if threshold != 0.5 and len(ordered) > 2:
        raise AssayError(f"{_WHERE}: a threshold needs two classes, not {len(ordered)}. Remove it.")
    return Task(ordered, positive, None if threshold == 0.5 else threshold)
