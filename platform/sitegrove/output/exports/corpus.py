"""The rows of JSON Lines and Parquet: pages or chunks, with their text and where it came from."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from operator import itemgetter

from sitegrove.output.chunks import cut
from sitegrove.output.exports.part import Export, Part
from sitegrove.output.exports.rows import (
    PAGE_COLUMNS,
    TABLE_NAMES,
    Row,
    Table,
    document_table,
    page_rows,
)
from sitegrove.output.markdown import Block, markdown, read_blocks
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.urls import twin_key

_SHARED_COLUMNS = {
    "site": str,
    "content_hash": str,
    "language": str,
    "captured_at": str,
    "text": str,
    "markdown": str,
    "headline": str,
    "published": str,
    "modified": str,
    "source": str,
    "source_file": str,
    "source_offset": int,
}
_PAGE_COLUMNS = {"id": str, **PAGE_COLUMNS, **_SHARED_COLUMNS}
_CHUNK_COLUMNS = {
    "id": str,
    "page_id": str,
    "position": int,
    "heading_path": list,
    **{name: PAGE_COLUMNS[name] for name in ("url", "title", "section_path", "role", "domain")},
    **_SHARED_COLUMNS,
}


def corpus_table(export: Export) -> Table:
    """With real lists, and ids that stay the same from crawl to crawl."""
    if export.documents:
        table = document_table(export.part)
    elif export.chunk_size:
        table = Table(_CHUNK_COLUMNS, _chunks(export.part, export.chunk_size))
    else:
        rows = (row | {"markdown": markdown(blocks)} for row, blocks in _pages(export.part))
        table = Table(_PAGE_COLUMNS, rows)
    columns = {TABLE_NAMES.get(name, name): kind for name, kind in table.columns.items()}
    values = itemgetter(*table.columns)
    return Table(columns, (dict(zip(columns, values(row), strict=True)) for row in table.rows))


def _pages(part: Part) -> Iterator[tuple[Row, list[Block]]]:
    capture = part.snapshot.capture
    keys = _keys(capture)
    for number, row in zip(part.pages, page_rows(part), strict=True):
        page, text = capture.pages[number], capture.texts[number]
        row.update(
            id=_hash(keys[number]),
            site=part.snapshot.site,
            content_hash=page.content_hash or None,
            language=page.language or None,
            captured_at=page.captured_at or capture.origin.taken_at,
            text=text,
            headline=page.headline or None,
            published=page.published or None,
            modified=page.modified or None,
            source=capture.origin.kind,
            source_file=page.saved.file or None,
            source_offset=None if page.saved.offset < 0 else page.saved.offset,
        )
        yield row, read_blocks(text, page.shapes)


def _chunks(part: Part, size: int) -> Iterator[Row]:
    for page, blocks in _pages(part):
        for position, chunk in enumerate(cut(blocks, size)):
            written = markdown(chunk.blocks)
            yield page | {
                "id": _hash("\n".join([page["id"], *chunk.headings, str(chunk.number)])),
                "page_id": page["id"],
                "position": position,
                "heading_path": chunk.headings,
                "content_hash": _hash(written),
                "text": "\n".join(line for block in chunk.blocks for line in block.lines),
                "markdown": written,
            }


def _keys(capture: Capture) -> list[str]:
    """A key outlasts a move to https. Of two pages `/a` and `/a/`, the second goes by its URL."""
    keys: dict[str, None] = {}
    for page in capture.pages:
        key = twin_key(page.url)
        keys[page.url if key in keys else key] = None
    return list(keys)


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
