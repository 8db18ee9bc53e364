import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import Error, sync_playwright

import assay
from assay.reports.ablation import ablation_page

HOSTILE = '<img src=x onerror="document.title=1">{{ 7*7 }}</style>'


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("needs Chromium: run `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page asks for anything else, or logs an error."""
    problems, pages = [], []

    def open_page(path, width=1000, scheme="light", scripts=True):
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, color_scheme=scheme, java_script_enabled=scripts)
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url == path.as_uri() or problems.append(sent.url))
        page.on("console", lambda message: problems.append(message.text))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def distance_from_the_mean(train, *, seed, holdout):
    guess = np.nanmean(train["reading"].to_numpy()) + np.random.default_rng(seed).normal(0, 0.01)
    return pa.table({"id": holdout["id"], "error": abs(holdout["truth"].to_numpy() - guess)})


@pytest.fixture(scope="session")
def result():
    """Every kind of variant. Spikes pull the guess away from most sites, and towards the third."""
    i = np.arange(1200)
    site = np.array(["a"] * 4 + ["b"] * 4 + [HOSTILE])[i % 9]
    truth = 20 + 15 * (site == HOSTILE) + np.sin(i)
    readings = {"id": i, "site": site, "truth": truth, "reading": truth + 200 * (i % 25 == 0)}
    checks = [
        {"name": "in_range", "column": "reading", "between": [-10, 45]},
        {"name": "not_huge", "column": "reading", "lt": 100},
        {"name": "idle", "expr": "id % 17 <> 3"},
        {"name": "has_site", "column": "site", "not_null": True},
    ]
    study = assay.Ablation(
        pa.table(readings),
        checks,
        "id",
        evaluate=distance_from_the_mean,
        higher_is_better=False,
        holdout={"share": 0.4, "by": ["site"]},
        by=["site"],
    )
    study.drop_each().drop_all().drop_all_but_each().drop_groups("site", [HOSTILE]).shapley()
    study.sweep_check("in_range", "max", [30, 220, 221])
    study.inject("reading * 10", "reading", "in_range", [0.01, 0.05, 0.1])
    return study.run()


@pytest.fixture
def ablation(result, tmp_path):
    result.report(tmp_path / "ablation.html")
    return tmp_path / "ablation.html"


@pytest.fixture
def rollup_page(cli, tmp_path):
    def write(columns, *options):
        pq.write_table(pa.table(columns), tmp_path / "scores.parquet")
        cli("rollup", "scores.parquet", *options, "--out", "rollup.html")
        return tmp_path / "rollup.html"

    return write


@pytest.fixture
def crossed(rollup_page):
    """33 towns by 18 days, which with their margins are 646 cells. One town is always wrong."""
    towns = [f"t{n:02}" for n in range(32)] + ["long_" * 17]
    rows = [(town, f"d{day:02}", n) for town in towns for day in range(18) for n in range(4)]
    columns = {"town": [row[0] for row in rows], "day": [row[1] for row in rows]}
    columns["ok"] = [town != "t31" and (n > 0 or day != "d05") for town, day, n in rows]
    options = ["--rate", "ok", "--higher-is-better", "ok", "--min-n", 4]
    return rollup_page(columns, "--by", "town", "--by", "day", *options)


@pytest.fixture
def drawn(tmp_path):
    def write(findings):
        (tmp_path / "drawn.html").write_text(ablation_page(findings), encoding="utf-8")
        return tmp_path / "drawn.html"

    return write
