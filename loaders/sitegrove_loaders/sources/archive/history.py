"""What an address was at the end of its captures, which may span years."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from sitegrove_loaders.dates import HALF_A_YEAR, earlier
from sitegrove_loaders.sources.archive.index import Answer

Captures = Mapping[str, list[Answer]]  # by address

_GONE = (404, 410)
_BLIP = 3600  # seconds: a page that answered so shortly before its 404 is not taken for gone
_ONE_DAY = 86_400
_STRAY_SHARE = 0.1  # of a site's pages


def best_first(answers: list[Answer], captures: Captures) -> list[Answer]:
    """The newest good capture leads. A redirect is good if it is a lasting move to a capture."""
    if len(answers) == 1:
        return answers

    def rank(answer: Answer) -> tuple[int, str, int]:
        if answer.status in (200, 203) and answer.body:
            empty = not answer.body.parts[0][2]
            worth = 3 if answer.body.cut or empty else 4
        elif answer.location and answer.location != answer.url:
            there = captures.get(answer.location, ())
            newest = max(there, key=lambda other: (other.time, other.order), default=None)
            worth = 4 if answer.status in (301, 308) and newest and newest.status == 200 else 2
        else:
            worth = int(answer.status >= 400)
        return worth, answer.time, answer.order

    outdated = max(map(_outdates, answers))
    return sorted((a for a in answers if a.time >= outdated), key=rank, reverse=True)


def _outdates(answer: Answer) -> str:
    """The time before which an answer voids its address's captures. Passing errors void none."""
    if answer.status in _GONE:
        return earlier(answer.time, _BLIP)
    if answer.location and answer.location != answer.url:  # it may lead to a login, for a while
        return earlier(answer.time, HALF_A_YEAR)
    return ""


def place_of(url: str) -> str:
    """An address without what changes when a site moves to https, or to or from `www.`."""
    return url.partition("://")[2].removeprefix("www.")


def successors(ranked: Captures) -> dict[str, str]:
    """For a page from before such a move, the address that has answered for it since."""
    newest: dict[str, Answer] = {}
    urls: dict[str, str] = {}
    for url, (best, *_) in sorted(ranked.items()):
        place = place_of(url)
        moved_on = best.location and place_of(best.location) != place
        is_telling = best.is_page or best.status in _GONE or moved_on
        if is_telling and (place not in newest or best.time >= newest[place].time):
            newest[place], urls[place] = best, url
    return {
        url: urls[place]
        for url, (best, *_) in ranked.items()
        if best.is_page
        and urls[place := place_of(url)] != url
        and best.time < earlier(newest[place].time, _ONE_DAY)
    }


def present_of(times: Sequence[str], home: str) -> str:
    """When a site was last captured, given its pages' times. A few strays do not count."""
    return max(home, sorted(times, reverse=True)[int(len(times) * _STRAY_SHARE)])
