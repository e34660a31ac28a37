"""Whether a page, seen alone, looks as if it stood in for another.

The whole site has the last word, in `capture/stand_ins.py`.
"""

from __future__ import annotations

import re

from sitegrove_loaders.records import Cause, Head, Suspicion
from sitegrove_loaders.words import stand_ins as words
from sitegrove_loaders.words.folding import fold

_LITTLE_TEXT = 700  # characters

# What the challenge pages of common firewalls load.
_CHALLENGE = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|gokuProps|sgcaptcha"
    rb"|anubis_challenge|sucuri_cloudproxy_js|_Incapsula_Resource\?(?:SWUDNSAI|CWUDNSAI)|bm-verify"
)


def suspect(
    body: bytes, head: Head, text: str, links: int, asks_for_password: bool
) -> Suspicion | None:
    if len(text) > words.MOST_TEXT:
        return None
    little = len(text) <= _LITTLE_TEXT
    bare = little and links <= words.FEW_LINKS
    if bare and _CHALLENGE.search(body):
        return Suspicion(Cause.BOT_CHECK, sure=True)
    # "Anmeldung" and "Entrar" name other things too, and a check has no article beside it.
    possible = {Cause.SIGN_IN: asks_for_password or bare, Cause.BOT_CHECK: little}
    causes = [cause for cause in words.PHRASES if possible.get(cause, True)]
    names = words.names_of(head)
    for cause in causes:
        if any(map(words.PHRASES[cause].make_up, names)):
            return Suspicion(cause, sure=True)
    if not little:
        return None
    folded = fold(f"{head.title} {text}")
    if asks_for_password and words.MEMBERS_ONLY.within(folded):
        return Suspicion(Cause.SIGN_IN, sure=True)
    for cause in causes:
        if cause is not Cause.SIGN_IN and words.PHRASES[cause].within(folded):
            return Suspicion(cause, sure=False)
    return Suspicion(Cause.SIGN_IN, sure=False) if asks_for_password else None
