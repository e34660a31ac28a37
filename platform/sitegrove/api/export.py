"""A stored site as a file for another tool, or as a networkx graph."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.api.connect import open_store, read_site
from sitegrove.api.sites import sites_meant
from sitegrove.destination import Destination
from sitegrove.output.chunks import LEAST_SIZE
from sitegrove.output.exports import FORMATS, choose_format
from sitegrove.output.exports.choice import choose_part
from sitegrove.output.exports.network import Network
from sitegrove.output.exports.part import Export, Level
from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit, Suggestions
from sitegrove_loaders.errors import SitegroveError

if TYPE_CHECKING:
    from networkx import DiGraph


def export(
    site: str | Sequence[str],
    output: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    section: str | None = None,
    topic: str | None = None,
    subsite: str | None = None,
    level: Level = "page",
    documents: bool = False,
    chunks: int | None = None,
) -> list[Path]:
    """Write a site or a part of it, and return the files. Without `output`, it is printed.

    The suffix picks the format. A graph may hold several sites, and `*` in a name is a wildcard.
    With `chunks`, a corpus has a row for each chunk of at most that many characters.
    """
    path = None if output is None or output == "-" else typed_path(output)
    is_open = format is None and path is None
    name = choose_format("jsonl" if is_open and chunks is not None else format, path)
    if chunks is not None:
        _check_chunks(name, chunks, documents)
    if name == "gephi" and path is not None and not path.suffix and not path.is_dir():
        path = path.with_suffix(".csv")  # Gephi picks its importer by the suffix
    form, destination, names = FORMATS[name], Destination(path), _site_names(site)
    if not form.graph and (len(names) > 1 or level != "page"):
        graphs = ", ".join(name for name, form in FORMATS.items() if form.graph)
        raise SitegroveError(f"Several sites and --level need a graph format ({graphs}).")
    if documents and not form.rows:
        tables = ", ".join(name for name, form in FORMATS.items() if form.rows)
        raise SitegroveError(f"--documents needs a table format ({tables}).")
    within = (section, topic, subsite)
    advised = name == "xlsx" and not documents and within == (None, None, None)
    chosen = _read(names, within, level, documents, advised or (form.texts and not documents))
    if advised:
        chosen = replace(chosen, advice=_advice(chosen.part.snapshot))
    with destination:
        form.write(replace(chosen, chunk_size=chunks), destination)
    return destination.written


def graph(
    site: str | Sequence[str],
    *,
    level: Level = "page",
    section: str | None = None,
    topic: str | None = None,
    subsite: str | None = None,
) -> DiGraph[str]:
    """The nodes and edges of a GraphML export: pages, sections or sites, and their links."""
    try:
        from networkx import DiGraph
    except ImportError as error:
        raise SitegroveError("Graphs need networkx. Install the `graph` extra.") from error

    network = Network(_read(_site_names(site), (section, topic, subsite), level, False, False))
    result: DiGraph[str] = DiGraph()
    result.add_nodes_from(network.nodes())
    result.add_edges_from(network.edges())
    return result


def _check_chunks(format: str, size: int, documents: bool) -> None:
    if not FORMATS[format].texts:
        corpora = " or ".join(name for name, form in FORMATS.items() if form.texts)
        raise SitegroveError(f"--chunks needs {corpora}.")
    if documents:
        raise SitegroveError("Documents have no text to cut. Give --chunks or --documents.")
    if size < LEAST_SIZE:
        raise SitegroveError(f"--chunks takes a size of at least {LEAST_SIZE} characters.")


def _advice(snapshot: Snapshot) -> tuple[Audit, Suggestions]:
    from sitegrove.advice.suggestions import find_suggestions
    from sitegrove.api.audit import read_audit

    with open_store() as store:
        return read_audit(store, snapshot.site, snapshot.id), find_suggestions(snapshot)


def _site_names(site: str | Sequence[str]) -> list[str]:
    typed = one_or_many(site)
    if not typed:
        raise SitegroveError("Name a site to export.")
    stored = []
    if any("*" in pattern for pattern in typed):
        with open_store() as store:
            stored = [info.site for info in store.sites()]
    return list(dict.fromkeys(name for pattern in typed for name in sites_meant(pattern, stored)))


def _read(
    names: list[str], within: tuple[str | None, ...], level: Level, documents: bool, texts: bool
) -> Export:
    if level not in get_args(Level):
        raise SitegroveError(f"--level {level!r} is none of {', '.join(get_args(Level))}.")
    if len(names) > 1 and any(typed is not None for typed in within):
        raise SitegroveError("--section, --topic and --subsite choose a part of one site.")
    parts = [choose_part(read_site(name, texts=texts), *within) for name in names]
    return Export(parts, level, documents)
