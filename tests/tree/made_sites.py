"""Made-up sites of kinds that the measured corpus lacks, with their true parents.

The seed picks the size and the habits: meaningful or numbered addresses, nested menus, links
back to the parent, a site map. No site has a breadcrumb. `tools/train_tree.py` also learns from
these, with other seeds than the tests use.
"""

import random
from dataclasses import dataclass, field

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


@dataclass(eq=False)
class Node:
    title: str
    path: str
    parent: "Node | None"
    body: str = ""
    children: list["Node"] = field(default_factory=list)

    @property
    def link(self):
        return self.named(self.title)

    def named(self, anchor):
        return f'<a href="{self.path}">{anchor}</a>'


def bullets(name, items):
    return f'<ul class="{name}">' + "".join(f"<li>{item}</li>" for item in items) + "</ul>"


def links(name, nodes):
    return bullets(name, [node.link for node in nodes])


class MadeSite:
    def __init__(self, seed, numbered=None):
        self.random = random.Random(seed)
        self.numbered = self.chance(0.5) if numbered is None else numbered
        self.brand = self.words(2).title()
        self.home = Node("Home", "/", None)
        self.nodes = [self.home]
        self.first_pages = {}  # of later pages, by path
        self.menu = self.side = ""
        self.numbers = iter(self.random.sample(range(10_000, 99_999), 5000))
        self.per_page = self.random.choice([6, 10, 15])
        self.pager_style = self.random.choice(["numbers", "steps", "both"])
        self.service = [self.add(self.home, t, self.text()) for t in ("About", "Contact", "Terms")]

    def chance(self, share):
        return self.random.random() < share

    def words(self, count):
        return " ".join("".join(self.random.sample(SYLLABLES, 3)) for _ in range(count))

    def some(self, nodes, most):
        return self.random.sample(nodes, min(len(nodes), most))

    def text(self, *cited):
        sentences = [f"{self.words(12)} {node.link} {self.words(9)}." for node in cited]
        return "".join(f"<p>{line}</p>" for line in [self.words(60), *sentences])

    def add(self, parent, title, body="", folder=None):
        slug = title.lower().replace(" ", "-").replace(":", "")
        path = (
            f"/p{next(self.numbers)}.html" if self.numbered else f"{folder or parent.path}{slug}/"
        )
        node = Node(title, path, parent, body)
        parent.children.append(node)
        self.nodes.append(node)
        return node

    def grow(self, parents, least, most, words=2, folder=None):
        return [
            self.add(parent, self.words(words).capitalize(), folder=folder)
            for parent in parents
            for _ in range(self.random.randint(least, most))
        ]

    def paginate(self, node, items):
        """Spread items over the node and as many later pages as they need."""
        pages = [node]
        for number in range(2, -(-len(items) // self.per_page) + 1):
            path = f"/p{next(self.numbers)}.html" if self.numbered else f"{node.path}page/{number}/"
            pages.append(Node(node.title, path, node, node.body))
            self.first_pages[path] = node.path
        self.nodes += pages[1:]
        for at, page in enumerate(pages):
            steps = []
            if self.pager_style != "steps":
                steps += [other.named(n + 1) for n, other in enumerate(pages) if other is not page]
            if self.pager_style != "numbers":
                steps += [other.named("Previous") for other in pages[:at][-1:]]
                steps += [other.named("Next") for other in pages[at + 1 : at + 2]]
            shown = "".join(items[at * self.per_page : (at + 1) * self.per_page])
            page.body += f'<div class="items">{shown}</div><p class="pager">{" ".join(steps)}</p>'

    def outline(self, name, nodes, members):
        def item(node):
            inner = [child for child in node.children if child in members]
            return node.link + (self.outline(name, inner, members) if inner else "")

        return bullets(name, map(item, nodes))

    def set_menu(self, top, lower=()):
        self.menu = self.outline("menu", top, set(lower) if self.chance(0.5) else set())
        if self.chance(0.5):
            members = set(self.nodes) if self.chance(0.5) else set(lower)
            self.service.append(self.add(self.home, "Site map", self.outline("map", top, members)))

    def pages(self):
        """{path: HTML}"""
        return {
            node.path: f"<html><head><title>{node.title} | {self.brand}</title></head><body>"
            f'<div class="top">{self.home.link}{self.menu}</div>'
            f'<div class="body"><h1>{node.title}</h1>{node.body}</div>'
            f'<div class="side">{self.side}</div>{links("foot", self.service)}</body></html>'
            for node in self.nodes
        }

    def parents(self):
        """{path: the parent's path}"""
        return {node.path: node.parent.path for node in self.nodes if node.parent}


def blog(site):
    """Posts in categories, also listed by tag, author and month and on the home page."""
    categories = site.grow([site.home], 3, 6, 1, "/category/")
    posts = site.grow(categories, 4, 25, 5, site.random.choice(["/", "/posts/"]))
    site.random.shuffle(posts)
    tags = site.grow([site.home], 8, 25, 1, "/tag/")
    authors = site.grow([site.home], 1, 4, 2, "/author/")
    months = [site.add(site.home, f"May {2000 + n}") for n in range(len(posts) // 12 + 1)]
    filed = {post: site.some(tags, site.random.randint(0, 4)) for post in posts}
    related = site.chance(0.6)
    for at, post in enumerate(posts):
        author = site.random.choice(authors)
        post.body = (
            f'<p class="by">By {author.link}</p>{site.text(*site.some(posts, at % 3))}'
            f'<p class="in">In {post.parent.link}</p>{links("tags", filed[post])}'
            + "".join(f"<p>Previous: {other.link}</p>" for other in posts[:at][-1:])
            + "".join(f"<p>Next: {other.link}</p>" for other in posts[at + 1 : at + 2])
            + links("related", site.some(post.parent.children, 3 * related))
        )
        filed[post] += [site.home, post.parent, author, months[at // 12]]
    for post in site.some(posts, site.random.choice([0, 3])):  # round-ups
        post.body += links("best", [other for other in site.some(posts, 12) if other is not post])
    for archive in (site.home, *categories, *tags, *authors, *months):
        listed = [post for post in posts if archive in filed[post]]
        site.paginate(archive, [f"<h2>{p.link}</h2><p>{site.words(25)}</p>" for p in listed])
    site.side = links("recent", posts[:5]) + links("months", months)
    site.side += links("cloud", tags) if site.chance(0.4) else ""
    site.set_menu(categories)


def forum(site):
    """Boards in groups, threads of several pages, and members who post everywhere."""
    groups = site.grow([site.home], 2, 3, folder="/forum/")
    boards = site.grow(groups, 2, 4, folder="/forum/")
    threads = site.grow(boards, 3, 20, 5, "/thread/")
    roll = site.add(site.home, "Members")
    members = site.grow([roll], 6, 20, 1)
    site.paginate(roll, [f"<div>{member.link}</div>" for member in members])
    starter = {thread: site.random.choice(members) for thread in threads}
    back = site.chance(0.7)

    def rows(nodes):
        cells = (f"<td>{b.link}</td><td class=last>{b.children[0].link}</td>" for b in nodes)
        return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"

    for group in groups:
        site.home.body += f"<h2>{group.link}</h2>{rows(group.children)}"
        group.body = rows(group.children)
    for node in (*boards, *threads) if back else ():
        node.body = f'<p class="back">{node.parent.named("Return to " + node.parent.title)}</p>'
    for board in boards:
        items = [f"<h3>{t.link}</h3><p>by {starter[t].link}</p>" for t in board.children]
        site.paginate(board, items)
    for thread in threads:
        writers = [starter[thread], *site.random.choices(members, k=site.random.choice([1, 3, 12]))]
        site.paginate(thread, [f"<div>{w.link}</div><p>{site.words(20)}</p>" for w in writers])
    for member in members:
        member.body = links("started", [t for t in threads if starter[t] is member])
    latest = site.add(site.home, "Active topics")
    site.paginate(latest, [f"<h3>{thread.link}</h3>" for thread in site.some(threads, 25)])
    site.menu = links("menu", [roll, latest])


def wiki(site):
    """Articles that cite each other, in nested categories, with talk pages and an A to Z."""
    top = site.grow([site.home], 2, 5, 1, "/wiki/category-")
    lower = site.grow(top, 0, 3, 2, "/wiki/category-")
    articles = site.grow(top + lower, 3, 12, 2, "/wiki/")
    for category in top + lower:
        inner = [child for child in category.children if child in lower]
        category.body = links("subcategories", inner)
        category.body += links("members", [c for c in category.children if c not in inner])
    for node in articles:
        cited = site.some(articles, site.random.randint(1, 6)) + site.some(node.parent.children, 2)
        node.body = site.text(*cited)
        if site.chance(0.3):
            talk = site.add(node, f"Talk: {node.title}", folder="/wiki/")
            talk.body = bullets("tabs", [node.named("Page")]) + site.text()
            node.body += bullets("tabs", [talk.named("Discussion")])
    for node in lower + articles:
        node.body += f'<div class="categories">Category: {node.parent.link}</div>'
    site.home.body = site.text(*site.some(articles, 5)) + links("portals", top)
    articles.sort(key=lambda node: node.title)
    everything = site.add(site.home, "All pages", links("all", articles))
    changes = site.add(site.home, "Recent changes", links("changes", site.some(articles, 20)))
    site.menu = links("menu", [everything, changes])


def shop(site):
    """Products on shelves in departments, also listed by brand and on sale, with reviews.

    Where products have sold out, only an archive lists them, and only their names tell the shelf.
    """
    departments = site.grow([site.home], 2, 4, 1)
    shelves = site.grow(departments, 2, 4)
    products = site.grow(shelves, 3, 18, 3, site.random.choice(["/", "/product/", None]))
    sold = site.some(products, len(products) // 2 * site.chance(0.4))
    for shelf in shelves if sold or site.chance(0.5) else ():
        kinds = site.words(2).title().split()
        for product in shelf.children:
            product.title = f"{site.random.choice(kinds)} {product.title}"
    stocked = [product for product in products if product not in sold]
    makers = site.add(site.home, "Brands")
    brands = site.grow([makers], 3, 8, 1)
    makers.body = links("brands", brands)
    brand = {product: site.random.choice(brands) for product in products}
    labelled, inclusive = site.chance(0.7) and not sold, site.chance(0.5)

    def cards(nodes):
        return [f'<div class="card"><h3>{node.link}</h3><p>9.99</p></div>' for node in nodes]

    for department in departments:
        department.body = links("shelves", department.children)
        stock = [product for product in stocked if product.parent.parent is department]
        site.paginate(department, cards(stock if inclusive else site.some(stock, 4)))
    for shelf in shelves:
        similar = list(shelf.children)
        site.paginate(shelf, cards([product for product in similar if product not in sold]))
        for product in similar:
            product.body = f'{site.text()}<p class="brand">Brand: {brand[product].link}</p>'
            product.body += f'<p class="shelf">Category: {shelf.link}</p>' * labelled
            product.body += (
                f"<section>{''.join(cards(site.some(stocked if sold else similar, 3)))}</section>"
            )
            if site.chance(0.15):
                back = f"<p>{product.named('Back to the product')}</p>"
                reviews = site.add(product, f"Reviews of {product.title}", site.text() + back)
                product.body += f'<p class="reviews">{reviews.named("Read reviews")}</p>'
    for maker in brands:
        site.paginate(maker, cards([product for product in products if brand[product] is maker]))
    sale = site.add(site.home, "Sale")
    site.paginate(sale, cards(site.some(products, 14)))
    everything = site.add(site.home, "Archive" if sold else "All products")
    unshelved = site.grow([everything], 0, 8, 3, "/product/")
    for product in unshelved:
        product.body = site.text()
    site.paginate(everything, cards((sold or products) + unshelved))
    site.paginate(site.home, cards(site.some(stocked, site.random.choice([6, 6, 500]))))
    journal = site.add(site.home, site.words(1).title())
    guides = site.grow([journal], 6, 14, 4, "/journal/")
    for guide in guides:  # these show products as the shelves do
        guide.body = site.text()
        site.paginate(guide, cards(site.some(products, 4)))
    # The journal keeps its latest guides, and the others are found among the old posts.
    old = site.add(site.home, "All posts")
    for listing, shown in ((journal, guides[:4] if site.chance(0.5) else guides), (old, guides)):
        listing.body = links("posts", shown)
    site.set_menu([*departments, makers, sale, everything, journal, old], shelves)


def news(site):
    """Channels, with or without columns, whose front pages show the latest stories."""
    channels = site.grow([site.home], 3, 6, 1)
    columns = site.grow(channels, 2, 4) if site.chance(0.6) else []
    stories = site.grow(columns or channels, 4, 16 if columns else 50, 6)
    related, back = site.chance(0.7), site.chance(0.4)
    # Where addresses tell the column, others may list a story too, or its own may no longer.
    shared, cut = (site.chance(0.5) and not site.numbered for _ in range(2))
    for story in stories:
        others = site.some(story.parent.children, 3) + site.some(stories, 1)
        story.body = f'<p class="kicker">{story.parent.link}</p>' * back + site.text()
        story.body += links("related", others) * related
    for listing in columns or channels:
        guests = site.some(stories, len(listing.children) // 2 * shared)
        shown = dict.fromkeys([*listing.children, *guests][: 5 if cut else None])
        site.paginate(listing, [links("stories", [story]) for story in shown])
    if cut:
        wire = site.add(site.home, site.words(1).title())
        site.paginate(wire, [links("stories", [story]) for story in stories])
        site.service.append(wire)
    for channel in channels:
        own = [story for story in stories if channel in (story.parent, story.parent.parent)]
        site.home.body += f"<h2>{channel.link}</h2>{links('latest', site.some(own, 4))}"
        if columns:
            channel.body = links("columns", channel.children) + links("latest", site.some(own, 8))
    site.side = links("popular", site.some(stories, 5))
    site.set_menu(channels, columns)


KINDS = {kind.__name__: kind for kind in (blog, forum, wiki, shop, news)}


def make_site(kind, seed, numbered=None):
    site = MadeSite(f"{kind}{seed}", numbered)
    KINDS[kind](site)
    return site
