import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from assay.reports.axis import Axis
from assay.reports.figures import estimate, percent

CONTRAST = """() => {
    const light = colour => colour.match(/[\\d.]+/g).slice(0, 3)
        .map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = node => {
        const colour = getComputedStyle(node).backgroundColor;
        return colour.startsWith("rgba") ? behind(node.parentElement) : colour;
    };
    return Math.min(...[...document.querySelectorAll("main *")].map(node => {
        const pair = [light(getComputedStyle(node).color), light(behind(node))];
        return Math.max(...pair) / Math.min(...pair);
    }));
}"""


@pytest.fixture
def rollup_page(cli, tmp_path):
    def write(columns, *options):
        pq.write_table(pa.table(columns), tmp_path / "scores.parquet")
        cli("rollup", "scores.parquet", *options, "--out", "rollup.html")
        return tmp_path / "rollup.html"

    return write


@pytest.fixture
def sites(rollup_page, hostile):
    site = ["a"] * 40 + [hostile] * 40 + ["c"]
    correct = [i < 20 for i in range(40)] + [i < 36 for i in range(40)] + [False]
    columns = {"site": site, "correct": correct, "cost": [1e9 + i for i in range(81)]}
    options = ["--rate", "correct", "--mean", "cost", "--lower-is-better", "cost"]
    options += ["--higher-is-better", "correct"]
    return rollup_page(columns, "--by", "site", *options)


@pytest.fixture
def ablation(result, tmp_path):
    result.report(tmp_path / "ablation.html")
    return tmp_path / "ablation.html"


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


def test_a_point_stands_where_its_axis_says(visit, sites):
    plot = visit(sites).locator("details").first
    zero, one = (centre(plot.get_by_text(tick, exact=True)) for tick in ("0%", "100%"))
    places = [(centre(dot) - zero) / (one - zero) for dot in plot.locator("circle").all()]
    assert sorted(places) == pytest.approx([0, 0.5, 0.9], abs=0.01)


def test_a_long_plot_keeps_its_worst_cell(rollup_page):
    columns = {"key": [f"{i:03}" for i in range(600)], "ok": [i != 590 for i in range(600)]}
    html = rollup_page(columns, "--by", "key", "--min-n", 1).read_text(encoding="utf-8")
    assert re.search(r'class="cell lowest">\s*<th scope="row">key=590', html)
    assert "99 more rows not shown" in html


def test_a_rollup_of_no_rows(rollup_page):
    columns = {"key": pa.array([], pa.string()), "ok": pa.array([], pa.bool_())}
    assert "no data" in rollup_page(columns, "--by", "key").read_text(encoding="utf-8")


def test_an_ablation_gives_advice_before_evidence(visit, ablation, hostile):
    page = visit(ablation)
    assert page.locator("h2").all_inner_texts() == [
        "What to do",
        "Effects",
        "Strata that are hurt",
        "Sweeps and injections",
        "Shapley values",
        "Failing rows",
        "Plan",
    ]
    advice = page.locator(".advice li").first.inner_text()
    assert "Remove with care" in advice
    assert f"It hurts site={hostile}" in advice
    assert [figure.locator("circle").count() for figure in page.locator("figure").all()] == [3, 3]


def test_a_notebook_shows_the_page_and_keeps_its_own_style(visit, result, tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8>{result._repr_html_()}", encoding="utf-8")
    page = visit(notebook)
    assert page.frame_locator("iframe").locator("h2").first.inner_text() == "What to do"
    assert page.locator("style").count() == 0


@pytest.mark.parametrize("report", ["sites", "ablation"])
@pytest.mark.parametrize(("width", "scheme"), [(1000, "light"), (340, "dark")])
def test_a_page_is_legible_and_its_text_stays_text(visit, request, report, width, scheme):
    page = visit(request.getfixturevalue(report), width, scheme)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CONTRAST) >= 4.5
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
    assert page.locator("img, script, svg:not([aria-hidden], [aria-label])").count() == 0
    assert "{{ 7*7 }}" in page.inner_text("main")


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
