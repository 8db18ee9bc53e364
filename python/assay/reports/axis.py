"""Places values along a plot."""

import math
from collections.abc import Iterable

from assay.reports.figures import figure


class Axis:
    """A range with round ends that holds all the values. Places are percentages of its length."""

    def __init__(self, values: Iterable[float | None], *, scale: float = 1, unit: str = "") -> None:
        known = [value for value in values if value is not None and math.isfinite(value)] or [0]
        low, high = min(known), max(known)
        if high - low <= max(abs(low) * 1e-12, 1e-300):
            high = low + (abs(low) * 0.1 or 1 / scale)
        power = 10.0 ** math.floor(math.log10((high - low) / 4))
        step = next(n * power for n in (1, 2, 5, 10) if (high - low) / (n * power) <= 5)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        self._low, self._length = first * step, (last - first) * step
        self.steps = last - first
        labels = {
            n: figure(n * step * scale, step * scale * 10) + unit for n in range(first, last + 1)
        }
        if max(map(len, labels.values())) > 7:
            labels = {n: labels[n] for n in (first, last)}
        self.ticks = {n * step: label for n, label in labels.items()}

    def place(self, value: float, *, upward: bool = False) -> str:
        share = min(max((value - self._low) / self._length, 0), 1)
        return f"{1 - share if upward else share:.2%}"
