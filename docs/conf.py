"""Builds the manual as a site, for `make docs`.

The source folder is the repository's root, so a link that works there works on the site too.
"""

import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx

CONTENTS = {
    "Start here": ["tutorial_csv", "tutorial_dbt", "tutorial_gate", "switching", "glossary"],
    "Clean a table": [
        "audit",
        "checks",
        "cleaning",
        "ablation",
        "results",
        "reports",
        "evaluator",
        "running",
    ],
    "Sample and measure": ["sampling", "rollups", "slices", "evaluations"],
    "In a warehouse": ["dbt", "dbt_tests", "bi", "engines"],
    "Reference": ["data", "api", "commands", "statistics", "benchmarks"],
    "The project": ["../CHANGELOG", "../CONTRIBUTING", "architecture"],
}

project = "assay"
root_doc = "README"
include_patterns = ["*.md", "docs/**", "examples/*/README.md", "integration_tests/README.md"]
exclude_patterns = [".*", "build"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]

myst_heading_anchors = 4
smartquotes = False  # They would turn the hyphens of --out into a dash.
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "assay"
html_static_path = ["static"]
html_css_files = ["wide.css"]
html_copy_source = False
html_show_copyright = False

# The pages name a block's language as GitHub does, and some of those names differ in Pygments.
LEXERS = {"console": "sh", "csv": "text", "sql": "sql+jinja"}
FENCE = re.compile(r'^```(\w+)(?: title="(.*?)")?$', re.MULTILINE)
LINK = re.compile(r"\]\(([\w./-]+)\)")


def adapt(app: Sphinx, name: str, source: list[str]) -> None:
    """Show each block's file name, lead a link to a folder to its README, and add the menu."""
    folder = (Path(app.srcdir) / name).parent

    def fence(match: re.Match[str]) -> str:
        caption = f"\n:caption: {match[2]}\n" if match[2] else ""
        return f"```{{code-block}} {LEXERS.get(match[1], match[1])}{caption}"

    def link(match: re.Match[str]) -> str:
        return f"]({match[1]}/README.md)" if (folder / match[1]).is_dir() else match[0]

    source[0] = LINK.sub(link, FENCE.sub(fence, source[0]))
    if name == root_doc:
        for caption, pages in CONTENTS.items():
            entries = "\n".join(f"docs/{page}" for page in pages)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{entries}\n```\n"
    elif name.endswith("/README"):
        source[0] = f"---\norphan: true\n---\n{source[0]}"


def escape_help(app: Sphinx, context: object, lines: list[str]) -> None:
    """Help is plain text, but reStructuredText takes a word such as assay_ for a link."""
    lines[:] = [re.sub(r"_\b", r"\\_", line) for line in lines]


def add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(app.outdir / f"{root_doc}.html", app.outdir / "index.html")


def setup(app: Sphinx) -> None:
    app.connect("source-read", adapt)
    app.connect("sphinx-click-process-description", escape_help)
    app.connect("sphinx-click-process-options", escape_help)
    app.connect("build-finished", add_index)
