"""llms.txt (llmstxt.org): a title, a summary, and a list of links for each main section."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from sitegrove.analysis.trees import children_of
from sitegrove.destination import Destination
from sitegrove.output.escaping import printable
from sitegrove.output.exports.part import Export, Part
from sitegrove.output.exports.sitemap import indexable
from sitegrove.results.structure import Role

_MARKUP = re.compile(r"[\\`*_\[\]<>#~|]|&(?=#?\w+;)|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
# The reference parser ends a title at the first ], escaped or not.
_ROUND = str.maketrans("[]", "()")


def write(export: Export, destination: Destination) -> None:
    with destination.open() as out:
        out.writelines(f"{line}\n".encode() for line in _lines(export.part))


def _lines(part: Part) -> Iterator[str]:
    pages, analysis = part.snapshot.capture.pages, part.snapshot.analysis
    sections, top = analysis.sections.sections, part.sections[0]
    groups = {top: top}  # for each section, the one just below the top that holds it
    for n in part.sections[1:]:
        groups[n] = n if groups.get(sections[n].parent, top) == top else groups[sections[n].parent]
    lists: dict[int, list[str]] = {top: []}
    optional = []
    wanted = set(indexable(part))
    for n in filter(wanted.__contains__, _reading_order(part)):
        entry = _entry(part.short_titles[n], pages[n].public_url, pages[n].abstract)
        if analysis.roles[n] is Role.INDEX or analysis.first_page[n] != n:
            optional.append(entry)
        else:
            lists.setdefault(groups[analysis.sections.section[n]], []).append(entry)
    for document in part.documents:
        entry = _entry(document.title, document.url, document.type.upper())
        lists.setdefault(groups[document.section], []).append(entry)

    home = pages[sections[top].page]
    yield f"# {_text(sections[top].title if top else home.head.title or part.snapshot.site)}"
    if home.abstract:
        yield f"\n> {_text(home.abstract)}"
    # The reference parser needs a paragraph here, and keeps one list for each heading.
    yield "\nThe pages are listed by section."
    titled: dict[str, list[str]] = {}
    for group, entries in lists.items():
        title = "Pages" if group == top else _text(sections[group].title.translate(_ROUND))
        # Only the last list may be called Optional, which means "skip this".
        titled.setdefault(title + " pages" * (title.lower() == "optional"), []).extend(entries)
    for title, entries in titled.items():
        if entries:
            yield f"\n## {title}\n"
            yield from entries
    if optional:
        yield "\n## Optional\n"
        yield from optional


def _reading_order(part: Part) -> Iterator[int]:
    children, stack = children_of(part.snapshot.analysis.tree.parent), [part.snapshot.capture.root]
    while stack:
        yield (page := stack.pop())
        stack += reversed(children[page])


def _entry(name: str, url: str, note: str) -> str:
    address = quote(url, safe="%/:?=&@!$'*+,;[]")
    address = re.sub(r"&(?=#?\w+;)", r"\\&", address)
    title = _text(name.translate(_ROUND)) or address
    return f"- [{title}]({address})" + (f": {_text(note)}" if note else "")


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
