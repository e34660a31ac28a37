"""Which pieces of a page make up a main text that is given as plain words."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

_WORD = re.compile(r"\w+")
_RUN = 4  # this many words in a row match by no accident
_FAR = 12  # pieces; a short one that lies further from all others must match a whole line


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def f1_of(found: str, wanted: str) -> float:
    """WCXB's measure."""
    ours, theirs = Counter(words_of(found)), Counter(words_of(wanted))
    return 2 * (ours & theirs).total() / (ours + theirs).total() if ours or theirs else 1.0


def shares_in(wanted: str, texts: Sequence[str]) -> list[float]:
    """For each text, the share of its words that are in `wanted`. Each word there counts once."""
    lines = [tuple(words_of(line)) for line in wanted.splitlines()]
    words, whole_lines = [word for line in lines for word in line], set(lines)
    places = defaultdict(list)
    for size in range(1, _RUN + 1):
        for at in range(len(words) - size + 1):
            places[tuple(words[at : at + size])].append(at)
    is_free = [True] * len(words)

    def take(piece: tuple[str, ...]) -> float:
        size, taken, at = min(_RUN, len(piece)), 0, 0
        while at + size <= len(piece):
            starts = places.get(piece[at : at + size], ())
            start, length = max(
                ((s, run(piece, at, s)) for s in starts[:200]), key=_second, default=(0, 0)
            )
            if length >= size:
                is_free[start : start + length] = [False] * length
                taken, at = taken + length, at + length
            else:
                at += 1
        return taken / len(piece)

    def run(piece: tuple[str, ...], at: int, start: int) -> int:
        length, most = 0, min(len(piece) - at, len(words) - start)
        while (
            length < most
            and is_free[start + length]
            and words[start + length] == piece[at + length]
        ):
            length += 1
        return length

    pieces = [tuple(words_of(text)) for text in texts]
    shares = [0.0] * len(pieces)
    for n in sorted(range(len(pieces)), key=lambda n: -len(pieces[n])):
        if len(pieces[n]) >= 3 * _RUN:
            shares[n] = take(pieces[n])
    sure = [n for n, share in enumerate(shares) if share > 0.5]

    def distance(n: int) -> int:
        at = bisect_left(sure, n)
        return min((abs(n - m) for m in sure[max(at - 1, 0) : at + 1]), default=0)

    short = [n for n, piece in enumerate(pieces) if 0 < len(piece) < 3 * _RUN]
    for n in sorted(
        short, key=lambda n: (pieces[n] not in whole_lines, len(pieces[n]) < _RUN, distance(n))
    ):
        if pieces[n] in whole_lines or len(pieces[n]) >= _RUN or distance(n) <= _FAR:
            shares[n] = take(pieces[n])
    return shares


def _second(pair: tuple[int, int]) -> int:
    return pair[1]


def to_end_of_thread(shares: Sequence[float], slots: Sequence[int]) -> list[float]:
    """WCXB often cuts a thread short. A reader wants the later posts as much as the first ones."""
    end = max((n + 1 for n, share in enumerate(shares) if share > 0.5), default=0)
    before = defaultdict(list)
    for slot, share in zip(slots[:end], shares, strict=False):
        before[slot].append(share)
    means = {slot: sum(found) / len(found) for slot, found in before.items()}
    return [*shares[:end], *(means.get(slot, 0.0) for slot in slots[end:])]
