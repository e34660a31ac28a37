"""Small sites for tests, made by the real parser and capture builder."""

from html import escape

from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import Origin, ParseOptions, Response, Scope

BASE = "http://site.test"


def html(title, *hrefs, body="", head=""):
    """A page with a list of links."""
    items = "".join(f'<li><a href="{href}">{escape(href)}</a></li>' for href in hrefs)
    return (
        f"<!DOCTYPE html><html><head><title>{escape(title)}</title>{head}</head>"
        f"<body><h1>{escape(title)}</h1>{body}<ul>{items}</ul></body></html>"
    )


def page_of(markup, path="/", **options):
    body = markup.encode() if isinstance(markup, str) else markup
    return parse_page(Response(BASE + path, body, "text/html"), ParseOptions(**options))


def capture_of(pages, *records, kind="crawl", taken_at="2024-05-01T10:00:00Z"):
    """The Capture of {path: HTML}, and of any further records."""
    builder = CaptureBuilder()
    for record in (*(page_of(markup, path) for path, markup in pages.items()), *records):
        builder.add(record)
    return builder.finish(Origin(kind, f"{BASE}/", f"{BASE}/", Scope(f"{BASE}/"), taken_at))


def sketch(*lines):
    """The Capture of lines such as "/ -> /a/ /b/" and "/b/ frames /a/x"."""
    links, frames = {"/": []}, {}
    for line in lines:
        source, verb, *targets = line.split()
        for path in (source, *targets):
            if path.startswith("/"):
                links.setdefault(path, [])
        (frames.setdefault(source, []) if verb == "frames" else links[source]).extend(targets)
    insets = {
        path: "".join(f'<iframe src="{t}"></iframe>' for t in frames[path]) for path in frames
    }
    return capture_of(
        {path: html(f"Page {path}", *links[path], body=insets.get(path, "")) for path in links}
    )


def path_of(capture, number):
    """The path of a numbered address; None for -1."""
    return None if number < 0 else capture.addresses[number].removeprefix(BASE)


def parents_of(capture, parent):
    """An array of parents as {path: parent's path}."""
    return {path_of(capture, n): path_of(capture, above) for n, above in enumerate(parent)}


def write_site(folder, pages):
    """Write {path: HTML} as a mirror folder."""
    for path, markup in pages.items():
        file = folder / (path + "index.html" if path.endswith("/") else path).lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(markup, encoding="utf-8")
    return folder
