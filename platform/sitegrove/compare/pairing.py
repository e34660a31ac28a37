"""Which page of a new snapshot is which page of an old one."""

from __future__ import annotations

import heapq
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from sitegrove.analysis.sections import short_titles
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.urls import twin_key

SAME_PATH = "same path"
_SKETCH = 48  # hashes kept for a text
_COMMON = 20  # a hash in more texts than this tells nothing, and would cost quadratic time
_LEAST_OVERLAP = 0.4
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


@dataclass(frozen=True, slots=True)
class Pair:
    """An old page, the new page that replaces it, and why."""

    old: int
    new: int
    evidence: str
    confidence: float  # ranks the kinds of evidence; it is no measured rate


@dataclass(frozen=True)
class Pairing:
    """`pairs` is one to one. `merged` are old pages that now redirect to another page's place."""

    pairs: tuple[Pair, ...]
    merged: tuple[Pair, ...]
    old_paths: tuple[str, ...]  # each page's address in a form that the two snapshots share
    new_paths: tuple[str, ...]


def pair_pages(old: Capture, new: Capture) -> Pairing:
    """Pair pages by the surest evidence first. Whatever is ambiguous waits for the next kind."""
    old_path, new_path = _path_readers(old, new)
    work = _Work([old_path(p.url) for p in old.pages], [new_path(p.url) for p in new.pages])
    paths = work.old_paths, work.new_paths
    work.by_key(paths[0], paths[1], SAME_PATH, 1.0, in_order=True)

    aliases = {new_path(url): n for n, page in enumerate(new.pages) for url in page.aliases}
    redirected = [(n, aliases[paths[0][n]]) for n in work.old_left if paths[0][n] in aliases]
    merged = []
    # Of several pages that lead to one, that with its text is the one that moved.
    redirected.sort(key=lambda ends: old.pages[ends[0]].head != new.pages[ends[1]].head)
    redirected.sort(key=lambda e: old.pages[e[0]].content_hash != new.pages[e[1]].content_hash)
    for before, after in redirected:
        if not work.add(before, after, "redirect", 1.0):
            merged.append(Pair(before, after, "redirect", 1.0))
            del work.old_left[before]

    titles = short_titles(old), short_titles(new)
    names = [[_file_name(path) for path in side] for side in paths]
    hashes = [[page.content_hash for page in side.pages] for side in (old, new)]
    work.by_key(hashes[0], hashes[1], "same text", 0.99)
    work.by_renamed_folders()
    work.by_overlap(old, new)
    work.by_key(titles[0], titles[1], "same title", 0.7)
    work.by_renamed_folders()
    work.by_key(names[0], names[1], "same file name", 0.5)
    pairs = sorted(work.pairs, key=lambda pair: pair.old)
    merged.sort(key=lambda pair: pair.old)
    return Pairing(tuple(pairs), tuple(merged), tuple(paths[0]), tuple(paths[1]))


def renaming(old_path: str, new_path: str) -> tuple[str, str]:
    """The leading folders in which two paths differ.

    >>> renaming("/howto/db/a.html", "/guides/db/a.html")
    ('/howto', '/guides')
    """
    before, after = old_path.split("/"), new_path.split("/")
    while len(before) > 1 and len(after) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(before), "/".join(after)


def _path_readers(old: Capture, new: Capture) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """Paths count from each site's host, or from its top folder if more pages agree that way."""

    def reader(prefix: str) -> Callable[[str], str]:
        top = twin_key(prefix).removesuffix("?")

        def path(url: str) -> str:
            key = twin_key(url).removesuffix("?")
            inside = key.startswith(top) and key[len(top) : len(top) + 1] in "/?"
            return (key[len(top) :] or "/") if inside else key

        return path

    folders = [side.origin.scope.prefix for side in (old, new)]
    hosts = ["/".join([*folder.split("/")[:3], ""]) for folder in folders]
    ways = [(reader(tops[0]), reader(tops[1])) for tops in (folders, hosts)]
    return max(
        ways[: 1 if folders == hosts else 2],
        key=lambda way: len(
            {way[0](p.url) for p in old.pages} & {way[1](p.url) for p in new.pages}
        ),
    )


def _file_name(path: str) -> str:
    """The last step without its suffix. A bare number or a query names nothing by itself."""
    stem = re.sub(r"\.\w{2,5}$", "", path.rpartition("/")[2]).lower().replace("_", "-")
    return "" if "?" in path or not any(map(str.isalpha, stem)) else stem


class _Work:
    """The pairs so far, and the pages that are left on each side."""

    def __init__(self, old_paths: list[str], new_paths: list[str]) -> None:
        self.old_paths, self.new_paths = old_paths, new_paths
        self.old_left = dict.fromkeys(range(len(old_paths)))
        self.new_left = dict.fromkeys(range(len(new_paths)))
        self.pairs: list[Pair] = []

    def add(self, old: int, new: int, evidence: str, confidence: float) -> bool:
        if free := old in self.old_left and new in self.new_left:
            del self.old_left[old], self.new_left[new]
            self.pairs.append(Pair(old, new, evidence, confidence))
        return free

    def by_key(
        self,
        old_keys: Sequence[str],
        new_keys: Sequence[str],
        evidence: str,
        confidence: float,
        in_order: bool = False,
    ) -> None:
        """Pair pages that alone have a key on each side, or, `in_order`, all that share it."""
        after = _grouped(self.new_left, new_keys)
        for key, olds in _grouped(self.old_left, old_keys).items():
            news = after.get(key, [])
            if key and (in_order or len(olds) == len(news) == 1):
                for old, new in zip(olds, news, strict=False):
                    self.add(old, new, evidence, confidence)

    def by_renamed_folders(self) -> None:
        """Where two pages of a folder moved alike, the others did too."""
        moves = (p for p in self.pairs if p.evidence != SAME_PATH)
        votes = Counter(renaming(self.old_paths[p.old], self.new_paths[p.new]) for p in moves)
        renamed: dict[str, list[str]] = {}
        for (before, after), count in votes.most_common():
            if count >= 2 and len(renamed.setdefault(before, [])) < 8:
                renamed[before].append(after)
        places = {self.new_paths[new]: new for new in self.new_left}
        for old in list(self.old_left) if renamed else ():
            path = self.old_paths[old]
            cuts = [len(path), *(n for n in range(len(path))[::-1] if path[n] in "/?")]
            guesses = (to + path[cut:] for cut in cuts for to in renamed.get(path[:cut], ()))
            for guess in guesses:
                if guess in places and self.add(old, places[guess], "renamed folder", 0.9):
                    break

    def by_overlap(self, old: Capture, new: Capture) -> None:
        """Pair texts that share most of their phrases, by bottom-k sketches (Broder, 1997)."""
        if not (self.old_left and self.new_left):
            return
        sketches = {n: _sketch(new.texts[n]) for n in self.new_left}
        holders: dict[int, list[int]] = {}
        for n, sketch in sketches.items():
            for value in sketch:
                holders.setdefault(value, []).append(n)
        scored = []
        for before in self.old_left:
            sketch = _sketch(old.texts[before])
            rare = (holders.get(value, ()) for value in sketch)
            near = Counter(n for pages in rare if len(pages) <= _COMMON for n in pages)
            for after, _ in near.most_common(3):
                lowest = sorted({*sketch, *sketches[after]})[:_SKETCH]
                overlap = len(set(sketch).intersection(sketches[after], lowest)) / len(lowest)
                if overlap >= _LEAST_OVERLAP:
                    names = _file_name(self.old_paths[before]), _file_name(self.new_paths[after])
                    scored.append((-overlap, names[0] != names[1], before, after))
        for unlike, _, before, after in sorted(scored):
            self.add(before, after, "similar text", round(0.5 - 0.45 * unlike, 2))


def _grouped(pages: Iterable[int], keys: Sequence[str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for page in pages:
        groups.setdefault(keys[page], []).append(page)
    return groups


def _sketch(text: str) -> list[int]:
    words = _TOKEN.findall(text[:20_000].lower())
    phrases = {zlib.crc32(" ".join(words[n : n + 3]).encode()) for n in range(len(words) - 2)}
    return heapq.nsmallest(_SKETCH, phrases)
