"""Recover the structure of a website and keep it in Neo4j.

The names in `__all__`, and `sitegrove.ogm`, are the public Python API. Each is imported on first
use, so that commands and parse workers load only what they need.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitegrove.api.analyze import analyze, reanalyze
    from sitegrove.api.audit import audit
    from sitegrove.api.backup import backup, restore
    from sitegrove.api.batch import batch
    from sitegrove.api.browse import browse
    from sitegrove.api.diff import diff
    from sitegrove.api.export import export, graph
    from sitegrove.api.inspect import inspect
    from sitegrove.api.models import list_models, show_model, train_model
    from sitegrove.api.query import query, query_frame
    from sitegrove.api.recipe import recipe
    from sitegrove.api.redirects import check_redirects, write_redirects
    from sitegrove.api.report import report
    from sitegrove.api.search import search
    from sitegrove.api.sites import delete, sites
    from sitegrove.api.snapshots import prune, snapshots
    from sitegrove.api.structure import explain, subsites, topics, tree
    from sitegrove.api.suggest import suggest
    from sitegrove_loaders.crawl.options import CrawlOptions
    from sitegrove_loaders.errors import SitegroveError, SitegroveWarning

_MODULES = {
    "sitegrove.api.analyze": ("analyze", "reanalyze"),
    "sitegrove.api.audit": ("audit",),
    "sitegrove.api.backup": ("backup", "restore"),
    "sitegrove.api.batch": ("batch",),
    "sitegrove.api.browse": ("browse",),
    "sitegrove.api.diff": ("diff",),
    "sitegrove.api.export": ("export", "graph"),
    "sitegrove.api.inspect": ("inspect",),
    "sitegrove.api.models": ("list_models", "show_model", "train_model"),
    "sitegrove.api.query": ("query", "query_frame"),
    "sitegrove.api.redirects": ("check_redirects", "write_redirects"),
    "sitegrove.api.recipe": ("recipe",),
    "sitegrove.api.report": ("report",),
    "sitegrove.api.search": ("search",),
    "sitegrove.api.sites": ("delete", "sites"),
    "sitegrove.api.snapshots": ("prune", "snapshots"),
    "sitegrove.api.structure": ("explain", "subsites", "topics", "tree"),
    "sitegrove.api.suggest": ("suggest",),
    "sitegrove_loaders.crawl.options": ("CrawlOptions",),
    "sitegrove_loaders.errors": ("SitegroveError", "SitegroveWarning"),
}
__all__ = [
    "CrawlOptions",
    "SitegroveError",
    "SitegroveWarning",
    "analyze",
    "audit",
    "backup",
    "batch",
    "browse",
    "check_redirects",
    "delete",
    "diff",
    "explain",
    "export",
    "graph",
    "inspect",
    "list_models",
    "prune",
    "query",
    "query_frame",
    "reanalyze",
    "recipe",
    "report",
    "restore",
    "search",
    "show_model",
    "sites",
    "snapshots",
    "subsites",
    "suggest",
    "topics",
    "train_model",
    "tree",
    "write_redirects",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'sitegrove' has no attribute {name!r}")
