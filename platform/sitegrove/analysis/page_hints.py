"""What a page's name or address says that it is for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from sitegrove.analysis.sparse import distinct, mean_by, pack, unpack
from sitegrove.analysis.turns import find_turns
from sitegrove.results.arrays import Flags, Ints
from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.records import Head, Mark, Region
from sitegrove_loaders.urls import without_index_file
from sitegrove_loaders.words import listings
from sitegrove_loaders.words.pagers import Turn
from sitegrove_loaders.words.site_maps import SITE_MAP

_REFERENCE_NAME = re.compile(
    r"(?:\w+ ){0,3}(?:glossary|licen[cs]es?|copyright|bibliography|acronyms|credits|disclaimer"
    r"|acknowledge?ments|privacy(?: \w+)?|privacidad|cookies?(?: policy)?|legal(?: \w+)?|imprint"
    r"|impressum|datenschutz\w*|mentions légales|glossaire|glosario|cart|checkout|basket)"
    r"|(?:terms|términos|conditions générales)\b.*|about(?: us| th\w+ \w+)?|help|accessibility"
    r"|(?:cont[aá]ct|kontakt)\w*(?: us)?|quiénes somos|qui sommes nous|à propos|über uns"
    r"|关于我们|联系我们|联系方式|版权声明|免责声明|隐私政策|术语表|词汇表|参考文献"
)
_TITLE_PARTS = re.compile(r"\s[-–—|·»]\s|[_|]")
_NUMBERING = re.compile(r"^(?:(?:appendix|chapter) \w{1,2} |(?:\d{1,3} )+)")
_EXTENSION = re.compile(r"\.\w{2,5}$")
_WORDS_PER_ITEM = 250  # a page with more for each link that it lists is an article
_WORDS_PER_ENTRY, _FEW_ENTRIES = 25, 4  # the same for a site map or an index
_MOST_ROLLS = 20
_SITE_WIDE = 0.5  # a page that this share of the site links to is a menu's entry, and no item


class Hints(NamedTuple):
    """A flag for each page."""

    overview: Flags  # site maps, A to Z indexes, searches and lists of recent changes
    facet: Flags  # listings by tag, author, brand or date
    roll: Flags  # the list of all tags, authors or brands; it counts as a facet too
    sweeping: Flags  # all products, sale, archive: these may also be a site's only listing
    category: Flags  # its address calls it one
    reference: Flags  # glossaries, licences, and a site's pages about itself

    @property
    def archive(self) -> Flags:
        """Listings that only show what has its home elsewhere."""
        return self.overview | self.facet


def _names(head: Head, address: str, name: str) -> list[str]:
    """Its name, the first part of its title, its heading and its file name, as plain words."""
    file = address.partition("?")[0].rstrip("/").split("/")[3:][-1:]
    names = {_TITLE_PARTS.split(head.title)[0], head.heading, name}
    names.update(_EXTENSION.sub("", unquote(name)) for name in file)
    return [_NUMBERING.sub("", listings.plain_words(name)) for name in names]


def is_named_site_map(page: PageFacts) -> bool:
    """A "Sitemap generator guide" is not."""
    return any(map(SITE_MAP.fullmatch, _names(page.head, without_index_file(page.url), "")))


def _read(page: PageFacts, name: str) -> tuple[bool, ...]:
    url, head = page.url, page.head
    address = without_index_file(url)
    names = _names(head, address, name)

    def named(pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, names))

    return (
        named(listings.OVERVIEW) or named(SITE_MAP),
        bool(listings.FACET_PATH.search(address) or listings.DATE_PATH.search(address))
        or any(map(listings.FACET_TITLE.search, (head.title, head.heading)))
        or named(listings.DATE_NAME)
        or any(
            listings.FACET_INDEX.fullmatch(listings.plain_words(s.name))
            for s in head.menu_path[-2:-1]
        ),
        named(listings.FACET_INDEX),
        named(listings.SWEEPING),
        bool(listings.CATEGORY_PATH.search(url)),
        named(_REFERENCE_NAME),
    )


def read_hints(capture: Capture, first_page: Ints, names: Sequence[str]) -> Hints:
    """The later pages of a listing take the hints of its first."""
    flags = np.array(list(map(_read, capture.pages, names)), np.bool_)
    flags[capture.root] = False
    overview, facet, roll, sweeping, category, reference = flags.T
    # An article may be called "Search" too, and each class of a manual has its "Members".
    links = capture.page_links
    own = np.bincount(links["source"][~links["template"]], minlength=len(flags))
    words = np.array([page.words for page in capture.pages])
    is_brief = words <= _WORDS_PER_ENTRY * (own + _FEW_ENTRIES)
    sweeping = sweeping | (overview & ~is_brief & (words <= _WORDS_PER_ITEM * own))
    overview = overview & is_brief
    roll = roll & (roll[first_page == np.arange(len(flags))].sum() <= _MOST_ROLLS)
    facet = _listing_facets(capture, facet, roll, category)
    return Hints(
        *(f[first_page] for f in (overview, facet, roll & facet, sweeping, category, reference))
    )


def _listing_facets(capture: Capture, named: Flags, roll: Flags, category: Flags) -> Flags:
    """The facets that do list something, with those that a page such as "Brands" lists."""
    size, rows = len(named), capture.occurrences
    if not (named | roll).any():
        return named
    # A menu's entries under "Brands" are brands.
    nested = np.flatnonzero((rows["under"] >= 0) & (rows["target"] < size))
    starts = np.searchsorted(rows["source"], np.arange(size))
    leader = rows["target"][starts[rows["source"][nested]] + rows["under"][nested]]
    named = named.copy()
    named[rows["target"][nested][np.isin(leader, np.flatnonzero(roll))]] = True
    named &= ~roll
    kept = (rows["target"] < size) & (rows["marks"] & (Mark.PROSE | Mark.FRAGMENT) == 0)
    kept &= (rows["target"] != rows["source"]) & (find_turns(capture, rows) == Turn.NONE)
    rows = rows[kept]
    linkers = np.bincount(capture.page_links["target"], minlength=size)
    in_menu = rows["template"] & (linkers[rows["target"]] >= _SITE_WIDE * size)
    is_item = (rows["region"] == Region.CONTENT) & ~in_menu
    lister, item = unpack(distinct(pack(rows["source"][is_item], rows["target"][is_item])))
    items = np.bincount(lister, minlength=size)
    words = np.array([page.words for page in capture.pages])
    lists = (items > 0) & (words <= _WORDS_PER_ITEM * items.clip(2))
    lists[capture.root] = False

    # A roll's entries are listings; a manual's page called "Tags" lists articles.
    own = is_item & ~rows["template"] & roll[rows["source"]]
    entry = rows["target"][own]
    is_roll = mean_by(rows["source"][own], lists[entry] & ~category[entry], size) > 0.8
    facet = named & lists
    facet[entry[is_roll[rows["source"][own]] & lists[entry] & ~category[entry]]] = True
    flags: Flags = facet | (roll & (is_roll | (mean_by(lister, facet[item], size) > 0.5)))
    return flags
