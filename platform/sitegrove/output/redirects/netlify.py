"""Redirects as a `_redirects` file, which Netlify and several other static hosts read."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import quote

from sitegrove.output.redirects.rules import SIGNATURE, HostRules

# Without `:` and `*`, which would make a placeholder of the rest.
_PLAIN = "/@!&'()+,;=~"


def netlify_lines(site: HostRules) -> Iterator[bytes]:
    yield f"{SIGNATURE}\n# For {site.host}: publish this file as /_redirects.\n".encode()
    # In a move, one project may serve both hosts, so the rules name the old one and are forced.
    starts = (f"https://{site.host}", f"http://{site.host}") if site.new_host else ("",)
    status = "301!" if site.new_host else "301"
    for rule in site.rules:
        if rule.is_implied and not rule.path.endswith(b".html"):  # a last slash is ignored there
            continue
        pairs = filter(None, (rule.query or "").split("&"))
        parameters = [quote(pair if "=" in pair else f"{pair}=", _PLAIN + "%") for pair in pairs]
        for start in starts:
            words = start + quote(rule.path, _PLAIN), *parameters, _literal(rule.target), status
            yield f"{' '.join(words)}\n".encode()


def _literal(target: str) -> str:
    start = 0 if target.startswith("/") else target.index("/", len("https://"))
    return target[:start] + target[start:].replace(":", "%3A").replace("*", "%2A")
