"""Make the topic forest follow corrected names, parents and sections."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sitegrove.analysis.corrections import Corrected
from sitegrove.analysis.corrections.moves import ancestry
from sitegrove.analysis.sections import page_names
from sitegrove.analysis.trees import top_down
from sitegrove.results.corrections import CORRECTED
from sitegrove.results.topics import Forest, Overruled, Topic
from sitegrove_loaders.capture.facts import Capture


def correct_forest(capture: Capture, forest: Forest, corrected: Corrected) -> Forest:
    """Where the user has spoken, the tree outranks the trails. The rest stays as it is."""
    if not (corrected.names or corrected.placed):
        return forest
    draft = _Draft(forest)
    tree, parents = corrected.tree, corrected.tree.parent.tolist()
    titles = page_names(capture, tree)
    heads = {*corrected.names, *(parents[page] for page in corrected.placed)}
    for page in sorted(heads - draft.of_page.keys()):
        draft.add(Topic(titles[page], capture.pages[page].url, page, -1, CORRECTED))
    for page, name in corrected.names.items():
        draft.rename(draft.of_page[page], name)

    filed = dict[int, int]()
    nearest: dict[int, int] = {-1: -1}  # the topic at or above each page
    passes_on: set[int] = set()  # pages whose children the trails no longer place
    for page in top_down(tree.parent):
        above, own = nearest[parents[page]], draft.of_page.get(page)
        is_new = own is not None and own >= len(forest.topics)
        if is_new or page in corrected.placed or parents[page] in passes_on:
            for name in tree.groups.get(page, ()):
                above = draft.group(above, name)
            if own is not None:
                draft.hang(own, above, parents)
            if own is None or is_new:
                passes_on.add(page)
                filed[page] = above if own is None else own
        nearest[page] = above if own is None else own
    kept = {pair for pair in forest.filed if pair[0] not in filed}
    return draft.finish(kept | {pair for pair in filed.items() if pair[1] >= 0})


class _Draft:
    """A forest whose topics may come in any order."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._topics = list(forest.topics)
        self._parents = [topic.parent for topic in forest.topics]
        self.of_page = {t.page: n for n, t in enumerate(forest.topics) if t.page >= 0}
        self._groups = {(t.parent, t.name): n for n, t in enumerate(forest.topics) if not t.url}

    def add(self, topic: Topic) -> int:
        number = len(self._topics)
        self._topics.append(topic)
        self._parents.append(topic.parent)
        if topic.page >= 0:
            self.of_page[topic.page] = number
        return number

    def group(self, parent: int, name: str) -> int:
        """The topic of a section that has no page."""
        if (parent, name) not in self._groups:
            self._groups[parent, name] = self.add(Topic(name, None, -1, parent, CORRECTED))
        return self._groups[parent, name]

    def rename(self, number: int, name: str) -> None:
        topic = self._topics[number]
        others = (topic.name, *topic.other_names) if topic.source != CORRECTED else ()
        self._topics[number] = replace(
            topic, name=name, other_names=tuple(other for other in others if other != name)
        )

    def hang(self, number: int, parent: int, tree: list[int]) -> None:
        """Put a topic under another. If the trails had them the other way round, they give way."""
        line = list(ancestry(self._parents, parent))
        if number in line:
            pages = ancestry(tree, tree[self._topics[number].page])
            upper = [self.of_page[page] for page in pages if page in self.of_page]
            for topic, above in zip(upper, (*upper[1:], -1), strict=False):
                self._parents[topic] = above
            if number in ancestry(self._parents, parent):
                return
        self._parents[number] = parent

    def finish(self, filed: set[tuple[int, int]]) -> Forest:
        order = top_down(np.array(self._parents, np.int32))
        numbers = {old: new for new, old in enumerate(order)} | {-1: -1}
        lost = [row for row in self._forest.overruled if self._parents[row.topic] != row.parent]
        topics = list(self._topics)
        for number, topic in enumerate(self._forest.topics):
            if topic.parent != self._parents[number]:
                topics[number] = replace(topics[number], support=0)
                if topic.source == "trail" and topic.parent >= 0:
                    lost.append(Overruled(number, topic.parent, topic.support, CORRECTED))
        rows = sorted((numbers[r.topic], numbers[r.parent], r.support, r.reason) for r in lost)
        return replace(
            self._forest,
            topics=tuple(replace(topics[n], parent=numbers[self._parents[n]]) for n in order),
            filed=tuple(sorted((page, numbers[topic]) for page, topic in filed)),
            overruled=tuple(Overruled(*row) for row in rows),
        )
