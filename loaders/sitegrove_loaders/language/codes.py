"""Language codes of ISO 639-1, and the region codes of ISO 3166-1 that may follow them."""

import re

_CODES = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie
ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv
mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm
rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts
tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
LANGUAGE_CODES = frozenset(_CODES.split())
_REGIONS = """
ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs bt
bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg eh
er es et fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht
hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls
lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni
nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg
sh si sj sk sl sm sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz ua ug
um us uy uz va vc ve vg vi vn vu wf ws xk ye yt za zm zw
"""
_REGION_CODES = frozenset(_REGIONS.split())
_HREFLANG = re.compile(r"([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?")  # language, script, region
_RETIRED = {"iw": "he", "in": "id", "ji": "yi", "mo": "ro", "fil": "tl"}


def language_code(tag: str) -> str:
    """The ISO 639-1 code in a language tag, or "" if it has none.

    >>> [language_code(tag) for tag in ("pt_BR", "iw", "und", "jp")]
    ['pt', 'he', '', '']
    """
    primary = tag.strip().lower().replace("_", "-").partition("-")[0]
    code = _RETIRED.get(primary, primary)
    return code if code in LANGUAGE_CODES else ""


def hreflang_language(tag: str) -> str:
    """The language of an hreflang value, or "x-default", or "" if search engines cannot read it.

    >>> [hreflang_language(tag) for tag in ("zh-Hant-TW", "x-default", "en-UK", "de_DE", "jp")]
    ['zh', 'x-default', '', '', '']
    """
    tag = tag.strip().lower()
    if (parts := _HREFLANG.fullmatch(tag)) and (parts[2] is None or parts[2] in _REGION_CODES):
        return language_code(parts[1])
    return tag if tag == "x-default" else ""
