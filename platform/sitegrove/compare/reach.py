"""The pages of one snapshot that the other's run could not judge."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from sitegrove_loaders.capture.facts import Capture, Resource
from sitegrove_loaders.records import Cause, State


def last_hop(capture: Capture, resource: Resource) -> Resource:
    """The last resource on the way of a resource's redirects."""
    first, seen = len(capture.pages), set()
    while 0 <= (number := resource.redirects_to - first) < len(capture.resources):
        if number in seen:
            break
        seen.add(number)
        resource = capture.resources[number]
    return resource


def leads_outside(capture: Capture, resource: Resource) -> str | None:
    """The address on another site to which a resource redirects, if it does."""
    end = last_hop(capture, resource)
    is_outside = end.redirects_to >= len(capture.pages) + len(capture.resources)
    return capture.addresses[end.redirects_to] if is_outside else None


def is_withheld(capture: Capture, resource: Resource) -> bool:
    """Whether a page may well be at this address. A whole folder of files withholds none."""
    end = last_hop(capture, resource)
    is_absent = end.state is State.NOT_FETCHED and end.cause is Cause.NONE
    if is_absent and not capture.origin.checks_links and not capture.origin.partial:
        return False
    return end.unjudged


def unreached(own: Capture, other: Capture, missing: Mapping[int, Resource | None]) -> set[int]:
    """Those of `own`'s pages that `other` was refused, or that lie behind the ones it was refused.

    `missing` has the pages that `other` lacks, each with what it found at the address, if anything.
    """
    found = [page for page, met in missing.items() if met and is_withheld(other, met)]
    known = set(found)
    links = own.page_links
    starts = np.searchsorted(links["source"], np.arange(len(own.pages) + 1))
    for page in found:
        for target in links["target"][starts[page] : starts[page + 1]].tolist():
            if target in missing and missing[target] is None and target not in known:
                known.add(target)
                found.append(target)
    return known
