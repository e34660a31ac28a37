"""The report: one HTML file that needs no network and no database.

The modules here gather its data. `page.html`, `styles/` and `scripts/` show it in the browser.
"""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from string import Template

from sitegrove.output.report.packing import pack_data

_STYLES = ("base", "parts", "changes", "narrow", "print")
_VIEWS = ("summary", "tree", "sections", "flows", "findings", "changes", "collection")
_PARTS = ("dom", "data", "routes", "colours", "trees", "outline", "table", "icicle", "panel")
_SCRIPTS = (*_PARTS, *(f"views/{view}" for view in _VIEWS), "app")


def render_report(name: str, data: Mapping[str, object]) -> str:
    """The HTML. It has the views whose data is there: see the `*_data` functions."""
    script = "\n".join(_source(f"scripts/{name}.js") for name in _SCRIPTS)
    return Template(_source("page.html")).substitute(
        name=escape(name),
        policy=_policy(script),
        styles="\n".join(_source(f"styles/{name}.css") for name in _STYLES),
        script=script,
        data=pack_data({"name": name, **data}),
    )


def _source(path: str) -> str:
    return files(__name__).joinpath(path).read_text(encoding="utf-8")


def _policy(script: str) -> str:
    """Has the browser run no other script and fetch nothing, whatever a crawled page wrote."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = f"script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:"
    return f"default-src 'none'; {allowed}"
