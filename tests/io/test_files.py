"""Outputs keep the input's values, and appear whole or not at all."""

import csv
import json
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from assay import AssayError
from assay.io.outputs import together, whole_file, whole_folder, write_table
from assay.io.sources import opened

VALUES = {
    "=text": ["=1+1", 'a "b",\nc\\', "NaN Infinity \x01\x02"],
    "code": ["007", "NA", None],
    "long": [Decimal(10**30 + 1), Decimal(1), None],
    "float": [0.1 + 0.2, float("-inf"), 1e-300],
    "day": [date(2024, 2, 1), None, None],
    "at": [datetime(2024, 2, 1, 3, 4, 5, 6, tzinfo=UTC), None, None],
}


def write(source, path, **options):
    with opened(source) as table:
        return write_table(table.session, f"from {table.sql}", path, **options)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): p.read_text() for p in files if p.name[0] != "."}


def fill(folder, files, **options):
    with whole_folder(folder, **options) as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)


@pytest.mark.parametrize(
    "ending", ["parquet", "csv", "TSV", "jsonl", "json", "csv.gz", "jsonl.zst"]
)
def test_values_survive_every_format(read, tmp_path, ending):
    path = tmp_path / "new" / f"it's [a] *.{ending}"
    assert write(VALUES, path) == 3
    assert read(path) == VALUES
    assert list(path.parent.iterdir()) == [path]


def test_json_is_valid_at_any_depth(tmp_path):
    write({"x": [float("nan")], "y": [[{"NaN": float("inf")}]]}, tmp_path / "t.json")
    rows = json.loads((tmp_path / "t.json").read_text(), parse_constant=pytest.fail)
    assert rows == [{"x": None, "y": [{"NaN": float("inf")}]}]


@pytest.mark.parametrize("fault", [None, "while writing", "while moving"])
def test_files_of_a_batch_all_appear_or_none(saved, tmp_path, fault):
    saved("old", "a")
    with pytest.raises(AssayError) if fault else nullcontext(), together() as batch:
        for name in "abc":
            with whole_file(tmp_path / name, batch=batch) as scratch:
                scratch.write_text("new")
                if name == "c" and fault == "while writing":
                    raise OSError
        if fault:
            (tmp_path / "c").mkdir()
    assert contents(tmp_path) == ({"a": "old"} if fault else dict.fromkeys("abc", "new"))


def test_a_report_holds_no_formula(tmp_path):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1"]
    write({"=x": [*texts, "-1.5", "a=b"], "n": [-1] * 8}, tmp_path / "t.csv", report=True)
    with (tmp_path / "t.csv").open(newline="") as file:
        first, second = zip(*csv.reader(file), strict=True)
    assert list(first) == ["'=x", *(f"'{text}" for text in texts), "-1.5", "a=b"]
    assert set(second[1:]) == {"-1"}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_no_input_is_replaced_under_any_name(saved, tmp_path, link):
    saved("x\n1\n", "in/1.csv")
    target = source = saved("x\n2\n", "in/2.csv")
    if link:
        link(source, target := tmp_path / "out.csv")
    with pytest.raises(AssayError, match="is an input"):
        write(tmp_path / "in/*.csv", target)
    assert source.read_text() == "x\n2\n"


def test_a_replaced_file_keeps_its_link_and_its_permissions(saved, tmp_path):
    private = saved("old", "private.csv")
    private.chmod(0o600)
    (tmp_path / "link.csv").symlink_to(private)
    write({"x": [1]}, tmp_path / "link.csv")
    assert private.read_text() == "x\n1\n"
    assert private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("t.xlsx", "End it with .parquet"),
        ("folder.csv", "not an ordinary file"),
        ("data.csv/t.csv", "cannot write"),
    ],
)
def test_an_output_that_cannot_be_is_refused(saved, tmp_path, name, message):
    saved("")
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(AssayError, match=message):
        write({"x": [1]}, tmp_path / name)


def test_an_interrupted_file_leaves_the_old_one(saved, tmp_path):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(p, p.read_text()) for p in tmp_path.iterdir()] == [(path, "old")]


def test_a_second_run_replaces_its_own_files_and_no_others(saved, tmp_path):
    fill(tmp_path / "out", {"a": "1", "stale/b": "1", "sub/c": "1"})
    fill(tmp_path / "out", {"exported": "1"}, kind="export")
    saved("mine", "out/sub/notes")
    fill(tmp_path / "out", {"a": "2"})
    assert contents(tmp_path) == {"out/a": "2", "out/exported": "1", "out/sub/notes": "mine"}
    assert not (tmp_path / "out/stale").exists()


def test_a_clash_with_a_users_file_loses_neither(saved, tmp_path):
    saved("mine", "report.html")
    with pytest.raises(AssayError, match=r"not written by assay.*The new files are in"):
        fill(tmp_path, {"report.html": "new"})
    assert sorted(contents(tmp_path).values()) == ["mine", "new"]
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_folder_does_not_replace_an_input(tmp_path):
    fill(tmp_path, {"a": "1"})
    with pytest.raises(AssayError, match="is an input"):
        fill(tmp_path, {"a": "2"}, inputs=[tmp_path / "a"])


def test_a_listing_cannot_reach_outside_its_folder(saved, tmp_path):
    outside = saved("mine", "outside")
    saved(json.dumps(["../outside", str(outside), "up/outside"]), "out/.assay-results.json")
    (tmp_path / "out/up").symlink_to(tmp_path)
    fill(tmp_path / "out", {"a": "1"})
    assert outside.read_text() == "mine"


@pytest.mark.parametrize("step", range(6))
def test_an_interrupted_exchange_is_undone(tmp_path, monkeypatch, step):
    def rename(origin, destination):
        if next(steps) == step:
            raise KeyboardInterrupt
        return real(origin, destination)

    fill(tmp_path, {"a": "1", "b": "1"})
    real, steps = Path.replace, iter(range(100))
    monkeypatch.setattr(Path, "replace", rename)
    with pytest.raises(KeyboardInterrupt):
        fill(tmp_path, {"a": "2", "c": "2"})
    assert contents(tmp_path) == {"a": "1", "b": "1"}
    fill(tmp_path, {"a": "3"})
    assert contents(tmp_path) == {"a": "3"}


def test_runs_on_one_folder_never_mix(tmp_path):
    def run(number):
        fill(tmp_path / "out", {name: str(number) for name in [*"abcdef", f"only{number}"]})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(run, range(16)))
    found = contents(tmp_path)
    assert len(found) == 7
    assert len(set(found.values())) == 1
