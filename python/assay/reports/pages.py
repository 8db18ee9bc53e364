"""Fills the HTML templates."""

import html
from functools import cache

import jinja2

from assay.reports import figures
from assay.reports.axis import Axis, axis_of_changes

# A browser is slow to open more, and nobody reads them.
MOST_ROWS = 500


def page(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def in_frame(document: str) -> str:
    """A page for a notebook, in a frame that keeps their styles apart."""
    return (
        f'<iframe title="assay report" sandbox srcdoc="{html.escape(document)}" '
        'style="width: 100%; height: 48rem; border: 0; resize: vertical"></iframe>'
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("assay.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "Axis": Axis,
        "MOST_ROWS": MOST_ROWS,
        "axis_of": axis_of_changes,
        "estimate": figures.estimate,
        "percent": figures.percent,
    }
    environment.filters |= {"figure": figures.figure, "counted": figures.count}
    environment.tests["known"] = figures.is_known
    return environment
