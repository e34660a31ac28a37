"""The table of columns: every property and relationship of a snapshot, but the links.

It drives writing, reading and comparing, and a test holds docs/graph.md to it. A field of the
capture or the analysis that has no line here is kept in private nodes.
"""

from __future__ import annotations

from dataclasses import astuple
from functools import partial

from sitegrove.analysis.trees import subtree_sizes
from sitegrove.results import Snapshot
from sitegrove.results.topics import Overruled
from sitegrove.store import derived, forms
from sitegrove.store.columns import (
    IF_ANY,
    IF_KNOWN,
    IF_SET,
    PAGE_URL,
    VECTOR,
    Arrow,
    Arrows,
    Derived,
    Field,
    Table,
    unless,
)
from sitegrove.store.keys import Block

# Facts are written once. In their lines, a snapshot has no analysis and all of its pages.

SNAPSHOT_FACTS = Table(
    None,
    [
        Field("root", "capture.origin.root"),
        Field("scope", "capture.origin.scope.prefix"),
        Field("source", "capture.origin.kind"),
        Field("location", "capture.origin.location"),
        Field("taken_at", "capture.origin.taken_at"),
        Field("partial", "capture.origin.partial"),
        Field("blocked", "capture.origin.blocked"),
        Field("robots_ignored", "capture.origin.robots_ignored"),
        Field("reading", "capture.reading"),
    ],
)
PAGE_FACTS = Table(
    Block.PAGE,
    [
        Field("url", "capture.pages.url"),
        Field("title", "capture.pages.head.title"),
        Field("titled", "capture.pages.head.titled"),
        Field("h1", "capture.pages.head.h1"),
        Field("description", "capture.pages.head.description", IF_SET),
        Field("described", "capture.pages.head.described", unless(True)),
        Field("headline", "capture.pages.headline", IF_SET),
        Field("published", "capture.pages.published", IF_SET),
        Field("modified", "capture.pages.modified", IF_SET),
        Field("language", "capture.pages.language", IF_SET),
        Field("words", "capture.pages.words"),
        Field("shown_words", "capture.pages.shown_words"),
        Field("content_hash", "capture.pages.content_hash", IF_SET),
        Field("body_hash", "capture.pages.body_hash", unless(0)),
        Field("captured_at", "capture.pages.captured_at", IF_SET),
        Field("aliases", "capture.pages.aliases", IF_ANY),
        Field("in_sitemap", "capture.pages.in_sitemap"),
        Field("noindex", "capture.pages.head.noindex"),
        Field("unindexable", "capture.pages.unindexable", IF_SET),
        Derived("indexable", lambda s: [page.indexable for page in s.capture.pages]),
        Field(("canonical", "_canonical"), "capture.pages.head.canonical", forms.CANONICAL),
        Field(
            ("hreflangs", "hreflang_urls", "_hreflang_urls"),
            "capture.pages.head.alternates",
            forms.ALTERNATES,
        ),
        Derived("hreflang_languages", derived.hreflang_languages, IF_ANY),
        Derived("link_counts", derived.link_counts),
    ],
    [
        Arrows("LINKS_VIA", Block.RESOURCE, derived.links_via, ("template",)),
        Arrows("LINKS_TO_COPY", Block.RESOURCE, derived.copy_links, ("count",)),
    ],
)
RESOURCES = Table(
    Block.RESOURCE,
    [
        Field("url", "capture.resources.url"),
        Field("state", "capture.resources.state"),
        Field("reason", "capture.resources.reason"),
        Field("status", "capture.resources.status"),
        Field("cause", "capture.resources.cause", IF_SET),
        Field("in_sitemap", "capture.resources.in_sitemap"),
        Field("canonical", "capture.resources.canonical"),
        Derived("broken", lambda s: [resource.broken for resource in s.capture.resources]),
        Derived("unjudged", lambda s: [resource.unjudged for resource in s.capture.resources]),
        Derived("indexable", lambda s: [resource.indexable for resource in s.capture.resources]),
    ],
    [Arrow("COPY_OF", Block.PAGE, "capture.resources.copy_of")],
)
HOSTS = Table(Block.HOST, [Derived("name", lambda s: derived.hosts(s.capture))])

# Results are patched. In their lines, a snapshot lacks the pages that corrections leave out.

SNAPSHOT_RESULTS = Table(
    None,
    [
        Derived("pages", lambda s: [len(s.capture.pages)]),
        Derived("omitted", lambda s: [len(s.analysis.omitted)], unless(0)),
        Field("verdict", "analysis.subjects.verdict.kind"),
        Field("domain", "analysis.subjects.verdict.domain"),
        Field("ratio", "analysis.subjects.verdict.ratio"),
        Field("coverage", "analysis.subjects.verdict.coverage"),
        Field("domains", "analysis.subjects.domains"),
        Derived("scores", lambda s: [s.analysis.subjects.accumulated[s.capture.root].tolist()]),
        Field("model", "analysis.subjects.model"),
        Field("settings", "analysis.settings", forms.JSON),
        *(Derived(name, partial(derived.setting, name)) for name in derived.NUMERIC_SETTINGS),
    ],
)
PAGE_RESULTS = Table(
    Block.PAGE,
    [
        Field("role", "analysis.roles"),
        Field("name", "analysis.tree.names", IF_SET),
        Field("tags", "analysis.tags"),
        Field("tree_depth", "analysis.metrics.tree_depth"),
        Derived("children", derived.children),
        Derived("subtree_pages", lambda s: subtree_sizes(s.analysis.tree.parent)),
        Field("unlinked", "analysis.tree.unlinked"),
        Field("first_page", "analysis.first_page", forms.FIRST_PAGE),
        Field("folder_parent", "analysis.page_tree.parent", PAGE_URL),
        Derived("trail_parent", Snapshot.trail_parents, PAGE_URL),
        Field(
            ("trail_names", "trail_urls", "trail_source", "trail_score", "_trail"),
            "analysis.trails",
            forms.TRAIL,
        ),
        Derived("trail_topics", derived.trail_topics),
        Field("click_depth", "analysis.metrics.click_depth", unless(-1)),
        Field("content_depth", "analysis.metrics.content_depth", unless(-1)),
        Field("pagerank", "analysis.metrics.pagerank"),
        Field("content_pagerank", "analysis.metrics.content_pagerank"),
        Field("scores", "analysis.subjects.merged", VECTOR),
        Derived("domain", lambda s: derived.top_domains(s, s.analysis.subjects.merged)),
        Derived("score", lambda s: derived.top_scores(s.analysis.subjects.merged)),
        Field("own_scores", "analysis.subjects.own", VECTOR),
        Derived("own_domain", lambda s: derived.top_domains(s, s.analysis.subjects.own)),
        Field("clear", "analysis.subjects.clear"),
        Derived("start_scores", derived.start_scores, VECTOR),
        Field("held", "analysis.subjects.held"),
        Field("weight", "analysis.subjects.weight"),
        Derived("subtree_scores", derived.subtree_scores, VECTOR),
        Derived("subsite", derived.page_subsites, PAGE_URL),
        Field("listing", "analysis.symptoms.listing"),
        Field("empty", "analysis.symptoms.empty"),
        Field("same_text", "analysis.symptoms.same_text", PAGE_URL),
        Field("canonical_overlap", "analysis.symptoms.canonical_overlap", IF_KNOWN),
        Derived("_labels", derived.page_labels),
    ],
    [
        Arrow(
            "CHILD_OF",
            Block.PAGE,
            "analysis.tree.parent",
            (
                Field("evidence", "analysis.tree.evidence", forms.CODES),
                Field("confidence", "analysis.tree.confidence", forms.CONFIDENCE),
                Field("runner_up", "analysis.tree.runner_up", PAGE_URL),
            ),
        ),
        Arrow("TRANSLATION_OF", Block.PAGE, "analysis.tree.translation_of"),
        Arrow("IN_SECTION", Block.SECTION, "analysis.sections.section"),
        Arrow("IN_DIRECTORY", Block.DIRECTORY, "analysis.page_tree.directory"),
        Arrows(
            "IN_TOPIC",
            Block.TOPIC,
            lambda s: [(page, topic, {}) for page, topic in s.analysis.forest.filed],
            path="analysis.forest.filed",
            take=lambda pairs: tuple(sorted({(page, topic) for page, topic, _ in pairs})),
        ),
    ],
)
SECTIONS = Table(
    Block.SECTION,
    [
        Field("title", "analysis.sections.sections.title"),
        Derived("url", derived.section_centers, PAGE_URL),
        Derived("path", derived.section_paths),
        Derived("depth", derived.section_depths),
        Field("pages", "analysis.sections.sections.pages"),
        Field("terms", "analysis.subjects.terms"),
        Field("scores", "analysis.subjects.section_scores", VECTOR),
        Derived("domain", lambda s: derived.top_domains(s, s.analysis.section_scores)),
        Derived("score", lambda s: derived.top_scores(s.analysis.section_scores)),
        Derived("verdict", derived.section_verdicts),
        Derived("named_domain", derived.named_domains),
        Derived("catch_all", derived.catch_alls),
        Derived("subsite", derived.section_subsites, PAGE_URL),
        Derived("_rank", derived.section_ranks),
        Derived("_labels", derived.section_labels),
    ],
    [
        Arrow("PART_OF", Block.SECTION, "analysis.sections.sections.parent"),
        Arrows(
            "HEADED_BY",
            Block.PAGE,
            lambda s: [(n, page, {}) for page, n in s.analysis.sections.headed_by().items()],
        ),
        Arrows("ABOUT", Block.DOMAIN, derived.section_domains, ("score",)),
        Arrows("HAS_SUBSITE", Block.SUBSITE, derived.subsite_sections),
    ],
    lambda s: [(s.capture.pages[x.page].url, *x.groups) for x in s.analysis.sections.sections],
)
DIRECTORIES = Table(
    Block.DIRECTORY,
    [
        Field("url", "analysis.page_tree.directories.url"),
        Field("page", "analysis.page_tree.directories.page", PAGE_URL),
        Derived("pages", derived.directory_sizes),
        Field("scores", "analysis.subjects.directories", VECTOR),
        Derived("domain", lambda s: derived.top_domains(s, s.analysis.subjects.directories)),
        Derived("score", lambda s: derived.top_scores(s.analysis.subjects.directories)),
    ],
    [Arrow("PART_OF", Block.DIRECTORY, "analysis.page_tree.directories.parent")],
    lambda s: [directory.url for directory in s.analysis.page_tree.directories],
)
TOPICS = Table(
    Block.TOPIC,
    [
        Field("name", "analysis.forest.topics.name"),
        Derived("id", lambda s: range(len(s.analysis.forest.topics))),
        Field("url", "analysis.forest.topics.url"),
        Field("source", "analysis.forest.topics.source"),
        Field("other_names", "analysis.forest.topics.other_names"),
        Field("support", "analysis.forest.topics.support"),
    ],
    [
        Arrow("PART_OF", Block.TOPIC, "analysis.forest.topics.parent"),
        Arrows("SHOWN_ON", Block.PAGE, derived.topic_pages),
        Arrows(
            "OVERRULED",
            Block.TOPIC,
            lambda s: [
                (lost.topic, lost.parent, {"support": int(lost.support), "reason": lost.reason})
                for lost in s.analysis.forest.overruled
            ],
            ("support", "reason"),
            "analysis.forest.overruled",
            lambda pairs: tuple(
                sorted(
                    (Overruled(a, b, x["support"], x["reason"]) for a, b, x in pairs), key=astuple
                )
            ),
        ),
    ],
    derived.topic_identities,
)
SUBSITES = Table(
    Block.SUBSITE,
    [
        Field("url", "analysis.subjects.subsites.root", PAGE_URL),
        Derived("title", derived.subsite_titles),
        Field("domain", "analysis.subjects.subsites.domain"),
        Field("second", "analysis.subjects.subsites.second"),
        Field("ratio", "analysis.subjects.subsites.ratio"),
        Field("coverage", "analysis.subjects.subsites.coverage"),
        Derived("pages", lambda s: [len(x.pages) for x in s.analysis.subjects.subsites]),
        Field("reason", "analysis.subjects.subsites.reason"),
    ],
    [
        Arrows(
            "HEADED_BY",
            Block.PAGE,
            lambda s: [(n, x.root, {}) for n, x in enumerate(s.analysis.subjects.subsites)],
        ),
        Arrows("ABOUT", Block.DOMAIN, derived.subsite_domains, ("score",)),
    ],
    lambda s: [(s.capture.pages[x.root].url, x.title) for x in s.analysis.subjects.subsites],
)
DOMAINS = Table(Block.DOMAIN, [Derived("name", derived.domains)], identities=derived.domains)

FACTS = (SNAPSHOT_FACTS, PAGE_FACTS, RESOURCES, HOSTS)
RESULTS = (SNAPSHOT_RESULTS, PAGE_RESULTS, SECTIONS, DIRECTORIES, TOPICS, SUBSITES, DOMAINS)
