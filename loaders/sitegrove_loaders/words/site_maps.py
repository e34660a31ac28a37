"""What a site calls the page that lists all its pages."""

from __future__ import annotations

import re

_NAMES = (
    "site ?(?:map|index)|plan du site|mapa (?:del?|do) s[ií]t(?:e|io)|mapa web|mappa del sito"
    "|seiten(?:ü|ue?)bersicht|inhaltsübersicht|sitekaart|webbkarta|nettstedskart|sivukartta"
    "|mapa (?:strony|serwisu|webu|stránek)|oldaltérkép|harta site(?: ului)?|site haritas[ıi]"
    "|peta situs|sơ đồ (?:trang|website)|χάρτης ιστο\\w+|[км]а(?:рт|п)а сайт[ау]|خريطة الموقع"
    "|نقشه سایت|מפת ה?אתר|แผนผังเว็บไซต์"
)
_UNSPACED_NAMES = "[网站][站点]地图|網站(?:地圖|導覽)|サイトマップ|사이트 ?맵"
# For names and addresses alike, so a hyphen or an underscore may stand for each space.
SITE_MAP = re.compile(
    rf"(?:{_NAMES.replace(' ', '[-_ ]')})(?![^\W\d_])|{_UNSPACED_NAMES}", re.IGNORECASE
)
