"""Runs the benchmarks, keeps each case's result, and prints the tables as Markdown."""

import argparse
import json
import os
import re
import sys
import time
from importlib.metadata import version
from pathlib import Path

from benchmarks import data, decisions, groups, growth, peers, startup, studies, sweep
from benchmarks.measuring import Failed

PAGE = data.ROOT / "docs" / "benchmarks.md"
SECTIONS = {
    "decisions": decisions.CASES,
    "peers": peers.CASES,
    "flights": peers.FLIGHTS,
    "studies": studies.CASES,
    "groups": groups.CASES,
    "startup": startup.CASES,
    "growth": growth.CASES,
    "large": sweep.LARGE,
    "small": sweep.SMALL,
}
LIBRARIES = (
    "duckdb pyarrow dbt-duckdb polars pandas scikit-learn pointblank touchstone-dqi fairlearn"
)


def markdown(rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(c, "") for c in columns] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    name = processor[1] if processor else os.uname().machine
    return (
        f"{len(os.sched_getaffinity(0))} cores of {name},"
        f" {memory:.0f} GiB, Linux, Python {sys.version.split()[0]}.\n"
        f"{', '.join(f'{name} {version(name)}' for name in LIBRARIES.split())}.\n"
    )


def rewrite(tables):
    page = PAGE.read_text()
    for name, text in {"machine": machine(), **tables}.items():
        before, opening, rest = page.partition(f"<!-- {name} -->\n")
        if not opening:
            sys.exit(f"{PAGE.name} has no place for the table {name}.")
        page = f"{before}{opening}\n{text}\n{rest[rest.index('<!-- end -->') :]}"
    PAGE.write_text(page)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"SECTION or SECTION.CASE: {', '.join(SECTIONS)}")
    parser.add_argument("--scale", type=float, default=1.0, help="a factor on the numbers of rows")
    parser.add_argument("--saved", action="store_true", help="run nothing; use the kept results")
    parser.add_argument("--write", action="store_true", help=f"put the tables in docs/{PAGE.name}")
    options = parser.parse_args()
    cases = {f"{s}.{name}": case for s in SECTIONS for name, case in SECTIONS[s].items()}
    names = set(options.names or SECTIONS)
    if unknown := names - cases.keys() - SECTIONS.keys():
        parser.error(f"{', '.join(unknown)}: choose from {', '.join([*SECTIONS, *cases])}")
    if options.write and options.scale != 1:
        parser.error("--write needs the full scale")

    # An installed package starts from bytecode, so a checkout must be allowed to keep it.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    folder = data.FOLDER / f"results-{options.scale:g}"
    folder.mkdir(parents=True, exist_ok=True)
    chosen = [name for name in cases if names & {name, name.split(".")[0]}]
    failed = []
    for name in [] if options.saved else chosen:
        start, path = time.perf_counter(), folder / f"{name}.json"
        try:
            path.write_text(json.dumps(list(cases[name](options.scale))))
        except Failed as error:
            path.unlink(missing_ok=True)
            failed.append(name)
            print(error, file=sys.stderr)
        print(f"{name}: {time.perf_counter() - start:.0f} s", file=sys.stderr)

    def tables(shown):
        rows = {}
        for name in shown:
            if (path := folder / f"{name}.json").exists():
                rows.setdefault(name.split(".")[0], []).extend(json.loads(path.read_text()))
        return {section: markdown(rows[section]) for section in rows}

    for section, text in tables(chosen).items():
        print(f"\n## {section}\n\n{text}")
    if options.write:
        rewrite(tables(cases))
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
