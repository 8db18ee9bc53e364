import functools
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from tests.ablation.studies import HOOK, rows, sensor_study, sensors, study_file

import assay


def noisy_study():
    def hook(train, *, seed, holdout):
        guess = np.random.default_rng(seed).choice(train["reading"].to_numpy(), 50).mean()
        return {"id": holdout["id"], "error": np.abs(holdout["reading"].to_numpy() - guess)}

    return sensor_study(evaluate=hook, holdout={"share": 0.3}, by="sensor")


def tables(result):
    return [rows(result.evaluations), rows(result.effects), rows(result.stratum_effects)]


@pytest.mark.parametrize("pool", ["threads", "processes"])
def test_workers_change_no_bit(pool):
    assert tables(noisy_study().run(workers=2, pool=pool)) == tables(noisy_study().run())


def test_a_dask_cluster_changes_no_bit():
    from distributed import Client

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(n_workers=2, **settings) as client:
        result = noisy_study().run(executor=client.get_executor())
    assert tables(result) == tables(noisy_study().run())


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_shows_its_traceback_and_keeps_finished_work(workers, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def fragile(train, *, seed, variant):
        return 1 / (not (variant == "control_13" and seed == 3 and os.getenv("BREAK")))

    monkeypatch.setenv("BREAK", "1")
    with pytest.raises(assay.AssayError, match="'control_13' with seed 3: ZeroDivision") as caught:
        sensor_study(evaluate=fragile).run(workers)
    assert "in fragile" in str(caught.getrepr(style="native"))
    monkeypatch.delenv("BREAK")
    kept = re.search(r"cache='(.*)'", caught.value.__notes__[0])[1]
    assert sensor_study(evaluate=fragile, cache=kept).run().reused in (13, 14, 15)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(assay.AssayError, match="the hook failed on the version"):
        sensor_study(evaluate=lambda train, seed: os._exit(3)).run(workers=2)


def scaled(factor):
    return lambda train, seed: factor["by"] * len(train)


def test_the_cache_reuses_a_result_only_for_the_same_everything(tmp_path):
    def reused(**changes):
        settings = {"evaluate": scaled({"by": 1}), "cache": tmp_path, "repeats": 2} | changes
        return sensor_study(**settings).run().reused

    readings = sensors()["reading"].to_numpy().copy()
    readings[100] += 1e-9
    assert [reused(), reused(), reused(cache=None), reused(repeats=3)] == [0, 6, 0, 6]
    assert reused(seed=1, repeats=1) == 2, "the control draws other rows"
    for changes in [
        {"source": sensors().set_column(2, "reading", pa.array(readings))},
        {"source": sensors()[::-1]},
        {"source": sensors().rename_columns(["id", "probe", "reading"])},
        {"holdout": {"table": pa.table({"id": [-1], "reading": [1]})}},
        {"holdout": {"table": pa.table({"id": [-1], "reading": [2]})}},
        {"evaluate": scaled({"by": 2})},
        {"evaluate": functools.partial(lambda train, seed, by: by, by=1)},
        {"evaluate": functools.partial(lambda train, seed, by: by, by=2)},
        {"evaluate_version": 2},
        {"pass_as": "pandas"},
    ]:
        assert reused(**changes) == 0, changes


def test_a_hooks_own_log_is_no_change_and_a_damaged_file_is_made_again(tmp_path):
    calls = []

    def hook(train, *, seed):
        calls.append(seed)
        return len(train)

    sensor_study(evaluate=hook, cache=tmp_path).run()
    next(tmp_path.rglob("*.parquet")).write_bytes(b"PAR1")
    sensor_study(evaluate=hook, cache=tmp_path).run()
    assert len(calls) == 17, "the damaged one, and one that tests the others"


def test_an_edit_to_the_hook_or_what_it_imports_evaluates_again(cli, tmp_path):
    study = study_file(tmp_path / "s", "from helper import CENTRE\n" + HOOK.replace("20", "CENTRE"))
    (study.parent / "helper.py").write_text("CENTRE = 20\n")
    first = cli("ablate", study, "--format", "json")
    assert "Reused 15" in cli("ablate", study, "--resume").stderr
    (study.parent / "helper.py").write_text("CENTRE = 21\n")
    second = cli("ablate", study, "--resume", "--format", "json")
    assert "Reused 0" in second.stderr and first.json != second.json
    study_file(study.parent)
    assert "Reused 0" in cli("ablate", study, "--resume").stderr


KILLED = """
import os, pathlib, signal
import numpy as np

def evaluate(train, *, seed, variant):
    log = pathlib.Path(__file__).with_name("calls.log")
    with log.open("a") as file:
        print(variant, seed, file=file)
    if len(log.read_text().splitlines()) == 8:
        os.kill(os.getpid(), signal.SIGKILL)
    return abs(np.random.default_rng(seed).choice(train["reading"].to_numpy(), 99).mean() - 20)
"""


def test_a_killed_run_resumes_with_only_the_evaluation_under_way(cli, tmp_path):
    study = study_file(tmp_path / "s", KILLED)
    command = [sys.executable, "-c", "from assay.cli import main; main()", "ablate", study]
    assert subprocess.run([*command, "--out", "out"], check=False).returncode == -signal.SIGKILL
    assert not (tmp_path / "out").exists()
    resumed = cli("ablate", study, "--resume", "--format", "json").json
    calls = (study.parent / "calls.log").read_text().splitlines()
    assert (len(calls), len(set(calls)), calls[8:10]) == (17, 15, [calls[0], calls[7]])
    assert cli("ablate", study, "--format", "json").json == resumed
    assert len((study.parent / "calls.log").read_text().splitlines()) == 32


KILLS_ITS_PARENT = """
import os, signal, time

def evaluate(train, *, seed):
    if seed == 0:
        os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(60)
"""


def test_workers_end_with_a_killed_run(tmp_path):
    study = study_file(tmp_path, KILLS_ITS_PARENT)
    command = [sys.executable, "-c", "from assay.cli import main; main()", "ablate", study]
    # Workers inherit the pipes, which close only when the last of them has ended.
    ended = subprocess.run([*command, "--workers=2"], capture_output=True, timeout=40, check=False)
    assert ended.returncode == -signal.SIGKILL
