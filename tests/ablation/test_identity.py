"""Each case is what a notebook's cells might hold, and then an edit that changes the scores."""

import os
import subprocess
import sys

import pytest
from tests.ablation.studies import HOOK, study_file

import assay
from assay.ablation.identity import Identity

SETUP = """
import duckdb, functools, numpy as np, pandas as pd, polars as pl, pyarrow as pa, re, scipy.sparse
from sklearn.linear_model import Ridge
from sklearn.preprocessing import FunctionTransformer, StandardScaler
def column(middle): return [1] * 500 + [middle] + [1] * 500
def evaluate(train, seed): return held
"""

VALUES = [
    "pd.DataFrame({'x': column(N)})",
    "pd.Series(column(N)).astype(str)",
    "pd.Series(column(N), dtype=object)",
    "pd.Series(column(N), dtype='category')",
    "pl.DataFrame({'x': column(N)})",
    "pa.table({'x': column(N)})",
    "duckdb.connect().sql('select if(range = 15000, N, 0) from range(30000)')",
    "np.zeros(12).reshape(N, -1)",
    "scipy.sparse.csr_array([column(N)])",
    "StandardScaler().fit([[0], [N]])",
    "Ridge(alpha=N)",
    "FunctionTransformer(lambda x: x * N)",
    "functools.partial(max, N)",
    "functools.cache(lambda: N)",
    "re.compile('a' * 300 + 'N')",
    "type('Settings', (), {'alpha': property(lambda self: N)})()",
    "type('Settings', (dict,), {'alpha': staticmethod(lambda: N)})()",
    "[a := ['x'], b := ['y'], a if N == 2 else b]",
    "{'a', 'b', 'c', 'N'}",
]


def identity(*cells):
    notebook = {"__name__": "__main__"}
    for cell in (SETUP, *cells):
        exec(cell, notebook)
    return Identity(notebook["evaluate"], just_imported=False).text


@pytest.mark.parametrize("value", VALUES)
def test_any_change_in_a_value_is_an_edit(value):
    first, again, other = (identity("held = " + value.replace("N", n)) for n in "223")
    assert first == again != other


def test_a_value_that_cannot_be_read_is_never_taken_for_the_same():
    closed = "con = duckdb.connect(); held = con.sql('select 1'); con.close()"
    assert identity(closed) != identity(closed)


def test_another_process_finds_the_same_values():
    code = "from tests.ablation.test_identity import *\n"
    code += "print([identity('held = ' + value.replace('N', '2')) for value in VALUES])"
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", code],
            env=os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        for seed in "12"
    }
    assert len(printed) == 1


@pytest.mark.parametrize(
    "hook",
    [
        "def evaluate(train, seed): held['seed'] = seed; return Ridge(**held)",
        "def evaluate(train, seed): return train.query('x > @held')",
    ],
)
def test_settings_count_however_the_hook_reaches_them(hook):
    assert identity(hook, "held = {'alpha': 1}") != identity(hook, "held = {'alpha': 2}")


def test_a_variable_of_a_module_counts_as_it_is_now(tmp_path, monkeypatch):
    (tmp_path / "tuned_settings.py").write_text("ALPHA = 1\ndef scaled(x): return x * ALPHA")
    monkeypatch.syspath_prepend(tmp_path)
    for use in ["tuned_settings.ALPHA", "tuned_settings.scaled(2)"]:
        cell = f"import tuned_settings\ndef evaluate(train, seed): return {use}"
        assert len({identity(cell, f"tuned_settings.ALPHA = {n}")[0] for n in (1, 2, 2)}) == 2


def test_a_study_file_never_gets_a_module_that_was_imported_earlier(tmp_path, monkeypatch):
    study_file(tmp_path / "old", HOOK.replace("return", "return 1000 +"))
    monkeypatch.syspath_prepend(tmp_path / "old")
    earlier = __import__("sensor_model")
    result = assay.Ablation.from_file(study_file(tmp_path / "new")).run()
    assert sys.modules.pop("sensor_model") is earlier
    assert result.evaluations.max("value").fetchall()[0][0] < 1000
