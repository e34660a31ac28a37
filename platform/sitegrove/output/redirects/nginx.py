"""Redirects for nginx, as maps: a request costs the same however many there are.

nginx looks a map up once for each request, so a site's own internal redirects cannot loop.
"""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterator

from sitegrove.output.redirects.rules import SIGNATURE, TRACKING, HostRules, Rule, pattern

_HEAD = """{signature}
# Include this file in the http block, before any other map, and add to {host}'s server block:
#
#     if (${name}) {{ return 301 ${name}; }}
#
"""
_SIZES = """# These two lines may stand only once in a configuration.
map_hash_bucket_size {bucket};
map_hash_max_size {size};
"""
_QUERY = """
map $args ${name}_query {{
    default $args;
    "~^(|.*?)(?:^|&){tracking}" $1;
}}
"""
_CONTROLS = re.compile(rb"[\x00-\x1f\x7f]")
_ENTRY = 16  # bytes that a key takes in a bucket, beside its own


def nginx_lines(site: HostRules) -> Iterator[bytes]:
    # Each host's variables have their own names. Longer ones would not fit nginx's own table.
    name = "sitegrove_to" if site.is_main else f"sitegrove_{zlib.crc32(site.host.encode()):x}"
    yield _HEAD.format(signature=SIGNATURE, host=site.host, name=name).encode()
    if site.is_main:
        yield _SIZES.format_map(_sizes([_ENTRY + len(_key(rule)) for rule in site.rules])).encode()
    yield _QUERY.format(name=name, tracking=TRACKING).encode()

    # Plain keys match in any letter case, which could catch a new page or another old one.
    addresses = {*map(_key, site.rules), *(request.path for request in site.live)}
    addresses.update(request.path + f"?{request.query}".encode() for request in site.live)
    alike = Counter(address.lower() for address in addresses)

    def entries(has_query: bool) -> Iterator[bytes]:
        for rule in site.rules:
            if (rule.query is not None) == has_query:
                key = _key(rule)
                if alike[key.lower()] > 1 or _CONTROLS.search(key):
                    key = rf"~^{pattern(key)}\z".encode()
                else:
                    key = key.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
                value = rule.target + "$is_args$args" * rule.passes_query
                yield b'    "%b" "%b";\n' % (key, value.encode())

    found = f"{name}_any" if site.new_host else name
    yield f"\nmap $uri ${name}_path {{\n".encode()
    yield from entries(has_query=False)
    yield f'}}\n\nmap "$uri?${name}_query" ${found} {{\n    default ${name}_path;\n'.encode()
    yield from entries(has_query=True)
    yield b"}\n"
    if site.new_host:
        own = f'"~*^{pattern(site.new_host.encode())}\\z" "";'
        yield f"\nmap $http_host ${name} {{\n    default ${found};\n    {own}\n}}\n".encode()


def _key(rule: Rule) -> bytes:
    return rule.path if rule.query is None else rule.path + f"?{rule.query}".encode()


def _sizes(entries: list[int]) -> dict[str, int]:
    """Room for the longest key, and for several usual ones in a bucket."""
    bucket = max(128, 2 * max(entries, default=0), 8 * sum(entries) // max(1, len(entries)))
    return {"bucket": 1 << bucket.bit_length(), "size": max(2048, 4 * len(entries))}
