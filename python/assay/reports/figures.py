"""Numbers as reports show them, with as many digits as their interval supports."""

import math
from collections.abc import Mapping, Sequence
from typing import Any


def is_known(value: float | None) -> bool:
    return value is not None and math.isfinite(value)


def figure(value: float | None, width: float | None = None, *, sign: str = "") -> str:
    """A number, to the second digit of `width`, or else to four digits of its own."""
    if value is None or not math.isfinite(value):
        return "–"
    if value == 0:
        return "0"
    exact = not (is_known(width) and width)
    places = (3 if exact else 1) - math.floor(math.log10(abs(width or value)))
    if places > 8 or abs(value) >= 1e15:
        return f"{value:{sign}.3g}"
    text = f"{value:{sign}z,.{max(places, 0)}f}"
    return text.rstrip("0").rstrip(".") if exact and "." in text else text


def estimate(
    point: float | None, low: float | None, high: float | None, *, scale: float = 1, sign: str = ""
) -> tuple[str, str | None]:
    """A point and its interval, such as `6.9` and `2.9 to 18.7`. No limits give no interval."""
    if point is None or low is None or high is None:
        return figure(None if point is None else point * scale, sign=sign), None
    width = (high - low) * scale
    if not math.isfinite(width):
        return estimate(point, None, None, scale=scale, sign=sign)
    # A wide interval must not round a small point away.
    width = min(width, max(abs(point) * scale, width / 10))
    middle, *limits = (figure(value * scale, width, sign=sign) for value in (point, low, high))
    return middle, " to ".join(limits)


def percent(point: float, low: float, high: float, dash: str = "–") -> tuple[str, str]:
    """A rate and its interval, with as many decimals as keep the limits apart."""
    places = max(1, -math.floor(math.log10((high - low) * 100 or 1)))
    return f"{point:.{places}%}", f"{low * 100:.{places}f}{dash}{high:.{places}%}"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def effective_size(cell: Mapping[str, Any]) -> int | None:
    """How many independent rows a cell is worth, if that is fewer than it has."""
    # The effective size of a model's metric is a step towards its interval, and says little alone.
    if cell["estimator"] in ("wilson_corrected", "tail_t") or not is_known(cell["effective_n"]):
        return None
    size: int = round(cell["effective_n"])
    return size if size < cell["n"] else None


def shares_make_sense(shapley: Sequence[Mapping[str, Any]]) -> bool:
    """Where values cancel one another, their shares of the sum run to hundreds of percent."""
    return all(row["share"] is not None and -0.05 <= row["share"] <= 1.05 for row in shapley)
