"""The link table: kinds, repeats merged, and template links told from content links."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.facts import LINK, Rows
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Mark
from sitegrove_loaders.urls import folder_of

# A link is the template's if it has the same place on this share of the pages, or if its whole
# block of links stands on this many pages.
TEMPLATE_SHARE = 0.4
TEMPLATE_PAGES = 3

# A place in a template is one integer: the link's slot, and below it the target's number.
_ADDRESS_BITS = 31  # a page's or a target's number
_SLOT_SHIFT = np.uint64(_ADDRESS_BITS)
# Occurrences are sorted by one integer. From its lowest bit up, it has these fields:
_NO_ANCHOR = np.uint8(1)  # these two bits put a link's best occurrence first
_IN_TEMPLATE = np.uint8(2)
_KIND_SHIFT = 2  # from here up the bits tell one link from another; a kind takes three
_TARGET_SHIFT = _KIND_SHIFT + 3
_SOURCE_SHIFT = _TARGET_SHIFT + _ADDRESS_BITS  # 27 bits remain, for 134 million pages
# Odd multipliers from SplitMix64, each with a shift that folds the high bits down.
_MIXING = ((0x9E3779B97F4A7C15, 31), (0xBF58476D1CE4E5B9, 29))

_Keys = NDArray[np.uint64]


def mark_templates(occurrences: Rows, pages: int) -> NDArray[np.bool_]:
    """Which occurrences repeat across pages, as menus, footers and trails do."""
    if not len(occurrences):
        return np.zeros(0, dtype=bool)
    source, target = occurrences["source"], occurrences["target"]
    place = occurrences["slot"].astype(np.uint64) << _SLOT_SHIFT | target.astype(np.uint64)
    template = _pages_with(place, source) >= max(TEMPLATE_PAGES, TEMPLATE_SHARE * pages)
    del place

    # Menus often unlink the current page, so a block is also compared with that page added.
    block = occurrences["block"]
    opens = np.r_[True, (source[1:] != source[:-1]) | (block[1:] != block[:-1])]
    starts = np.flatnonzero(opens)
    shown = np.add.reduceat(_scatter(target), starts) + occurrences["slot"][starts]
    owners = source[starts]
    both = np.column_stack([shown, shown + _scatter(owners)]).ravel()
    repeats = _pages_with(both, owners.repeat(2))
    repeated = (repeats >= TEMPLATE_PAGES).reshape(-1, 2).any(axis=1)
    prose = occurrences["marks"] & Mark.PROSE > 0
    in_repeated_block = np.repeat(repeated, np.diff(np.r_[starts, len(source)]))
    result: NDArray[np.bool_] = template | (in_repeated_block & ~prose)
    return result


def _scatter(numbers: NDArray[np.int32]) -> _Keys:
    """Well-mixed 64-bit values, so that a sum identifies a set."""
    mixed: _Keys = numbers.astype(np.uint64) + np.uint64(1)  # or 0 would add nothing
    for multiplier, shift in _MIXING:
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(shift)
    return mixed


def _pages_with(keys: _Keys, source: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each key, on how many pages it stands. `source` is sorted."""
    order = np.argsort(keys, kind="stable")
    keys, source = keys[order], source[order]
    new_key = np.r_[True, keys[1:] != keys[:-1]]
    new_page = new_key | np.r_[True, source[1:] != source[:-1]]
    starts = np.flatnonzero(new_key)
    counts = np.empty(len(keys), dtype=np.int32)
    totals = np.add.reduceat(new_page, starts, dtype=np.int32)
    counts[order] = np.repeat(totals, np.diff(np.r_[starts, len(keys)]))
    return counts


def link_kinds(
    source: NDArray[np.int32], target: NDArray[np.int32], inside: Sequence[str]
) -> NDArray[np.uint8]:
    """Kinds by the folders of the two ends. Targets numbered past `inside` are on other sites."""
    folder_names = [folder_of(url).partition("://")[2].removeprefix("www.") for url in inside]
    folders = sorted(set(folder_names))
    # Sorted, the folders below one follow it directly. "0" is the character after "/".
    past = np.array([bisect_left(folders, f"{name[:-1]}0") for name in folders], dtype=np.int32)
    folder = np.array([bisect_left(folders, name) for name in folder_names], dtype=np.int32)
    here, there = folder[source], folder[np.minimum(target, len(inside) - 1)]
    kinds = np.full(len(source), Kind.CROSSWISE, dtype=np.uint8)
    kinds[(here < there) & (there < past[here])] = Kind.DOWNWARD
    kinds[(there < here) & (here < past[there])] = Kind.UPWARD
    kinds[here == there] = Kind.HORIZONTAL
    kinds[target >= len(inside)] = Kind.OUTWARD
    return kinds


def merge_links(occurrences: Rows, inside: Sequence[str]) -> Rows:
    """One row for each source, target and kind."""
    source, target, marks = occurrences["source"], occurrences["target"], occurrences["marks"]
    kinds = link_kinds(source, target, inside)
    kinds[marks & Mark.FRAME > 0] = Kind.FRAME
    key = source.astype(np.int64) << _SOURCE_SHIFT | target.astype(np.int64) << _TARGET_SHIFT
    key |= kinds << _KIND_SHIFT
    key |= occurrences["template"] * _IN_TEMPLATE | (occurrences["anchor"] == 0) * _NO_ANCHOR
    order = np.argsort(key, kind="stable")
    order = order[(source != target)[order]]
    key = key[order] >> _KIND_SHIFT
    starts = np.flatnonzero(np.diff(key, prepend=-1))
    del key
    best = order[starts]
    links = np.empty(len(best), dtype=LINK)
    for column in ("source", "target", "anchor", "region", "via", "template"):
        links[column] = occurrences[column][best]
    links["kind"] = kinds[best]
    links["count"] = np.diff(np.r_[starts, len(order)])
    links["nofollow"] = np.logical_and.reduceat(marks[order] & Mark.NOFOLLOW > 0, starts)
    return links
