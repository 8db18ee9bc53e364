import json
import re
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from tests.rollups import reference


@pytest.fixture
def results(tmp_path, scored):
    table = scored(ha=(44, 71), en=(30, 30), yo=(29, 30), sw=(28, 30), ig=(3, 12))
    pq.write_table(table, tmp_path / "results.parquet")
    return "results.parquet"


@pytest.fixture
def run_dir(tmp_path):
    """Two packs of two items, each scored twice. Only the item b2 changes its answer."""
    lines = [
        {
            "item_id": f"{pack}{item}",
            "pack_id": pack,
            "replicate": replicate,
            "confidence": 0.95,
            "stratum": {"language": "en"},
            "outcome": {"correct": (pack, item, replicate) != ("b", 2, 1)},
        }
        for pack in "ab"
        for item in (1, 2)
        for replicate in (0, 1)
    ]
    (tmp_path / "run").mkdir()
    (tmp_path / "run/items.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return "run"


def test_the_rungs_example(cli, rungs):
    pq.write_table(rungs, "rungs.parquet")
    assert cli("rollup", "rungs.parquet", "--rate", "evidenced", "--by", "rung").stdout == (
        "evidenced [overall]: 3.6% (95% CI 3.2-4.0%, n=6772)\n"
        "evidenced [rung=hybas_entry]: 0.0% (95% CI 0.0-0.1%, n=3682)\n"
        "evidenced [rung=real_gauge]: 7.8% (95% CI 6.9-8.8%, n=3090)\n"
    )


def test_a_mean_shows_enough_digits_for_its_interval(cli):
    values = [1e9 + x for x in (1, 2, 2, 3, 3, 3, 4, 9, 12, 30)]
    pq.write_table(pa.table({"x": values}), "x.parquet")
    assert cli("rollup", "x.parquet", "--mean", "x").stdout == (
        "x [overall]: 1000000006.9 (95% CI 1000000002.9 to 1000000018.7, n=10)\n"
    )


def test_worst_as_json(cli, results):
    found = cli("worst", results, "--rate", "correct", "--by", "language", "--format", "json").json
    settings = {"metric": "correct", "min_n": 30, "higher_is_better": True, "selected_from": 4}
    assert found.items() >= settings.items()
    assert found["worst"].items() >= {"stratum": {"language": "ha"}, "n": 71}.items()
    assert reference.interval(found["worst"]) == pytest.approx((44 / 71, 0.47174, 0.74835), 1e-4)
    assert [(c["stratum"], c["n"]) for c in found["excluded"]] == [({"language": "ig"}, 12)]
    cli("worst", results, "--by", "language", "--out", "worst.json")
    assert json.loads(Path("worst.json").read_text()) == found


def test_worst_in_words(cli, results):
    lines = cli("worst", results, "--by", "language").stdout.splitlines()
    assert lines[1] == "  correct [language=ha]: 62.0% (95% CI 47.2-74.8%, n=71)"
    assert lines[-2] == "Excluded, with n < 30:"
    highest = cli("worst", results, "--by", "language", "--lower-is-better").stdout
    assert "language=en" in highest.splitlines()[1]
    assert lines[0].startswith("Worst (lowest) of 4")
    assert highest.startswith("Worst (highest) of 4")


def test_no_eligible_cell_is_a_finding(cli, results):
    command = "worst", results, "--by", "language", "--min-n", 100
    assert cli(*command).stdout.startswith("No worst stratum of correct")
    assert cli(*command, "--format", "json").json["worst"] is None


def test_sets_and_declared_strata(cli, results):
    Path("s.yml").write_text("strata: [{name: language, values: [en, ha, ig, sw, yo, zu]}]")
    output = cli("rollup", results, "--by", "language", "--set", "language", "--strata", "s.yml")
    assert "overall" not in output.stdout
    assert output.stdout.endswith("correct [language=zu]: no data (n=0)\n")


def test_records_are_pooled_and_rolled_up_by_pack(cli, run_dir):
    cli("rollup", run_dir, "--by", "language", "--out", "estimates.json")
    cells = {row["stratum"]: row for row in json.loads(Path("estimates.json").read_text())}
    expected = reference.clustered([[1, 1], [1, 1], [1, 1], [1, 0]])
    assert reference.interval(cells["language=en"]) == pytest.approx(expected)
    assert cells["pack_id=b, language=en"]["point"] == 0.75
    worst = cli("worst", run_dir, "--by", "language", "--min-n", 1, "--format", "json").json
    assert reference.interval(worst["worst"]) == pytest.approx(expected)


def test_the_comparisons_read_records(cli, run_dir):
    assert cli("compare", run_dir, run_dir).stdout == (
        "correct [overall]: +0.0 points (95% CI -46.2 to +46.2, n=4), 0 up, 0 down, adjusted p=1\n"
    )
    assert "ECE 0.075, confident and wrong 12.5% (95% CI" in cli("calibration", run_dir).stdout
    assert cli("replicate-spread", run_dir).stdout == (
        "correct [overall]: 0.875 (0.750 to 1.000 over 2 replicates, SD 0.18, n=8),"
        " 1 of 4 items changed\n"
    )
    changed = cli("changed-items", run_dir, "--format", "json").json
    assert [row["item_id"] for row in changed] == ["b2"]


@pytest.mark.parametrize("command", ["rollup", "worst"])
def test_a_report_shows_the_widened_interval(cli, results, command):
    cli(command, results, "--by", "language", "--out", "report.html")
    assert "47.2" in Path("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["rollup", "worst"])
def test_printed_sql_gives_the_same_rows(cli, results, command):
    arguments = command, results, "--rate", "correct", "--by", "language"
    cli(*arguments, "--out", "cells.parquet")
    printed = duckdb.read_parquet(results).query("results", cli(*arguments, "--sql").stdout)
    assert reference.rows(printed) == pq.read_table("cells.parquet").to_pylist()


def test_escapes_do_not_reach_the_terminal(cli):
    pq.write_table(pa.table({"s": ["\x1b[2J"], "ok": [True]}), "t.parquet")
    assert "s=\\x1b[2J" in cli("rollup", "t.parquet", "--by", "s").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rollup", "run", "--by", "langauge"], "no item has the stratum key 'langauge'"),
        (["compare", "run", "run", "--by", "lang"], "no item has the stratum key 'lang'"),
        (["worst", "run"], "Name a column with --by"),
        (["worst", "run", "--by", "language", "--rate", "correct", "--mean", "confidence"], "one"),
        (["rollup", "run", "--out", "run/items.jsonl"], "is an input"),
        (["rollup", "run", "--out", "r.html", "--lower-is-better", "x"], "cannot be 'x'"),
        (["rollup", "run", "--out", "r.html", "--within", "replicate"], "cannot show --within"),
    ],
)
def test_bad_input_is_named(cli, run_dir, arguments, message):
    assert message in cli(*arguments, exit=2).stderr


def test_a_rate_with_a_word_for_missing_names_the_word_and_the_option(cli, tmp_path):
    (tmp_path / "r.csv").write_text("id,ok\n1,TRUE\n2,absent\n3,FALSE\n")
    for kind in ("--rate", "--mean"):
        assert "pass --null absent" in cli("rollup", "r.csv", kind, "ok", exit=2).stderr
    assert "50.0%" in cli("rollup", "r.csv", "--rate", "ok", "--null", "absent").stdout


def test_a_rare_rate_is_not_rounded_away(cli, tmp_path, scored):
    pq.write_table(scored(a=(3, 80_000)), tmp_path / "rare.parquet")
    assert "0.004% (95% CI 0.001-0.011%, n=80000)" in cli("rollup", "rare.parquet").stdout


def test_versions_that_are_one_number_are_not_pooled_unasked(cli, tmp_path):
    (tmp_path / "r.csv").write_text("v,ok\n3.1,true\n3.10,false\n4,true\n4.0,true\n")
    assert "[v=3.10]: 0.0%" in cli("rollup", "r.csv", "--by", "v").stdout
    (tmp_path / "mixed.csv").write_text("v,ok\n3.1,true\n3.10,false\n3.05,true\n")
    for role in ("--by", "--unit", "--within"):
        assert "both '3.1' and '3.10'" in cli("rollup", "mixed.csv", role, "v", exit=2).stderr
    for option, sizes in [("--text", [4, 1, 1, 1, 1]), ("--number", [4, 2, 2])]:
        cells = cli("rollup", "r.csv", "--by", "v", option, "v", "--format", "json").json
        assert [cell["n"] for cell in cells] == sizes


def test_a_column_in_doubt_stops_only_what_uses_it(cli, tmp_path):
    (tmp_path / "r.csv").write_text("day;cost;ok\n01/02/2024;1.234;true\n03/04/2024;5;false\n")
    assert "50.0%" in cli("rollup", "r.csv").stdout
    assert "day or month first" in cli("rollup", "r.csv", "--by", "day", exit=2).stderr
    assert "could group thousands" in cli("rollup", "r.csv", "--mean", "cost", exit=2).stderr


def test_with_no_direction_both_ends_are_marked_and_neither_is_the_worst(cli, tmp_path):
    lines = [
        f"{carrier},{delay + i % 3}"
        for carrier, delay in zip("abc", (5, 0, 9), strict=True)
        for i in range(30)
    ]
    (tmp_path / "flights.csv").write_text("\n".join(["carrier,x", *lines]))
    options = ["flights.csv", "--mean", "x", "--by", "carrier"]
    cli("rollup", *options, "--out", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8").split("</style>")[1]
    for shown in (page, cli("worst", *options).stdout):
        assert "worst" not in shown.lower()
        assert re.search(r"(?s)Lowest of 3[^=]*=b.*Highest of 3[^=]*=c", shown)
    stated = cli("worst", *options, "--higher-is-better").stdout
    assert stated.startswith("Worst (lowest) of 3")
    assert "Highest" not in stated


@pytest.mark.parametrize("command", [["rollup"], ["worst", "--min-n", 1]])
def test_strata_that_look_alike_are_told_apart(cli, tmp_path, command):
    (tmp_path / "t.csv").write_text("city,ok\n\u00e9,true\ne\u0301,false\n", encoding="utf-8")
    assert "e\\u0301" in cli(*command, "t.csv", "--by", "city").stdout
