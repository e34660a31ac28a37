"""The page tree: pages and directories by URL path (docs/method.md#links)."""

from __future__ import annotations

import numpy as np

from sitegrove.results.structure import Directory, PageTree
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.urls import folder_of, without_index_file, without_page_suffix


def build_page_tree(capture: Capture) -> PageTree:
    """A directory's page is its index page, else `dir.html` beside it; the top's is the root."""
    top = capture.origin.scope.prefix
    scheme = top.partition("://")[0]
    urls = [f"{scheme}://{page.url.partition('://')[2]}" for page in capture.pages]
    above: dict[str, str | None] = {top: None}
    for url in urls:
        folder = folder_of(url)
        while folder not in above:
            # The top folder of a subdomain hangs from the site's.
            outer = folder_of(folder[:-1]) if folder.count("/") > 3 else top
            above[folder], folder = outer, outer
    folders = sorted(above, key=lambda folder: (folder != top, folder))
    number = {folder: n for n, folder in enumerate(folders)}

    page_of = {top: capture.root}
    for page, url in enumerate(urls):
        page_of.setdefault(without_index_file(url), page)
    for page, url in enumerate(urls):
        page_of.setdefault(f"{without_page_suffix(url)}/", page)

    directories: list[Directory] = []
    nearest: list[int] = []  # the page of each directory, or of the nearest one above
    for folder in folders:
        outer_number = number.get(above[folder] or "", -1)
        directories.append(Directory(folder, outer_number, page_of.get(folder, -1)))
        nearest.append(page_of[folder] if folder in page_of else nearest[outer_number])

    directory = np.array([number[folder_of(url)] for url in urls], dtype=np.int32)
    parent = np.array(nearest, dtype=np.int32)[directory]
    for page in np.flatnonzero(parent == np.arange(len(urls))).tolist():
        parent[page] = nearest[directories[directory[page]].parent]
    parent[capture.root] = -1
    return PageTree(tuple(directories), directory, parent)
