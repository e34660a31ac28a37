"""Sections: the root, each center and each group without a page, with all that hangs under it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sitegrove.analysis.trees import subtree_sizes, top_down
from sitegrove.results.structure import Groups, LogicalTree, Role, Section, Sections
from sitegrove_loaders.capture.facts import Capture

_SEPARATOR = re.compile(r"\s+[-|–—·»:]+\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])[-_]+")
# The end of a title is the site's name if this share of the titles has it.
_SITE_NAME_SHARE = 0.3


def find_sections(
    capture: Capture, tree: LogicalTree, roles: Sequence[Role], names: Mapping[int, str]
) -> Sections:
    """`names` are the titles that the user gave to some centers."""
    sizes, parents = subtree_sizes(tree.parent).tolist(), tree.parent.tolist()
    titles = page_names(capture, tree)
    sections: list[Section] = []
    numbers: dict[tuple[int, Groups], int] = {}
    section = [0] * len(parents)
    for page in top_down(tree.parent):
        above = parents[page]
        outer = -1 if above < 0 else section[above]
        groups = tree.groups.get(page, ()) if above >= 0 else ()
        for level, name in enumerate(groups, 1):
            number = numbers.setdefault((above, groups[:level]), len(sections))
            if number == len(sections):
                sections.append(Section(above, name, outer, 0, groups[:level]))
            sections[number] = replace(sections[number], pages=sections[number].pages + sizes[page])
            outer = number
        if above < 0 or roles[page] is Role.CENTER:
            section[page] = len(sections)
            sections.append(Section(page, names.get(page) or titles[page], outer, sizes[page]))
        else:
            section[page] = outer
    return Sections(tuple(sections), np.array(section, dtype=np.int32))


def page_names(capture: Capture, tree: LogicalTree) -> Sequence[str]:
    """What the builders call each page; its short title, in a snapshot that did not keep that."""
    return tree.names if any(tree.names) else short_titles(capture)


def short_titles(capture: Capture) -> list[str]:
    """Each page's title without the site's name; its heading or file name if nothing is left."""
    titles = [page.head.title for page in capture.pages]
    cuts = [[match.span() for match in _SEPARATOR.finditer(title)] for title in titles]
    ends = Counter(t[end:] for t, spans in zip(titles, cuts, strict=True) for _, end in spans)
    starts = Counter(t[:start] for t, spans in zip(titles, cuts, strict=True) for start, _ in spans)
    wholes = Counter(titles)
    least = max(3, _SITE_NAME_SHARE * len(titles))
    short = []
    for page, title, spans in zip(capture.pages, titles, cuts, strict=True):
        first = max((end for start, end in spans if starts[title[:start]] >= least), default=0)
        last = min((start for start, end in spans if ends[title[end:]] >= least), default=None)
        name = (page.head.heading or title) if wholes[title] >= least else title[first:last]
        short.append(name or title or page.url.rstrip("/").rpartition("/")[2])
    return short
