"""For `--order topics`: which links promise most of a site's outline."""

from __future__ import annotations

import re

from sitegrove_loaders.records import Page

_SITE_MAP = re.compile(r"site[-_ ]?map|网站地图|站点地图|plan du site|mapa del sitio", re.I)


def promises(page: Page) -> dict[str, float]:
    """A score for each link of a page: the higher, the sooner it is fetched."""
    scores = {link.url: 2.0 if _SITE_MAP.search(link.anchor) else 0.0 for link in page.links}
    return scores | {c.url: 1.0 for t in page.head.trails for c in t.crumbs if c.url}
