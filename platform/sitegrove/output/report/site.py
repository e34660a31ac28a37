"""A snapshot as columns: one array for each fact of a page or a link, so that size costs little."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PureWindowsPath
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from sitegrove.analysis.documents import find_documents
from sitegrove.analysis.sections import page_names
from sitegrove.analysis.verdict import judge
from sitegrove.output.explanation import EVIDENCE_WORDS
from sitegrove.output.report.trees import folder_tree, logical_tree, trail_tree
from sitegrove.results import Snapshot
from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.structure import Role
from sitegrove.results.subjects import top_columns
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Region

# These three have twins in the scripts.
_MIXED, _UNKNOWN = -1, -2
_TEMPLATE = 8

_STATUSES = ("fine", "broken", "unindexed", "unlinked")  # a page has the last that applies
_PAGE_DOMAINS = 3
_SECTION_DOMAINS = 5


def site_data(snapshot: Snapshot, misfits: Iterable[str]) -> dict[str, object]:
    """What the Summary, Tree, Sections and Flows views and the page panel show.

    `misfits` are the URLs of the pages that are on another subject than their section.
    """
    misfit = np.zeros(len(snapshot.capture.pages), np.bool_)
    misfit[[page for page in map(snapshot.capture.find, misfits) if page is not None]] = True
    parent, labels, nodes = logical_tree(snapshot)
    return {
        "site": _overview(snapshot),
        **_pages(snapshot),
        **_trees(snapshot),
        **_links(snapshot),
        **_subjects(snapshot, nodes),
        "logicalParent": parent,
        "logicalLabels": labels,
        "misfit": misfit,
        "documents": [
            {"url": document.url, "title": document.title, "section": document.section}
            for document in find_documents(snapshot)
        ],
    }


def _overview(snapshot: Snapshot) -> dict[str, object]:
    capture, origin = snapshot.capture, snapshot.capture.origin
    links = capture.page_links
    return {
        "title": snapshot.analysis.sections.sections[0].title or snapshot.site,
        "snapshot": snapshot.id,
        "root": capture.root,
        "prefix": origin.scope.prefix,
        "source": origin.kind,
        "location": _without_folders(origin.location),
        "takenAt": origin.taken_at,
        "partial": origin.partial,
        "robotsIgnored": origin.robots_ignored,
        "notes": origin.notes,
        "checksLinks": origin.checks_links,
        "contentLinks": int((~links["template"]).sum()),
        "links": len(links),
    }


def _without_folders(location: str) -> str:
    """A report is handed on, and the reader has no business with its author's disk."""
    return location if "://" in location else PureWindowsPath(location).name  # takes / and \\


def _broken(capture: Capture) -> list[int]:
    numbered = enumerate(capture.resources, len(capture.pages))
    return [address for address, resource in numbered if resource.broken]


def _pages(snapshot: Snapshot) -> dict[str, object]:
    capture, analysis = snapshot.capture, snapshot.analysis
    titles, roles = list(page_names(capture, analysis.tree)), list(Role)
    for page, section in analysis.sections.headed_by().items():
        titles[page] = analysis.sections.sections[section].title
    status = np.zeros(len(titles), dtype=np.uint8)
    broken = capture.links["source"][np.isin(capture.links["target"], _broken(capture))]
    status[broken] = _STATUSES.index("broken")
    status[[not page.indexable for page in capture.pages]] = _STATUSES.index("unindexed")
    status[analysis.tree.unlinked & (analysis.tree.parent >= 0)] = _STATUSES.index("unlinked")
    return {
        "addresses": capture.addresses,
        "resources": [
            {"address": address, "state": resource.state, "reason": resource.reason}
            for address, resource in enumerate(capture.resources, len(titles))
        ],
        "titles": titles,
        "fullTitles": [page.head.title for page in capture.pages],
        "aliases": {
            number: unquote(" ".join(url[url.index("/", 8) :] for url in page.aliases))
            for number, page in enumerate(capture.pages)
            if page.aliases
        },
        "tags": {str(page): tags for page, tags in analysis.tags.items()},
        "words": np.array([page.words for page in capture.pages]),
        "roles": roles,
        "role": np.array([roles.index(role) for role in analysis.roles], dtype=np.uint8),
        "statuses": _STATUSES,
        "status": status,
        "section": analysis.sections.section,
        "clickDepth": analysis.metrics.click_depth,
    }


def _trees(snapshot: Snapshot) -> dict[str, object]:
    tree = snapshot.analysis.tree
    numbers = {codes: number for number, codes in enumerate(dict.fromkeys(tree.evidence))}
    trail_parent, trail_labels = trail_tree(snapshot)
    folder_parent, folder_labels = folder_tree(snapshot)
    return {
        "parent": tree.parent,
        "confidence": _percent(np.where(tree.parent < 0, 1, tree.confidence)),
        "runnerUp": tree.runner_up,
        "reasons": [[EVIDENCE_WORDS.get(code, code) for code in codes] for codes in numbers],
        "evidence": np.array([numbers[codes] for codes in tree.evidence]),
        "trailParent": trail_parent,
        "trailLabels": trail_labels,
        "folderParent": folder_parent,
        "folderLabels": folder_labels,
    }


def _links(snapshot: Snapshot) -> dict[str, object]:
    capture, links = snapshot.capture, snapshot.capture.links
    used, anchor = np.unique(links["anchor"], return_inverse=True)
    return {
        "linkSource": links["source"],
        "linkTarget": links["target"],
        "linkAnchor": anchor,
        "linkPlace": (links["region"] + _TEMPLATE * links["template"]).astype(np.uint8),
        "anchors": [capture.anchors[number] for number in used.tolist()],
        "positions": [region.name.lower() for region in Region],
        "arrival": _arrivals(capture, snapshot.analysis.metrics.click_depth),
    }


def _arrivals(capture: Capture, depth: Ints) -> Ints:
    """The last link of a shortest route to each page, or -1. A link in content is preferred."""
    inner = np.flatnonzero(capture.links["target"] < len(depth))
    links = capture.page_links
    onward = (depth[links["source"]] >= 0) & (depth[links["source"]] + 1 == depth[links["target"]])
    arrival = np.full(len(depth), -1, dtype=np.int32)
    for chosen in (onward, onward & ~links["template"]):
        reached, first = np.unique(links["target"][chosen], return_index=True)
        arrival[reached] = inner[chosen][first]
    return arrival


def _subjects(snapshot: Snapshot, nodes: list[int]) -> dict[str, object]:
    analysis = snapshot.analysis
    subjects, sections = analysis.subjects, analysis.sections.sections
    domains = subjects.domains

    def subject_of(scores: Floats) -> int:
        verdict = judge(scores, domains, analysis.settings)
        if verdict.domain:
            return domains.index(verdict.domain)
        return _MIXED if verdict.kind == "mixed" else _UNKNOWN

    own_top, own_scores = _leaders(subjects.own, _PAGE_DOMAINS)
    top, scores = _leaders(subjects.merged, _PAGE_DOMAINS)
    section_top, section_scores = _leaders(analysis.section_scores, _SECTION_DOMAINS)
    subject = top_columns(subjects.merged)
    strength = subjects.own.max(axis=1) * subjects.weight
    subsite = np.full(len(top), -1)
    for number, found in enumerate(subjects.subsites):
        subsite[list(found.pages)] = number
    return {
        "domains": domains,
        "subject": np.where(subject >= 0, subject, _UNKNOWN),
        "topDomains": top,
        "topScores": scores,
        "ownDomains": own_top,
        "ownScores": own_scores,
        "ownStrength": _percent(strength / (strength.max() or 1)),
        "sections": [
            {
                "node": nodes[n],
                "title": section.title,
                "parent": section.parent,
                "pages": section.pages,
                "terms": subjects.terms[n],
                "subject": subject_of(analysis.section_scores[n]),
                "topDomains": section_top[n].tolist(),
                "topScores": section_scores[n].tolist(),
            }
            for n, section in enumerate(sections)
        ],
        "subsite": subsite,
        "subsites": [
            {
                "root": found.root,
                "subject": domains.index(found.domain),
                "pages": len(found.pages),
                "reason": found.reason,
            }
            for found in subjects.subsites
        ],
    }


def _leaders(scores: Floats, count: int) -> tuple[NDArray[np.intp], Ints]:
    """Each row's best domains, and their scores in thousandths."""
    top = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    return top, np.rint(1000 * np.take_along_axis(scores, top, axis=1)).astype(np.int32)


def _percent(shares: Floats) -> NDArray[np.uint8]:
    return np.rint(shares * 100).astype(np.uint8)
