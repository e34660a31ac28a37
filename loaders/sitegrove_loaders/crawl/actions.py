"""Which links would change something if they were requested (docs/sources.md, "Links that act").

No single sign tells `/items/7/delete` from a manual's page on `delete`. So signs earn points:
how surely a word is a command, where it stands, and how the link is written.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus

from sitegrove_loaders.crawl.kinship import names_in
from sitegrove_loaders.records import Link, Mark, Page
from sitegrove_loaders.urls import ROUTE, is_token, local_part
from sitegrove_loaders.words import actions as words
from sitegrove_loaders.words.folding import squeeze

_ACTS = 4  # points
_LOG_OUT, _CHANGE, _HANDLE, _MAYBE = 4, 3, 2, 1  # for the verb
_AS_ORDER, _AS_ARGUMENT = 2, 1  # for its place: `?action=delete`, `/7/delete`; `?delete=7`
_WITH_BASKET = _WITH_SIGNATURE = 2

_POINTS = {
    **dict.fromkeys(words.FILLERS | words.BASKETS | words.LEAVE, 0),
    **dict.fromkeys(words.MAYBE, _MAYBE),
    **dict.fromkeys(words.HANDLE, _HANDLE),
    **dict.fromkeys(words.CHANGE, _CHANGE),
    **dict.fromkeys(words.LOG_OUT, _LOG_OUT),
}
_LONGEST_COMMAND = 40  # characters
_MOST_WORDS = 5
_TITLE_WORDS = 4
_FEW_SIBLINGS = 3  # a tool has few neighbours that are no tools, and a manual's page has many

_SUFFIX = re.compile(r"\.(?:s?html?|php\d?|aspx?|ashx|jspa?|do|action|cgi|pl|cfm|json|js)$", re.I)
_STATIC = (".html", ".htm")
_ID = re.compile(r"\d+|[\da-f]{8}[\da-f-]{8,}", re.I)
_DATE_FOLDER = re.compile(r"^/(?:19|20)\d\d/|/(?:19|20)\d\d/\d\d?/")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SIGNATURE = re.compile(r"(?=.*\d)[\w-]{8,}")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_ASIDE = re.compile(r"[(\[].*")  # as in "Log out (ada)"
_PAIRS = re.compile("[&;]")
_STEPS = re.compile("[/:]")
_PARTS = re.compile("[/:.|]")
_NONCE_NAME = re.compile("nonce$|csrf|xsrf")
_JOOMLA_NONCE = re.compile(r"[\da-f]{32}")  # it is the parameter's name


class Evidence(NamedTuple):
    """How a page links to an address. An address from a redirect or a sitemap has none."""

    anchors: tuple[str, ...] = ()
    nofollow: bool = False
    scripted: bool = False  # the markup asks for another method than GET, or for a confirmation
    riding: frozenset[str] = frozenset()  # parameters that most of the page's links carry
    alone: bool = False  # it lies under the page or one of its links, with few neighbours


class _Command(NamedTuple):
    points: int = 0
    basket: bool = False
    leaves: bool = False


class _Verb(NamedTuple):
    """A command in an address, and the points for its place."""

    text: str
    command: _Command
    place: int
    in_path: bool = False


class _Address(NamedTuple):
    verbs: list[_Verb]
    basket: bool
    writing: bool  # it lies among articles or a manual's pages
    static: bool
    signature: str  # the parameter's name
    nonce: str  # the parameter's name
    wiki_view: bool


class Links:
    """The evidence on some of a page's addresses."""

    def __init__(self, page: Page, urls: Collection[str]) -> None:
        self._page = page
        self._links: defaultdict[str, list[Link]] = defaultdict(list)
        for link in page.links:
            if link.url in urls:
                self._links[link.url].append(link)

    def evidence(self, url: str) -> Evidence:
        links = self._links[url]
        nofollow = bool(links) and all(link.marks & Mark.NOFOLLOW for link in links)
        return Evidence(
            tuple(link.anchor for link in links),
            nofollow and not self._follows_nothing,
            url in self._page.signs.scripted,
            self._riding if "?" in url else frozenset(),
            bool(_command(_last_step(url)).points) and self._is_alone(url),
        )

    @cached_property
    def _follows_nothing(self) -> bool:
        """Then nofollow is the page's rule, as on a staging site, and says nothing of one link."""
        return all(link.marks & Mark.NOFOLLOW for link in self._page.links)

    @cached_property
    def _riding(self) -> frozenset[str]:
        urls = {link.url for link in self._page.links}
        counts = Counter(name for url in urls if "?" in url for name in names_in(url))
        return frozenset(n for n, count in counts.items() if count > max(2, len(urls) / 2))

    @cached_property
    def _linked(self) -> set[str]:
        urls = (self._page.url, *(link.url for link in self._page.links))
        return {url.partition("?")[0].rstrip("/") for url in urls}

    @cached_property
    def _others_in(self) -> Counter[str]:
        others = (url for url in self._linked if not _command(_last_step(url)).points)
        return Counter(url.rpartition("/")[0] for url in others)

    def _is_alone(self, url: str) -> bool:
        above = url.partition("?")[0].rstrip("/").rpartition("/")[0]
        below_top = above.count("/") > 2
        return below_top and above in self._linked and self._others_in[above] < _FEW_SIBLINGS


def why_it_acts(url: str, evidence: Evidence, logged_in: bool = False) -> str | None:
    """The reason not to request an address, if a request may change something.

    >>> why_it_acts("https://a.example/items/7/delete", Evidence())
    'a link that acts: delete'
    >>> why_it_acts("https://a.example/help/how-to-delete-items", Evidence())
    """
    address = _read(url)
    if verb := _acting_verb(url, address, evidence, logged_in):
        return f"a link that acts: {verb}"
    # A plain `token` on nearly every link lets a visitor in, and guards no action.
    if address.nonce and not (address.nonce == "token" and "token" in evidence.riding):
        return f"a link that acts: it carries the nonce {address.nonce}"
    if evidence.scripted:
        return "a link that acts: its markup asks for a confirmation or another method than GET"
    if address.wiki_view:
        return "a wiki's tool, such as a page's history"
    if "/cdn-cgi/" in url:
        return "a tool of the site's CDN"
    return None


def names_an_action(url: str) -> bool:
    """For what a script asks for, where a nonce also guards mere reading."""
    return bool(_acting_verb(url, _read(url), Evidence(), logged_in=True))


def doubtful_kind(url: str) -> str | None:
    """The pattern of an address that may say to do something to a thing, or may name a page.

    >>> doubtful_kind("https://a.example/films/7/watch")
    '/films/*/watch'
    """
    verb = next((verb for verb in _read(url).verbs if verb.place == _AS_ORDER), None)
    if verb is None:
        return None
    path = _ID.sub("*", local_part(url).partition("?")[0])
    return path if verb.in_path else f"{path}?*={verb.text}"


def _acting_verb(url: str, address: _Address, evidence: Evidence, logged_in: bool) -> str | None:
    labels = [_command(_ASIDE.sub("", anchor)) for anchor in evidence.anchors]
    labelled = any(label.points >= _HANDLE or label.leaves for label in labels)
    doubt = address.writing + address.static
    # Buttons have short labels. A long one is a title, as of a parliament's `/vote?id=5`.
    is_titled = any(len(text.split()) >= _TITLE_WORDS for text in evidence.anchors) and not labelled

    is_signed = address.signature not in ("", *evidence.riding) and not is_titled

    def points_for(command: _Command) -> int:
        if command.leaves and logged_in:
            return _LOG_OUT + 1
        points = command.points + (logged_in and command.points >= _HANDLE and not address.writing)
        return points + evidence.nofollow + _WITH_BASKET * (command.basket or address.basket)

    for text, command, place, in_path in address.verbs:
        if not (command.points or logged_in):
            continue
        place = place or (evidence.alone and not doubt)
        # A page that is named for a verb is also linked by that verb.
        logs_out = _LOG_OUT in (command.points, *(label.points for label in labels))
        telling = place or (logs_out and not address.writing)
        is_told = any(_tells(anchor, text) for anchor in evidence.anchors)
        said = bool(telling) and (is_told or (labelled and command.points >= _HANDLE))
        signed = _WITH_SIGNATURE * (is_signed and not in_path)
        against = doubt + 2 * (is_titled and command.points <= _HANDLE) if in_path else 0
        if points_for(command) + place + said + signed - against >= _ACTS:
            return text

    # Any other label, even a picture, shows that the address is a page.
    if labels and all(label.points or (label.leaves and logged_in) for label in labels):
        # In `?tag=remove` the label names a thing, and gives no order.
        values = (pair.partition("=")[2] for pair in _PAIRS.split(url.partition("?")[2]))
        has_query = "?" in url and squeeze(evidence.anchors[0]) not in map(
            squeeze, map(unquote, values)
        )
        leaves = logged_in and (labels[0].leaves or labels[0].points == _LOG_OUT)
        points = points_for(labels[0]) + has_query - doubt
        if (has_query or evidence.nofollow or leaves) and points >= _ACTS:
            return evidence.anchors[0]
    return None


def _tells(label: str, verb: str) -> bool:
    """Whether a label is the verb and its object: "Watch this topic", but not "Watch now"."""
    first, *rest = map(squeeze, label.split() or [""])
    return first == squeeze(verb) and bool(rest) and set(rest) <= words.FILLERS - {"now", "all"}


@lru_cache(maxsize=1 << 12)
def _read(url: str) -> _Address:
    path, _, query = local_part(url).replace(f"?{ROUTE}", "/").partition("?")
    steps = [_SUFFIX.sub("", step) for step in _STEPS.split(unquote(path)) if step]
    pairs = [unquote_plus(pair).partition("=")[::2] for pair in _PAIRS.split(query) if pair]
    has_id = any(_ID.fullmatch(value) or is_token(value) for _, value in pairs)
    dated = bool(_DATE_FOLDER.search(path))
    verbs = [*_verbs_in_path(steps, has_id, dated), *_verbs_in_query(pairs, has_id)]
    parts = [*steps, *(part for _, value in pairs for part in _PARTS.split(value))]
    basket = bool(verbs) and any(_command(part).basket for part in parts)
    folders = set(map(str.lower, steps[:-1]))
    writing = dated or not words.WRITINGS.isdisjoint(folders)
    nonce = next((name for name, value in pairs if _is_nonce(name, value)), "")
    nonce = nonce or ("form_key" if "form_key" in folders else "")
    static = not query and path.endswith(_STATIC)
    wiki_view = bool(pairs) and _is_wiki_view(steps, dict(pairs))
    signs = (
        n for n, value in pairs if squeeze(n) in words.SIGNATURES and _SIGNATURE.fullmatch(value)
    )
    return _Address(
        verbs, basket, writing, static, next(signs, ""), nonce[:_LONGEST_COMMAND], wiki_view
    )


def _verbs_in_path(steps: list[str], has_id: bool, dated: bool) -> Iterator[_Verb]:
    for n, step in enumerate(steps):
        command = _command(step)
        if not (command.points or command.leaves):
            continue
        before, after = steps[n - 1] if n else "", steps[n + 1 :]
        # `/elections/2024/vote` is a page, but some item has the number 2024.
        is_item = (
            command.points >= _CHANGE or steps[max(n - 2, 0)].removesuffix("s") in words.FILLERS
        )
        is_date = dated or (_YEAR.fullmatch(before) and not is_item)
        if not after and (has_id or (_ID.fullmatch(before) and not is_date)):
            yield _Verb(step, command, _AS_ORDER, True)
        elif any(map(_ID.fullmatch, after[:2])):
            yield _Verb(step, command, _AS_ARGUMENT, True)
        elif not after or _command(before).basket:  # otherwise it is only a folder's name
            yield _Verb(step, command, 0, True)


def _verbs_in_query(pairs: list[tuple[str, str]], has_id: bool) -> Iterator[_Verb]:
    for name, value in pairs:
        if (command := _command(name)).points:
            yield _Verb(name, command, _AS_ARGUMENT)
        is_order = squeeze(name) in words.VERB_PARAMETERS
        if value.startswith(("/", "http")) and not is_order:
            continue  # where to go afterwards
        parts = _PARTS.split(value)
        if is_order:
            parts += value.split("_")[:1] + value.split("_")[-1:]  # as in `delete_invoice`
            if squeeze(name) in words.ORDER_PARAMETERS:  # "del" is also Spanish and Italian
                parts += [word for word in _WORD.findall(value) if word != "del"]
            found = ((part, _command(part)) for part in parts)
            yield from (_Verb(part, c, _AS_ORDER) for part, c in found if c.points or c.leaves)
        elif parts[1:]:  # it may hold a route, as in `?q=node/7/delete`
            yield from _verbs_in_path(parts, has_id=False, dated=False)
        elif (command := _command(value)).points >= (_CHANGE if has_id else _LOG_OUT):
            yield _Verb(value, command, _AS_ARGUMENT)  # `?page=logout`, but no search for a verb


def _is_nonce(name: str, value: str) -> bool:
    plain = squeeze(name)
    if plain in words.NONCES or (_NONCE_NAME.search(plain) and plain != "annonce"):
        return bool(value)
    return (plain == "token" and is_token(value)) or bool(_JOOMLA_NONCE.fullmatch(name))


def _is_wiki_view(steps: list[str], given: dict[str, str]) -> bool:
    in_wiki = "title" in given or "wiki" in steps or "doku" in steps or "do" in given
    view = given.get("action") or given.get("do", "")
    return in_wiki and (view in words.WIKI_VIEWS or "oldid" in given)


def _last_step(url: str) -> str:
    return _SUFFIX.sub("", unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]))


@lru_cache(maxsize=1 << 14)
def _command(text: str) -> _Command:
    """What a text commands, if it is made only of a command's words: "Add to cart", `delItem`."""
    found = _split(squeeze(text), _MOST_WORDS) if len(text) <= _LONGEST_COMMAND else None
    if not found:
        return _Command()
    points = max(map(_POINTS.__getitem__, found))
    leaves = found[0] in words.LEAVE and len(found) == 1
    return _Command(points, not words.BASKETS.isdisjoint(found), leaves)


def _split(text: str, most: int) -> tuple[str, ...] | None:
    if text in _POINTS:
        return (text,)
    for end in range(len(text) - 1, 0, -1) if most > 1 else ():
        if text[:end] in _POINTS and (rest := _split(text[end:], most - 1)):
            return (text[:end], *rest)
    return None
