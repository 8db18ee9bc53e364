"""Points out the strata of which a sample has no rows."""

from typing import Any

from assay.io.notes import note
from assay.runtime.macros import render
from assay.runtime.session import Session

_SHOWN_STRATA = 5


def wants_every_stratum(request: dict[str, Any]) -> bool:
    """Whether it is a sample of strata, none of which the user left out on purpose."""
    is_sample = request["macro"] == "sample" and request["strata"]
    return bool(is_sample and request["n"] != 0 and not isinstance(request["allocation"], dict))


def note_absent_strata(session: Session, request: dict[str, Any], plan: str) -> None:
    """`plan` is a stored table of the draw's cuts, its quotas, or its groups with their parts."""
    columns = ", ".join(request["columns"])
    absent = (
        f"(select {columns}, sum(assay_count) as assay_size from {plan} group by all"
        " having min(assay_part) > 1)"
        if request["by_groups"]
        else f"(from {plan} where assay_quota_1 = 0)"
    )
    found = session.rows(
        f"select {render('_label_of', request['strata'])} as stratum, assay_size as n, strata"
        f" from (select *, count(*) over () as strata from {absent}"
        f" order by assay_size desc, {columns} limit {_SHOWN_STRATA}) order by n desc, stratum"
    )
    if found:
        names = [f"{row['stratum']} ({row['n']:,} row{'s' * (row['n'] != 1)})" for row in found]
        more = found[0]["strata"] - len(found)
        rest = f" and {more:,} more" if more else ""
        remedy = "" if request["grouped"] else " min_per_stratum gives every stratum some."
        note(f"the sample has no rows of {'; '.join(names)}{rest}.{remedy}")
