"""Which way is better for each metric."""

from typing import Any

from assay.runtime.macros import literal, render
from assay.runtime.session import Session


def directions(
    session: Session, study: dict[str, Any], metrics: list[str], hook: object = None
) -> dict[str, bool]:
    """Whether higher is better: as the study says, or else the hook, or else by default."""
    own = getattr(hook, "higher_is_better", None)
    own = dict.fromkeys(metrics, own) if isinstance(own, bool) else dict(own or {})
    stated = study["ablation"]["higher_is_better"]
    # Beside a hook that knows its metrics, a bare boolean speaks for the first alone.
    asked = metrics[:1] if own and isinstance(stated, bool) else metrics
    rows = session.rows(
        f"select metric, {render('_direction', study)} as sign"
        f" from unnest([{', '.join(map(literal, asked))}]) as t(metric) where sign is not null"
    )
    found = {row["metric"]: row["sign"] > 0 for row in rows}
    known = found | own if stated is None else own | found
    return {name: known[name] for name in metrics if name in known}
