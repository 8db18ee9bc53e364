"""Times a split, a check summary and a rollup as dbt models on PostgreSQL and Spark.

Run: .venv/bin/python -m benchmarks.engines [--engines postgres] [--rows 500000 5000000]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from tests.engines.engines import started
from tests.engines.project import Project
from tests.engines.workload import MODELS, load_rows


def seconds_by_model(engine, rows, runs):
    """The median time that dbt reports for building each model as a table."""
    load_rows(engine, rows)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder), engine)
        for name, jinja in MODELS.items():
            project.write(f"models/{name}.sql", jinja)
        project.configure()
        times = {name: [] for name in MODELS}
        for _ in range(runs):
            for result in project.dbt("run", "--threads", "1"):
                times[result.node.name].append(result.execution_time)
        [[written]] = engine.query(f"select count(*) from {project.schema}.split")[1]
        assert written == rows
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engines", nargs="+", default=["postgres", "spark"])
    parser.add_argument("--rows", nargs=2, type=int, default=[500_000, 5_000_000])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    few, many = options.rows
    print(f"| Engine | Model | {few:,} rows | {many:,} rows | Ratio |\n|---|---|--:|--:|--:|")
    for name in options.engines:
        with started(name) as engine:
            # The first queries of a JVM are slow, which would flatter the ratio.
            seconds_by_model(engine, 10_000, 1)
            small, large = (seconds_by_model(engine, rows, options.runs) for rows in (few, many))
        for model in MODELS:
            a, b = small[model], large[model]
            print(f"| {name} | {model} | {a:.1f} s | {b:.1f} s | {b / a:.1f} |", flush=True)


if __name__ == "__main__":
    main()
