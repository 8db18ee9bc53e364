"""Whether ten times the rows take about ten times as long."""

from functools import partial

from benchmarks import data
from benchmarks.measuring import ASSAY, against, agree, call, command
from benchmarks.operations import OPERATIONS, SHARES

import assay

LIMIT = ["--memory-limit", "2GB"]


def row(work, rows, measure):
    small, large = measure(rows // 10), measure(rows)
    return {
        "Work": work,
        "Rows": f"{rows:,}",
        "A tenth of them": small.time,
        "All": large.time,
        **against(large.seconds / small.seconds, at_most=12),
        "Memory": large.megabytes,
    }


def strata(by, description, scale):
    def measure(rows):
        path = data.table(rows, f"id score {by}")
        measured = call(
            lambda _: assay.split(path, SHARES, by, "id").to_arrow_table(),
            partial(data.numbers, "select count(*) from result where split = 'train'"),
        )
        agree(measured.answer, [0.75 * rows])
        return measured

    yield row(f"`assay.split`, {description}", int(10e6 * scale), measure)


def file_to_file(name, count, scale):
    out = data.FOLDER / "large.parquet"

    def measure(rows):
        path = data.table(rows, f"id ok {data.CHECKS}")
        arguments = OPERATIONS[name].command(path, out)
        measured = command([ASSAY, *arguments, *LIMIT], partial(data.numbers, count, out))
        agree(measured.answer, [rows])
        out.unlink()
        return measured

    yield row(f"`assay {name}`, file to file in 2 GB", int(100e6 * scale), measure)


CASES = {
    "one_stratum": partial(strata, "single", "one stratum"),
    "many_strata": partial(strata, "many", "a stratum for every ten rows"),
    "skew": partial(strata, "skewed", "99% in one stratum"),
    "split": partial(file_to_file, "split", "select count(split) from result"),
    "check": partial(file_to_file, "check", "select count(is_valid) from result"),
    "rollup": partial(file_to_file, "rollup", "select max(n) from result"),
}
