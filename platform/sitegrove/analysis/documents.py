"""The PDF and office files that pages link to, each under one section."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from sitegrove.results import Snapshot
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import State

_SUFFIX = re.compile(r"\.(pdf|docx?|xls[xm]?|pp[ts]x?|od[tspg]|rtf|epub)$", re.I)
# For addresses such as `download?id=7`, by what the server called them.
_MEDIA = {
    "/pdf": "pdf",
    "/msword": "doc",
    "wordprocessingml": "docx",
    "ms-excel": "xls",
    "spreadsheetml": "xlsx",
    "ms-powerpoint": "ppt",
    "presentationml": "pptx",
    "opendocument.text": "odt",
    "opendocument.spreadsheet": "ods",
    "opendocument.presentation": "odp",
    "/rtf": "rtf",
    "/epub": "epub",
}


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    title: str  # the link's text, else the file's name
    type: str  # pdf, docx and so on
    page: int  # the page that it is listed for
    section: int  # that page's, as a number in `Sections.sections`
    linked_from: int  # how many pages link to it


def find_documents(snapshot: Snapshot) -> list[Document]:
    """Documents on the site or off it, by section and then by address. Dead links are left out.

    Of the pages that link to one, the deepest that does so in its content gets it; a document
    that only the template links to goes to the topmost.
    """
    capture, analysis = snapshot.capture, snapshot.analysis
    types = document_types(capture)
    links = capture.links[np.array([bool(t) for t in types])[capture.links["target"]]]
    depth = analysis.metrics.tree_depth[links["source"]]
    ranks = links["source"], np.where(links["template"], depth, -depth), links["template"]
    links = links[np.lexsort((*ranks, links["target"]))]
    _, firsts, counts = np.unique(links["target"], return_index=True, return_counts=True)
    documents = []
    for link, count in zip(links[firsts], counts.tolist(), strict=True):
        url, page = capture.addresses[link["target"]], int(link["source"])
        title = capture.anchors[link["anchor"]] or unquote(url.rpartition("/")[2])
        section = int(analysis.sections.section[page])
        documents.append(Document(url, title, types[link["target"]], page, section, count))
    return sorted(documents, key=lambda document: (document.section, document.url))


def document_types(capture: Capture) -> list[str]:
    """For each address, its type if it is a document, and else nothing."""
    types = [""] * len(capture.pages)
    for resource in capture.resources:
        gone = resource.state in (State.FAILED, State.REDIRECTED)
        media = resource.reason if resource.state is State.NOT_HTML else ""
        types.append("" if gone else _type_of(resource.url, media))
    return types + [_type_of(url, "") for url in capture.outside]


def _type_of(url: str, media: str) -> str:
    named = _SUFFIX.search(url.partition("?")[0].split("/", 3)[-1][-6:])
    served = next((name for part, name in _MEDIA.items() if part in media), "")
    return served or (named[1].lower() if named else "")
