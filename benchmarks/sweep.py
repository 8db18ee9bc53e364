"""Every operation through every interface, beside plain SQL through the same one."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
from benchmarks import data
from benchmarks.measuring import ASSAY, Measured, agree, apart, call_here, command
from benchmarks.operations import AREAS, OPERATIONS
from tests.engines.engines import started
from tests.engines.project import Project

_COPY = "import duckdb, sys; duckdb.connect().execute(sys.argv[1])"


def over(path, operation):
    return f"with t as not materialized (from '{path}') {operation.plain}"


def in_python(operation, path, in_memory, budget=0.15):
    def plain(source):
        con = duckdb.connect()
        if not in_memory:
            return con.sql(over(source, operation)).to_arrow_table()
        return con.register("t", pa.table(source)).sql(operation.plain).to_arrow_table()

    source = pl.read_parquet(path).rechunk() if in_memory else path
    answer = partial(data.numbers, operation.answer)
    works = [lambda source: operation.python(source).to_arrow_table(), plain]
    return [call_here(work, answer, lambda: source, budget) for work in works]


def from_files_and_frames(paths):
    """All in one process. A run on a small table is the warm-up."""
    pairs = {}
    for name, path in paths.items():
        operation = OPERATIONS[name]
        in_python(operation, operation.table(1000), in_memory=True, budget=0)
        pairs[name] = [in_python(operation, path, in_memory) for in_memory in (False, True)]
    return pairs


def as_command(operation, path):
    out = data.FOLDER / "out.parquet"
    programs = [
        [ASSAY, *operation.command(path, out)],
        [sys.executable, "-c", _COPY, f"copy ({over(path, operation)}) to '{out}'"],
    ]
    answer = partial(data.numbers, operation.answer, out)
    return [command(program, answer, budget=0) for program in programs]


def under_dbt(paths):
    """For each operation, the times that dbt reports for building its two models as tables."""
    with started("duckdb") as engine, tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), engine)
        for name, path in paths.items():
            project.write(f"models/{name}.sql", OPERATIONS[name].model(f"read_parquet('{path}')"))
            project.write(f"models/{name}_plain.sql", over(path, OPERATIONS[name]))
        project.configure()
        built = project.dbt("run", "--threads", "1", "--select", "shop")
        seconds = {result.node.name: result.execution_time for result in built}

        def measured(name, model):
            rows = engine.con.table(f"{project.schema}.{model}").to_arrow_table()
            return Measured(seconds[model], answer=data.numbers(OPERATIONS[name].answer, rows))

        return {name: [measured(name, name), measured(name, f"{name}_plain")] for name in paths}


def sweep(names, size, target, scale):
    rows = max(1000, int(size * scale))
    paths = {name: OPERATIONS[name].table(rows) for name in names}
    models = apart(partial(under_dbt, paths))
    calls = apart(partial(from_files_and_frames, paths))
    for name, path in paths.items():
        operation = OPERATIONS[name]
        pairs = {
            "dbt": models[name],
            "Python, file": calls[name][0],
            "Python, frame": calls[name][1],
            "Command": as_command(operation, path),
        }
        row = {"Operation": name.replace("_", " ")}
        for interface, (ours, plain) in pairs.items():
            agree(ours.answer, plain.answer, operation.slack, name)
            ratio = ours.seconds / plain.seconds
            row[interface] = f"{ours.time}, " + (
                f"**{ratio:.1f}x**" if ratio > target else f"{ratio:.1f}x"
            )
        yield row


SMALL = {"all": partial(sweep, OPERATIONS, 10_000, 1)}
LARGE = {area: partial(sweep, names, 10e6, 2) for area, names in AREAS.items()}
