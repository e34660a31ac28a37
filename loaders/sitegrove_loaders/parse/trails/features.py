"""What speaks for and against a row being the page's trail."""

from __future__ import annotations

import math
import re
from itertools import islice, pairwise
from typing import NamedTuple

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.rows import Element, Row
from sitegrove_loaders.parse.trails.starts import Start
from sitegrove_loaders.records import Crumb

_INDEX = re.compile(r"/(?:index|default|home)\.\w+$|\.\w{2,5}$|/$")
_CURRENT = re.compile(r"current|active|last")


class Context(NamedTuple):
    """The page that a row is on."""

    url: str
    title: str  # as `words.letters` gives it, like the heading
    heading: str


def names_page(name: str, page: Context) -> bool:
    """Whether a name, as letters, is the page's own. Trails often cut it short."""
    if len(name) < 2:
        return False
    if name == page.heading or page.title.startswith(name):
        return True
    return len(name) >= 8 and (page.heading.startswith(name) or name in page.title)


def _stem(url: str) -> str:
    """An address as a folder, so that those below it start with it."""
    path, mark, query = url.partition("://")[2].removeprefix("www.").partition("?")
    return _INDEX.sub("", path) + "/" + mark + query


def _domain(stem: str) -> str:
    labels = stem.partition("/")[0].split(".")
    return ".".join(labels[-3 if len(labels) > 2 and len(labels[-2]) <= 3 else -2 :])


def _naming(element: Element) -> str:
    get = element.get
    return f"{element.tag} {get('class', '')[:120]} {get('id', '')} {get('aria-label', '')}".lower()


def describe(row: Row, crumbs: tuple[Crumb, ...], start: Start, page: Context) -> dict[str, float]:
    """The features of a row, by name; those left out are 0."""
    found = _markup(row) | _wording(row, crumbs, page) | _addresses(crumbs, page)
    links = sum(step.linked for step in row.steps)
    if (ahead := start.to_heading) is None:
        found["no_heading"] = 1
    elif ahead > 0:
        found["just_above_heading"] = ahead <= links
        found["near_above_heading"] = ahead <= links + 4
    else:
        found["just_below_heading"] = ahead >= -2
        found["far_below_heading"] = ahead < -12
    found["links_before"] = math.log1p(start.number) / 5
    return {name: float(value) for name, value in found.items() if value}


def _markup(row: Row) -> dict[str, float]:
    steps, after = row.steps, row.after
    climb = steps[-1].climb
    link = steps[0].element
    around = [link, *islice(link.iterancestors(), climb + 4)]
    names = [_naming(element) for element in around]
    near, wide = " ".join(names[: climb + 3]), " ".join(names)
    tags = [element.tag for element in around[: climb + 3]]
    gaps = steps[1:]
    sign = row.sign or (after.sign if after and not gaps else "")
    last = steps[-1].element
    holder = last.getparent()
    marked = any(
        e.get("aria-current") or _CURRENT.search(e.get("class", ""))
        for e in ((last,) if holder is None else (last, holder))
    )
    return {
        f"sign_{sign or 'none'}": 1,
        "arrows_repeat": sign == "arrow" and len(gaps) > 1,
        "slashes_repeat": sign == "slash" and len(gaps) > 1,
        "icons": not sign and bool(gaps) and all(step.icon for step in gaps),
        "named_trail": bool(words.TRAIL_NAME.search(near)),
        "within_named_trail": bool(words.TRAIL_NAME.search(wide)),
        "named_place": bool(words.PLACE_NAME.search(near)),
        "named_menu": bool(words.MENU_NAME.search(near)),
        "named_other": bool(words.OTHER_NAME.search(near)),
        "in_footer": "foot" in wide,
        "ordered_list": "ol" in tags,
        "unordered_list": "ul" in tags,
        "in_nav": "nav" in tags,
        "in_heading_or_code": any(tag in ("h1", "h2", "h3", "h4", "code", "pre") for tag in tags),
        "nested_list": sum(element.tag == "li" for element in around) > 1,
        "drop_downs": row.menus > 0,
        "last_marked_current": bool(gaps) and marked,
        "lead_in": row.lead_in,
        "text_before": bool(row.before),
        "follows_link": row.follows_link,
        "more_in_container": bool(after and after.climb <= climb),
        "text_runs_on": bool(after and not (after.new_block or after.new_line)),
        "glued_label": any(not s.linked and s.element.tag == "a" and not s.sign for s in gaps),
        "new_windows": any(step.element.get("target") == "_blank" for step in steps),
        "tag_links": any("tag" in step.element.get("rel", "") for step in steps),
        "first_apart": row.first_apart,
        "deep_items": climb > 2,
    }


def _wording(row: Row, crumbs: tuple[Crumb, ...], page: Context) -> dict[str, float]:
    names = [crumb.name for crumb in crumbs]
    keys = [words.letters(name) for name in names]
    size, label_last = len(names), not row.steps[-1].linked
    titled = size > 1 and names_page(keys[-1], page)
    inner = names[1:-1] if label_last else names[1:]
    return {
        "one_step": size == 1,
        "two_steps": size == 2,
        "many_steps": max(0, size - 5) / 4,
        "home_word_first": bool(words.HOME.fullmatch(names[0])),
        "home_word_later": any(words.HOME.fullmatch(name) for name in names[2:]),
        "first_in_title": len(keys[0]) > 1 and keys[0] in page.title,
        "label_last": label_last,
        "page_name_last": titled,
        "page_name_label": titled and label_last,
        "heading_last": size > 1 and bool(keys[-1]) and keys[-1] == page.heading,
        "page_name_inside": any(key and key == page.heading for key in keys[1:-1]),
        "steps_in_title": sum(len(k) > 1 and k in page.title for k in keys[1:]) / size,
        "labels_inside": sum(not step.linked for step in row.steps[:-1]) / size,
        "nameless": sum(not key for key in keys[1:]) / size,
        "long_first": len(names[0]) > 30,
        "long_inside": any(len(name) > 60 for name in inner),
        "paging_words": sum(bool(words.PAGING.fullmatch(name)) for name in names) / size,
        "service_words": sum(bool(words.SERVICE.search(name)) for name in names) / size,
        "repeated_names": len(set(keys)) < size - 1,
    }


def _addresses(crumbs: tuple[Crumb, ...], page: Context) -> dict[str, float]:
    own = _stem(page.url)
    stems = [_stem(crumb.url) for crumb in crumbs if crumb.url]
    if not stems:
        return {"no_addresses": 1}
    depths = [stem.count("/") + ("?" in stem) for stem in stems]
    pairs = list(pairwise(stems[1:] if depths[0] == 1 else stems))
    below = [stem for stem in stems if stem.count("/") > 1 and stem != own]
    above = sum(own.startswith(stem) for stem in below)
    descending = sum(b.startswith(a) and a != b for a, b in pairs)
    level = sum(a.count("/") == b.count("/") for a, b in pairs)
    known = ".invalid/" not in own
    return {
        "root_first": depths[0] == 1,
        "root_later": 1 in depths[1:],
        "descending": descending / len(pairs) if pairs else 0,
        "level": level / len(pairs) if pairs else 0,
        "level_count": min(level, 6) / 3,
        "rising": any(a > b for a, b in pairwise(depths)),
        "above_page": above / len(below) if below else 0,
        "not_above_page": known and bool(below) and not above,
        "self_last": len(crumbs) > 1 and bool(crumbs[-1].url) and stems[-1] == own,
        "self_inside": own in stems[:-1],
        "repeated_addresses": 1 - len(set(stems)) / len(stems),
        "several_domains": len({_domain(stem) for stem in stems}) > 1,
        "dead_links": 1 - len(stems) / max(len(stems), len(crumbs) - 1),
        "one_address": len(stems) == 1,
    }
