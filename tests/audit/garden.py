"""A garden shop with one fault of each kind, and beside each a page that only looks like one."""

from random import Random

from club import alternates, canonical
from sitegrove_loaders.records import Cause, Listed, Miss, Redirect, State
from sketch import BASE, capture_of

_NOUNS = """spade hedge compost trellis seedling orchard meadow pond gravel lantern bench bucket
ladder fence border harvest frost shade blossom root basket cellar window gate barrow"""
_VERBS = "needs shelters improves follows replaces protects covers borders supports hides"
NOINDEX = '<meta name="robots" content="noindex">'
TOOLS = [f"/tools/item-{letter}" for letter in "abcdefghijkl"]


def prose(seed, sentences=12, nouns=_NOUNS):
    """English that no other seed gives."""
    pick, nouns = Random(seed).choice, nouns.split()
    return " ".join(
        f"The {pick(nouns)} {pick(_VERBS.split())} the {pick(nouns)} when the {pick(nouns)} is "
        f"near the {pick(nouns)}."
        for _ in range(sentences)
    )


def trail(*steps):
    crumbs = ", ".join(
        f'{{"@type": "ListItem", "position": {n}, "name": "{name}", "item": "{BASE}{path}"}}'
        for n, (name, path) in enumerate((("Home", "/"), *steps), 1)
    )
    return (
        '<script type="application/ld+json">{"@context": "https://schema.org", '
        f'"@type": "BreadcrumbList", "itemListElement": [{crumbs}]}}</script>'
    )


def page(title, text=None, items=(), *, head="", more="", description=None, h1=None):
    """`items` are paths, and `text` is by default the title's own prose."""
    text = prose(title) if text is None else text
    description = f"All about {title}" if description is None else description
    heading = title if h1 is None else h1
    listed = "".join(f'<li><a href="{path}">See {path.split("/")[-1]}</a></li>' for path in items)
    return (
        f'<html lang="en"><head><title>{title}</title>{head}'
        f'<meta name="description" content="{description}"></head><body>'
        '<nav><a href="/">Home</a> <a href="/tools/">Tools</a> <a href="/seeds/">Seeds</a></nav>'
        f"<main>{f'<h1>{heading}</h1>' * bool(heading)}<p>{text}</p>"
        f'<ul class="items">{listed}</ul>{more}</main>'
        '<footer><a href="/careers">Careers</a></footer></body></html>'
    )


def garden(taken_at="2024-05-01T10:00:00Z", mended=False):
    in_tools, rake, hose = trail(("Tools", "/tools/")), prose("rake", 30), prose("hose")
    gone = "" if mended else '<p>Read <a href="/gone">the catalogue</a> before you order.</p>'
    links = ["/hop1", "/hop2", "/members", "/soft", "/loop", "/seeds/", "/step1"]
    shared = in_tools + '<meta property="og:description" content="Call us">'
    pages = {
        **{path: page(f"Tool {path[-1]}", head=shared, description="") for path in TOOLS},
        "/tools/": page("Tools", "", TOOLS),
        "/seeds/": page("Seeds", "There are no products in this category."),
        "/rake": page("Rake", rake, more=gone),
        "/rake-again": page("Our rake", f"{rake} It is now also sold in green."),
        "/hose": page("Hose", hose),
        "/hose-print": page("Hose", hose, head=canonical("/hose")),
        "/hose-hidden": page("Hose to hide", hose, head=NOINDEX),
        "/offer-1": page("Offer", prose(1), description="First"),
        "/offer-2": page("Offer", prose(2), description="Second"),
        "/to-home": page("Sheds", head=canonical("/rake")),
        "/to-gone": page("Pots", head=canonical("/gone")),
        "/to-itself": page("Cans", head=canonical("/to-itself")),
        "/uk": page("Britain", head=alternates(**{"en-uk": "/uk"})),
        "/one-way": page("One way", head=alternates(en="/one-way", **{"en-ie": "/hose"})),
        "/us": page("America", head=alternates(**{"en-US": "/us", "en-GB": "/gb"})),
        "/gb": page("England", head=alternates(**{"en-US": "/us", "en-GB": "/gb"})),
        "/not-german": page("Not German", head=alternates(de="/not-german")),
        "/bad-trail": page("Gloves", head=trail(("Clothes", "/gone"))),
        "/short": page("Twine", "A ball of green twine for tying tomatoes to their canes."),
        "/headless": page("Shears", h1=""),
        "/untitled": page("", prose("untitled"), h1="Sieve"),
        "/same-1": page("Bulbs", description="Buy now", h1="Our shop"),
        "/same-2": page("Tubers", description="Buy now", h1="Our shop"),
    }
    pages["/"] = page("Garden", "", [*(p for p in pages if p not in TOOLS), *links])
    for n in (1, 2, 3, 4):
        onward = f'<p>{prose(n + 10, 2)} Go on with <a href="/step{n + 1}">the next step</a>.</p>'
        pages[f"/step{n}"] = page(f"Step {n}", head=in_tools, more=onward * (n < 4))
    pages["/lost"], pages["/lost-on-purpose"] = page("Lost"), page("Thanks", head=NOINDEX)
    records = [
        Miss(f"{BASE}/gone", State.FAILED, "HTTP 404", 404),
        Miss(f"{BASE}/careers", State.FAILED, "HTTP 410", 410),
        Miss(f"{BASE}/unlinked", State.FAILED, "HTTP 404", 404),
        Miss(f"{BASE}/soft", State.FAILED, "not found", 200, Cause.NOT_FOUND),
        Miss(f"{BASE}/members", State.FAILED, "HTTP 403", 403),
        Redirect(f"{BASE}/hop1", f"{BASE}/hop2", 301),
        Redirect(f"{BASE}/hop2", f"{BASE}/rake", 301),
        Redirect(f"{BASE}/unlinked-hop", f"{BASE}/hop1", 301),
        Redirect(f"{BASE}/loop", f"{BASE}/loop", 302),
        *(Listed(BASE + path) for path in ("/", "/hose", "/hose-print", "/hose-hidden", "/hop2")),
    ]
    return capture_of(pages, *records, taken_at=taken_at)


# The roles and parents are set here, so that the answers do not move with the learned models.
CORRECTIONS = """
parent /* /
parent /tools/item-* /tools/
parent /headless /tools/
role /* content
role / center
role /tools/ center
"""
