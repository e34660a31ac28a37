"""What a start tag says of its element, whatever lies around it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any, NamedTuple

from sitegrove_loaders.parse.text.vocabulary import known_names, names_in
from sitegrove_loaders.records import Mark, Region

# How the walk treats a tag. Plain integers, since the walk compares them for every element.
# Those up to LINE are boxes: they begin and end a piece of text.
BOX, LIST, ITEM, HEADING, LINE, INLINE, ANCHOR, FRAME, BREAK, IMAGE, FIELD, DRAWN, SKIP = range(13)
KINDS = {
    tag: kind
    for kind, tags in {
        BOX: "html body div p td th table nav header footer aside main section article form "
        "center blockquote address figure fieldset details caption map frameset noframes",
        LIST: "ul ol dl menu dir",
        ITEM: "li dt dd",
        HEADING: "h1 h2 h3 h4 h5 h6",
        LINE: "tr pre hr summary figcaption",
        ANCHOR: "a area",
        FRAME: "frame iframe",
        BREAK: "br",
        IMAGE: "img",
        FIELD: "input select textarea",
        DRAWN: "svg math",
        SKIP: "script style template title meta link datalist",
    }.items()
    for tag in tags.split()
}
# VEILED text is hidden for now, and is read if the page has little else. UNSEEN text never is.
SHOWN, VEILED, UNSEEN = range(3)
CHOSEN = "data-sitegrove-chosen"  # set on the elements that the user's selector matches
# What bears on a look besides a class and an id. Leaving out the rest makes looks repeat.
_TELLING = frozenset(
    {"role", "hidden", "aria-hidden", "aria-labelledby", "itemprop"}
    | {"colspan", "rowspan", CHOSEN}
)
_MAY_TELL = _TELLING | {"class", "id", "style"}
_NAMED_BY_ID = frozenset(
    {"div", "section", "article", "aside", "nav", "form", "table", "td"}
    | {tag for tag, kind in KINDS.items() if kind == LIST}
)
_LONGEST_ATTRIBUTE = 2000

_REGIONS = {
    name: int(region)
    for region, names in {
        Region.NAVIGATION: "nav navigation navbar menu",
        Region.HEADER: "header banner masthead",
        Region.FOOTER: "footer contentinfo",
        Region.ASIDE: "aside complementary sidebar",
    }.items()
    for name in names.split()
}
_OPEN_BRANCH = re.compile(r"(?<![a-z])(?:current|active|selected|expanded)|^(?:on|cur)$")
_VARIES = re.compile(r"current|active|selected|expanded|first|last|odd|even|^(?:on|cur)$", re.I)
_STEP_CLASSES = {
    Mark.NEXT: re.compile(r"next(?<![a-z]next)"),
    Mark.PREVIOUS: re.compile(r"prev(?<![a-z]prev)(?:ious)?(?![a-z])"),
}
# A post's categories and tags, which WordPress adds to its classes, and ids that are drawn anew
# for each page. Either would give each page places of its own.
_DRAWN_ID = r"(?=[a-f]*\d)[\da-f]{10,}"
_OF_ONE_PAGE = re.compile(
    rf" (?:category|tag|product_cat|product_tag)-\S*|-{_DRAWN_ID}|_{_DRAWN_ID}"
)
_DIGITS = re.compile(r"\d+")
_MOST_SPANNED = 50

_UNSEEN_TAGS = {"svg", "rt", "rp", "dialog", "video", "audio", "canvas"}
_UNSEEN_ROLES = {"dialog", "alertdialog", "tooltip"}
_UNSEEN_CLASSES = {
    # for screen readers alone
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "element-invisible"),
    *("show-for-sr", "u-srOnly", "a-offscreen", "skip-link"),
    # icons' names, the drawn twin of a formula, numbers beside code, and a wiki's "edit" links
    *(
        "material-icons",
        "material-symbols-outlined",
        "katex-html",
        "MathJax_Preview",
        "linenos",
        "lineno",
    ),
    *("lnt", "mw-editsection"),
}
_CONSENT_NAMES = {
    sign + name
    for name in ("cookie", "cookies", "consent", "gdpr", "onetrust", "cookiebot", "cookiebanner")
    for sign in ("", "#")
}
_CONSENT = re.compile(
    r"(?:^|\s)(?!has|with|no|is|show)(?:[a-z]+[-_])?"
    r"(?:(?:cookies?|consent|gdpr)[-_]*(?:banner|notice|consent|bar|law|pop|message|warn|modal)"
    r"|onetrust|cybotcookiebot|cookiebanner)",
    re.I,
)
_HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden"}
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table|contents)")
_ONE_CLICK_AWAY = re.compile(
    r"(?<![a-z])tabs?(?![a-z])|tab(?:pan|cont)|accordion|collaps|answer|faq|spoiler|toggle"
    r"|(?:read|show)[-_]?more|mathml|until-found",
    re.I,
)
_LANGUAGE = re.compile(r"(?:^|\s)(?:language|lang|highlight-source|highlight)-([a-z][\w+#]{0,19})")
_NO_LANGUAGES = {"default", "none", "text", "plaintext", "rouge"}


class Look(NamedTuple):
    tag: str
    kind: int
    label: bytes  # the tag and its first steady class: one step of a slot
    region: int  # that the tag, class or role names, or 0
    is_main: bool
    is_chosen: bool
    marks: int  # for a link that is this element, or leads it
    veil: int
    names: tuple[str, ...]  # those of its names that the text model knows
    language: str  # of code
    columns: int  # that a cell spans
    rows: int


def telling(start: tuple[Any, ...]) -> tuple[Any, ...]:
    """A start tag with only the attributes that bear on its look."""
    tag = start[0]
    kept = [tag]
    for name, value in start[1:]:
        if name not in _MAY_TELL or (tag == "body" and name != CHOSEN):
            continue  # a body's classes vary by page, and it is hidden only until a script has run
        if name == "class" or (name == "id" and tag in _NAMED_BY_ID):
            kept.append((name, _OF_ONE_PAGE.sub("", value[:_LONGEST_ATTRIBUTE])))
        elif name in _TELLING:
            kept.append((name, value[:_LONGEST_ATTRIBUTE]))
        elif name == "style" and _is_hiding(value):
            kept.append(("hidden", ""))
    return tuple(kept)


def _is_hiding(style: str) -> bool:
    style = style.lower()
    return ("none" in style or "hidden" in style) and bool(_HIDING_STYLE.search(style))


@lru_cache(maxsize=1 << 13)
def look_of(start: tuple[Any, ...]) -> Look:
    """Of a tag and its telling attributes."""
    tag, given = start[0], dict(start[1:])
    kind = KINDS.get(tag, INLINE)
    classes = given.get("class")
    if classes is None:
        classes = given.get("id", "") if tag == "div" or kind == LIST else ""
    tokens, names = classes.split(), names_in(tag, given)
    region = _REGIONS.get(tag) or next(filter(None, map(_REGIONS.get, tokens)), 0)
    is_main = tag == "main"
    if kind == BOX and (role := given.get("role")) and (role == "main" or role in _REGIONS):
        is_main, region = role == "main", _REGIONS.get(role, 0)
    steady = next(filter(None, map(_steady_part, tokens)), ".") if kind != ITEM else "."
    return Look(
        tag,
        kind,
        (tag + steady).encode(),
        0 if is_main else region,
        is_main,
        CHOSEN in given,
        _marks(classes) if kind in (ANCHOR, FRAME, ITEM) and classes else 0,
        _veil(tag, given, tokens, names),
        tuple(filter(known_names().__contains__, names)),
        _language(classes) if "lang" in classes or "highlight-" in classes else "",
        _span(given["colspan"]) if "colspan" in given else 1,
        _span(given["rowspan"]) if "rowspan" in given else 1,
    )


@lru_cache(maxsize=1 << 13)
def _steady_part(token: str) -> str:
    """Of a class, as in ".post-" for "post-12". Empty if it differs from page to page."""
    return "" if _VARIES.search(token) else "." + _DIGITS.sub("", token)


def _marks(classes: str) -> int:
    lower = classes.lower()
    marks = Mark.CURRENT if _OPEN_BRANCH.search(lower) else 0
    steps = [mark for mark, pattern in _STEP_CLASSES.items() if pattern.search(lower)]
    return marks | (steps[0] if len(steps) == 1 else 0)


def _language(classes: str) -> str:
    match = _LANGUAGE.search(classes)
    return match[1] if match and match[1] not in _NO_LANGUAGES else ""


def _veil(tag: str, given: dict[str, str], classes: list[str], names: list[str]) -> int:
    role = given.get("role", "")
    if tag in _UNSEEN_TAGS or role in _UNSEEN_ROLES or not _UNSEEN_CLASSES.isdisjoint(classes):
        return UNSEEN
    may_hide = tag == "noscript" or "hidden" in given or not _HIDING_CLASSES.isdisjoint(classes)
    may_ask_consent = not _CONSENT_NAMES.isdisjoint(names) and tag not in ("main", "article")
    if not may_hide and not may_ask_consent:
        return SHOWN
    called = " ".join([*classes, given.get("id", ""), role, given.get("hidden", "")])
    if may_ask_consent and KINDS.get(tag) == BOX and _CONSENT.search(called):
        return UNSEEN
    is_shown = (
        not may_hide
        or (tag != "noscript" and "hidden" not in given and _ON_WIDE_SCREENS.search(called))
        or "aria-labelledby" in given  # a panel, labelled by the button that opens it
        or _ONE_CLICK_AWAY.search(called)
    )
    return SHOWN if is_shown else VEILED


def _span(text: str) -> int:
    return min(max(int(text[:3]), 1), _MOST_SPANNED) if text.isdecimal() else 1
