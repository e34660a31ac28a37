"""Center, index, content and reference pages (method, section 4)."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.page_hints import Hints
from sitegrove.results.arrays import Flags, Ints
from sitegrove.results.structure import Role
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Region

_FEW_WORDS = 30  # a page with no more text than this is there for its links
_INDEX_LINKS = 10
_WORDS_PER_OUTWARD_LINK = 16  # links out come with a line of description
_FOOTER_SHARE, _CITING_PAGES = 0.5, 5


def _words(capture: Capture) -> Ints:
    return np.array([page.words for page in capture.pages], np.int32)


def _own_links(capture: Capture, flags: Flags) -> Ints:
    """How many of the flagged links each page has outside the template."""
    sources = capture.links["source"][flags & ~capture.links["template"]]
    return np.bincount(sources, minlength=len(capture.pages)).astype(np.int32)


def outward_indexes(capture: Capture) -> Flags:
    """Pages that are mostly links to other sites, with little text."""
    is_outward = capture.links["kind"] == Kind.OUTWARD
    outward, inward = _own_links(capture, is_outward), _own_links(capture, ~is_outward)
    many = outward >= np.maximum(_INDEX_LINKS, inward)
    flags: Flags = many & (_words(capture) < _WORDS_PER_OUTWARD_LINK * outward)
    return flags


def _references(capture: Capture, named: Flags, parent: Ints, cited_share: float) -> Flags:
    """Pages named as such, and those in no section that much of the site cites."""
    links, size = capture.page_links, len(parent)

    def linked_from(flags: Flags, share: float) -> Flags:
        return np.bincount(links["target"][flags], minlength=size) >= max(
            _CITING_PAGES, share * size
        )

    cited = linked_from(~links["template"], cited_share)
    cited |= linked_from(links["region"] == Region.FOOTER, _FOOTER_SHARE)
    on_top = parent == capture.root
    shared = np.bincount(links["target"], minlength=size) > 1
    flags: Flags = (cited & on_top) | (named & (on_top | shared))
    return flags


def assign_roles(
    capture: Capture, hints: Hints, first_page: Ints, parent: Ints, settings: TreeSettings
) -> tuple[Role, ...]:
    """Each page's role. A center is the root or has pages under it, so roles follow the tree."""
    size, words = len(parent), _words(capture)
    later = first_page != np.arange(size)
    members = np.bincount(parent[(parent >= 0) & ~later], minlength=size)
    center = (members >= settings.center_children) | ((members == 1) & (words <= _FEW_WORDS))
    center[capture.root] = True
    links = _own_links(capture, capture.links["target"] < size)
    listing = (links >= _INDEX_LINKS) & (words < settings.index_words_per_link * links)
    archive = hints.archive & (links > 0)
    index = listing | outward_indexes(capture)
    # The later pages of a listing are indexes; those of an article or a thread are content.
    continued = later & (center | archive | index)[first_page]
    rules = [
        (center, Role.CENTER),
        (continued | archive, Role.INDEX),
        (_references(capture, hints.reference, parent, settings.reference_share), Role.REFERENCE),
        (index, Role.INDEX),
        (np.ones(size, np.bool_), Role.CONTENT),
    ]
    first = np.argmax([flags for flags, _ in rules], axis=0)
    return tuple(rules[number][1] for number in first.tolist())
