"""examples/spark, run as its README says, gives the effects that DuckDB gives."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from tests.engines.comparing import assert_same_table
from tests.engines.engines import CHOSEN, SPARK_ENVIRONMENT
from tests.engines.project import ROOT, copy_of

pytestmark = [pytest.mark.engines, pytest.mark.skipif("spark" not in CHOSEN, reason="needs Spark")]


def test_two_executors_give_the_effects_of_duckdb(tmp_path):
    example = copy_of("examples/spark", tmp_path)
    [commands] = re.findall(r"```console\n(.*?)```", (example / "README.md").read_text(), re.S)
    commands += f"assay ablate '{ROOT}/examples/flights/study.yml' --out expected"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["sh", "-ec", commands],
        cwd=example,
        env=os.environ | SPARK_ENVIRONMENT | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]

    for name in "effects", "stratum_effects":
        expected = duckdb.read_parquet(str(example / "expected" / f"{name}.parquet"))
        files = example / "spark-warehouse" / "flights.db" / f"assay_{name}" / "*.parquet"
        actual = duckdb.read_parquet(str(files)).select("* exclude (study, built_at)")
        assert_same_table(
            (actual.columns, actual.fetchall()), (expected.columns, expected.fetchall())
        )
