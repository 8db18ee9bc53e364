"""A page on a phone, in the dark, and on paper."""

import io
import unicodedata
from collections import Counter

import pytest
from pypdf import PdfReader
from tests.reports.made import cell, findings, variant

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

OUT_OF_VIEW = """() => {
    document.querySelectorAll("details").forEach(part => { part.open = true; });
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const range = document.createRange(), lost = [];
    while (texts.nextNode()) {
        const text = texts.currentNode.data.trim();
        const cell = texts.currentNode.parentElement.closest("td");
        range.selectNodeContents(texts.currentNode);
        const box = range.getBoundingClientRect();
        const room = cell?.getBoundingClientRect() ?? {left: 0, right: innerWidth};
        const overflows = box.left < Math.max(room.left, 0) - 1
            || box.right > Math.min(room.right, innerWidth) + 1;
        if (text && box.width && overflows) lost.push(text);
    }
    return lost;
}"""


@pytest.fixture
def long_names(drawn):
    name = "long_" * 16 + "name"
    effect = variant(name, check_name=name, delta=2e9, low=1e9, high=3e9)
    cells = [cell(f"{name}={a}, b={b}", -7e8, of=name) for a in "xy" for b in range(4)]
    checks = [
        {"part": part, "check_name": name, "grain": "overall", "n": 10**9, "failed": 10**8}
        | {"point": 0.1, "low": 0.09998, "high": 0.10002}
        for part in ("training", "holdout")
    ]
    return drawn(findings(effect, stratum_effects=cells, checks=checks))


@pytest.mark.parametrize(
    ("report", "width", "scheme"),
    [
        ("ablation", 390, "dark"),
        ("ablation", 1000, "light"),
        ("crossed", 390, "light"),
        ("crossed", 720, "dark"),
        ("long_names", 390, "light"),
        ("long_names", 720, "light"),
    ],
)
def test_a_page_is_legible_and_no_figure_is_out_of_view(visit, request, report, width, scheme):
    page = visit(request.getfixturevalue(report), width, scheme)
    assert page.evaluate(OUT_OF_VIEW) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CONTRAST) >= 4.5
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")


def test_a_users_text_stays_text(visit, ablation, hostile):
    page = visit(ablation)
    assert page.locator("img, main script, svg:not([aria-hidden], [aria-label])").count() == 0
    assert hostile in page.inner_text("main")


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


@pytest.mark.parametrize("report", ["ablation", "crossed"])
def test_paper_holds_every_row_and_strands_no_heading(visit, request, report):
    page = visit(request.getfixturevalue(report))
    cells = page.locator(":is(.plot, .listing) tbody :is(th, td)").all_text_contents()
    headings = set(map(squeezed, page.locator("h2, h3, summary").all_text_contents()))
    page.get_by_label("Find a cell").first.fill("what no cell holds")
    sheets = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    printed = squeezed("".join(sheets))
    expected = Counter(filter(None, map(squeezed, cells)))
    assert [text for text, times in expected.items() if printed.count(text) < times] == []
    assert not headings & {squeezed(sheet.splitlines()[-1]) for sheet in sheets}
