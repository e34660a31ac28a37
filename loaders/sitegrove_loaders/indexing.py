"""What robots rules and `Link` headers tell a search engine about a page.

The syntax is that of Google's "Robots meta tag and X-Robots-Tag specifications", and RFC 8288.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

ALL_ROBOTS = "robots"
# The crawlers of web search. A rule for news, pictures, advertising or AI leaves a page in it.
ENGINES = frozenset(
    {ALL_ROBOTS, "googlebot", "bingbot", "msnbot", "yandex", "yandexbot", "baiduspider"}
    | {"duckduckbot", "slurp", "applebot", "yeti", "seznambot", "sogou", "360spider"}
)
# A robot's name holds to the end of its header, so repeated headers are not joined by a comma.
HEADER_BREAK = "; "

_TAKES_VALUE = r"max-snippet|max-image-preview|max-video-preview|unavailable_after"
_RULE = re.compile(rf"(?:{_TAKES_VALUE})\s*:\s*[^,;\s]*|(?P<robot>[\w.*-]+)\s*:|(?P<word>[\w-]+)|;")
_LINK_VALUE = re.compile(r'<([^<>]*)>((?:[^,"<]|"[^"]*")*)')
_LINK_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))')


class Rules(NamedTuple):
    """What search engines may not do with a page."""

    noindex: str = ""  # the reason, which says where the rule stands
    nofollow: bool = False


def read_rules(metas: Iterable[tuple[str, str]], header: str = "") -> Rules:
    """Read the names and contents of meta elements, and X-Robots-Tag. The strictest rule holds.

    >>> read_rules([("robots", "max-image-preview: none")], "otherbot: noindex, nofollow")
    Rules(noindex='', nofollow=False)
    >>> read_rules([], "googlebot:noindex").noindex
    'noindex for googlebot in X-Robots-Tag'
    """
    stated = [(name, content, "a meta element") for name, content in metas if name in ENGINES]
    noindex, nofollow = "", False
    for named, rules, place in (*stated, (ALL_ROBOTS, header, "X-Robots-Tag")):
        for robot, word in _directives(named, rules):
            if word in ("noindex", "none") and not noindex:
                noindex = f"noindex{'' if robot == ALL_ROBOTS else f' for {robot}'} in {place}"
            nofollow |= word in ("nofollow", "none")
    return Rules(noindex, nofollow)


def _directives(named: str, rules: str) -> Iterator[tuple[str, str]]:
    robot = named
    for rule in _RULE.finditer(rules.lower()):
        if rule["robot"]:
            robot = ALL_ROBOTS if rule["robot"] == "*" else rule["robot"]
        elif rule[0] == ";":
            robot = named
        elif rule["word"] and robot in ENGINES:
            yield robot, rule["word"]


def read_link_header(header: str) -> Iterator[Mapping[str, str]]:
    """Each link of a `Link` header, as the attributes of a link element.

    >>> list(read_link_header('</a,b>; REL="alternate"; hreflang=de, </c>; rel=canonical'))
    [{'rel': 'alternate', 'hreflang': 'de', 'href': '/a,b'}, {'rel': 'canonical', 'href': '/c'}]
    """
    for href, rest in _LINK_VALUE.findall(header):
        attributes: dict[str, str] = {}
        for name, quoted, bare in _LINK_PARAMETER.findall(rest):
            attributes.setdefault(name.lower(), quoted or bare)
        if "anchor" not in attributes:  # or the link is about another resource
            yield attributes | {"href": href}
