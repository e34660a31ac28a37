"""The reading order that previous and next links give."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sparse import Array, Pairs, take
from sitegrove.results.arrays import Ints
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.words.pagers import Turn


class Sequence:
    """Chains of pages. In a book they run depth-first, so a parent comes before its pages."""

    def __init__(self, capture: Capture, unit: Ints, steps: Array) -> None:
        size, rows = len(unit), capture.occurrences
        forward, back = (rows[steps == step] for step in (Turn.NEXT, Turn.PREVIOUS))
        stated = [
            (number, other) if is_next else (other, number)
            for number, page in enumerate(capture.pages)
            for is_next, url in ((True, page.head.next), (False, page.head.previous))
            if (other := capture.find(url)) is not None
        ]
        pairs = np.r_[
            np.c_[forward["source"], forward["target"]],
            np.c_[back["target"], back["source"]],
            np.array(stated, np.int32).reshape(-1, 2),
        ]
        pairs = unit[pairs[(pairs < size).all(axis=1)]]
        earlier, later = pairs[pairs[:, 0] != pairs[:, 1]].T
        self.next = Pairs.summed(earlier, later).best(size)
        self.previous = Pairs.summed(later, earlier).best(size)
        pages = np.arange(size)
        onward = np.where(take(self.previous, self.next, -1) == pages, self.next, -1).tolist()
        continues = take(self.next, self.previous, -1) == pages
        chain, place = [-1] * size, [0] * size
        # Chains that close into rings have no start, and are cut last, at the root if possible.
        for start in [*np.flatnonzero(~continues).tolist(), capture.root, *range(size)]:
            page, count = start, 0
            while page >= 0 and chain[page] < 0:
                chain[page], place[page] = start, count
                page, count = onward[page], count + 1
        self._chain, self._place = np.array(chain), np.array(place)

    def distance(self, earlier: Array, later: Array) -> Array:
        """Steps from one page on to another: negative if back, 0 if they are in no one chain."""
        steps = self._place[later] - self._place[earlier]
        return np.where(self._chain[earlier] == self._chain[later], steps, 0)
