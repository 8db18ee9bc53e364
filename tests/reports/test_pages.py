import re
from datetime import datetime

import pyarrow as pa
import pytest
from tests.ablation.studies import study_file
from tests.reports.made import cell, findings, variant

import assay
from assay.reports.axis import Axis
from assay.reports.figures import estimate, percent
from assay.reports.findings import Findings


@pytest.fixture
def sites(rollup_page, hostile):
    site = ["a"] * 40 + [hostile] * 40 + ["c"]
    correct = [i < 20 for i in range(40)] + [i < 36 for i in range(40)] + [False]
    columns = {"site": site, "correct": correct, "cost": [1e9 + i for i in range(81)]}
    options = ["--rate", "correct", "--mean", "cost", "--lower-is-better", "cost"]
    options += ["--higher-is-better", "correct"]
    return rollup_page(columns, "--by", "site", *options)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2


def test_a_rollup_marks_its_worst_and_thin_cells(visit, sites, hostile):
    page = visit(sites)
    assert page.locator("tr.worst th").all_inner_texts() == [
        "site=a worst",
        f"site={hostile} worst",
    ]
    assert page.locator("tr.thin th").all_inner_texts() == ["site=c thin"] * 2
    first, second = page.locator("summary").all_inner_texts()
    assert "Worst (lowest) of 2: site=a, at 50.0% (31.8–68.2%, n=40)" in first
    assert "Worst (highest) of 2" in second
    assert "widened for the choice: 31.8–68.2%" in page.locator("tr.worst").first.inner_text()


def test_a_point_stands_where_its_axis_says(visit, sites):
    plot = visit(sites).locator("details").first
    zero, one = (centre(plot.get_by_text(tick, exact=True)) for tick in ("0%", "100%"))
    places = [(centre(dot) - zero) / (one - zero) for dot in plot.locator("circle").all()]
    assert sorted(places) == pytest.approx([0, 0.5, 0.9], abs=0.01)


def test_a_rollup_of_no_rows(rollup_page):
    columns = {"key": pa.array([], pa.string()), "ok": pa.array([], pa.bool_())}
    assert "no data" in rollup_page(columns, "--by", "key").read_text(encoding="utf-8")


def test_an_ablation_gives_advice_before_evidence(visit, ablation, hostile):
    page = visit(ablation)
    assert page.locator("h2").all_inner_texts() == [
        "What to do",
        "Effects",
        "Who is hurt",
        "Sweeps and injections",
        "Shapley values",
        "Effects by stratum",
        "Scores by stratum",
        "Checks",
        "Plan",
    ]
    advice = page.locator(".advice li").first.inner_text()
    assert "Remove with care" in advice
    assert f"It hurts site={hostile}" in advice
    assert [chart.locator("g").count() for chart in page.locator("figure").all()] == [3, 3]
    sweep = page.locator("figure").first
    assert sweep.locator("g:has(.ring) title").text_content().startswith("in_range[max=30]")
    assert sweep.locator(".note").all_inner_texts() == ["Change in error", "max"]


def test_the_first_screen_answers_a_readers_questions(visit, drawn):
    study = {"checks": [{"name": "c", "description": "age > 0"}], "ablation": {"tolerance": 0.25}}
    tables = {"recommended": [variant("recommended")], "stratum_effects": [cell("reg=A", -7)]}
    notes = ["x is left out: it removes no row.", "leak alone tells the target almost exactly."]
    page = visit(drawn(findings(variant(), action="remove", study=study, notes=notes, **tables)))
    for words in [
        "score is 10 (higher is better)",
        "A change under 0.25 counts as negligible",
        "Remove 1,200 rows (c)",
        "score goes from 10 to 12: +2.0 (95% CI +0.5 to +3.5)",
        "Acting on c hurts reg=A (-7.0, n=50)",
        notes[1],
        "It tests age > 0",
    ]:
        box = page.get_by_text(words).bounding_box()
        assert box["y"] + box["height"] < 800
    assert notes[0] not in page.inner_text(".answers")


def test_shapley_values_that_cancel_get_no_shares(drawn):
    parts = [
        {"check_name": name, "metric": "score", "value": value, "low": value - 1, "high": value + 1}
        | {"share": value / 0.1, "joint": 0.1, "method": "exact"}
        for name, value in [("a", 0.827), ("b", -0.727)]
    ]
    html = drawn(findings(variant("all", check_name=None), shapley=parts)).read_text("utf-8")
    assert "827%" not in html
    assert "not given as shares" in html


def test_a_history_is_drawn_as_trends_even_with_no_scores(visit, drawn):
    history = [
        {"built_at": datetime(2026, 3, day), "check_name": "c", "n": 200, "failed": failed}
        | dict.fromkeys(["action", "delta", "low", "high"])
        for day, failed in [(1, 2), (2, 4), (3, 50)]
    ]
    checks = [{"part": "all", "check_name": "c", "grain": "overall", "n": 200, "failed": 50}]
    checks[0] |= {"point": 0.25, "low": 0.2, "high": 0.31, "status": "error"}
    page = visit(drawn(Findings({"history": history, "checks": checks}, "", {}, 0)))
    assert page.locator("h2").all_inner_texts() == ["What to do", "Checks", "Trends"]
    assert "25% of rows fail now, against 2% in the build before and 1%" in page.inner_text("main")
    heights = [dot.bounding_box()["y"] for dot in page.locator("figure circle").all()]
    assert (heights[0] - heights[2]) / (heights[0] - heights[1]) == pytest.approx(24, rel=0.05)


def test_a_studys_own_rollup_is_on_its_page(drawn):
    table = pa.table(
        {"site": ["a"] * 40 + ["b"] * 40, "late": [n % 40 < n // 4 for n in range(80)]}
    )
    cells = assay.rollup(table, rates="late", by="site")
    worst = assay.worst_stratum(cells.to_arrow_table(), "late", "site", higher_is_better=False)
    tables = {"table_rollups": cells, "table_worst_strata": worst}
    rows = {name: table.to_arrow_table().to_pylist() for name, table in tables.items()}
    html = drawn(Findings(rows, "", {}, 0)).read_text("utf-8").split("</style>")[1]
    assert "Highest of 2: site=b" in html
    assert "worst" not in html.lower()
    known = Findings(rows, "", {}, 0, study={"rollup": {"higher_is_better": False}})
    assert "Worst (highest) of 2: site=b" in drawn(known).read_text("utf-8")


def test_a_studys_rollup_with_no_direction_marks_both_ends(cli, tmp_path):
    study = study_file(tmp_path / "s")
    study.write_text("rollup: {means: [reading], by: [sensor]}\n" + study.read_text())
    cli("ablate", study, "--report", "page.html")
    html = (tmp_path / "page.html").read_text("utf-8").split("The table by stratum")[1]
    assert "Lowest of 2" in html
    assert "Highest of 2" in html
    assert "worst" not in html.lower()


def test_a_weighted_rollup_gives_its_effective_size(rollup_page):
    columns = {"ok": [True, False] * 20, "w": [1] * 20 + [3] * 20}
    html = rollup_page(columns, "--rate", "ok", "--weight", "w").read_text("utf-8")
    assert f"n=40, effective n={80**2 // (20 + 20 * 9)})" in html


def test_odd_names_are_shown_as_they_are(visit, rollup_page):
    names = ["القاهرة", "New  York", "Paris", "Paris ", "a\0b\x1b[31m\u202ec\nd"]
    columns = {"city": [name for name in names for _ in range(30)]}
    columns["ok"] = [n >= 30 or n % 2 == 0 for n in range(150)]
    path = rollup_page(columns, "--by", "city", "--higher-is-better", "ok")
    assert not re.search("[\0\x1b\u202e]", path.read_text("utf-8"))
    page = visit(path)
    labels = page.locator("details tbody th").all_inner_texts()
    assert {"city=New  York", "city=Paris ", r"city=a\x00b\x1b[31m\u202ec\nd"} < set(labels)
    assert page.locator("details tbody .gap").count() == 2
    # Left to itself, a browser moves the figure that follows an Arabic name to the left of it.
    assert page.locator(".answers bdi").evaluate(
        """name => {
            const after = document.createRange();
            after.setStart(name.nextSibling, 0);
            after.setEnd(name.nextSibling, 10);
            return after.getBoundingClientRect().left >= name.getBoundingClientRect().right - 1;
        }"""
    )


def test_a_notebook_shows_the_page_and_keeps_its_own_style(visit, result, tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8>{result._repr_html_()}", encoding="utf-8")
    page = visit(notebook)
    assert page.frame_locator("iframe").locator("h2").first.inner_text() == "What to do"
    assert page.locator("style").count() == 0


@pytest.mark.parametrize(
    "values", [[], [0], [5, 5], [-3, 17], [1e9, 1e9 + 0.5], [0, 1e-12], [-1e80, None, float("inf")]]
)
def test_an_axis_holds_its_values_between_distinct_ticks(values):
    axis = Axis(values)
    assert 2 <= len(set(axis.ticks.values())) == len(axis.ticks) <= 7
    known = [value for value in values if value is not None and value != float("inf")]
    assert all(min(axis.ticks) <= value <= max(axis.ticks) + 1e-20 for value in known)


def test_figures_keep_the_digits_that_matter():
    assert estimate(6.9, 2.91665, 18.69863) == ("6.9", "2.9 to 18.7")
    assert estimate(1e9 + 0.25, 1e9, 1e9 + 0.5)[0] == "1,000,000,000.25"
    assert estimate(1e-17, -0.5, 0.5) == ("0.00", "-0.50 to 0.50")
    assert estimate(3, None, None) == ("3", None)
    assert percent(0.0001, 0.00008, 0.00012) == ("0.010%", "0.008–0.012%")
