"""What a snapshot cannot settle. A finding's file names what it needs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

# Without these, what is found is still true, but to find nothing proves nothing.
PARTLY_SEEN = frozenset({"answers", "outside"})
_TABLES = ("screaming-frog", "advertools")
_UNREAD_SHARE = 0.02  # of the pages; so few will hardly hold the only link to another


def lacks(held: Mapping[str, Any]) -> dict[str, str]:
    """Each need that is not met, with the reason. `held` is the row of `lookup/audited`."""
    from_tables = held["source"] in _TABLES
    no_html = "Another crawler's tables do not hold all of a page's HTML."
    too_old = "An earlier sitegrove read this site. Analyse it again."
    unread = held["unread"]
    reasons = {
        "answers": held["source"] == "mirror"
        and "A folder of files does not say what the server answers.",
        "completeness": held["partial"]
        and unread > _UNREAD_SHARE * len(held["pages"])
        and f"The site is partial. Linked addresses that were not read: {unread:,}.",
        "descriptions": from_tables and not held["descriptions"] and no_html,
        "headings": not held["headings"] and (no_html if from_tables else too_old),
        "html": from_tables and no_html,
        "links": not held["links"] and "The source has no links from the home page.",
        "outside": held["unchecked"] and "`sitegrove audit --outside-links` checks them.",
        "symptoms": not (held["symptoms"] and held["headings"]) and too_old,
    }
    return {need: reason for need, reason in reasons.items() if reason}
