"""What users train on: folders of texts, tables, JSON Lines, keyword lists and stored sections."""

from __future__ import annotations

import gzip
import re
import tomllib
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from sitegrove.models.terms import MAX_CHARACTERS
from sitegrove.results import Snapshot
from sitegrove.results.structure import Role
from sitegrove_loaders.blocks import Blocks
from sitegrove_loaders.capture.template import SiteText
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import ParseOptions, Response
from sitegrove_loaders.tables import MAX_LINE, read_lines, read_list, read_table

TABLES = (".csv", ".tsv", ".xlsx")
JSON_LINES = (".jsonl", ".ndjson", ".jsonl.gz")
PLAIN = (".txt", ".md", ".rst")
HTML = (".html", ".htm", ".xhtml")
DOMAIN_HEADERS = ("domains", "label", "category", "class", "subject", "topic")
TEXT_COLUMNS = {"text": ("body", "content"), "domain": DOMAIN_HEADERS, "title": ()}
KEYWORD_COLUMNS = {"keyword": ("keywords", "term", "word"), "domain": DOMAIN_HEADERS}
MAX_NAME = 100
_KEYWORD_BREAK = re.compile(r"[\n,;，、；]")


class Example(NamedTuple):
    domain: str
    text: str


def read_texts(path: Path) -> Iterator[Example]:
    """The labelled texts of a folder of domain folders, a table or a JSON Lines file."""
    if path.is_dir():
        return _some(_folder(path), f"{path} has no folder of text or HTML files for each domain.")
    _must_exist(path)
    if path.name.lower().endswith(JSON_LINES):
        return _some(_json_lines(path), f"{path} has no texts.")
    return _some(_table(path), f"{path} has no texts.")


def read_keywords(path: Path) -> Iterator[Example]:
    """The keywords of a TOML file, a table, a list named for its domain, or a folder of these."""
    _must_exist(path)
    suffixes = (".toml", *TABLES, *PLAIN)
    files = [f for f in _files(path) if f.suffix.lower() in suffixes] if path.is_dir() else [path]
    keywords = (
        _example(domain, keyword, str(file))
        for file in files
        for domain, text in _keyword_entries(file)
        for keyword in _KEYWORD_BREAK.split(text)
        if keyword.strip()
    )
    return _some(keywords, f"{path} has no keywords.")


def read_sections(snapshot: Snapshot, chosen: Mapping[int, str]) -> Iterator[Example]:
    """A site's content pages. `chosen` gives the domains of sections, by their numbers.

    Without it, each top section is a domain. Of nested sections, the inner one has the page.
    """
    capture, sections = snapshot.capture, snapshot.analysis.sections
    named = dict(chosen)
    labels: list[str | None] = []
    for number, section in enumerate(sections.sections):
        if not chosen and section.parent == 0:
            named[number] = section.title[:MAX_NAME] or capture.pages[section.page].url[-MAX_NAME:]
        labels.append(named.get(number, labels[section.parent] if number else None))
    examples = (
        _example(label, capture.texts[page], snapshot.site)
        for page, role in enumerate(snapshot.analysis.roles)
        if role == Role.CONTENT and (label := labels[sections.section[page]])
    )
    return _some(examples, f"The sections of {snapshot.site} have no content pages.")


def _example(domain: str, text: str, where: str) -> Example:
    name = " ".join(unicodedata.normalize("NFKC", domain).split()).rstrip(".")
    if not 0 < len(name) <= MAX_NAME:
        raise SourceError(f"{where}: a domain's name needs 1 to {MAX_NAME} characters.")
    return Example(name, text.strip()[:MAX_CHARACTERS])


def _some(examples: Iterable[Example], complaint: str) -> Iterator[Example]:
    empty = True
    for example in examples:
        if example.text:
            empty = False
            yield example
    if empty:
        raise SourceError(complaint)


def _must_exist(path: Path) -> None:
    if not path.exists():
        raise SourceError(f"There is no file or folder {path}.")


def _files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(folder).parts)
    )


def _folder(folder: Path) -> Iterator[Example]:
    pages, domains = SiteText(), []
    for file in _files(folder):
        domain, *below = file.relative_to(folder).parts
        if below and file.suffix.lower() in PLAIN:
            opening = (line for _, line in islice(read_lines(file), MAX_CHARACTERS))
            yield _example(domain, "\n".join(opening), str(file))
        elif below and file.suffix.lower() in HTML:
            try:
                response = Response("http://example.invalid/", file.read_bytes(), "text/html")
                page = parse_page(response, ParseOptions())
                pages.add(page.blocks or Blocks.of_lines(page.lines))
            except (OSError, PageError) as error:
                raise SourceError(f"Cannot read {file}: {error}") from error
            domains.append(domain)
    for domain, main in zip(domains, pages.main_texts(range(len(domains))), strict=True):
        yield _example(domain, main.text, str(folder))


def _table(path: Path) -> Iterator[Example]:
    for row in read_table(path, TEXT_COLUMNS, ("text", "domain")):
        if row["text"]:
            text = f"{row['title']}\n{row['text']}"
            yield _example(row["domain"], text, f"{path}, line {row.line}")


def _json_lines(path: Path) -> Iterator[Example]:
    for number, line in _gzip_lines(path) if path.suffix.lower() == ".gz" else read_list(path):
        where = f"{path}, line {number}"
        try:
            row = {key.lower(): v for key, v in msgspec.json.decode(line, type=dict).items()}
        except (msgspec.DecodeError, RecursionError) as error:
            raise SourceError(f"{where} is not a JSON object: {error}") from error
        text, domain, title = (
            next((row[key] for key in (name, *others) if key in row), None)
            for name, others in TEXT_COLUMNS.items()
        )
        if isinstance(domain, list) and domain:
            domain = domain[0]
        if not isinstance(text, str) or not isinstance(domain, str | int):
            raise SourceError(f'{where} needs a "text" and a "domain".')
        yield _example(str(domain), f"{title or ''}\n{text}", where)


def _gzip_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        with gzip.open(path, "rt", encoding="utf-8-sig") as file:
            lines = enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1)
            yield from ((number, line) for number, line in lines if line.strip())
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise SourceError(f"Cannot read {path}: {error}") from error


def _keyword_entries(file: Path) -> Iterator[tuple[str, str]]:
    if file.suffix.lower() in TABLES:
        for row in read_table(file, KEYWORD_COLUMNS, ("keyword", "domain")):
            yield row["domain"], row["keyword"]
    elif file.suffix.lower() == ".toml":
        try:
            lists = msgspec.convert(
                tomllib.loads("\n".join(line for _, line in read_list(file))),
                dict[str, str | list[str] | dict[str, str | list[str]]],
            )
        except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
            raise SourceError(f'{file} is not a list of `domain = ["keyword"]`: {error}') from error
        for domain, value in lists.items():
            for part in value.values() if isinstance(value, dict) else [value]:
                yield from ((domain, w) for w in (part.split() if isinstance(part, str) else part))
    else:
        yield from ((file.stem, line) for _, line in read_list(file))
