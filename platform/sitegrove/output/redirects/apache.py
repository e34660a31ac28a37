"""Redirects for Apache's mod_rewrite, in a virtual host or in the top folder's .htaccess."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sitegrove.output.redirects.rules import SIGNATURE, TRACKING, HostRules, Rule, pattern

_HEAD = """{signature}
# For {host}: include this file in its virtual host, or put these lines first in the .htaccess
# of its top folder. They need mod_rewrite.
RewriteEngine On

# Only what a visitor asked for is redirected, and not what the server made of it.
RewriteCond %{{ENV:REDIRECT_STATUS}} . [OR]
"""
_ESCAPE = re.compile(r"\\x25[0-9A-F]{2}")


def apache_lines(site: HostRules) -> Iterator[bytes]:
    head = _HEAD.format(signature=SIGNATURE, host=site.host)
    if site.new_host:
        head += f"RewriteCond %{{HTTP_HOST}} ^{pattern(site.new_host.encode())}$ [NC,OR]\n"
    head += f"RewriteCond %{{IS_SUBREQ}} =true\nRewriteRule ^ - [S={len(site.rules)}]\n\n"
    yield head.encode()
    yield from (_rule(rule).encode() for rule in site.rules)


def _rule(rule: Rule) -> str:
    """In a .htaccess file, paths lack their first slash."""
    condition = (
        "" if rule.query is None else f"RewriteCond %{{QUERY_STRING}} {_query(rule.query)}\n"
    )
    target = rule.target.replace("%", r"\%")
    flags = "R=301,L,NE" + ",QSD" * (not rule.passes_query)
    return f"{condition}RewriteRule ^/?{pattern(rule.path[1:])}$ {target} [{flags}]\n"


def _query(query: str) -> str:
    """Clients write the digits of an escape in either case."""
    exact = _ESCAPE.sub(lambda escape: f"(?i:{escape[0]})", pattern(query.encode()))
    return f"^{exact}(?:$|{'&' * bool(query)}{TRACKING})"
