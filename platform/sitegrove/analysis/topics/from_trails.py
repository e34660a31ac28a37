"""Topic paths from breadcrumb trails."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from functools import cache

from sitegrove.analysis.topics.evidence import Evidence, unlinked_key
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.trails.words import is_home, letters
from sitegrove_loaders.records import Crumb

Steps = tuple[Crumb, ...]  # with each address replaced by its topic's key

_MIN_PAGES_UNDER_LABEL = 3


def trail_evidence(
    capture: Capture, trails: Trails, keys: list[str], listings: Container[int]
) -> Evidence:
    """Sum the trails. `keys` has each page's super page; `listings` are topics in themselves."""

    @cache
    def keyed(crumb: Crumb) -> Crumb:
        page = capture.find(crumb.url)
        return crumb if page is None else Crumb(crumb.name, keys[page])

    home = keys[capture.root]
    pages_by_path: defaultdict[Steps, list[tuple[int, str]]] = defaultdict(list)
    for page, crumbs in _all_trails(capture, trails):
        above, own_name = _split(tuple(map(keyed, crumbs)), keys[page], home)
        pages_by_path[above].append((page, own_name))
    _promote_shared_labels(pages_by_path, capture, keys)

    evidence = Evidence("trail")
    path_of = _path_maker(pages_by_path)
    paths = {steps: path_of(steps) for steps in pages_by_path}
    cited = {key for path in paths.values() for key in path}
    for steps, pages in pages_by_path.items():
        path = paths[steps]
        # The later pages of a listing repeat its trail, and must not outvote other pages.
        voters = {keys[page] for page, _ in pages}
        evidence.structure.add_path(list(path), len(voters))
        for key, name in path.items():
            evidence.names[key][name] += len(voters)
        last = next(reversed(path), None)
        for page, own_name in pages:
            key = keys[page]
            if key not in path and (key in cited or page in listings):
                evidence.filed.add((page, key))
                if key == capture.pages[page].url:
                    evidence.structure.topics[key] += 1
                    evidence.names[key][own_name] += 1
                    if last and key != home:
                        evidence.structure.pairs[last, key] += 1
            elif last:
                evidence.filed.add((page, last))
    return evidence


def _all_trails(capture: Capture, trails: Trails) -> Iterator[tuple[int, Steps]]:
    """Each page's trail, and the further ones of a page that declares several."""
    for page, chosen in enumerate(trails):
        if chosen:
            own = capture.pages[page].head.trails if chosen.source != "visible" else ()
            others = (trail.crumbs for trail in own if trail.source == chosen.source)
            for crumbs in dict.fromkeys((chosen.crumbs, *others)):
                yield page, crumbs


def _split(steps: Steps, own: str, home: str) -> tuple[Steps, str]:
    """The steps above the page, and the name that the trail gives to the page itself."""
    if steps[0].url is None and len(steps) > 1 and is_home(steps[0].name):
        steps = (Crumb(steps[0].name, home), *steps[1:])
    for number, step in enumerate(steps):
        if step.url == own:
            return steps[:number], step.name
    return (steps[:-1], steps[-1].name) if steps[-1].url is None else (steps, "")


def _promote_shared_labels(
    pages_by_path: defaultdict[Steps, list[tuple[int, str]]], capture: Capture, keys: list[str]
) -> None:
    """Make a topic of a last label that several pages share.

    Words for "this page", such as 正文, are shared too, but they end trails of every kind.
    """
    sharers: defaultdict[tuple[Steps, str], set[str]] = defaultdict(set)
    for steps, pages in pages_by_path.items():
        for page, name in pages:
            head = capture.pages[page].head
            if name and not letters(head.heading or head.title).startswith(letters(name)):
                sharers[steps, name].add(keys[page])
    paths_of_name = Counter(name for _, name in sharers)
    shared = {pair for pair, pages in sharers.items() if len(pages) >= _MIN_PAGES_UNDER_LABEL}
    labels = {(steps, name) for steps, name in shared if paths_of_name[name] == 1}
    if len(labels) < 2:
        return
    for steps in dict.fromkeys(steps for steps, _ in labels):
        pages, pages_by_path[steps] = pages_by_path[steps], []
        for page, name in pages:
            if (steps, name) in labels:
                pages_by_path[(*steps, Crumb(name, None))].append((page, ""))
            else:
                pages_by_path[steps].append((page, name))
        if not pages_by_path[steps]:
            del pages_by_path[steps]


def _path_maker(trails: Iterable[Steps]) -> Callable[[Steps], dict[str, str]]:
    """A function from steps to their topics, as keys with names, each topic once."""
    # A step that lacks its link on some pages is the topic that has one on others.
    linked: dict[str, str] = {}
    for steps in trails:
        for above, step in zip((None, *steps), steps, strict=False):
            if step.url and (above is None or above.url not in (None, step.url)):
                key = unlinked_key(above.url or "" if above else "", step.name)
                linked[key] = min(step.url, linked.get(key, step.url))

    def path_of(steps: Steps) -> dict[str, str]:
        path: dict[str, str] = {}
        key = ""
        for name, url in steps:
            if url in path and path[url] and not is_home(name) and name != path[url]:
                url = None  # it links to a part of a page above it, as forums' categories do
            if url or name:
                key = url or linked.get(label := unlinked_key(key, name), label)
                path[key] = path.get(key) or name
        return path

    return path_of
