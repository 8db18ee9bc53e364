"""--memory-limit is for the whole of a run."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
from tests.ablation.studies import study_file

HOOK = """
def evaluate(train, *, seed, holdout):
    return {"id": holdout["id"], "error": holdout["reading"].to_numpy() / len(train)}
"""
MEASURED = """
import sys
from assay.cli import main
try:
    main(sys.argv[1:])
finally:
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def peak_megabytes(folder, n):
    readings = np.random.default_rng(0).normal(20, 12, n)
    table = pa.table({"id": range(n), "sensor": np.arange(n) % 3, "reading": readings})
    settings = {"holdout": {"share": 0.5}, "by": ["sensor"], "repeats": 10}
    study = study_file(folder, HOOK, table, **settings)
    command = [sys.executable, "-c", MEASURED, "ablate", study, "--memory-limit", "300MB"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return int(printed.split()[-1]) / 1000


def test_six_million_scores_add_no_more_than_the_limit(tmp_path):
    assert (
        peak_megabytes(tmp_path / "large", 400_000) - peak_megabytes(tmp_path / "small", 400) < 300
    )
