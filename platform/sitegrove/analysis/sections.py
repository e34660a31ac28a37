"""Sections: the root, each center and each group without a page, with all that hangs under it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sitegrove.analysis.titles import TitleFrame
from sitegrove.analysis.trees import subtree_sizes, top_down
from sitegrove.results.structure import Groups, LogicalTree, Role, Section, Sections
from sitegrove_loaders.capture.facts import Capture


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
    return list(map(TitleFrame(capture).short, capture.pages))
