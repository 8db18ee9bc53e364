"""The macros run under plain Jinja, whatever state its cache is in."""

import os
import sys
from collections import Counter

import pandas as pd
import polars as pl
import pytest

from assay import AssayError
from assay.runtime import macros
from assay.runtime.macros import call


@pytest.mark.parametrize(
    "names", [("a", "b"), {"a": 1, "b": 2}.keys(), pd.Index(["a", "b"]), pl.Series(["a", "b"])]
)
def test_any_collection_serves_as_a_list(names):
    assert call("_columns", names, "split", "key") == ["a", "b"]


def test_an_argument_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(AssayError, match="an argument is not usable"):
        call("_columns", endless, "split", "key")


@pytest.mark.skipif(sys.platform == "win32", reason="the temporary folder is private there")
def test_the_cache_is_private_and_never_needed(start, tmp_path):
    def printed():
        command = ["sample", "t.csv", "--n", 1, "--key", "id", "--sql"]
        process = start(*command, env=os.environ | {"TMPDIR": str(tmp_path)})
        sql, error = process.communicate()
        assert (process.returncode, error) == (0, "")
        return sql

    cache = tmp_path / f"_jinja2-cache-{os.getuid()}"
    expected = printed()
    assert cache.stat().st_mode & 0o777 == 0o700

    for path in cache.iterdir():
        path.write_bytes(path.read_bytes()[:30])
    assert printed() == expected

    planted = cache.rename(tmp_path / "planted")
    for path in planted.iterdir():
        path.unlink()
    cache.symlink_to(planted)
    assert printed() == expected
    assert list(planted.iterdir()) == []


def test_a_fault_in_a_macro_is_not_blamed_on_the_user(cli, saved, monkeypatch):
    monkeypatch.setitem(macros._package("duckdb"), "_source", lambda *_: 1 / 0)
    monkeypatch.delenv("ASSAY_TRACEBACK")
    finished = cli("rollup", saved("ok\ntrue\n"), "--rate", "ok", exit=3)
    assert "not usable" not in finished.stderr


def test_no_two_macros_share_a_name():
    """dbt would refuse the package, and Python would take either."""
    names = Counter(
        name
        for path in macros._MACROS.rglob("*.sql")
        for _, name, _ in macros._DEFINITION.findall(path.read_text(encoding="utf-8"))
    )
    assert [name for name, count in names.items() if count > 1] == []
