"""What a site's builders call each page, and the site itself."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from sitegrove.analysis.editions import Editions
from sitegrove.analysis.sparse import Pairs, distinct, unpack
from sitegrove.analysis.titles import TitleFrame
from sitegrove.analysis.turns import find_turns
from sitegrove.results.arrays import Ints
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.parse.trails.words import THIS_PAGE, is_home, is_paging, letters
from sitegrove_loaders.records import Head, Mark, Region
from sitegrove_loaders.urls import host_of, without_index_file
from sitegrove_loaders.words.folding import fold
from sitegrove_loaders.words.languages import language_named, own_name
from sitegrove_loaders.words.listings import SORTING

_ANCHORS_WEIGHED = 4  # the commonest of each page
_MOST_TARGETS = 3  # an anchor that leads to more pages, such as "Read more", names none of them
_MENU_PAGES = 3  # from this many pages, an anchor stands even if the page never says it
_LONGEST = 80  # characters; a longer anchor is a teaser
# How much an anchor counts by where it stands, and if the page's title or heading has it too.
_IN_PROSE, _IN_MENU, _BORNE_OUT = 0.2, 2.0, 3.0
_IN_ADDRESS = 5.0  # and if the address spells it
_DECORATION = re.compile(
    r"^[\s»›>«‹<·•|+–—-]+(?=\s)|\s[»›>→▾▼+|]+$|(?<=[^\x00-\x7f])>+$|\s*[(（\[]\d+[)）\]]$|\s*[¶#]$"
)
_ADDRESS = re.compile(r"(?:https?://|www\.|\.{0,2}/)\S*$|\S+(?:\.html?|/)$")
_CUT_SHORT = ("...", "…")


class _Anchor(NamedTuple):
    text: str
    uses: float  # of links to the page, weighed by where they stand
    is_common: bool  # it leads to many pages


def name_pages(
    capture: Capture, trails: Trails, first_page: Ints, editions: Editions
) -> tuple[str, ...]:
    """Each page's name in trails, else in links, else in its heading or title."""
    frame = TitleFrame(capture)
    in_trails, anchors = _trail_names(capture, trails), _anchors(capture, first_page)
    # The later pages and other orders of a listing repeat its name, and are no namesakes.
    heads = [capture.pages[first].head for first in distinct(first_page).tolist()]
    titles, headings = Counter(h.title for h in heads), Counter(h.heading for h in heads)
    names = []
    for number, page in enumerate(capture.pages):
        title = frame.short(page)
        heading = _plain(page.head.heading) if headings[page.head.heading] <= _MOST_TARGETS else ""
        is_nameless = not heading and titles[page.head.title] > _MOST_TARGETS
        own = heading if _is_echoed(heading, title) else title
        votes = in_trails.get(number) or _weigh(anchors[number], page, own, is_nameless)
        name = min(votes, key=lambda name: (-votes[name], len(name), name), default=own)
        # Menus often shout what the page itself spells with care.
        spellings = (text for text in (heading, title) if text.casefold() == name.casefold())
        names.append(next(spellings, name) if name.isupper() or name.islower() else name)
    for home, tag in editions.tags.items():
        code, _, region = tag.partition("-")
        names[home] = own_name(language_named(code) or code) + f" ({region.upper()})" * bool(region)
    names[capture.root] = _site_name(capture, frame, anchors[capture.root])
    return tuple(names)


def _plain(name: str) -> str:
    """A name without the arrows and counts that menus add."""
    return _DECORATION.sub("", name).strip()


def _is_echoed(heading: str, title: str) -> bool:
    """Whether a title has most of the heading's words, as one written for search engines does."""
    words, title = heading.casefold().split(), title.casefold()
    return 2 * sum(word in title for word in words) > len(words)


def _says(head: Head, name: str) -> bool:
    word = letters(name)
    return bool(word) and (word in letters(head.heading) or word in letters(head.title))


def _trail_names(capture: Capture, trails: Trails) -> dict[int, dict[str, float]]:
    """A trail's last step is often the title or "this page", so other pages' trails come first."""
    votes: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    steps = Counter(step for trail in trails if trail for step in trail.crumbs[:-1])
    for number, trail in enumerate(trails):
        if trail and (last := trail.crumbs[-1]).url and capture.find(last.url) != number:
            steps[last] += 1
    for (name, url), count in steps.items():
        if name and not name.endswith(_CUT_SHORT) and (page := capture.find(url)) is not None:
            votes[page][_plain(name)] += count
    for number, trail in enumerate(trails):
        if trail and number not in votes and not THIS_PAGE.fullmatch(trail.crumbs[-1].name):
            name, head = trail.crumbs[-1].name, capture.pages[number].head
            if letters(name) == letters(head.heading) and _says(head, name):
                votes[number][_plain(name)] = 1
    return votes


def _anchors(capture: Capture, first_page: Ints) -> dict[int, list[_Anchor]]:
    rows, size = capture.occurrences, len(capture.pages)
    kept = (rows["target"] < size) & (rows["anchor"] > 0) & (find_turns(capture, rows) == 0)
    # A menu may lead to any order of a listing, so a link to one of its pages names the first.
    target = first_page[rows["target"].clip(max=size - 1)]
    kept &= rows["marks"] & (Mark.FRAGMENT | Mark.FRAME) == 0
    kept &= target != first_page[rows["source"]]
    marks, region = rows["marks"][kept], rows["region"][kept]
    weight = np.where(marks & (Mark.PROSE | Mark.IMAGE), _IN_PROSE, 1.0)
    weight[(region == Region.NAVIGATION) | (region == Region.HEADER)] *= _IN_MENU
    uses = Pairs.summed(target[kept], rows["anchor"][kept], weight)
    targets = np.bincount(unpack(uses.keys)[1])
    page, anchor = unpack(uses.top(_ANCHORS_WEIGHED))
    columns = (page, anchor, uses.get(page, anchor), targets[anchor] > _MOST_TARGETS)
    anchors = defaultdict(list)
    for number, text, count, is_common in zip(*(of.tolist() for of in columns), strict=True):
        anchors[number].append(_Anchor(capture.anchors[text], count, is_common))
    return anchors


def _weigh(
    anchors: list[_Anchor], page: PageFacts, own: str, is_nameless: bool
) -> dict[str, float]:
    """The anchors that may name a page whose heading or title gives `own`."""
    votes: dict[str, float] = defaultdict(float)
    head = page.head
    for text, uses, is_common in anchors:
        name = text if text == own else _plain(text)
        if uses < 1 or len(name) > _LONGEST or name.endswith(_CUT_SHORT) or not letters(name):
            continue
        if name != own and _ADDRESS.match(name):
            continue
        is_own = letters(name) == letters(own) or (uses >= _MENU_PAGES and name == head.heading)
        if name == own or (_says(head, name) and (is_own or not is_common)):
            votes[name] += uses * _BORNE_OUT
        elif (uses >= _MENU_PAGES or is_nameless) and not is_common and not _is_direction(name):
            votes[name] += uses
    # An address is made from the short name, and outlasts a title that was rewritten.
    slug = _slug(page.url) if len(votes) > 1 else None
    for name in votes:
        if slug and not name.islower() and letters(fold(name)) == slug:
            votes[name] *= _IN_ADDRESS
    return votes


def _slug(url: str) -> str:
    return letters(fold(PurePosixPath(unquote(without_index_file(url))).stem))


def _is_direction(name: str) -> bool:
    return is_paging(name) or is_home(name) or bool(language_named(name) or SORTING.search(name))


def _site_name(capture: Capture, frame: TitleFrame, anchors: list[_Anchor]) -> str:
    """What most titles end or start with, else what the home page is called, else the host."""
    root = capture.pages[capture.root]
    heading = "" if root.head.h1 == "" else root.head.heading  # a lesser one is some teaser's
    title = root.head.title if root.head.titled else heading
    own = [*frame.parts(title), heading]
    commonest = [anchor.text for anchor in sorted(anchors, key=lambda anchor: -anchor.uses)]
    logos = [text for text in commonest if any(letters(text) == letters(part) for part in own)]
    # A home page without a title of its own may have taken its first story's.
    stories = {page.head.heading for page in capture.pages if page is not root}
    names = (frame.site_name(title), *logos, *(n for n in own if n not in stories))
    return next((name for name in names if name and not is_home(name)), host_of(root.url))
