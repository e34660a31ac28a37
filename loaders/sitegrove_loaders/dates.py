"""Dates as people type them and as files record them, in one form that sorts as text."""

from __future__ import annotations

import calendar
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from sitegrove_loaders.errors import SourceError

HALF_A_YEAR = 183 * 86_400  # seconds
_DAY_ZERO = datetime(1899, 12, 30)  # of a spreadsheet's count of days
_MONTHS = "january february march april may june july august september october november december"
_CLOCK = re.compile(
    r"(?:t|\s+at\s+|,?\s+)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([ap]m)?\s*"
    r"(?:z|utc|gmt|([+-]\d\d:?(?:\d\d)?))?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*")


def stamp(moment: datetime) -> str:
    """A moment as `2024-05-01T10:00:00Z`. One without a zone is taken to be in UTC."""
    utc = moment.astimezone(UTC) if moment.tzinfo else moment
    return utc.replace(microsecond=0, tzinfo=None).isoformat() + "Z"


def recorded(text: str) -> str:
    """The stamp of an ISO 8601 time in a file, or "" if it is none."""
    try:
        return stamp(datetime.fromisoformat(text.strip().replace("/", "-")))
    except (ValueError, OverflowError):
        return ""


def written(text: str) -> str:
    """The stamp of a time in a table, which a spreadsheet may have respelled. "" stays ""."""
    if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?", text):
        return stamp(_DAY_ZERO + timedelta(days=float(text.replace(",", ".")), milliseconds=500))
    return text and (recorded(text) or end_of(text))


def earlier(time: str, seconds: int) -> str:
    """The stamp some seconds before another. That of an unknown time is unknown too."""
    with suppress(ValueError, OverflowError):
        return stamp(datetime.fromisoformat(time) - timedelta(seconds=seconds))
    return ""


def span_of(since: str | None, as_of: str | None, flag: str = "--as-of") -> tuple[str, str]:
    """Two texts between which the stamps that a user asks for sort. `flag` gave `as_of`."""
    first, last = start_of(since) if since else "", end_of(as_of, flag) if as_of else "~"
    if first > last:
        raise SourceError(f"--since {since} is later than {flag} {as_of}.")
    return first, last


def start_of(typed: str) -> str:
    """The first second of the year, month, day or minute that a user names.

    >>> start_of("Feb 2024")
    '2024-02-01T00:00:00Z'
    """
    return _bound(typed, "--since", is_end=False)


def end_of(typed: str, flag: str = "--as-of") -> str:
    """The last second of the year, month, day or minute that a user names.

    >>> end_of("Feb 2024")
    '2024-02-29T23:59:59Z'
    """
    return _bound(typed, flag, is_end=True)


def _bound(typed: str, flag: str, is_end: bool) -> str:
    text = _WEEKDAY.sub("", typed.strip().lower()[:100])
    with suppress(ValueError, OverflowError):
        time, zone = [], ""
        if clock := _CLOCK.search(text):
            text, zone = text[: clock.start()], clock[5] or ""
            time = [int(part) for part in clock.groups()[:3] if part]
            if clock[4]:
                time[0] = time[0] % 12 + 12 * (clock[4] == "pm")
        year, *rest = _date_parts(text, f"{flag} {typed!r}")
        if not time or len(rest) == 2:
            month, *rest = rest + time or [12 if is_end else 1]
            unsaid = [calendar.monthrange(year, month)[1], 23, 59, 59] if is_end else [1, 0, 0, 0]
            day, hour, minute, second = rest + unsaid[len(rest) :]
            moment = datetime(year, month, day, hour, minute, second)
            return stamp(datetime.fromisoformat(moment.isoformat() + zone))
    raise SourceError(f"{flag} {typed[:60]!r} is not a date. Write it like 2024-05-31.")


def _date_parts(text: str, option: str) -> list[int]:
    """The year, then as many smaller units as are given."""
    if re.fullmatch(r"\d{4}(\d\d){0,5}", text):  # as in the Wayback Machine's addresses
        return [int(text[:4]), *(int(pair) for pair in re.findall("..", text[4:]))]
    numbers = re.findall(r"\d+", text)
    words = [w for w in re.findall("[a-z]+", text) if w not in ("st", "nd", "rd", "th", "of")]
    years = [n for n in numbers if len(n) == 4]
    small = [int(n) for n in numbers if len(n) != 4]
    months = [
        n for word in words for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(word)
    ]
    if len(years) != 1 or len(months) != len(words) or len(small) + len(words) > 2:
        raise ValueError(text)
    if not words and len(small) == 2 and numbers[0] != years[0]:
        low, high = sorted(small)
        if "." in text:  # dots are written day first everywhere
            small.reverse()
        elif high > 12 or low == high:
            small = [low, high]
        else:
            raise SourceError(
                f"{option} can be read day first or month first. Write "
                f"{years[0]}-{low:02}-{high:02} or {years[0]}-{high:02}-{low:02}."
            )
    return [int(years[0]), *months, *small]


def now() -> str:
    """Also the time of a source that records none: file times are a server's, or a checkout's."""
    return stamp(datetime.now(UTC))
