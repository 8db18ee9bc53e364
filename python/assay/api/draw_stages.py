"""Runs a draw's steps in stages, over a table whose rows have an order.

A macro is one query that must suit any table. Here its steps run in stages, so that what one stage
finds out can spare the next some work. Above all, a macro ends in a join, after which DuckDB would
have to sort the rows back, while cuts that are known can be applied in a projection.
"""

from dataclasses import dataclass, replace
from typing import Any

from assay.api.absent_strata import note_absent_strata, wants_every_stratum
from assay.io.sources import POSITION, Table
from assay.io.sources.table import numbered
from assay.runtime.macros import call, render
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
# Each thread holds this many bits at most to prove a key.
_MOST_BITS = 2**29
_NUMBER = "assay_stored_number"


@dataclass(frozen=True)
class Placed:
    """The steps up to assay_draw_placed."""

    steps: list[str]
    in_order: bool = False
    """The rows are in their input order. Otherwise each is only its position."""
    condition: str = "true"
    """What the last select must ask, for the guards to run."""

    def select(self, column: str) -> str:
        order = "" if self.in_order else " order by assay_whole_row"
        select = f"select {column} from assay_draw_placed where {self.condition}{order}"
        return with_steps(self.steps, select)


def place(table: Table, request: Request, keeps_rows: bool = True) -> Placed:
    session = table.session
    first_rows, first_strata = _first_look(table, request)
    is_large = first_rows > _MOST_RANKED_ROWS
    if request["key"] == [POSITION] or (is_large and _proves_key(table, request)):
        request = request | {"key_proved": True}
    if request["order"] or request["previous"]:
        steps = render("_placing_steps", _as_positions(table, request))
        return Placed([steps], condition=render("_no_faults"))
    if any("aggregate" in stratum for stratum in request["strata"]):
        edges = with_steps([render("_keyed_steps", request, ["1"])], "from assay_bin_edges")
        request = request | {"edges": session.store(edges)}
    if is_large and _needs_md5(request) and len(table.columns) <= _MOST_COPIED_COLUMNS:
        # md5 costs more than all else in a draw, so each key's number is computed once.
        number = render("_key_number", request["key"], None, request["types"])
        stored = session.store(f"select *, {number} as {_NUMBER} from {table.sql}")
        table = replace(table, sql=stored, numbering=lambda: numbered(stored))
        request = request | {"source": stored, "number": _NUMBER}
    by_cuts = is_large and first_strata <= _MOST_BUCKETED_STRATA and not request["by_groups"]
    plan = _store_cuts(session, request) if by_cuts else store_plan(session, request)
    if wants_every_stratum(request):
        note_absent_strata(session, request, plan)
    if by_cuts and (listed := _listed(session, request, plan)):
        rows = _row_steps(request, keeps_rows=keeps_rows)
        return Placed([rows, render("_placed_by_cuts", request, *listed)], in_order=True)
    rows = _row_steps(_as_positions(table, request))
    if request["by_groups"]:
        parts = f"select distinct assay_number, assay_part from {plan}"
        return Placed([rows, f"assay_group_parts as ({parts})", render("_placed_by_groups")])
    step, placing = ("cuts", "_placed_by_cuts") if by_cuts else ("quotas", "_placed_by_ranks")
    return Placed([rows, f"assay_draw_{step} as (from {plan})", render(placing, request)])


def with_steps(steps: list[str], select: str) -> str:
    return "with\n" + ",\n".join(steps) + f"\n{select}"


def _as_positions(table: Table, request: Request) -> Request:
    return request | {"source": table.positioned, "carried": POSITION}


def _row_steps(request: Request, held: str = "_not_materialized", keeps_rows: bool = False) -> str:
    return render("_row_steps", request if keeps_rows else {"carried": "0"} | request, render(held))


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


def _proves_key(table: Table, request: Request) -> bool:
    """Whether a test that is cheaper than counting each key shows none missing or repeated."""
    if request["grouped"] or len(request["key"]) != 1:
        return False
    [name] = request["key"]
    column = call("_find_column", name, request["types"])
    key = render("_exact_value", render("_column", name, request["types"]), column)
    keys = f"(select {key} as key from {table.sql})"
    rows = table.session.rows
    # A key that is greater in each row than in the one before cannot repeat.
    pairs = f"(select key, lag(key) over () as last from {keys})"
    if not rows(f"select 1 from {pairs} where key is null or key <= last limit 1"):
        return True
    if _needs_md5(request):
        return False
    # Whole numbers that lie close together can each set one bit.
    [span] = rows(f"select min(key) as low, max(key) as high, count(*) as n from {keys}")
    if span["low"] is None or span["high"] - span["low"] > min(64 * span["n"], _MOST_BITS):
        return False
    bits = f"bit_count(bitstring_agg(key, {span['low']}, {span['high']}))"
    return bool(rows(f"select {bits} as n from {keys}")[0]["n"] == span["n"])


def _needs_md5(request: Request) -> bool:
    first, *others = request["key"]
    return bool(others) or call("_find_column", first, request["types"])["kind"] != "integer"


def _store_checked(session: Session, request: Request, steps: list[str], select: str) -> str:
    faults = render("_fault_step", call("_draw_guards", request))
    return session.store(with_steps([*steps, faults], f"{select} where {render('_no_faults')}"))


def _store_cuts(session: Session, request: Request) -> str:
    held = (
        "_materialized" if _needs_md5(request) and "number" not in request else "_not_materialized"
    )
    rows = _row_steps(request, held)
    cuts = render("_cutting_steps", request, call("_likely_buckets", request))
    return _store_checked(session, request, [rows, cuts], "from assay_draw_cuts")


def store_plan(session: Session, request: Request) -> str:
    """Each stratum's quotas, or the part of each group with its rows in each stratum."""
    if not request["by_groups"]:
        rows = render("_keyed_steps", request, ["1 as assay_count"])
        quotas = render("_quota_steps", request, "assay_draw_keyed")
        return _store_checked(session, request, [rows, quotas], "from assay_draw_quotas")
    rows = _row_steps(request)
    members = session.store(
        with_steps([rows, render("_member_step", request)], "from assay_draw_members")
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
