"""A page's tree, and what the tags of its head say."""

from __future__ import annotations

from sitegrove_loaders import urls
from sitegrove_loaders.errors import PageError
from sitegrove_loaders.indexing import read_rules
from sitegrove_loaders.parse.document import Element, read_document, text_within
from sitegrove_loaders.parse.refresh import read_refresh
from sitegrove_loaders.parse.relations import read_relations
from sitegrove_loaders.parse.trails.declared import declared_trails
from sitegrove_loaders.records import MAX_PAGE_BYTES, Crumb, Head, ParseOptions, Response, Trail

MAX_TITLE_LENGTH = 500
_LISTED_TAGS = ("base", "frameset", "h1", "img", "input", "link", "meta", "script", "time", "title")


class Markup:
    """A tree, searched at once for what later stages need: by then it has left the caches."""

    def __init__(self, response: Response, options: ParseOptions) -> None:
        """Raises `PageError` for a page that is too large."""
        if len(response.body) > MAX_PAGE_BYTES:
            raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MiB")
        root, encoding = read_document(response.body, response.content_type)
        self.response, self.url, self.root = response, response.url, root
        self._ignored = options.ignore_parameters
        self.tags = tags = {tag: list[Element]() for tag in _LISTED_TAGS}
        for element in root.iter(*tags):
            tags[str(element.tag)].append(element)
        declared = next((e.get("href", "") for e in tags["base"] if "href" in e.attrib), "")
        base = (declared and urls.resolve(self.url, declared, encoding)) or self.url
        self.resolve = urls.resolver(base, encoding, self._ignored)

        metas = _read_metas(tags["meta"])
        self.meta, self.rules = dict(reversed(metas)), read_rules(metas, response.robots)
        titles = (e for e in tags["title"] if next(e.iterancestors("svg"), None) is None)
        self.title = _text_of(next(titles, None))
        self.heading = next(filter(None, map(_text_of, tags["h1"] or root.iter("h2", "h3"))), "")
        scripts = (e.text or "" for e in tags["script"] if "ld+json" in e.get("type", ""))
        self.json_ld = "".join(scripts)
        self.declared_trails = declared_trails(root, self.resolve)
        self.links_and_headings = list(root.iter("a", "h1"))

    def refresh(self) -> tuple[int, str | None]:
        """After how many seconds the page leads to another, and to which."""
        seconds, written = read_refresh(self.meta.get("refresh", "")) or (0, None)
        target = None if written is None else self.resolve(written)
        return seconds, None if target == self.url else target

    def head(
        self,
        switches: list[tuple[str, str]],
        trails: tuple[Trail, ...],
        menu_path: tuple[Crumb, ...],
    ) -> Head:
        """With those of its fields that come from the body."""
        root, meta, tags = self.root, self.meta, self.tags
        related, canonical, alternates = read_relations(
            self.url, tags["link"], self.resolve, self.response.link_header, self._resolve_header
        )
        language = root.get("lang") or root.get("xml:lang") or meta.get("content-language", "")
        return Head(
            title=self.title or self.heading,
            heading=self.heading,
            description=_squeeze(meta.get("description") or meta.get("og:description", "")),
            language=language.partition(",")[0].strip().lower().replace("_", "-")[:35],
            canonical=canonical,
            alternates=tuple(sorted(set(alternates))),
            switches=tuple(sorted(set(switches))),
            h1=next(filter(None, map(_name_of, tags["h1"])), ""),
            titled=bool(self.title),
            described=bool(meta.get("description") or not meta.get("og:description")),
            noindex=bool(self.rules.noindex),
            noindex_rule=self.rules.noindex,
            shared_as=self.resolve(meta["og:url"]) if meta.get("og:url") else None,
            amp=related.get("amphtml"),
            up=related.get("up") or related.get("parent"),
            previous=related.get("prev") or related.get("previous"),
            next=related.get("next"),
            frameset=bool(tags["frameset"]),
            trails=trails,
            menu_path=menu_path,
        )

    def _resolve_header(self, href: str) -> str | None:
        return urls.resolve(self.url, href, ignored=self._ignored)


def _squeeze(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE_LENGTH]


def _text_of(element: Element | None) -> str:
    return "" if element is None else _squeeze(text_within(element))


def _name_of(heading: Element) -> str:
    return _text_of(heading) or _squeeze(" ".join(e.get("alt", "") for e in heading.iter("img")))


def _read_metas(elements: list[Element]) -> list[tuple[str, str]]:
    """The name and content of each meta element."""
    metas = []
    for element in elements:
        name = element.get("name") or element.get("http-equiv") or element.get("property") or ""
        name = (name or element.get("itemprop", "")).strip().lower()
        if name != "refresh" or next(element.iterancestors("noscript"), None) is None:
            metas.append((name, element.get("content", "")))
    return metas
