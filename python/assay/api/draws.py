"""Runs a draw's macros so that rows come back in their input order.

A macro is one query that must suit any table. Here its steps run in stages, so that what one stage
finds out can spare the next some work. Above all, a macro ends in a join, after which DuckDB would
have to sort the rows back, while cuts that are known can be applied in a projection.
"""

from dataclasses import dataclass, replace
from typing import Any

from assay.api.fields import column_or_field
from assay.io.notes import note
from assay.io.sources import POSITION, Source, Table, open_table
from assay.io.sources.table import numbered
from assay.runtime.errors import AssayError
from assay.runtime.macros import call, identifier, render, typed
from assay.runtime.session import Session

Request = dict[str, Any]

# Up to this many rows, ranking them all costs less than finding cuts.
_MOST_RANKED_ROWS = 50_000
# Past this many cuts, a join and a sort cost less than searching a list for each row.
_MOST_LISTED_CUTS = 1000
# Past this many strata among the first rows, most buckets would hold a single row.
_MOST_BUCKETED_STRATA = 5000
# Past this many columns, a copy of the table costs more than a second md5 of each key.
_MOST_COPIED_COLUMNS = 10
_NUMBER = "assay_stored_number"
_SHOWN_STRATA = 5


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
    request = _request(table, macro, previous, options)
    if table.numbering is None:
        # A view may give other rows each time that it is read, so its draw is a single query.
        if _wants_every_stratum(request):
            _note_absent_strata(table.session, request, _store_plan(table.session, request))
        return Drawn(render("_draw", request))
    kept = ", ".join(f"assay_whole_row.{identifier(column)}" for column in table.columns)
    placed = _placed(table, request)
    return placed.drawn(render("_drawn", request, kept, placed.conditions))


def part_numbers(
    table: Table, macro: str, previous: Source = None, **options: Any
) -> tuple[list[Any], Any]:
    """The names of the parts, and an Arrow array with each row's place among them, from 0."""
    request = _request(table, macro, previous, options) | {"adds_column": False}
    placed = _placed(table, request | {"carried": f"{{'{POSITION}': {POSITION}}}"})
    where = " and ".join(placed.conditions) or "true"
    select = f"select cast(assay_part - 1 as utinyint) from assay_draw_placed where {where}"
    return request["parts"], table.session.arrow(placed.drawn(select).sql).column(0)


def quotas_sql(table: Table, **options: Any) -> str:
    query = table.render("quotas", **options)
    _check_bins(table, options["bins"])
    return query


def _request(table: Table, macro: str, previous: Source, options: dict[str, Any]) -> Request:
    keyless = not (options["key"] or options["group"] or options.get("order_by"))
    source = typed(table.sql, table.columns)
    if keyless and table.positioned:
        if previous is not None:
            raise AssayError(f"{macro}: previous needs key or group, to know each row again.")
        options = options | {"key": POSITION}
        source = typed(table.positioned, table.columns | {POSITION: "BIGINT"})
    if previous is not None:
        earlier = previous if isinstance(previous, Table) else open_table(table.session, previous)
        options = options | {"previous": typed(earlier.sql, earlier.columns)}
    request: Request = call(f"_{macro}_request", source, **options)
    _check_bins(table, options["bins"])
    plain = [
        stratum["name"]
        for stratum in request["strata"] + request["order_by"]
        if stratum.get("is_column")
    ]
    for name in [*request["key"], *request["labels"], *plain]:
        if name != POSITION:
            column_or_field(table, name)
    if previous is not None:
        for name in [*request["key"], request["output"]]:
            if not call("_find_column", name, request["previous_types"]):
                raise AssayError(
                    f"{macro}: previous has no column {name!r}. Pass an earlier result of {macro}."
                )
    return request


def _check_bins(table: Table, bins: Any) -> None:
    for name in bins or ():
        table.require_numbers(*table.among([column_or_field(table, name)[0]]))


@dataclass(frozen=True)
class _Placed:
    """The steps up to assay_draw_placed."""

    steps: list[str]
    conditions: list[str]
    """What the last select must ask, for the guards to run."""
    in_order: bool = False

    def drawn(self, select: str) -> Drawn:
        order = "" if self.in_order else f"\norder by assay_whole_row.{POSITION}"
        return Drawn(_query(self.steps, select) + order, streams=self.in_order)


def _placed(table: Table, request: Request) -> _Placed:
    session = table.session
    first_rows, first_strata = _first_look(table, request)
    is_large = first_rows > _MOST_RANKED_ROWS
    if request["key"] == [POSITION] or (is_large and _has_rising_key(table, request)):
        request = request | {"key_proved": True}
    if request["order"] or request["previous"]:
        steps = render("_placing_steps", _with_positions(table, request))
        return _Placed([steps], [render("_no_faults")])
    if any("aggregate" in stratum for stratum in request["strata"]):
        edges = _query([render("_keyed_steps", request, ["1"])], "from assay_bin_edges")
        request = request | {"edges": session.store(edges)}
    if is_large and _needs_md5(request) and len(table.columns) <= _MOST_COPIED_COLUMNS:
        # md5 costs more than all else in a draw, so each key's number is computed once.
        number = render("_key_number", request["key"], None, request["types"])
        stored = session.store(f"select *, {number} as {_NUMBER} from {table.sql}")
        table = replace(table, sql=stored, numbering=lambda: numbered(stored))
        request = request | {"source": stored, "number": _NUMBER}
    by_cuts = is_large and first_strata <= _MOST_BUCKETED_STRATA and not request["by_groups"]
    plan = _store_cuts(session, request) if by_cuts else _store_plan(session, request)
    if _wants_every_stratum(request):
        _note_absent_strata(session, request, plan)
    if by_cuts and (listed := _listed(session, request, plan)):
        rows = render("_row_steps", _without_positions(request), render("_not_materialized"))
        return _Placed([rows, render("_placed_by_cuts", request, *listed)], [], in_order=True)
    rows = render("_row_steps", _with_positions(table, request), render("_not_materialized"))
    if request["by_groups"]:
        parts = f"select distinct assay_number, assay_part from {plan}"
        return _Placed([rows, f"assay_group_parts as ({parts})", render("_placed_by_groups")], [])
    step, placing = ("cuts", "_placed_by_cuts") if by_cuts else ("quotas", "_placed_by_ranks")
    return _Placed([rows, f"assay_draw_{step} as (from {plan})", render(placing, request)], [])


def _query(steps: list[str], select: str) -> str:
    return "with\n" + ",\n".join(steps) + f"\n{select}"


def _with_positions(table: Table, request: Request) -> Request:
    return request | {"source": table.positioned}


def _without_positions(request: Request) -> Request:
    """For a pass that keeps the order of the rows, and so need not carry their positions."""
    return request | {"carried": "0"} if "carried" in request else request


def _first_look(table: Table, request: Request) -> tuple[int, int]:
    """The number of rows, up to a few more than are ranked, and of strata among those."""
    if table.frame is not None and len(table.frame) <= _MOST_RANKED_ROWS:
        return len(table.frame), 0
    columns = [stratum["sql"] for stratum in request["strata"] if "aggregate" not in stratum]
    [found] = table.session.rows(
        "select count(*) as n, count(distinct stratum) as strata"
        f" from (select hash({', '.join(columns) or 0}) as stratum from {table.sql}"
        f" limit {_MOST_RANKED_ROWS + 1})"
    )
    return found["n"], found["strata"]


def _has_rising_key(table: Table, request: Request) -> bool:
    """A key that is greater in each row than in the one before cannot repeat."""
    if request["grouped"] or len(request["key"]) != 1:
        return False
    [name] = request["key"]
    kind = call("_find_column", name, request["types"])
    key = render("_exact_value", render("_column", name, request["types"]), kind)
    return not table.session.rows(
        f"from (select key, lag(key) over () as last from (select {key} as key from {table.sql}))"
        " where key is null or key <= last limit 1"
    )


def _needs_md5(request: Request) -> bool:
    first, *others = request["key"]
    return bool(others) or call("_find_column", first, request["types"])["kind"] != "integer"


def _store_checked(session: Session, request: Request, steps: list[str], select: str) -> str:
    faults = render("_fault_step", call("_draw_guards", request))
    return session.store(_query([*steps, faults], f"{select} where {render('_no_faults')}"))


def _store_cuts(session: Session, request: Request) -> str:
    held = (
        "_materialized" if _needs_md5(request) and "number" not in request else "_not_materialized"
    )
    rows = render("_row_steps", request | {"carried": "0"}, render(held))
    cuts = render("_cutting_steps", request, call("_likely_buckets", request))
    return _store_checked(session, request, [rows, cuts], "from assay_draw_cuts")


def _store_plan(session: Session, request: Request) -> str:
    """Each stratum's quotas, or the part of each group with its rows in each stratum."""
    if not request["by_groups"]:
        rows = render("_keyed_steps", request, ["1 as assay_count"])
        quotas = render("_quota_steps", request, "assay_draw_keyed")
        return _store_checked(session, request, [rows, quotas], "from assay_draw_quotas")
    rows = render("_row_steps", request | {"carried": "0"}, render("_not_materialized"))
    members = session.store(
        _query([rows, render("_member_step", request)], "from assay_draw_members")
    )
    [found] = session.rows(
        f"select count(distinct assay_number) < count(*) as mixed from {members}"
    )
    steps = [
        rows,
        f"assay_draw_members as (from {members})",
        render("_group_steps", request | found),
    ]
    select = "from assay_draw_members join assay_group_parts using (assay_number)"
    return _store_checked(session, request, steps, select)


def _wants_every_stratum(request: Request) -> bool:
    """Whether it is a sample of strata, none of which the user left out on purpose."""
    is_sample = request["macro"] == "sample" and request["strata"]
    return bool(is_sample and request["n"] != 0 and not isinstance(request["allocation"], dict))


def _note_absent_strata(session: Session, request: Request, plan: str) -> None:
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


def _listed(session: Session, request: Request, cuts: str) -> tuple[str, list[str]] | None:
    """The rows and conditions of `_placed_by_cuts`, with the cuts as lists. None if too many."""
    parts = range(1, len(request["parts"]))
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
