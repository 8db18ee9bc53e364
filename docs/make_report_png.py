"""Writes report.png, the top of the flights report. Needs the extra `test`, and Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import assay

DOCS = Path(__file__).parent
WIDTH = 960

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder, "report.html")
        assay.Ablation.from_file(DOCS.parent / "examples/flights/study.yml").run().report(report)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 2000})
        page.goto(report.as_uri())
        height = page.get_by_role("heading", name="Effects by stratum").bounding_box()["y"]
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": height}
        page.screenshot(path=DOCS / "report.png", clip=clip)
