"""Which machines a site's pages may send us to."""

from __future__ import annotations

import ipaddress
import socket
from functools import cached_property
from urllib.parse import urlsplit


class OutOfReach(OSError):
    """A page leads to a private address, which nothing on the web has a right to."""


class Reach:
    """Public addresses, and private ones too if the site itself is on one."""

    def __init__(self, site_url: str) -> None:
        self._site_url = site_url

    def check_host(self, url: str) -> None:
        for address in _addresses_of(url):
            self.check_address(address)

    def check_address(self, text: str) -> None:
        address = _parse(text)
        # Cloud machines hand out their keys at a link-local address.
        if address.is_link_local or not (address.is_global or self._site_is_private):
            raise OutOfReach

    @cached_property
    def _site_is_private(self) -> bool:
        addresses = _addresses_of(self._site_url)
        return bool(addresses) and not any(_parse(text).is_global for text in addresses)


def _parse(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    address = ipaddress.ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


def _addresses_of(url: str) -> list[str]:
    try:
        found = socket.getaddrinfo(urlsplit(url).hostname, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):  # a proxy may yet know the name
        return []
    return [str(address[0]) for *_, address in found]
