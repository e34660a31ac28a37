"""Center, index, content and reference pages."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.page_hints import Hints
from sitegrove.results.arrays import Flags, Ints
from sitegrove.results.structure import LogicalTree, Role
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Mark, Region

_FEW_WORDS = 30  # a page with no more text than this is there for its links
_INDEX_LINKS = 10
_WORDS_PER_OUTWARD_LINK = 16  # links out come with a line of description
_FOOTER_SHARE, _CITING_PAGES = 0.5, 5
_MANY_PEERS, _FEW_HEADS, _MENU_SHARE, _MOST_ANNEXES = 8, 0.25, 0.3, 12
_STATED = frozenset({"trail", "up"})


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


def _centers(capture: Capture, hints: Hints, later: Flags, tree: LogicalTree, least: int) -> Flags:
    """The root, and the pages with members. An article's or a product's annexes are none."""
    parent, size, words = tree.parent, len(later), _words(capture)

    def count(flags: Flags) -> Ints:
        return np.bincount(parent[flags & (parent >= 0)], minlength=size).astype(np.int32)

    # A product's reviews or an article's comments, under the same name, are more of the same.
    numbers: dict[str, int] = {}
    name = np.array([numbers.setdefault(text, len(numbers)) for text in tree.names])
    is_child = ~later & ~hints.facet
    is_child &= (
        (name != name[parent])
        | (np.bincount(name)[name] > _MOST_ANNEXES)
        | (words[parent] <= _FEW_WORDS)
    )
    is_stated = np.array([not _STATED.isdisjoint(codes) for codes in tree.evidence])
    children = count(is_child)
    # An item stands among many pages of which few have children, and no menu shows it.
    peers, heads = children[parent], count(is_child & (children >= least))[parent]
    linkers = np.bincount(capture.page_links["target"], minlength=size)
    is_item = (peers >= _MANY_PEERS) & (heads < _FEW_HEADS * peers)
    is_item &= ~hints.category & (linkers < _MENU_SHARE * size)
    rows = capture.occurrences
    plain = (rows["target"] < size) & (rows["marks"] & (Mark.PROSE | Mark.IMAGE) == 0)
    source, target = rows["source"][plain], rows["target"][plain]
    is_listed = np.zeros(size, np.bool_)
    is_listed[target[parent[target] == source]] = True
    is_slight = (words <= _FEW_WORDS) & (words[parent] > _FEW_WORDS)
    is_annex = (children == 0) & (is_slight | ~(is_listed | is_stated))
    is_annex &= children[parent] <= _MOST_ANNEXES
    members = count(is_child & ~(is_annex & is_item[parent]))
    is_bare = (words <= _FEW_WORDS) | hints.category
    center: Flags = (members >= least) | ((members == 1) & is_bare & ~is_item)
    # A shop whose trails run through its brands has made them its sections.
    center &= ~hints.facet | (count(is_child & is_stated) >= least)
    center[capture.root] = True
    return center


def assign_roles(
    capture: Capture, hints: Hints, first_page: Ints, tree: LogicalTree, settings: TreeSettings
) -> tuple[Role, ...]:
    """Each page's role. A center is the root or has pages under it, so roles follow the tree."""
    parent, size, words = tree.parent, len(tree.parent), _words(capture)
    later = first_page != np.arange(size)
    center = _centers(capture, hints, later, tree, settings.center_children)
    links = _own_links(capture, capture.links["target"] < size)
    listing = (links >= _INDEX_LINKS) & (words < settings.index_words_per_link * links)
    archive = hints.facet | (hints.overview & (links > 0))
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
