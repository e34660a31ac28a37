"""The pages of one snapshot that the other's run could not judge."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from sitegrove.compare.sides import Side
from sitegrove_loaders.capture.completeness import judge_completeness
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


def may_lack_any(side: Side, other: Side) -> bool:
    """Whether a run is partial for more than the faults that the other run met too.

    The other found no page through those, and a site may keep one for years.
    """
    capture = side.capture
    if not capture.origin.partial:
        return False

    def why_partial(resources: Iterable[Resource]) -> str | None:
        origin = replace(capture.origin, partial=None)
        judged = judge_completeness(replace(capture, origin=origin, resources=tuple(resources)))
        return judged.origin.partial

    def is_fresh(resource: Resource) -> bool:
        twin = other.resources.get(side.path_of(resource.url))
        return not (twin and twin.unjudged and twin.state is resource.state)

    if why_partial(capture.resources) != capture.origin.partial:  # it was cut short
        return True
    # A folder's files are listed, and not found through a page that failed.
    is_folder = capture.origin.kind == "mirror"
    return not is_folder and bool(why_partial(filter(is_fresh, capture.resources)))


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
