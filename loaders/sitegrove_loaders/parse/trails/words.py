"""The words and signs that surround trails, and those that give other rows of links away."""

from __future__ import annotations

import re
from functools import lru_cache

from lxml import etree

ARROWS = ">»›→≫＞▶►▸▹▷❯❭⟩〉》➔➜➤⇒⟶˃‣⏵"
SLASHES = "/\\／⁄∕"
DASHES = "-–—－"
BARS = "|｜¦│丨"
BACKWARD = "<«‹←◄◀"
DOTS = "·•∙●・:："
SIGNS = ARROWS + SLASHES + DASHES + BARS + BACKWARD + DOTS
BLANKS = " \t\r\n\f\xa0\u2002\u2003\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"

ARROW = re.compile(rf"([-=–—－]*[{ARROWS}]+(?:\s+[{ARROWS}]+)*|\s::\s)")
LETTER = re.compile(r"[^\W_丨˃]")
_NOT_LETTERS = re.compile(r"[\W_]+")

_HOME = re.compile(
    r"(?:(?:go |back |return )?to (?:the )?|\w+ )?(?:home ?(?:page)?|main ?page|front ?page)"
    r"|start(?:seite|side|sida|pagina| page)?|hauptseite|top(?: ?page)?|main|index"
    r"|(?:board|forum) index|index du forum|foren-[uü]bersicht|[ií]ndice general"
    r"|forums?|(?:page d.)?accueil(?: du site)?|in[ií][cz]io|portada"
    r"|p[aá]gina (?:inicial|principal|de inicio)|pagina iniziale|principal|hem|hjem|forsiden?"
    r"|etusivu|strona g[lł][oó]wna|[uú]vod\w*(?: str\w+)?|dom[uůo]v?|f[oő]oldal|kezd[oő]lap"
    r"|acas[aă]|ana ?sayfa|beranda|trang ch[uủ]|po[cč]etna|naslovnica|αρχική(?: σελίδα)?"
    r"|(?:на )?главн(?:ая|ую)(?: страница)?|головна|начало|الرئيسية|خانه|صفحه اصلی|ראשי|דף הבית"
    r"|होम|หน้าแรก|หน้าหลัก|홈|처음|메인|ホーム|トップ(?:ページ)?|.{0,10}[首主][页頁]",
    re.I,
)
LEAD_IN = re.compile(
    r"(?:you(?: are|.re) (?:\w+ )?(?:here|in|at)|(?:your |current )+(?:location|position)"
    r"|breadcrumbs?(?: trail| navigation)?|(?:location|path|navigation|browse)\s*:"
    r"|sie (?:sind|befinden sich)(?: hier)?|du bist hier|vous [eê]tes ici|fil d.ariane"
    r"|(?:usted )?(?:est[aá]s?|se encuentra(?: usted)?) (?:aqu[ií]|en)\b"
    r"|voc[eê] est[aá] (?:aqui|em)|jeste[sś] (?:tutaj|w)\b"
    r"|(?:sei|ti trovi) (?:qui|in)\b|(?:u bent|je bent) hier|du [aäe]r h[aäe]r"
    r"|nach[aá]z[ií]te se(?: zde)?|olet t[aä][aä]ll[aä]|buradas[iı]n[iı]z|вы (?:находитесь )?здесь"
    r"|[您你]?(?:[当當目]前|[现現]在)?的?(?:所在|所处)?的?位置[是为]?"
    r"|当前[您你]在|[您你]正?在这里|[現现]在地|현재 ?위치)\s*[:：]?",
    re.I,
)
THIS_PAGE = re.compile(r".{0,4}(?:正文|内容|详情|当前页面?|列表)|article|content|details?", re.I)
_PAGING = re.compile(
    r"\W*(?:\d{1,3}|next|prev(?:ious)?|older|newer|first|last|back|up|more|weiter|zur[uü]ck"
    r"|suivante?|pr[eé]c[eé]dente?|retour|siguiente|anterior|volver|назад|далее|次へ|前へ"
    r"|[上下]一?[页頁篇章条]|返回.*|[尾末][页頁]|更多|(?:next|previous|back to|return to) .*)\W*",
    re.I,
)
_SERVICE = re.compile(
    r"\b(?:log ?(?:in|out)|sign ?(?:in|up)|register|contact|about us|privacy|terms|site ?map|faq"
    r"|print|e-?mail|share|rss|subscribe|search|cart|account|comments?|reply|edit|copyright|help"
    r"|facebook|twitter|english|impressum|datenschutz|kontakt|contacto|skip|about$|careers|jobs|staff"
    r"|logout|checkout|forgot\w*|advertis\w+|newsletters?|deutsch|fran[cç]ais|espa[nñ]ol|anmelden"
    r"|connexion|inscription|вход|регистрация|контакты)\b"
    r"|登[录陆]|注册|联系|关于我们|收藏|设为|打印|关闭|评论|分享|地图|版权|帮助|搜索|中文|繁[体體]|手机版",
    re.I,
)


class Hint:
    """What a class, an id or a label says of an element, as bits."""

    TRAIL = 1
    PLACE = 2
    MENU = 4
    OTHER = 8
    CURRENT = 16
    POPUP = 32
    ICON = 64
    SPOKEN = 128  # for screen readers only
    ENTRY = 256  # of a menu, a set of tabs or a carousel


_HINTS = {
    Hint.TRAIL: re.compile(
        r"crumb|bread|brdcr|trail(?!er|ing)|topic.?path|pathway|rootline|you.?are.?here|ariane"
        r"|kr(?:u|ue|ü)me[ln]|\bmigas?|kruimel|pankuzu|mianbao|briciole|okrusz|drobeck"
    ),
    Hint.PLACE: re.compile(
        r"path|location|position|place(?!h)|weizhi|dqwz|where|here|hierarch|parent|ancestor|pfad"
        r"|chemin|ruta|navbit|linktree|navtree|subpage|\b(?:bc|pos|loc|cur|wz)\b"
    ),
    Hint.MENU: re.compile(
        r"menu|navbar|tabs?\b|toolbar|drop|toc\b|sidebar|top.?(?:bar|nav)|main.?nav"
    ),
    Hint.OTHER: re.compile(
        r"foot|pagin|pager|tags?\b|share|social|meta|author|byline|lang|login|user|related|logo"
        r"|btn|button"
    ),
    Hint.ENTRY: re.compile(r"menu|nav\w*[-_]+(?:item|link)|page[-_]item|\btabs?\b|carousel|slide"),
    Hint.CURRENT: re.compile(r"current|active|last"),
    Hint.POPUP: re.compile(r"drop-?down-?(?:menu|content|list)|sub-?menu|popup|flyout|tooltip"),
    Hint.ICON: re.compile(r"material-|\bicons?\b"),
    Hint.SPOKEN: re.compile(r"sr-only|visually-?hidden|screen-?reader|show-for-sr|-invisible"),
}
# Templates repeat their names on every page, so what is made of a name is kept.
_remembered = lru_cache(maxsize=1 << 13)


@_remembered
def hints_in(names: str | None) -> int:
    lowered = (names or "")[:200].lower()
    return sum(bit for bit, pattern in _HINTS.items() if pattern.search(lowered))


def hints_of(element: etree._Element) -> int:
    get = element.get
    return hints_in(get("class")) | hints_in(get("id")) | hints_in(get("aria-label"))


@_remembered
def is_home(name: str) -> bool:
    return bool(_HOME.fullmatch(name))


@_remembered
def is_paging(name: str) -> bool:
    return bool(_PAGING.fullmatch(name))


@_remembered
def is_service(name: str) -> bool:
    return len(name) < 40 and bool(_SERVICE.search(name))


@_remembered
def letters(text: str) -> str:
    """A name without case, spaces and signs, for comparing."""
    return _NOT_LETTERS.sub("", text).casefold()


def sign_kind(sign: str) -> str:
    """What a separator is like: arrow, slash, dash, bar, backward, dot, other, or "" if empty."""
    if sign in ("", "…", "..."):  # an ellipsis stands for steps that are folded away
        return ""
    if sign[-1] in ARROWS or sign[0] in ARROWS:
        return "arrow"
    return _KINDS.get(sign[0], "other")


_KINDS = {
    sign: kind
    for kind, signs in (
        ("slash", SLASHES),
        ("dash", DASHES),
        ("bar", BARS),
        ("backward", BACKWARD),
        ("dot", DOTS),
    )
    for sign in signs
}
