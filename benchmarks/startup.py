"""Each command on 1,000 rows, beside a Python that only imports assay's dependencies."""

import sys

from benchmarks import data
from benchmarks.measuring import ASSAY, against, command
from benchmarks.operations import OPERATIONS


def commands(scale):
    floor = command([sys.executable, "-c", "import duckdb, pyarrow, jinja2, click"])
    yield {"Command": "The imports alone", "Time": floor.time, "Ratio": "", "Target": ""}
    out = data.FOLDER / "out.parquet"
    lines = [
        operation.command(operation.table(1000), out)
        for name, operation in OPERATIONS.items()
        if name == operation.macro != "check_summary"
    ]
    table = data.table(1000, f"id {data.CHECKS}")
    study = data.yaml_file(
        {"table": str(table), "key": "id", "checks": data.CHECKS, "ablation": {}}
    )
    lines += [["ablate", study, "--plan"], ["export", study, data.FOLDER / "export"]]
    for line in lines:
        ours = command([ASSAY, *line], budget=1)
        yield {
            "Command": f"`assay {line[0]}{' --plan' * ('--plan' in line)}`",
            "Time": ours.time,
            **against(ours.seconds / floor.seconds, at_most=1.5),
        }


CASES = {"commands": commands}
