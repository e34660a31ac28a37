"""The values and relationships that follow from a snapshot's fields, for `model.py`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields
from functools import cache

import numpy as np

from sitegrove.analysis.subjects.names import favour_named, gathers_any_subject
from sitegrove.analysis.trees import depths, subtree_sizes
from sitegrove.analysis.verdict import judge
from sitegrove.results import Snapshot
from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.subjects import SubSite, top_columns
from sitegrove.settings import Settings
from sitegrove.store.columns import Pairs, Values
from sitegrove.store.labels import ROLE_LABELS, SUBSITE_ROOT
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.urls import host_of

# Facts


def hosts(capture: Capture) -> list[str]:
    return sorted(set(map(host_of, capture.outside)))


def link_counts(site: Snapshot) -> Values:
    links = site.capture.links
    cells = links["source"].astype(np.int64) * len(Kind) + links["kind"]
    counts = np.bincount(cells, links["count"], len(site.capture.pages) * len(Kind))
    return list(counts.astype(np.int64).reshape(-1, len(Kind)).tolist())


def hreflang_languages(site: Snapshot) -> Values:
    from sitegrove_loaders.language.codes import hreflang_language

    language = cache(hreflang_language)
    return [[language(code) for code, _ in page.head.alternates] for page in site.capture.pages]


def links_via(site: Snapshot) -> Pairs:
    """Each page with the redirects that it links to, and whether only its template does."""
    rows, pages = site.capture.occurrences, len(site.capture.pages)
    rows = rows[(rows["via"] >= pages) & (rows["via"] < pages + len(site.capture.resources))]
    template: dict[tuple[int, int], bool] = {}
    for source, via, flag in rows[["source", "via", "template"]].tolist():
        template[source, via] = flag and template.get((source, via), True)
    return [(page, via - pages, {"template": flag}) for (page, via), flag in template.items()]


def copy_links(site: Snapshot) -> Pairs:
    pages = len(site.capture.pages)
    return [(s, copy - pages, {"count": n}) for s, copy, n in site.capture.copy_links.tolist()]


# Scores


def top_domains(site: Snapshot, scores: Floats) -> Values:
    names = [*site.analysis.subjects.domains, None]
    return [names[top] for top in top_columns(scores).tolist()]


def top_scores(scores: Floats) -> Values:
    tops = zip(top_columns(scores).tolist(), scores.max(axis=1, initial=0).tolist(), strict=True)
    return [None if top < 0 else score for top, score in tops]


def domains(site: Snapshot) -> list[str]:
    """Those that a section or a sub-site is about."""
    named = {*top_domains(site, site.analysis.section_scores)} - {None}
    return sorted(named | {subsite.domain for subsite in site.analysis.subjects.subsites})


# Pages


def children(site: Snapshot) -> Values:
    parent = site.analysis.tree.parent
    return list(np.bincount(parent[parent >= 0], minlength=len(parent)).tolist())


def subtree_scores(site: Snapshot) -> Values:
    rows = zip(children(site), site.analysis.subjects.accumulated, strict=True)
    return [scores.tobytes() if count else None for count, scores in rows]


def start_scores(site: Snapshot) -> Values:
    """The vector that diffusion starts from, where a correction or a name makes it another."""
    subjects, analysis = site.analysis.subjects, site.analysis
    if subjects.held is None or subjects.named is None:
        return [None] * len(subjects.own)
    named = subjects.named[analysis.sections.section]
    start = favour_named(subjects.own, named, analysis.settings.name_weight)
    start[subjects.held] = subjects.merged[subjects.held]
    rows = zip(start, (start != subjects.own).any(axis=1).tolist(), strict=True)
    return [scores.tobytes() if differs else None for scores, differs in rows]


def page_subsites(site: Snapshot) -> list[int]:
    """The root of each page's sub-site."""
    roots = np.full(len(site.capture.pages), -1)
    for subsite in site.analysis.subjects.subsites:
        roots[list(subsite.pages)] = subsite.root
    return list(roots.tolist())


def page_labels(site: Snapshot) -> Values:
    further = [ROLE_LABELS.get(role) for role in site.analysis.roles]
    labels: Values = [["Page", label] if label else None for label in further]
    for subsite in site.analysis.subjects.subsites:
        if not subsite.title:
            labels[subsite.root] = [*(labels[subsite.root] or ["Page"]), SUBSITE_ROOT]
    return labels


# Sections, directories and sub-sites


def section_centers(site: Snapshot) -> list[int]:
    return [-1 if s.groups else s.page for s in site.analysis.sections.sections]


def section_depths(site: Snapshot) -> Ints:
    return depths(np.array([s.parent for s in site.analysis.sections.sections], np.int32))


def section_ranks(site: Snapshot) -> Values:
    """They order the sections as their numbers do, but change only where a section moves."""
    analysis, size = site.analysis, len(site.capture.pages)
    sections = analysis.sections.sections
    ranks = np.full(len(sections), size * size)
    places = analysis.metrics.tree_depth.astype(np.int64) * size + np.arange(size)
    np.minimum.at(ranks, analysis.sections.section, places)
    found: Values = ranks.tolist()
    for number in range(len(sections) - 1, 0, -1):
        above = sections[number].parent
        found[above] = min(found[above], found[number])
    return found


def section_paths(site: Snapshot) -> Values:
    sections = site.analysis.sections
    return [" > ".join(sections.path(number)) for number in range(len(sections.sections))]


def section_verdicts(site: Snapshot) -> Values:
    analysis = site.analysis
    rows = analysis.section_scores
    return [judge(scores, analysis.subjects.domains, analysis.settings).kind for scores in rows]


def named_domains(site: Snapshot) -> Values:
    subjects, sections = site.analysis.subjects, site.analysis.sections.sections
    columns = [-1] * len(sections) if subjects.named is None else subjects.named.tolist()
    return [None if column < 0 else subjects.domains[column] for column in columns]


def catch_alls(site: Snapshot) -> Values:
    return [gathers_any_subject(s.title) or None for s in site.analysis.sections.sections]


def section_subsites(site: Snapshot) -> list[int]:
    """A section without a page is in a sub-site that has all its pages."""
    sections, roots = site.analysis.sections, page_subsites(site)
    found: list[set[int]] = [set() for _ in sections.sections]
    for section, root in zip(sections.section.tolist(), roots, strict=True):
        found[section].add(root)
    for number, section in reversed(list(enumerate(sections.sections))):
        if not section.groups:
            found[number] = {roots[section.page]}
        if section.parent >= 0:
            found[section.parent] |= found[number]
    return [min(each) if len(each) == 1 else -1 for each in found]


def section_labels(site: Snapshot) -> Values:
    heads = {_own_section(site, subsite) for subsite in site.analysis.subjects.subsites}
    numbers = range(len(site.analysis.sections.sections))
    return [["Section", SUBSITE_ROOT] if number in heads else None for number in numbers]


def section_domains(site: Snapshot) -> Pairs:
    scores, numbers = site.analysis.section_scores, domains(site)
    tops = enumerate(zip(top_domains(site, scores), top_scores(scores), strict=True))
    return [(n, numbers.index(name), {"score": score}) for n, (name, score) in tops if name]


def directory_sizes(site: Snapshot) -> Ints:
    """As subtrees of one tree that has the pages for its leaves."""
    tree = site.analysis.page_tree
    folders = np.array([directory.parent for directory in tree.directories], np.int32)
    with_pages = subtree_sizes(np.concatenate([folders, tree.directory]))
    return with_pages[: len(folders)] - subtree_sizes(folders)


def subsite_titles(site: Snapshot) -> Iterator[str]:
    for subsite in site.analysis.subjects.subsites:
        if (section := _own_section(site, subsite)) is not None:
            yield site.analysis.sections.sections[section].title
        else:
            yield subsite.title or site.capture.pages[subsite.root].head.title


def subsite_sections(site: Snapshot) -> Pairs:
    for number, subsite in enumerate(site.analysis.subjects.subsites):
        own = _own_section(site, subsite)
        yield int(site.analysis.sections.section[subsite.root]) if own is None else own, number, {}


def subsite_domains(site: Snapshot) -> Pairs:
    subjects, numbers = site.analysis.subjects, domains(site)
    for number, subsite in enumerate(subjects.subsites):
        own = _own_section(site, subsite)
        scores = (
            subjects.accumulated[subsite.root] if own is None else site.analysis.section_scores[own]
        )
        score = float(scores[subjects.domains.index(subsite.domain)])
        yield number, numbers.index(subsite.domain), {"score": score}


def _own_section(site: Snapshot, subsite: SubSite) -> int | None:
    """The section that heads a sub-site, if one does."""
    sections = site.analysis.sections.sections
    number = int(site.analysis.sections.section[subsite.root])
    if not subsite.title:
        return number if sections[number].center == subsite.root else None
    while number >= 0 and not (sections[number].groups and sections[number].title == subsite.title):
        number = sections[number].parent
    return number if number >= 0 else None


# Topics


def topic_identities(site: Snapshot) -> list[str]:
    """A topic's address, or else its name below its parent."""
    identities: list[str] = []
    for topic in site.analysis.forest.topics:
        above = identities[topic.parent][-500:] if topic.parent >= 0 else ""
        identities.append(topic.url or f"{above} > {topic.name}")
    return identities


def topic_pages(site: Snapshot) -> Pairs:
    listings = defaultdict(list)
    for page, first in enumerate(site.analysis.first_page.tolist()):
        listings[first].append(page)
    for number, topic in enumerate(site.analysis.forest.topics):
        if topic.page >= 0:
            for page in listings.get(topic.page, [int(topic.page)]):
                yield number, page, {}


def trail_topics(site: Snapshot) -> list[list[str] | None]:
    """Each crumb's address as the first page of its listing, where it is a page's."""
    pages, firsts = site.capture.pages, site.analysis.first_page

    @cache
    def topic(url: str | None) -> str:
        page = site.capture.find(url)
        return url or "" if page is None else pages[firsts[page]].url

    return [
        trail and [topic(crumb.url) for crumb in trail.crumbs] for trail in site.analysis.trails
    ]


# Cypher cannot read JSON, so the queries find their defaults under these names.
NUMERIC_SETTINGS = [field.name for field in fields(Settings) if not isinstance(field.default, str)]


def setting(name: str, site: Snapshot) -> list[float | None]:
    return [getattr(site.analysis.settings, name)]
