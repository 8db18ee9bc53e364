"""Prints the mix of strata that a split or folds reached."""

import contextlib
import sys
from dataclasses import replace

from assay.cli.invocation import Invocation, Rows
from assay.cli.terminal import print_rows, say

_SHOWN_STRATA = 50
_SHOWN_ABSENCES = 10


def print_mix(run: Invocation, mix: str, column: str, parts: list[str]) -> None:
    """Print each stratum's count and share in each part, from a stored result of `_mix`."""
    if run.out and run.format != "text":
        replace(run, out=None).emit(f"from {mix} order by stratum, part", report=True)
        return
    cells = run.session.rows(
        f"select *, count(distinct stratum) over () as strata from {mix}"
        " order by overall_n desc, stratum"
        f" limit {_SHOWN_STRATA} * (select count(distinct part) from {mix})"
    )
    absences = run.session.rows(
        f"select *, count(*) over () as absences from {mix} where n = 0"
        f" order by overall_n desc, stratum, part limit {_SHOWN_ABSENCES}"
    )
    names = {part: part if column == "split" else f"fold {part}" for part in parts}
    # Where the rows went to a program, the mix must not follow them.
    with contextlib.redirect_stdout(sys.stdout if run.format == "text" else sys.stderr):
        if cells:
            if not run.out:
                say("")
            _print_cells(cells, names)
            _print_absences(cells, absences, names)


def _print_cells(cells: Rows, names: dict[str, str]) -> None:
    found = {(cell["stratum"], cell["part"]): cell for cell in cells}
    sizes = {cell["part"]: cell["part_n"] for cell in cells}
    strata = {cell["stratum"]: cell for cell in cells}
    total = sum(sizes.values())
    lines = []
    for stratum, whole in sorted(strata.items()):
        shown = [found.get((stratum, part), {"n": 0, "share": 0}) for part in names]
        counts = [(whole["overall_n"], whole["overall_share"])]
        lines.append((stratum, counts + [(cell["n"], cell["share"]) for cell in shown]))
    lines = [line for line in lines if line[0] != "overall"]
    lines.append(("overall", [(n, n / total) for n in [total, *(sizes.get(p, 0) for p in names)]]))
    # A trailing space keeps these two headings apart from a part of the same name.
    headings = ["stratum ", "whole table ", *names.values()]
    width = len(f"{total:,}")
    print_rows(
        [
            dict(zip(headings, [name, *(f"{n:{width},} {s:6.1%}" for n, s in counts)], strict=True))
            for name, counts in lines
        ]
    )
    if cells[0]["strata"] > len(strata):
        say(
            f"The {len(strata)} largest of {cells[0]['strata']:,} strata."
            " --out with --format csv prints them all."
        )


def _print_absences(cells: Rows, absences: Rows, names: dict[str, str]) -> None:
    filled = {cell["part"] for cell in cells}
    for part, name in names.items():
        if part not in filled:
            say(f"Note: {name} has no rows.")
    for cell in absences:
        size = f"{cell['overall_n']:,} row{'' if cell['overall_n'] == 1 else 's'}"
        say(f"Note: {cell['stratum']} ({size}) is absent from {names[cell['part']]}.")
    if absences and (more := absences[0]["absences"] - len(absences)):
        say(f"Note: and {more:,} more such absences.")
