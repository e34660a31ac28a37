"""Whether search engines may index a page, and why not."""

from __future__ import annotations

from dataclasses import replace

from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.urls import in_scope


def judge_indexing(capture: Capture) -> Capture:
    """The capture with each page's `unindexable` filled in."""
    pages = tuple(
        replace(page, unindexable=why) if (why := _why_not(capture, number, page)) else page
        for number, page in enumerate(capture.pages)
    )
    return replace(capture, pages=pages)


def _why_not(capture: Capture, number: int, page: PageFacts) -> str:
    head = page.head
    if head.noindex:
        return head.noindex_rule or "noindex"
    if head.canonical is None or head.canonical == page.url:
        return ""
    if (named := capture.find(head.canonical)) is not None:
        return "" if named == number else "canonical names another page"
    if in_scope(capture.origin.scope, head.canonical):
        return "canonical names another address"
    return "canonical names another site"
