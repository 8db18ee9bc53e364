"""Fills the HTML templates."""

import base64
import hashlib
import html
import re
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup

from assay.io.notes import escaped
from assay.reports import figures

_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(f"{_LETTER}(?:[ \u200c\u200d]*{_LETTER})*")
_UNSEEN_SPACES = re.compile(r"(?:^|(?<=\w=)) +| +(?=,|$)| {2,}")


def page(template: str, **values: object) -> str:
    lines = _environment().get_template(template).render(values).split("\n")
    # A user's text also stands in titles and attributes, which `text` does not reach.
    return "\n".join(map(escaped, lines))


def in_frame(document: str) -> str:
    """A page for a notebook, in a frame that keeps their styles and scripts apart."""
    return (
        f'<iframe title="assay report" sandbox="allow-scripts" srcdoc="{html.escape(document)}" '
        'style="width: 100%; height: 48rem; border: 0; resize: vertical"></iframe>'
    )


def _text(value: object) -> Markup:
    """Text that holds users' names. Odd spaces show, and Arabic or Hebrew keeps to its place."""
    safe = _UNSEEN_SPACES.sub(r'<span class="gap">\g<0></span>', html.escape(escaped(str(value))))
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", safe))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("assay.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (files("assay.reports") / "templates" / "page.js").read_text(encoding="utf-8")
    environment.globals |= {
        "percent": figures.percent,
        "script": Markup(script),
        "script_hash": Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    }
    environment.filters |= {"figure": figures.figure, "counted": figures.count, "text": _text}
    environment.tests["known"] = figures.is_known
    return environment
