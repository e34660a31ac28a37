"""What a page's name or address says that it is for."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from sitegrove.results.arrays import Flags
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Head
from sitegrove_loaders.urls import without_index_file
from sitegrove_loaders.words.site_maps import SITE_MAP

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_ARCHIVE_NAME = re.compile(
    rf"(?:{SITE_MAP.pattern}|(?:general |alphabetical )?index|a ?(?:to)? ?z"
    r"|索引|all \w+|recent ?changes|(?:recent|latest|active|popular) \w+|search(?: results)?"
    rf"|(?:tags?|tagged|author|étiquette|etiqueta|schlagwort|标签)\b.*|{_MONTH} \d{{4}})"
)
_ARCHIVE_PATH = re.compile(
    r"/(?:tags?|\w+[-_]tag|authors?|label|members?|users?)/[^/]+/?$|/(?:19|20)\d\d(?:/\d\d){0,2}/$"
)
_CATEGORY_PATH = re.compile(r"(?<![a-z])(?:[ck]ategor(?:y|ies?|ia)|collections)[/:=]", re.I)
_REFERENCE_NAME = re.compile(
    r"(?:\w+ ){0,3}(?:glossary|licen[cs]es?|copyright|bibliography|acronyms|credits|disclaimer"
    r"|acknowledge?ments|privacy(?: \w+)?|privacidad|cookies?(?: policy)?|legal(?: \w+)?|imprint"
    r"|impressum|datenschutz\w*|mentions légales|glossaire|glosario|cart|checkout|basket)"
    r"|(?:terms|términos|conditions générales)\b.*|about(?: us| th\w+ \w+)?|help|accessibility"
    r"|(?:cont[aá]ct|kontakt)\w*(?: us)?|quiénes somos|qui sommes nous|à propos|über uns"
    r"|关于我们|联系我们|联系方式|版权声明|免责声明|隐私政策|术语表|词汇表|参考文献"
)
_TITLE_PARTS = re.compile(r"\s[-–—|·»]\s|[_|]")
_NUMBERING = re.compile(r"^(?:(?:appendix|chapter) \w{1,2} |(?:\d+ )+)")
_NOT_WORDS = re.compile(r"[\W_]+")
_EXTENSION = re.compile(r"\.\w{2,5}$")


class Hints(NamedTuple):
    """A flag for each page."""

    archive: Flags  # site maps, A to Z indexes, and archives by tag, author or date
    category: Flags  # its address calls it one
    reference: Flags  # glossaries, licences, and a site's pages about itself


def _names(head: Head, address: str) -> list[str]:
    """The first part of the title, the heading and the file name, as plain words."""
    file = address.partition("?")[0].rstrip("/").split("/")[3:][-1:]
    names = {_TITLE_PARTS.split(head.title)[0], head.heading}
    names.update(_EXTENSION.sub("", unquote(name)) for name in file)
    return [_NUMBERING.sub("", _NOT_WORDS.sub(" ", n[:80]).strip().casefold()) for n in names]


def read_hints(capture: Capture) -> Hints:
    rows = []
    for page in capture.pages:
        address = without_index_file(page.url)
        names = _names(page.head, address)
        archive = any(map(_ARCHIVE_NAME.fullmatch, names)) or _ARCHIVE_PATH.search(address)
        category = _CATEGORY_PATH.search(page.url)
        rows.append((bool(archive), bool(category), any(map(_REFERENCE_NAME.fullmatch, names))))
    return Hints(*np.array(rows, np.bool_).T)
