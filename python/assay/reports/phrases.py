"""The parts that a report's sentences are made of."""

from collections.abc import Sequence

from assay.reports.figures import count, estimate, figure
from assay.reports.findings import Findings, Row

_MOST_NAMED = 3


def change(findings: Findings, effect: Row) -> str:
    """`raises accuracy by 1.2 points (95% CI 0.9 to 1.5)`, or the like where it is not clear."""
    metric, delta, low, high = (effect[name] for name in ("metric", "delta", "low", "high"))
    if effect["verdict"] in ("helps", "hurts") and side(effect):
        size = {**effect, "delta": abs(delta), "low": min(abs(low), abs(high))}
        size["high"] = max(abs(low), abs(high))
        words = amount(findings, size, sign="")
        return f"{'raises' if delta > 0 else 'lowers'} {metric} by {words}"
    if effect["verdict"] == "negligible":
        return f"changes {metric} by a negligible {amount(findings, effect)}"
    if effect["verdict"] not in ("inconclusive", "redundant") or side(effect):
        return f"changes {metric} by {amount(findings, effect)}"
    return f"makes no clear difference to {metric}: {amount(findings, effect)}"


def amount(findings: Findings, effect: Row, *, sign: str = "+", with_interval: bool = True) -> str:
    """`+1.2 points (95% CI +0.9 to +1.5)`."""
    scale = findings.scale(effect["metric"])
    point, limits = estimate(effect["delta"], effect["low"], effect["high"], scale=scale, sign=sign)
    interval = f" (95% CI {limits})" if limits and with_interval else ""
    return point + (" points" if scale == 100 else "") + interval


def against_full(effect: Row) -> Row:
    """An effect, with its difference from the full table in place of that from its control."""
    limits = {"low": effect["full_low"], "high": effect["full_high"]}
    return {**effect, "delta": effect["delta_vs_full"], **limits}


def side(effect: Row) -> int:
    """1 if the whole interval is above zero, -1 if it is below, and otherwise 0."""
    if effect["low"] is None or effect["high"] is None:
        return 0
    return int(effect["low"] > 0) - int(effect["high"] < 0)


def score(findings: Findings, value: float) -> str:
    """A value of the primary metric."""
    return f"{value:.1%}" if findings.scale(findings.metric) == 100 else figure(value)


def tolerance(findings: Findings) -> str | None:
    if (given := findings.setting("tolerance")) is None:
        return None
    scale = findings.scale(findings.metric)
    return figure(given * scale) + (" points" if scale == 100 else "")


def deed(findings: Findings, effect: Row) -> str:
    """What a variant does, as an order: `remove 733 rows`, `set age to the median in 12 rows`."""
    if not effect.get("n_repaired"):
        return f"remove {count(effect['n_removed'], 'row')}"
    repair = effect["description"].rpartition(f" in the rows that fail {effect['check_name']} (")[0]
    if (fill := findings.fills.get(effect["variant"])) is not None:
        repair += f" ({figure(fill) if isinstance(fill, float) else fill})"
    return f"{repair} in {count(effect['n_repaired'], 'row')}"


def harms(findings: Findings, effect: Row) -> list[str]:
    """The cells and slices that a variant hurts, the worst first, and then other metrics."""
    cells = findings.hurt(effect["variant"], findings.metric)
    most_keys = max((cell["grain"].count(", ") for cell in cells), default=0)
    wider = [cell for cell in cells if cell["grain"].count(", ") < most_keys]
    named = [
        f"{cell['stratum']} ({amount(findings, cell, with_interval=False)}, n={cell['n']:,})"
        for cell in cells
        if not any(_covers(other, cell) for other in wider)
    ]
    others = findings.rows("effects", variant=effect["variant"], verdict="hurts")
    return named + [f"the metric {r['metric']}" for r in others if r["metric"] != findings.metric]


def some(names: Sequence[str], separator: str = "; ", most: int = _MOST_NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more


def _covers(wider: Row, cell: Row) -> bool:
    return wider is not cell and f", {wider['stratum']}, " in f", {cell['stratum']}, "
