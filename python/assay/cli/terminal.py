"""Prints for people."""

import json
import math
import re
import shutil
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import click

from assay.io.formats import JSON_STRING, NOT_FINITE
from assay.io.notes import escaped
from assay.reports.figures import percent

_WIDEST_CELL = 60
_SHORT_FLOAT = 12


def say(text: str, *, err: bool = False) -> None:
    """Print one line, in which no control character reaches the terminal."""
    click.echo(escaped(text), err=err)


def say_lines(text: str, *, err: bool = False) -> None:
    for line in text.split("\n"):
        say(line, err=err)


def print_rows(rows: Sequence[Mapping[str, object]], title: str | None = None) -> None:
    """Print rows as a table. What is too wide continues below, with the first column."""
    if title:
        say(title)
    if not rows:
        say("(no rows)")
        return
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else math.inf
    blocks: list[list[list[str]]] = [[]]
    used = 0
    for name in rows[0]:
        column = _column(name, [row[name] for row in rows])
        if blocks[-1][1:] and used + len(column[1]) > room:
            labels = blocks[0][0]
            blocks.append([labels])
            used = len(labels[1]) + 2
        blocks[-1].append(column)
        used += len(column[1]) + 2
    lines = ("\n".join("  ".join(x).rstrip() for x in zip(*b, strict=True)) for b in blocks)
    click.echo("\n\n".join(lines))


def rate(
    point: float | None, low: float | None, high: float | None, n: int, confidence: float = 0.95
) -> str:
    """`7.8% (95% CI 6.9-8.8%, n=3090)`: no rate is shown without its interval and its n."""
    if point is None or low is None or high is None:
        return f"no data (n={n})"
    shown, interval = percent(point, low, high, dash="-")
    return f"{shown} ({confidence * 100:g}% CI {interval}, n={n})"


def number(value: float | None) -> str:
    """Four significant digits, but every digit before the point."""
    if value is None:
        return "-"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def to_json(value: object) -> str:
    """Valid JSON, whatever numbers and dates the value holds."""
    text = json.dumps(value, indent=2, default=_jsonable)
    words = "|".join([JSON_STRING, *NOT_FINITE])
    return re.sub(words, lambda match: NOT_FINITE.get(match[0], match[0]), text)


def _jsonable(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _column(name: str, values: list[object]) -> list[str]:
    """A heading, a rule and the cells, all of one width."""
    cells = [escaped(name), *_told_apart(values, _cell)]
    widths = list(map(_width, cells))
    widest = max(widths)
    numeric = all(value is None or type(value) in (int, float, Decimal) for value in values)
    padded = [
        " " * (widest - width) + cell if numeric else cell + " " * (widest - width)
        for cell, width in zip(cells, widths, strict=True)
    ]
    return [padded[0], "-" * widest, *padded[1:]]


def told_apart(texts: Sequence[str]) -> list[str]:
    """The same texts, with any that look alike but differ in quotes and with escapes."""
    return _told_apart(texts, escaped)


def _told_apart(values: Sequence[Any], shown: Callable[[Any], str]) -> list[str]:
    distinct = {value for value in values if isinstance(value, str | None)}
    looks = Counter(_look(shown(value)) for value in distinct)
    return [
        _spelled_out(value) if isinstance(value, str) and looks[_look(text)] > 1 else text
        for value, text in zip(values, map(shown, values), strict=True)
    ]


def _look(text: str) -> str:
    """What is left of text to the eye, which sees neither padding nor how an accent is encoded."""
    shown = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(shown).split())


def _spelled_out(text: str) -> str:
    """In quotes and at full length, with an escape for each character that could be mistaken."""
    return repr(text) if text == _look(text) else ascii(text)


def _cell(value: object) -> str:
    # A short float is more likely data than a statistic, so it keeps its digits.
    if value is None or (isinstance(value, float) and len(str(value)) > _SHORT_FLOAT):
        return number(value)
    text = escaped(str(value).lower() if isinstance(value, bool) else str(value))
    half = _WIDEST_CELL // 2
    return text if len(text) <= _WIDEST_CELL else f"{text[: half - 3]}...{text[-half:]}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
