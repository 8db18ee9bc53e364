import shutil

import numpy as np
import pyarrow as pa
import pytest
from playwright.sync_api import Error, sync_playwright

import assay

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

    def open_page(path, width=1000, scheme="light"):
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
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
