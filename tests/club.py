"""A club's site with one of each fault, as it was and as it is, for answers known in advance."""

from html import escape

from sitegrove_loaders.records import Listed, Miss, Redirect, State
from sketch import BASE

SPORT = (
    "The football team won the league match after the striker scored two goals, and the coach "
    "praised the players, the goalkeeper and the fans before the championship cup tournament"
)
MEDICINE = (
    "Doctors at the hospital treat patients who have the disease with drugs and surgery, and the "
    "clinical diagnosis of an infection rests on symptoms, blood tests and medical therapy"
)
MENU = '<nav><a href="/">Home</a> <a href="/sport/">Sport</a> <a href="/health/">Health</a></nav>'
FOOTER = '<footer><a href="/legal">Legal</a> <a href="/jobs">Jobs</a></footer>'
SPORT_TRAIL = (("Home", "/"), ("Sport", "/sport/"))
HEALTH_TRAIL = (("Home", "/"), ("Health", "/health/"))

# The tree and the roles are set here, so that the answers do not move with the learned models.
CORRECTIONS = """
role /* content
role / center
role /sport/ center
role /health/ center
role /legal reference
role /links index
role /shop/ center
parent /sport/* /sport/
parent /health/* /health/
parent /sport/ /
parent /health/ /
parent /legal /
parent /links /
parent /shop/ /
parent /archive/* /
parent /archive/report /sport/
name / Club
name /sport/ Sport
name /health/ Health
name /shop/ Shop
"""


def page(title, text="", links=(), trail=(), head="", menu=MENU):
    """`links` are (href, anchor) or (href, anchor, rel), and `trail` is of (name, href)."""
    crumbs = ", ".join(
        f'{{"@type": "ListItem", "position": {n}, "name": "{name}", "item": "{BASE}{href}"}}'
        for n, (name, href) in enumerate(trail, 1)
    )
    if trail:
        head += (
            '<script type="application/ld+json">{"@context": "https://schema.org", '
            f'"@type": "BreadcrumbList", "itemListElement": [{crumbs}]}}</script>'
        )
    anchors = " and ".join(
        f'<a href="{href}" rel="{"".join(rel)}">{anchor}</a>' for href, anchor, *rel in links
    )
    # The title is in every line, or the lines would be taken for the site's template.
    body = "".join(f"<p>{escape(title)} {n}: {text}.</p>" for n in range(3 if text else 0))
    return (
        f'<html lang="en"><head><title>{escape(title)}</title>{head}</head><body>{menu}'
        f"<main>{body}<p>{anchors}</p></main>{FOOTER}</body></html>"
    )


def alternates(**paths):
    return "".join(f'<link rel="alternate" hreflang="{t}" href="{p}">' for t, p in paths.items())


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


def current_pages():
    sport = [("/sport/cup", "The cup"), ("/sport/derby", "more"), ("/sport/flu", "Flu")]
    health = [("/health/heart", "Heart"), ("/health/lungs", "Lungs")]
    health += [("/health/skin", "Skin", "nofollow"), ("/health/private", "Private")]
    return {
        "/": page("Club", "", [("/links", "Links"), ("/shop/", "Shop"), ("/old", "Old")]),
        "/legal": page("Legal", "Terms apply", head='<meta name="robots" content="noindex">'),
        "/links": page(
            "Links", "", [("/archive/report", "Report"), ("http://friend.test/a", "Friend")]
        ),
        "/shop/": page("Shop", "Scarves and mugs", [("/loop", "Offers")], menu=""),
        "/sport/": page("Sport", SPORT, sport, SPORT_TRAIL[:1]),
        "/sport/cup": page(
            "Cup",
            SPORT,
            [("/sport/final", "The final"), ("/health/heart", "hearts"), ("/gone", "Tickets")],
            SPORT_TRAIL,
            alternates(en="/sport/cup", fr="/sport/derby"),
        ),
        "/sport/derby": page("Derby", SPORT, trail=SPORT_TRAIL, head=canonical("/gone")),
        "/sport/final": page("Final", SPORT, [("/sport/replay", "")], SPORT_TRAIL),
        "/sport/replay": page("Replay", SPORT, trail=SPORT_TRAIL, menu=""),
        "/sport/flu": page("Flu", MEDICINE, trail=HEALTH_TRAIL),
        "/health/": page("Health", MEDICINE, health, HEALTH_TRAIL[:1]),
        "/health/heart": page("Heart", MEDICINE, trail=(*HEALTH_TRAIL, ("Organs", "/gone"))),
        "/health/lungs": page("Lungs", MEDICINE, trail=HEALTH_TRAIL),
        "/health/skin": page("Skin", MEDICINE, trail=(*SPORT_TRAIL, HEALTH_TRAIL[1])),
        "/health/lungs-print": page(
            "Lungs", MEDICINE, trail=HEALTH_TRAIL, head=canonical("/health/lungs")
        ),
        "/archive/report": page("Report", SPORT, trail=SPORT_TRAIL),
        "/archive/lost": page("=Lost <b>", "Nobody comes here", [("/archive/island", "Island")]),
        "/archive/island": page("Island", "Far from all"),
    }


def earlier_pages():
    pages = current_pages()
    pages["/sport/old-final"] = pages.pop("/sport/final")
    pages["/health/old-skin"] = pages.pop("/health/skin").replace("therapy", "care")
    pages["/older"] = page("Older", "It became the derby")
    pages["/archive/closed"] = page("Closed", "This has no successor")
    pages["/legal"] = pages["/legal"].replace("Terms", "No terms")
    return pages


def other_records():
    listed = {*current_pages(), "/old", "/unfetched"} - {"/shop/", "/sport/derby"}
    return [
        Miss(f"{BASE}/jobs", State.FAILED, "Server Error", 500),
        Miss(f"{BASE}/gone", State.FAILED, "Not Found", 404),
        Miss(f"{BASE}/health/private", State.BLOCKED, "robots.txt"),
        Redirect(f"{BASE}/old", f"{BASE}/older", 301),
        Redirect(f"{BASE}/older", f"{BASE}/sport/derby", 302),
        Redirect(f"{BASE}/loop", f"{BASE}/loop2", 301),
        Redirect(f"{BASE}/loop2", f"{BASE}/loop", 301),
        *(Listed(BASE + path) for path in listed),
    ]
