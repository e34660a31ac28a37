"""Sparse tables over pairs of numbers, and sums over groups, in numpy alone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def pack(first: Array, second: Array) -> Array:
    """One sortable key for each pair of non-negative 32-bit numbers."""
    keys: Array = first.astype(np.int64) << 32 | second
    return keys


def unpack(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def run_starts(keys: Array) -> Array:
    """Where each run of equal keys begins."""
    return np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])


def distinct(keys: Array) -> Array:
    """The keys, sorted and once each; on integers, sorting beats the hashing of `np.unique`."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def per_run(reduce: np.ufunc, values: Array, starts: Array) -> Array:
    """Each run's sum, maximum or the like, repeated for each of its rows."""
    return np.repeat(reduce.reduceat(values, starts), np.diff(starts, append=len(values)))


def ranks(groups: Array, merit: Array) -> Array:
    """Each row's place in its group, from 0 for the greatest merit; earlier rows win ties."""
    order = np.lexsort((-merit, groups))
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return place


def mean_by(groups: Array, values: Array, size: int) -> Array:
    mean: Array = np.bincount(groups, values, size) / np.bincount(groups, minlength=size).clip(1)
    return mean


def take(values: Array, places: Array, missing: float = 0) -> Array:
    """`values[places]`, with `missing` where a place is -1."""
    if values.dtype == np.bool_:
        values = values.view(np.int8)
    if not len(values):
        return np.full(len(places), missing, values.dtype)
    return np.where(places >= 0, values[places], missing)


@dataclass(frozen=True, eq=False)
class Pairs:
    """A value for some pairs, and 0 for the rest."""

    keys: Array  # sorted
    values: Array

    @classmethod
    def summed(cls, first: Array, second: Array, weights: Array | None = None) -> Pairs:
        keys, inverse = np.unique(pack(first, second), return_inverse=True)
        return cls(keys, np.bincount(inverse, weights, len(keys)).astype(np.float32))

    def find(self, first: Array, second: Array) -> Array:
        """The row of each pair, or -1. Either number may be -1."""
        if not len(self.keys):
            return np.full(len(first), -1)
        keys = pack(first, second)
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, places, -1)

    def get(self, first: Array, second: Array) -> Array:
        return take(self.values, self.find(first, second))

    def shares(self, prior: float = 0) -> Pairs:
        """Each value over `prior` plus the sum for its first number."""
        totals = per_run(np.add, self.values, run_starts(self.keys >> 32))
        return Pairs(self.keys, self.values / (totals + prior).clip(1e-9))

    @cached_property
    def _places(self) -> Array:
        return ranks(self.keys >> 32, self.values)

    def top(self, count: int) -> Array:
        """For each first number, the keys of its greatest values."""
        keys: Array = self.keys[self._places < count]
        return keys

    def best(self, size: int, place: int = 0) -> Array:
        """For each first number, the second one that takes this place by value, or -1."""
        first, second = unpack(self.keys[self._places == place])
        best = np.full(size, -1, np.int32)
        best[first] = second
        return best


class Partition:
    """Numbers in groups that can be joined."""

    def __init__(self, size: int) -> None:
        self._leader = list(range(size))

    def find(self, member: int) -> int:
        leader = self._leader
        while leader[member] != member:
            leader[member] = leader[leader[member]]
            member = leader[member]
        return member

    def join(self, one: int, other: int) -> None:
        self._leader[self.find(one)] = self.find(other)

    def labels(self) -> Array:
        """For each number, one that stands for its group."""
        return np.array([self.find(member) for member in range(len(self._leader))], np.int32)
