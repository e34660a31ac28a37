"""Center, index, content and reference pages (method, section 4)."""

from __future__ import annotations

import numpy as np

from sitegrove.results.arrays import Flags, Ints
from sitegrove.results.structure import Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind


def outward_indexes(capture: Capture) -> Flags:
    """Pages that are mostly links to other sites, with little text."""
    links, size = capture.links[~capture.links["template"]], len(capture.pages)
    outward = np.bincount(links["source"][links["kind"] == Kind.OUTWARD], minlength=size)
    inward = np.bincount(links["source"], minlength=size) - outward
    words = np.array([page.words for page in capture.pages])
    flags: Flags = (outward >= 8) & (outward > inward) & (words < 12 * outward)
    return flags


def assign_roles(capture: Capture, first_page: Ints, parent: Ints) -> tuple[Role, ...]:
    """The role of each page, given the logical tree."""
    size = len(parent)
    own = (parent >= 0) & (first_page == np.arange(size))
    center = np.bincount(parent[own], minlength=size) >= 2
    center[capture.root] = True
    index = outward_indexes(capture) | (first_page != np.arange(size))
    order = (Role.CENTER, Role.INDEX, Role.CONTENT)
    return tuple(order[n] for n in np.select([center, index], [0, 1], 2).tolist())
