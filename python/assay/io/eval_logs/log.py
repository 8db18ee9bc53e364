"""One task's run, whichever tool logged it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

Scalar: TypeAlias = str | int | float | bool


@dataclass
class Answer:
    """One item in one epoch."""

    item: str
    epoch: int
    metadata: dict[str, Scalar]
    scores: dict[str, float] = field(default_factory=dict)
    confidence: float | None = None


@dataclass
class Log:
    path: Path
    task: str
    model: str
    answers: list[Answer] = field(default_factory=list)
    is_finished: bool = True
    unscored: int = 0
    """How many answers no scorer reached, as after an error."""
    directions: dict[str, bool] = field(default_factory=dict)
    """Whether higher is better, for the metrics of which the log says so."""
    calibrates: str | None = None
    """The metric that the answers' confidence is about, if the log says."""
    left_out: list[str] = field(default_factory=list)
    """The tool's figures that are not means of items."""

    def settle(self, metric: str, figures: Mapping[str, Any]) -> list[str]:
        """Drop a metric unless its mean is among the tool's figures, and name those that differ."""
        items: dict[str, list[float]] = {}
        for answer in self.answers:
            if metric in answer.scores:
                items.setdefault(answer.item, []).append(answer.scores[metric])
        if not items:
            return []
        mean = fmean(map(fmean, items.values()))
        others = [
            name
            for name, figure in figures.items()
            if not (is_number(figure) and math.isclose(figure, mean, rel_tol=1e-6, abs_tol=1e-9))
        ]
        if figures and len(others) == len(figures):
            self.leave_out(metric)
            return []
        return others

    def leave_out(self, metric: str) -> None:
        self.left_out.append(metric)
        for answer in self.answers:
            answer.scores.pop(metric, None)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def scalars(metadata: object, prefix: str = "") -> Iterator[tuple[str, Scalar]]:
    """The single values in a mapping. Those of a mapping inside it are named as `source.year`."""
    for name, value in metadata.items() if isinstance(metadata, dict) else ():
        if isinstance(value, str) or is_number(value):
            yield prefix + name, value
        else:
            yield from scalars(value, f"{prefix}{name}.")
