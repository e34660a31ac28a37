"""Topic structures, their sum and their repair (docs/method.md#topic-forest)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

Pair = tuple[str, str]  # parent and child, by key


@dataclass
class Structure:
    """Topics and parent-child pairs, each with the weight of the evidence for it."""

    topics: Counter[str] = field(default_factory=Counter)
    pairs: Counter[Pair] = field(default_factory=Counter)

    def add_path(self, path: Sequence[str], weight: int = 1) -> None:
        for topic in path:
            self.topics[topic] += weight
        for pair in pairwise(path):
            self.pairs[pair] += weight


class Repair(NamedTuple):
    parents: dict[str, str]  # roots have no entry
    overruled: dict[Pair, str]  # each pair that lost, and why


def repair(*structures: Structure) -> Repair:
    """The forest that keeps the weightiest pairs. A consistent structure loses none.

    A later structure only places topics that the earlier ones left without a parent. Equal
    weights are settled by key, so the order in which paths were added never matters.
    """
    parents: dict[str, str] = {}
    overruled: dict[Pair, str] = {}
    towards_root: dict[str, str] = {}

    def root_of(topic: str) -> str:
        passed = []
        while topic in towards_root:
            passed.append(topic)
            topic = towards_root[topic]
        towards_root.update(dict.fromkeys(passed, topic))
        return topic

    for structure in structures:
        for (parent, child), _ in sorted(structure.pairs.items(), key=lambda p: (-p[1], p[0])):
            if child in parents:
                if parents[child] != parent:
                    overruled.setdefault((parent, child), "outweighed")
            elif root_of(parent) == child:
                overruled.setdefault((parent, child), "cycle")
            else:
                parents[child] = towards_root[child] = parent
    return Repair(parents, overruled)
