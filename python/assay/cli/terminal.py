"""Prints for people."""

from collections.abc import Mapping, Sequence

import click


def say(text: str, *, err: bool = False) -> None:
    """Print one line, in which no control character reaches the terminal."""
    click.echo("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), err=err)


def print_rows(rows: Sequence[Mapping[str, object]], title: str | None = None) -> None:
    """Print rows as a table."""
    if title:
        say(title)
    for row in rows:
        say("  ".join(f"{name}={value}" for name, value in row.items()))


def rate(
    point: float | None, low: float | None, high: float | None, n: int, confidence: float = 0.95
) -> str:
    """`7.8% (95% CI 6.9-8.8%, n=3090)`: no rate is shown without its interval and its n."""
    if point is None or low is None or high is None:
        return f"no data (n={n})"
    return f"{point:.1%} ({confidence * 100:g}% CI {low * 100:.1f}-{high:.1%}, n={n})"
