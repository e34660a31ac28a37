"""A user's corrections, and the text in which they are typed: `VERB PAGE VALUE`, one a line."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from sitegrove.results.structure import Role
from sitegrove_loaders.errors import SitegroveError

FORMAT = 2
CORRECTED = "corrected"  # the evidence for a parent, or the source of a topic, that the user set
SECTION_STEP = ">"  # parts the names of nested sections


class Verb(StrEnum):
    PARENT = "parent"
    ROLE = "role"
    NAME = "name"
    SECTION = "section"
    SUBJECT = "subject"
    TAG = "tag"
    OMIT = "omit"
    DISMISS = "dismiss"


_VALUES = {
    Verb.PARENT: "PARENT",
    Verb.ROLE: "ROLE",
    Verb.NAME: "TEXT",
    Verb.SECTION: "NAME",
    Verb.SUBJECT: "DOMAIN",
    Verb.TAG: "TEXT",
    Verb.OMIT: "",
    Verb.DISMISS: "FINDING",
}
_FREE_TEXT = (Verb.NAME, Verb.SECTION, Verb.TAG)
_VERB = re.compile(r'"?(\w+)"?:?')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_FORMAT_LINE = re.compile(r"format\W+(\d{1,9})(?:\W*+|\s+#.*)", re.I)
_COMMENT = re.compile(r"(?:^|\s)#")
# In a name, "Top #1" and "C#" are text: a comment has a space after its sign, or a gap before.
_COMMENT_AFTER_TEXT = re.compile(r"(?:^|\s)#(?=\s|$)|(?:\s\s|\t)#")
_SEPARATORS = ",;"


@dataclass(frozen=True)
class Correction:
    """Of two corrections that contradict each other, the later line wins."""

    line: int
    verb: Verb
    page: str  # a URL, a path, or a pattern in which * stands for anything
    value: str

    def __str__(self) -> str:
        """A line that reads as this correction."""
        return " ".join(filter(None, (self.verb, _quote(self.page, " "), _quote(self.value, "#"))))


def correction(line: int, verb: str, page: str, value: str = "") -> Correction:
    """A checked correction. The error names what is wrong, and not where it stands."""
    verb, page, value = verb.strip().lower(), page.strip(), " ".join(value.split())
    if verb not in _VALUES:
        raise SitegroveError(f"{verb!r} is unknown; start with one of {', '.join(Verb)}")
    known = Verb(verb)
    if not page or bool(value.strip(f"{SECTION_STEP} ")) != bool(_VALUES[known]):
        raise SitegroveError(f"write `{f'{verb} PAGE {_VALUES[known]}'.strip()}`")
    if known in (Verb.ROLE, Verb.DISMISS):
        value = value.lower().replace("centre", "center")
    if known is Verb.ROLE and value not in list(Role):
        raise SitegroveError(f"{value!r} is none of {', '.join(Role)}")
    return Correction(line, known, page, value)


def read_corrections(text: str) -> list[Correction]:
    """Parse a corrections file. A line that is no correction is an error."""
    corrections = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip().strip(f"{_SEPARATORS}\t")
        if not line.strip(f'"{_SEPARATORS} ') or line.lstrip('"').startswith("#"):
            continue
        if version := _FORMAT_LINE.fullmatch(line):
            if int(version[1]) > FORMAT:
                raise SitegroveError(
                    f"The corrections have format {version[1]}, and this sitegrove knows "
                    f"{FORMAT}. Upgrade sitegrove."
                )
            continue
        try:
            corrections.append(correction(number, *_fields(line)))
        except SitegroveError as error:
            raise SitegroveError(f"Corrections, line {number}: {error}.") from None
    return corrections


def _fields(line: str) -> tuple[str, str, str]:
    """Verb, page and value, parted by spaces or by the separator that a spreadsheet wrote."""
    if not (start := _VERB.match(line)):
        raise SitegroveError(f"start with one of {', '.join(Verb)}")
    verb, rest = start[1].lower(), line[start.end() :].lstrip(" ")
    separator = rest[0] if rest[:1] in (*_SEPARATORS, "\t") and rest[0] in rest[1:] else None
    rest = rest.lstrip(f"{_SEPARATORS}\t ")
    if quoted := _QUOTED.match(rest):
        page, rest = quoted[1].replace('""', '"'), rest[quoted.end() :].lstrip()
        rest = rest.removeprefix(separator or "")
    else:
        page, rest = [*rest.split(separator, 1), "", ""][:2]
    rest = rest.strip()
    quoted = _QUOTED.match(rest)
    if quoted and rest[quoted.end() :].lstrip(f"{_SEPARATORS}\t ")[:1] in ("", "#"):
        return verb, page, quoted[1].replace('""', '"')
    comment = _COMMENT_AFTER_TEXT if verb in _FREE_TEXT else _COMMENT
    if separator:  # a comment in a cell of its own
        rest = rest.partition(f"{separator}#")[0]
    return verb, page, comment.split(rest, 1)[0].rstrip(f"{_SEPARATORS}\t ")


def _quote(text: str, special: str) -> str:
    plain = not any(sign in text for sign in (special, '"', "\t", *_SEPARATORS))
    return text if plain else '"{}"'.format(text.replace('"', '""'))
