"""The topic forest (docs/method.md#topic-forest)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from sitegrove.analysis.topics.evidence import Evidence, address_of
from sitegrove.analysis.topics.from_links import (
    find_site_maps,
    menu_evidence,
    site_map_evidence,
    tree_evidence,
)
from sitegrove.analysis.topics.from_trails import trail_evidence
from sitegrove.analysis.topics.repair import Repair, repair
from sitegrove.analysis.trees import top_down
from sitegrove.results.arrays import Ints
from sitegrove.results.structure import LogicalTree, Role
from sitegrove.results.topics import Forest, Overruled, Topic, Trails
from sitegrove_loaders.capture.facts import Capture

# Where fewer of the pages have a trail through some topic, the other sources fill in.
_ENOUGH_TRAILS = 0.2
_MAX_OTHER_NAMES = 8


def induce_forest(
    capture: Capture, trails: Trails, first_page: Ints, tree: LogicalTree, roles: Sequence[Role]
) -> Forest:
    """The site's topics: from its trails, or else from its site map, menus and logical tree."""
    firsts = first_page.tolist()
    keys = [capture.pages[first].url for first in firsts]
    listings = {first for page, first in enumerate(firsts) if first != page}
    centers = (page for page, role in enumerate(roles) if role is Role.CENTER)
    listings.update(firsts[page] for page in centers)
    sources = [trail_evidence(capture, trails, keys, listings)]
    placed = {page for page, key in sources[0].filed if key != keys[capture.root]}
    ranked = [sources[0].structure]
    if len(placed) < _ENOUGH_TRAILS * len(keys):
        maps = find_site_maps(capture)
        sources += [site_map_evidence(capture, keys, maps), menu_evidence(capture, keys)]
        known = {key for source in sources for key in source.structure.topics}
        known.update(keys[page] for page in listings)
        by_tree, likely = tree_evidence(capture, tree, keys, known, maps)
        sources.append(by_tree)
        # The tree has weighed the menus and the site map against all else, so its word is better.
        ranked += [likely, *(source.structure for source in sources[1:])]
    return _assemble(capture, sources, repair(*ranked), keys, tree)


def _assemble(
    capture: Capture, sources: list[Evidence], repaired: Repair, keys: list[str], tree: LogicalTree
) -> Forest:
    parents, lost = repaired
    children: defaultdict[str | None, list[str]] = defaultdict(list)
    for key in sorted({key for source in sources for key in source.structure.topics}):
        children[parents.get(key)].append(key)
    order = list(children[None])
    for key in order:
        order.extend(children[key])
    numbers = {key: number for number, key in enumerate(order)}

    topics = tuple(
        _topic(key, parents.get(key), numbers, sources, capture, tree.names) for key in order
    )
    overruled = sorted(
        (numbers[child], numbers[above], support, reason)
        for (above, child), reason in lost.items()
        if (support := sources[0].structure.pairs[above, child])
    )
    filed = {(page, numbers[key]) for source in sources for page, key in source.filed}
    filed.update(_file_by_tree({page for page, _ in filed}, keys, numbers, tree.parent))
    return Forest(topics, tuple(sorted(filed)), tuple(Overruled(*row) for row in overruled))


def _topic(
    key: str,
    above: str | None,
    numbers: dict[str, int],
    sources: list[Evidence],
    capture: Capture,
    page_names: Sequence[str],
) -> Topic:
    source = next(source for source in sources if key in source.structure.topics)
    votes = next((s.names[key] for s in sources if any(s.names.get(key, ()))), Counter[str]())
    names = sorted(filter(None, votes), key=lambda name: (-votes[name], name))
    url = address_of(key)
    page = capture.find(url)
    if not names and page is not None:
        head = capture.pages[page].head
        names = [page_names[page] if page_names else head.heading or head.title]
    if above is None:
        support = source.structure.topics[key]
    else:
        support = next(filter(None, (s.structure.pairs[above, key] for s in sources)))
    return Topic(
        name=names[0] if names and names[0] else key,
        url=url,
        page=-1 if page is None else page,
        parent=-1 if above is None else numbers[above],
        source=source.source,
        other_names=tuple(names[1 : 1 + _MAX_OTHER_NAMES]),
        support=support,
    )


def _file_by_tree(
    done: set[int], keys: list[str], numbers: dict[str, int], parent: Ints
) -> list[tuple[int, int]]:
    """File each remaining page under the nearest topic at or above it in the logical tree."""
    parents, nearest = parent.tolist(), [-1] * len(keys)
    for page in top_down(parent):
        nearest[page] = numbers.get(
            keys[page], nearest[parents[page]] if parents[page] >= 0 else -1
        )
    return [(page, topic) for page, topic in enumerate(nearest) if topic >= 0 and page not in done]
