"""py2neo models of the graph, for reading.

    from sitegrove.ogm import Section, repository

    for section in Section.match(repository()).where(site="docs", depth=1):
        print(section.title, [page.url for page in section.members])

A model has every documented property of its label, taken from the store's table of columns.
py2neo is no longer maintained, so nothing else in sitegrove imports this module.
"""

from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

from sitegrove.api.connect import open_store
from sitegrove.store import model
from sitegrove.store.columns import Table
from sitegrove_loaders.errors import SitegroveError

try:
    import py2neo
    from py2neo.ogm import Label, Model, Property, RelatedFrom, RelatedTo, Repository
except ImportError as error:
    raise ImportError("sitegrove.ogm needs py2neo. Install the `ogm` extra.") from error

__all__ = [
    "Correction",
    "Directory",
    "Domain",
    "Host",
    "OmittedPage",
    "Page",
    "Resource",
    "Section",
    "Site",
    "Snapshot",
    "SubSite",
    "Text",
    "Topic",
    "repository",
]

_Class = TypeVar("_Class", bound=type)


def _columns(*tables: Table, also: Iterable[str] = ("snapshot",)) -> Callable[[_Class], _Class]:
    def add(to: _Class) -> _Class:
        names = {name for table in tables for line in table.properties for name in line.names}
        for name in {"site", *also, *names}:
            if not name.startswith("_") and not isinstance(vars(to).get(name), Property):
                # `Page.children` is a relationship, so the number of them is `children_property`.
                setattr(to, f"{name}_property" if name in dir(to) else name, Property(key=name))
        return to

    return add


class _Linked:
    """The nodes of one label at the ends of a relationship that leads to several labels.

    py2neo's own `RelatedTo` would show a broken address as a page.
    """

    def __init__(self, label: str, *types: str, inward: bool = False) -> None:
        self.label, self.types, self.inward = label, types, inward

    def __get__(self, owner: Any, _: type) -> Any:
        if owner is None:
            return self
        node = owner.__node__
        ties = node.graph.match((None, node) if self.inward else (node, None), self.types)
        ends = (tie.start_node if self.inward else tie.end_node for tie in ties)
        wrap = globals()[self.label].wrap
        return [wrap(end) for end in dict.fromkeys(ends) if end.has_label(self.label)]


class Site(Model):  # type: ignore[misc]
    __primarykey__ = "name"

    name = Property()
    url = Property()
    recipe = Property()
    pending = Property()
    current = RelatedTo("Snapshot", "CURRENT")
    snapshots = RelatedTo("Snapshot", "HAS")
    links_to = RelatedTo("Site", "LINKS_TO_SITE")
    linked_from = RelatedFrom("Site", "LINKS_TO_SITE")


class Correction(Model):  # type: ignore[misc]
    site = Property()
    verb = Property()
    page = Property()
    value = Property()
    line = Property()


@_columns(model.SNAPSHOT_FACTS, model.SNAPSHOT_RESULTS, also=("stored_at", "revision", "bytes"))
class Snapshot(Model):  # type: ignore[misc]
    __primarykey__ = "id"

    id = Property()


class Text(Model):  # type: ignore[misc]
    body = Property()


class _Fetched(Model):  # type: ignore[misc]
    """What a page has whether or not it is in the analysis."""

    texts = RelatedTo("Text", "HAS_TEXT")
    linked_from = RelatedFrom("Page", "LINKS_TO")
    links_to = _Linked("Page", "LINKS_TO")
    navigates_to = _Linked("Page", "NAV_TO")
    navigated_from = _Linked("Page", "NAV_TO", inward=True)
    resources = _Linked("Resource", "LINKS_TO", "NAV_TO")
    hosts = _Linked("Host", "LINKS_TO", "NAV_TO")
    copies = RelatedFrom("Resource", "COPY_OF")

    @property
    def text(self) -> str:
        return "".join(text.body for text in self.texts)

    @property
    def links(self) -> list[Any]:
        """Its LINKS_TO and NAV_TO relationships, with their kinds, anchors and counts."""
        return list(self.__node__.graph.match((self.__node__, None), ("LINKS_TO", "NAV_TO")))


@_columns(model.PAGE_FACTS, model.PAGE_RESULTS)
class Page(_Fetched):
    """A URL can be in several sites, so match by `site` and `url` together."""

    heads_subsite = Label("SubSiteRoot")
    parent = RelatedTo("Page", "CHILD_OF")
    children = RelatedFrom("Page", "CHILD_OF")
    translates = RelatedTo("Page", "TRANSLATION_OF")
    translations = RelatedFrom("Page", "TRANSLATION_OF")
    section = RelatedTo("Section", "IN_SECTION")
    directory = RelatedTo("Directory", "IN_DIRECTORY")
    topics = RelatedTo("Topic", "IN_TOPIC")


@_columns(model.PAGE_FACTS)
class OmittedPage(_Fetched):
    pass


@_columns(model.RESOURCES)
class Resource(Model):  # type: ignore[misc]
    linked_from = _Linked("Page", "LINKS_TO", "NAV_TO", "LINKS_VIA", "LINKS_TO_COPY", inward=True)
    original = RelatedTo("Page", "COPY_OF")
    redirects_to_page = _Linked("Page", "REDIRECTS_TO")
    redirects_to_resource = _Linked("Resource", "REDIRECTS_TO")


@_columns(model.HOSTS)
class Host(Model):  # type: ignore[misc]
    linked_from = _Linked("Page", "LINKS_TO", "NAV_TO", inward=True)


@_columns(model.SECTIONS)
class Section(Model):  # type: ignore[misc]
    center = RelatedTo("Page", "HEADED_BY")
    parent = RelatedTo("Section", "PART_OF")
    children = RelatedFrom("Section", "PART_OF")
    members = RelatedFrom("Page", "IN_SECTION")
    subsites = RelatedTo("SubSite", "HAS_SUBSITE")
    about = RelatedTo("Domain", "ABOUT")


@_columns(model.DIRECTORIES)
class Directory(Model):  # type: ignore[misc]
    parent = RelatedTo("Directory", "PART_OF")
    children = RelatedFrom("Directory", "PART_OF")
    members = RelatedFrom("Page", "IN_DIRECTORY")


@_columns(model.TOPICS)
class Topic(Model):  # type: ignore[misc]
    parent = RelatedTo("Topic", "PART_OF")
    children = RelatedFrom("Topic", "PART_OF")
    overruled = RelatedTo("Topic", "OVERRULED")
    members = RelatedFrom("Page", "IN_TOPIC")
    listing = RelatedTo("Page", "SHOWN_ON")


@_columns(model.SUBSITES)
class SubSite(Model):  # type: ignore[misc]
    root = RelatedTo("Page", "HEADED_BY")
    section = RelatedFrom("Section", "HAS_SUBSITE")
    about = RelatedTo("Domain", "ABOUT")


@_columns(model.DOMAINS)
class Domain(Model):  # type: ignore[misc]
    sections = _Linked("Section", "ABOUT", inward=True)
    subsites = _Linked("SubSite", "ABOUT", inward=True)


class _ReadingRepository(Repository):  # type: ignore[misc]
    def _refuse(self, *models: Any) -> NoReturn:
        raise SitegroveError("A snapshot never changes. Give `reanalyze` corrections instead.")

    save = delete = create = merge = push = _refuse


def repository() -> Any:
    """A py2neo `Repository` on the configured or the private server. It does not save."""
    with open_store() as store:
        connection = store.connection
    py2neo.NEO4J_URI = None  # it read the variable at import, and fails on neo4j:// there
    login = (connection.username, connection.password)
    return _ReadingRepository(connection.uri, name=connection.database, auth=login)
