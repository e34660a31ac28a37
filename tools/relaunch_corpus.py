"""Real sites before and after a made-up relaunch, with each old page's true successor.

The relaunch is that of SHARED/migration. Three variants add what it lacks: names that outlast the
move, sites that lose and gain many pages, and texts that are written anew.
"""

from __future__ import annotations

import json
import pickle
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from urllib.parse import unquote

from tree_corpus import module_in

from sitegrove.analysis.run import analyze_capture
from sitegrove.compare.sides import Side, side_by_side, stem
from sitegrove.results import Snapshot
from sitegrove.settings import Settings
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Origin, Page, ParseOptions, Record
from sitegrove_loaders.sources import SourceOptions, read_source

BASE = "https://site.test/"
DROPPED = 0.25  # of the articles of each side, in the variant that loses and gains many
KEPT_NAMES = 0.7
REWRITTEN, BLANK = 0.6, 0.1


@dataclass(frozen=True)
class Case:
    site: str
    variant: str
    old: Side
    new: Side
    successors: dict[int, int]  # -1 for a page that has none
    sections: dict[int, set[int]]  # where such a page's visitors belong


def cases(shared: Path, prepared: Path, name: str, seed: int, work: Path) -> Iterator[Case]:
    """`work` keeps the two sites, and what was read from them, for the next run."""
    folder, random = work / f"{name}-{seed}", Random(f"{name} {seed} variants")
    truth = _relaunched(shared, prepared / name, f"{name} {seed}", folder)
    if not (kept := folder / "snapshots.pickle").exists():
        read = [_read(folder / side) for side in ("old", "new")]
        gone = [set(random.sample(truth[k], int(DROPPED * len(truth[k])))) for k in ("old", "new")]
        whole = [_analysed(*side, set()) for side in read]
        thinned = [_analysed(*side, files) for side, files in zip(read, gone, strict=True)]
        kept.write_bytes(pickle.dumps((whole, thinned)))
    whole, thinned = pickle.loads(kept.read_bytes())
    random.seed(f"{name} {seed} variants")

    def case(variant: str, old: Snapshot, new: Snapshot) -> Case:
        numbers = {
            _file(url): n for n, p in enumerate(new.capture.pages) for url in (p.url, *p.aliases)
        }
        files = [_file(page.url) for page in old.capture.pages]
        successors = {n: numbers.get(truth["address"].get(f), -1) for n, f in enumerate(files)}
        sections = {
            n: {numbers[f] for f in truth["sections"][file] if f in numbers}
            for n, file in enumerate(files)
            if file in truth["sections"]
        }
        if variant == "names":
            new = _with_old_names(old, new, successors, random)
        if variant == "texts":
            new = _with_new_texts(new, random)
        return Case(name, variant, *side_by_side(old, new), successors, sections)

    yield from (case(variant, *whole) for variant in ("plain", "texts"))
    yield from (case(variant, *thinned) for variant in ("thinned", "names"))


def _relaunched(shared: Path, prepared: Path, seed: str, folder: Path) -> dict:
    if not (file := folder / "truth.json").exists():
        module_in(shared / "sites", "corpus")
        gold = json.loads((prepared / "gold.json").read_bytes())
        site = module_in(shared / "migration", "pages").Site(prepared / "published", gold)
        plan = module_in(shared / "migration", "scenarios").Relaunch(site, Random(seed))
        plan.write(folder / "old", folder / "new")
        truth = {
            "address": plan.address,
            "sections": {
                page: [plan.address[p] for p in site.parents[same] if p in plan.address]
                for page, same in site.same.items()
                if same in site.parents
            },
            "old": sorted(site.leaves),
            "new": sorted({plan.address[page] for page in site.leaves if page in plan.address}),
            "moves": {page: vars(move) for page, move in plan.truth().items()},
        }
        file.write_text(json.dumps(truth))
    return json.loads(file.read_bytes())


def _file(url: str) -> str:
    path = unquote(url.removeprefix(BASE))
    return path + "index.html" * (not path or path.endswith("/"))


def _read(folder: Path) -> tuple[list[Record], Origin]:
    records: list[Record] = []
    with ParsePool(ParseOptions(), 0) as pool:
        options = SourceOptions(base_url=BASE)
        return records, read_source([folder], options, pool, records.append, lambda _: None)


def _analysed(records: Iterable[Record], origin: Origin, gone: set[str]) -> Snapshot:
    builder = CaptureBuilder()
    for record in records:
        if not (isinstance(record, Page) and _file(record.url) in gone):
            builder.add(record)
    capture = builder.finish(origin)
    capture = replace(capture, texts=tuple(capture.texts))
    return Snapshot("site", "1", capture, analyze_capture(capture, Settings()))


def _with_old_names(
    old: Snapshot, new: Snapshot, successors: dict[int, int], random: Random
) -> Snapshot:
    """Most pages keep their file name: in a renamed folder, or each in a folder of its own."""
    pages = list(new.capture.pages)
    for before, after in successors.items():
        path = stem(_file(old.capture.pages[before].url)).removesuffix("/index")
        has_moved = after >= 0 and old.capture.find(pages[after].url) is None
        if has_moved and random.random() < KEPT_NAMES:
            folder, _, name = path.rpartition("/")
            code = zlib.crc32(folder.encode())
            url = f"{BASE}f{code if code % 3 == 0 else before}/{name}/"
            pages[after] = replace(pages[after], url=url, aliases=(), spelling="")
    return replace(new, capture=replace(new.capture, pages=tuple(pages)))


def _with_new_texts(new: Snapshot, random: Random) -> Snapshot:
    """Many pages keep few of their words or none, in another order, and some have no text."""
    pages, texts = list(new.capture.pages), list(new.capture.texts)
    stock = " ".join(texts).split()
    for n, text in enumerate(new.capture.texts):
        if (draw := random.random()) < REWRITTEN:
            own = text.split()
            words = random.sample(own, int(len(own) * max(0, random.uniform(-0.2, 0.5))))
            words += random.choices(stock, k=max(len(words), len(own) // 3))
            random.shuffle(words)
            texts[n] = "" if draw < BLANK else " ".join(words)
            size = pages[n].words * len(texts[n]) // max(1, len(text))
            pages[n] = replace(pages[n], content_hash="", words=size)
    return replace(new, capture=replace(new.capture, pages=tuple(pages), texts=tuple(texts)))
