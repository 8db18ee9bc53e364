"""Runs a draw's macros so that rows come back in their input order.

A macro ends in a join, after which DuckDB would have to sort the rows back. So where it can, this
module asks the macro for its cuts first, and applies them in a projection, which keeps the order.
"""

from dataclasses import dataclass, replace
from typing import Any

from assay.io.sources import POSITION, Source, Table, open_table
from assay.io.sources.table import numbered
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render
from assay.runtime.session import Session

# Past this many cuts, a join and a sort cost less than searching a list for each row.
_MOST_LISTED_CUTS = 1000
# Past this many columns, a copy of the table costs more than a second md5 of each key.
_MOST_COPIED_COLUMNS = 10
_NUMBER = "assay_stored_number"
_WHOLE_TYPES = {"BIGINT", "INTEGER", "SMALLINT", "TINYINT", "UINTEGER", "USMALLINT", "UTINYINT"}


@dataclass(frozen=True)
class Drawn:
    """The query that gives a draw's rows."""

    sql: str
    streams: bool = False
    """It is one pass over the source, and cheaper to run again than to store."""


def draw(table: Table, macro: str, previous: Source = None, **options: Any) -> Drawn:
    """Draw by the macro sample, split or folds."""
    if not table.columns:
        return Drawn(
            table.render(macro, **options, **({"previous": previous.sql} if previous else {}))
        )
    ordered = bool(options.get("order_by"))
    by_position = not (options["key"] or options["group"] or ordered or table.numbering is None)
    if previous is not None:
        if by_position:
            raise AssayError(f"{macro}: previous needs key or group, to know each row again.")
        earlier = previous if isinstance(previous, Table) else open_table(table.session, previous)
        options["previous"] = earlier.sql
    if by_position:
        options["key"] = POSITION
    request = call(f"_{macro}_request", table.sql, **options)
    if request["output"] and table.among([request["output"]]):
        raise AssayError(
            f"{macro}: the table already has a column {request['output']!r}. Rename or drop it."
        )
    table.require_numbers(*options["bins"] or ())
    if previous is not None:
        _check_previous(earlier, request)
    if table.numbering is None or request["grouped"] or previous is not None or ordered:
        return Drawn(table.in_order(lambda source: render(macro, source, **options)))
    if options["bins"]:
        return Drawn(table.in_order(lambda source: render(macro, source, **options)))
    return _by_cuts(table, request)


def quotas_sql(table: Table, **options: Any) -> str:
    query = table.render("quotas", **options)
    table.require_numbers(*options["bins"] or ())
    return query


def _check_previous(previous: Table, request: dict[str, Any]) -> None:
    for column in [*request["key"], request["output"]]:
        if not previous.among([column]):
            raise AssayError(
                f"{request['macro']}: previous has no column {column!r}."
                f" Pass an earlier result of {request['macro']}."
            )


def _by_cuts(table: Table, request: dict[str, Any]) -> Drawn:
    session, key = table.session, request["key"]
    kept = ", ".join(f"assay_whole_row.{identifier(column)}" for column in table.columns)
    needs_md5 = key != [POSITION] and (
        len(key) > 1 or table.columns[table.column(key[0])] not in _WHOLE_TYPES
    )
    is_wide = len(table.columns) > _MOST_COPIED_COLUMNS
    if needs_md5 and not is_wide:
        # md5 costs more than all else in a draw, so each key's number is computed once.
        stored = session.store(f"select *, {request['number']} as {_NUMBER} from {table.sql}")
        table = replace(table, sql=stored, numbering=lambda: numbered(stored))
        request = {**request, "number": _NUMBER}
    request = {**request, "source": table.positioned if key == [POSITION] else table.sql}
    cuts = session.store(render("_draw_cuts", request, needs_md5 and is_wide))
    if listed := _listed(session, request, cuts):
        return Drawn(render("_draw_by_cuts", request, kept, *listed), streams=True)
    same = render("_same", list(request["columns"]), "assay_draw_rows", cuts)
    joined = f"assay_draw_rows left join {cuts} on {same}"
    query = render("_draw_by_cuts", {**request, "source": table.positioned}, kept, joined)
    return Drawn(f"{query}\norder by assay_whole_row.{POSITION}")


def _listed(session: Session, request: dict[str, Any], cuts: str) -> tuple[str, list[str]] | None:
    """The rows and conditions of `_draw_by_cuts`, with the cuts as lists. None if too many."""
    parts = range(1, len(request["labels"]))
    most = _MOST_LISTED_CUTS // len(parts)
    # hash() only tells the strata apart while this query runs. It has no part in the draw.
    stratum = f"hash({', '.join(request['columns'])})"
    rows = session.rows(
        f"select {stratum} as stratum, columns('^assay_cut_') from {cuts}"
        f" order by assay_size desc limit {most + 1}"
    )
    strata = [row["stratum"] for row in rows]
    if not 0 < len(set(strata)) == len(strata) <= most:
        return None
    lost = render(
        "_fail", ["a row's stratum changed during the draw. Store the `by` columns first."]
    )
    place = f"coalesce(list_position({strata}::ubigint[], {stratum}), {lost})"
    # Large strata have nearly the same cuts, so most rows are placed without a search.
    conditions = []
    for part in parts:
        hashes = [row[f"assay_cut_hash_{part}"] for row in rows]
        numbers = [row[f"assay_cut_number_{part}"] for row in rows]
        cut = (f"({values}::bigint[])[{place}]" for values in (hashes, numbers))
        within = render("_within_cut", "assay_hash", "assay_number", *cut)
        conditions.append(
            f"assay_hash <= {max(hashes)} and (assay_hash < {min(hashes)} or {within})"
        )
    # DuckDB would copy the hash into each term of a sample's filter, so a cheap one goes first.
    likely = f"assay_hash <= {max(hashes)}" if request["macro"] == "sample" else "true"
    return f"(from assay_draw_rows where {likely})", conditions
