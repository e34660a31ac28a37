"""What a page with little main text shows beside it.

The main text leaves out notices that several pages repeat, and now and then a page's content.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from sitegrove_loaders.capture.facts import PageFacts
from sitegrove_loaders.capture.text import count_words
from sitegrove_loaders.words.empty import says_empty

_SHORT_WORDS = 150
_SAMPLE = 60  # longer pages, which show what the template says everywhere
_TEMPLATE_SHARE = 0.2
_NOTICE_LINES = 40  # of a page's own; one with more has something to show


def read_short_pages(
    pages: Sequence[PageFacts], lines: Callable[[int], Sequence[str]]
) -> tuple[PageFacts, ...]:
    """The pages with `shown_words` and `says_empty`. `lines` gives all the text of each."""
    longer = [number for number, page in enumerate(pages) if page.words > _SHORT_WORDS]
    sample = longer[:: len(longer) // _SAMPLE + 1]
    counts = Counter(line for number in sample for line in set(lines(number)))
    least = max(2, _TEMPLATE_SHARE * len(sample))
    is_notice = lru_cache(4096)(says_empty)

    def read(number: int, page: PageFacts) -> PageFacts:
        own = [line for line in lines(number) if counts[line] < least]
        notice = len(own) <= _NOTICE_LINES and any(map(is_notice, own))
        return replace(page, shown_words=count_words("\n".join(own)), says_empty=notice)

    return tuple(
        page if page.words > _SHORT_WORDS else read(n, page) for n, page in enumerate(pages)
    )
