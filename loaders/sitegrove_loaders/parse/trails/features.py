"""What speaks for and against a row being the page's trail."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from functools import lru_cache, reduce
from itertools import islice, pairwise
from operator import or_
from typing import NamedTuple

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.parse.trails.rows import Row
from sitegrove_loaders.parse.trails.starts import Start
from sitegrove_loaders.parse.trails.words import Hint
from sitegrove_loaders.records import Crumb

_CARD_LEVELS = 7  # above a row
_OPENING_MARKS = ("▾", "▼", "⌄", "˅", " +")  # of a menu's entry that unfolds
_INDEX = re.compile(r"/(?:index|default|home)\.\w+$|\.\w{2,5}$|/$")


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


@lru_cache(maxsize=1 << 12)
def _stem(url: str) -> str:
    """An address as a folder, so that those below it start with it."""
    path, mark, query = url.partition("://")[2].removeprefix("www.").partition("?")
    return _INDEX.sub("", path) + "/" + mark + query


def _is_marked(element: Element) -> bool:
    """Whether a step, or the item around it, is styled as the current one."""
    holder = element.getparent()
    hints = words.hints_in(element.get("class"))
    if holder is not None:
        hints |= words.hints_in(holder.get("class"))
    return bool(hints & Hint.CURRENT or element.get("aria-current"))


def _has_twin(link: Element, climb: int) -> bool:
    """Whether a card around a row has a neighbour with the same row, as teasers do."""
    path = "a"
    for level, holder in enumerate(islice(link.iterancestors(), climb + _CARD_LEVELS)):
        if not str(holder.tag).isalnum():
            break
        style = holder.get("class")
        if level > climb and (style or holder.tag in ("li", "article")):
            for other in (holder.getprevious(), holder.getnext()):
                alike = other is not None and (other.tag, other.get("class")) == (holder.tag, style)
                if alike and other is not None and other.find(path) is not None:
                    return True
        path = f"{holder.tag!s}/{path}"
    return False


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
    bare = not (row.sign or row.lead_in or found["within_named_trail"] or found["icons"])
    if bare and not found["ordered_list"]:
        # Nothing sets such a row apart from a short menu but where it is and where it leads.
        found["bare_at_top"] = start.number < 6 or found["in_header"]
        found["bare_links"] = links == len(row.steps)
        found["bare_label_inside"] = not all(step.linked for step in row.steps[:-1])
        found["bare_siblings"] = bool(found.get("side_by_side")) and not found.get("descending")
    set_apart = not bare and row.sign not in ("bar", "dot", "other")
    leads_here = found.get("above_page") or found["page_name_last"] or found.get("self_last")
    found["no_sign_no_route"] = not (set_apart or found["within_named_trail"] or leads_here)
    found["links_before"] = math.log1p(start.number) / 5
    return {name: float(value) for name, value in found.items() if value}


def is_borne_out(found: Mapping[str, float]) -> bool:
    """Whether a row shows more than one trait of a trail, or one that nothing else has.

    Menus start at home and teasers have arrows, and many small cues can add up for either.
    """

    def has(*names: str) -> bool:
        return not found.keys().isdisjoint(names)

    if has("within_named_trail", "lead_in", "page_name_last", "page_word_last"):
        return True
    from_home = has("home_word_first", "root_first")
    if has("has_twin") and not from_home:
        return False
    if has("arrows_repeat", "slashes_repeat", "above_page", "self_last"):
        return True
    separated = has(
        "sign_arrow", "sign_slash", "sign_dash", "sign_backward", "icons", "ordered_list"
    )
    if separated and has("just_above_heading"):
        return True
    return from_home + separated + has("descending", "steps_in_title") > 1


def _markup(row: Row) -> dict[str, float]:
    steps, after = row.steps, row.after
    climb = steps[-1].climb
    link = steps[0].element
    around = [link, *islice(link.iterancestors(), climb + 4)]
    hints = [words.hints_of(element) for element in around]
    near, wide = reduce(or_, hints[: climb + 3]), reduce(or_, hints)
    all_tags = [element.tag for element in around]
    tags = set(all_tags[: climb + 3])
    gaps = steps[1:]
    more = bool(after and after.climb <= climb)
    sign = row.sign or (after.gap.sign if after and not gaps else "")
    announced = bool(row.lead_in or near & Hint.TRAIL)
    marked = [_is_marked(step.element) for step in steps]
    return {
        f"sign_{sign or 'none'}": 1,
        "arrows_repeat": sign == "arrow" and len(gaps) > 1,
        "slashes_repeat": sign == "slash" and len(gaps) > 1,
        "icons": not sign and bool(gaps) and all(step.gap.icon for step in gaps),
        "named_trail": bool(near & Hint.TRAIL),
        "within_named_trail": bool(wide & Hint.TRAIL),
        "named_menu": bool(near & Hint.MENU),
        "menu_items": bool(words.hints_of(steps[-1].branch) & Hint.ENTRY or hints[0] & Hint.ENTRY),
        "has_twin": not announced and _has_twin(link, climb),
        "named_other": bool(near & Hint.OTHER) or "footer" in tags,
        "ordered_list": "ol" in tags,
        "unordered_list": "ul" in tags,
        "in_heading_or_code": not tags.isdisjoint(("h1", "h2", "h3", "h4", "code", "pre")),
        "nested_list": all_tags.count("li") > 1,
        "drop_downs": any(step.gap.menu for step in (*gaps, after) if step),
        "last_marked_current": bool(gaps) and marked[-1],
        "inner_marked_current": not marked[-1] and any(marked),
        "lone_but_announced": not gaps and announced and not steps[0].name.endswith(":"),
        "lead_in": row.lead_in,
        "text_before": bool(row.before),
        "text_runs_on": bool(after and not (after.gap.new_block or after.gap.new_line)),
        "glued_label": any(not s.linked and s.element.tag == "a" and not s.gap.sign for s in gaps),
        "new_windows": any(step.element.get("target") == "_blank" for step in steps),
        "in_header": "header" in all_tags,
        "in_main": next(link.iterancestors("main", "article"), None) is not None,
        "alone_in_container": bool(gaps) and not (row.follows_link or row.before or more),
    }


def _wording(row: Row, crumbs: tuple[Crumb, ...], page: Context) -> dict[str, float]:
    names = [crumb.name for crumb in crumbs]
    keys = [words.letters(name) for name in names]
    size, label_last = len(names), not row.steps[-1].linked
    titled = size > 1 and names_page(keys[-1], page)
    home = words.is_home(names[0])
    inner = names[1:-1] if label_last else names[1:]
    return {
        "one_step": size == 1,
        "two_steps": size == 2,
        "many_steps": max(0, size - 5) / 4,
        "home_word_first": home,
        "first_in_title": len(keys[0]) > 1 and keys[0] in page.title,
        "label_last": label_last,
        "home_and_signs": home and row.sign in ("arrow", "slash", "dash", "backward"),
        "page_word_last": label_last and bool(words.THIS_PAGE.fullmatch(names[-1])),
        "sentence": any(
            name.endswith((".", "。", ",")) and not name.endswith("..") for name in names
        ),
        "page_name_last": titled,
        "page_name_label": titled and label_last,
        "page_name_inside": any(key and key == page.heading for key in keys[1:-1]),
        "steps_in_title": sum(len(k) > 1 and k in page.title for k in keys[1:]) / size,
        "opening_marks": any(name.endswith(_OPENING_MARKS) for name in names),
        "long_inside": any(len(name) > 60 for name in inner),
        "paging_words": sum(map(words.is_paging, names)) / size,
        "service_inside": any(map(words.is_service, inner[:-1] if not label_last else inner)),
        "service_words": sum(map(words.is_service, names)) / size,
    }


def _addresses(crumbs: tuple[Crumb, ...], page: Context) -> dict[str, float]:
    own = _stem(page.url)
    stems = [_stem(crumb.url) for crumb in crumbs if crumb.url]
    if not stems:
        return {"no_addresses": 1}
    depths = [stem.count("/") + ("?" in stem) for stem in stems]
    pairs = list(pairwise(stems[1:] if depths[0] == 1 else stems))
    inner = [stem for stem, depth in zip(stems, depths, strict=True) if depth > 1]
    descending = sum(b.startswith(a) and a != b for a, b in pairs)
    level = sum(a.count("/") == b.count("/") for a, b in pairs)
    return {
        "root_first": depths[0] == 1,
        "first_above_all": len(stems) > 1 and all(s.startswith(stems[0]) for s in (*stems, own)),
        "root_later": 1 in depths[1:],
        "descending": descending / len(pairs) if pairs else 0,
        "side_by_side": min(level, 6) / 3,
        "rising": any(a > b for a, b in pairwise(depths)),
        "self_last": len(crumbs) > 1 and bool(crumbs[-1].url) and stems[-1] == own,
        "above_page": sum(own.startswith(s) and s != own for s in inner) / max(1, len(inner)),
        "many_hosts": len({stem.partition("/")[0] for stem in stems}) > 2,
        "one_address_twice": len(set(stems)) < len(stems),
        "self_inside": own in stems[:-1],
        "one_address": len(stems) == 1,
    }
