"""Every cell can be found, ranked and seen in a heat map."""

from tests.reports.made import cell, findings, variant

from assay.reports import evidence
from assay.reports.plots import Line, heat_map


def test_every_cell_is_in_view_without_scripts(visit, crossed):
    page = visit(crossed, scripts=False)
    assert page.locator(".plot tbody tr:visible").count() == 1 + 33 + 18 + 33 * 18
    assert page.locator("input:visible, select:visible").count() == 0


def test_cells_are_searched_and_ranked(visit, crossed):
    page = visit(crossed)
    shown = page.locator(".plot tbody tr:visible th")
    page.get_by_label("Find a cell").fill("D05 t07")
    assert shown.all_inner_texts() == ["town=t07, day=d05"]
    assert page.inner_text("output") == "1 of 646 match"

    page.get_by_label("Find a cell").fill("")
    days = page.locator("details", has_text="By day").locator("tbody th")
    page.get_by_label("Order of the cells").select_option(label="Lowest first")
    assert days.first.inner_text() == "day=d05 worst"
    page.get_by_label("Order of the cells").select_option(label="Highest first")
    assert days.last.inner_text() == "day=d05 worst"
    page.get_by_label("Order of the cells").select_option(label="As listed")
    assert days.nth(5).inner_text() == "day=d05 worst"


def test_a_heat_map_has_each_crossed_cell_in_its_place(visit, crossed):
    page = visit(crossed)
    assert page.locator(".map td[title]").count() == 33 * 18
    darkest = page.locator(".map tr:has(.warm3) th").all_inner_texts()
    assert set(darkest) == {"t31"}
    first = page.locator(".map table").first
    assert first.locator("thead th").nth(6).inner_text() == "d05"
    assert first.locator("tbody tr").first.locator("td").nth(5).inner_text() == "75.0%"


def test_a_heat_map_is_warm_where_it_is_worse_and_is_skipped_where_it_is_sparse():
    lines = [Line(f"a={a}, b={b}", a + b, None, None, "") for a in (0, 1) for b in (0, 1)]
    assert heat_map("a, b", lines, 1, True).shade(lines[0]) == "warm3"
    assert heat_map("a, b", lines, 1, False).shade(lines[0]) == "cool3"
    diagonal = [Line(f"a={n}, b={n}", n, None, None, "") for n in range(50)]
    assert heat_map("a, b", diagonal, 1, True) is None


def test_a_page_that_cannot_hold_every_effect_keeps_the_harms(drawn, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_CELL_EFFECTS", 1)
    cells = [cell("reg=A", -7), cell("reg=B", 0, verdict="inconclusive")]
    html = drawn(findings(variant(), stratum_effects=cells)).read_text("utf-8")
    assert '<th scope="row">reg=A' in html
    assert "reg=B" not in html
    assert "The study has 2 effects in cells" in html
