"""The subjects of small sites, through the whole analysis."""

from pathlib import Path

import numpy as np
import pytest

from sitegrove.analysis.run import analyze_capture
from sitegrove.settings import Settings
from sketch import capture_of, html, path_of, write_site

TEXTS = {
    "kicks": "The striker scored twice and the goalkeeper saved a penalty as the team won the "
    "league match in front of its fans at the stadium, in round {n}.",
    "pots": "Chop the onions and garlic, fry them in butter, add flour and simmer the sauce "
    "before you bake the dish in the oven, says recipe {n}.",
}
NO_SUBJECT = "Das ist nicht der, von dem wir es eben noch so oft hatten. " * 10
WELSH = (
    "Mae'r bobl yn y pentref yn dweud bod y tywydd wedi bod yn braf iawn yr wythnos hon, ac maen "
    "nhw'n gobeithio y bydd hi'n parhau felly tan ddiwedd y mis, rhif {n}."
)
COURT = (
    "The judge told the court that the defendant, whom police had arrested for fraud, was guilty. "
    "The jury heard witnesses at the trial, and the lawyer will appeal the prison sentence. "
)


def portal(texts=TEXTS):
    menu = "<nav>" + "".join(f'<a href="/{name}/">{name}</a>' for name in texts) + "</nav>"
    pages = {"/": html("Home", *(f"/{name}/" for name in texts))}
    for name, text in texts.items():
        articles = [f"/{name}/{n}.html" for n in range(10)]
        pages[f"/{name}/"] = html(name, *articles, body=menu)
        for n, path in enumerate(articles):
            pages[path] = html(f"Item {n}", body=f"{menu}<p>{text.format(n=n)}</p>")
    return pages


def subjects_of(pages, **settings):
    capture = capture_of(pages)
    analysis = analyze_capture(capture, Settings(**settings))
    return capture, analysis, analysis.subjects


def top(subjects, scores):
    return subjects.domains[scores.argmax()] if scores.any() else None


@pytest.mark.parametrize(
    "settings", [{}, {"split_tree": "folders"}, {"model": "centroid"}], ids=lambda s: str(s)
)
def test_a_portal_splits_into_its_channels(settings):
    capture, _, subjects = subjects_of(portal(), **settings)
    assert subjects.verdict.kind == "mixed"
    found = {(path_of(capture, s.root), s.domain, len(s.pages)) for s in subjects.subsites}
    assert found == {("/kicks/", "sport", 11), ("/pots/", "food", 11)}
    assert all(s.domain in s.reason for s in subjects.subsites)


def test_the_page_tree_splits_at_directories_that_have_no_page():
    pages = {path: page for path, page in portal().items() if not path.endswith("/")}
    capture, _, subjects = subjects_of(pages | {"/": html("Home", *pages)}, split_tree="folders")
    found = {(path_of(capture, s.root), s.domain, len(s.pages)) for s in subjects.subsites}
    assert found == {("/kicks/0.html", "sport", 10), ("/pots/0.html", "food", 10)}


def test_a_site_with_one_subject_is_not_split():
    _, _, subjects = subjects_of(portal({"a": TEXTS["pots"], "b": "Next. " + TEXTS["pots"]}))
    assert (subjects.verdict.kind, subjects.verdict.domain) == ("single", "food")
    assert subjects.verdict.ratio > 10
    assert subjects.subsites == ()


def test_a_list_without_text_takes_the_subject_of_what_it_lists():
    pages = portal()
    pages["/pots/"] = "".join(f'<a href="{n}.html">{n}</a> ' for n in range(10))
    capture, _, subjects = subjects_of(pages)
    listing = capture.find("http://site.test/pots/")
    assert top(subjects, subjects.own[listing]) is None
    assert top(subjects, subjects.merged[listing]) == "food"


def test_an_article_without_a_subject_stays_unknown_whatever_links_to_it():
    pages = portal()
    pages["/pots/1.html"] += '<a href="de.html">Deutsch</a>'
    pages["/pots/de.html"] = html("Seite", body=f"<p>{NO_SUBJECT}</p>")
    capture, _, subjects = subjects_of(pages)
    assert not subjects.merged[capture.find("http://site.test/pots/de.html")].any()


def test_a_menu_does_not_wash_pages_into_the_average():
    def sport_in_a_recipe(**settings):
        popular = '<aside><a href="/kicks/0.html">Most read</a></aside>'
        pages = {path: page.replace("<h1>", f"{popular}<h1>") for path, page in portal().items()}
        capture, _, subjects = subjects_of(pages, **settings)
        page = capture.find("http://site.test/pots/3.html")
        return subjects.merged[page, subjects.domains.index("sport")]

    assert sport_in_a_recipe() < 0.05 < sport_in_a_recipe(template_weight=1)


def test_one_readable_page_gives_no_verdict():
    pages = portal({"a": WELSH, "b": f"Heddiw. {WELSH}"})
    pages["/a/1.html"] = html("Small print", body=f"<p>{COURT}</p>")
    _, _, subjects = subjects_of(pages)
    assert (subjects.verdict.kind, subjects.subsites) == ("unknown", ())
    assert 0 < subjects.verdict.coverage < 0.1


def test_a_long_clear_article_keeps_its_subject_and_a_short_one_follows_its_section():
    pages = portal()
    pages["/kicks/1.html"] = html("Trial", "2.html", "3.html", body=f"<p>{COURT * 6}</p>")
    short = "<p>The judge and the jury heard of it in court on that day.</p>"
    pages["/kicks/4.html"] = html("Note", "2.html", "3.html", body=short)
    capture, _, subjects = subjects_of(pages)
    long, short = (capture.find(f"http://site.test/kicks/{n}.html") for n in (1, 4))
    assert [top(subjects, subjects.own[n]) for n in (long, short)] == ["law", "law"]
    assert [top(subjects, subjects.merged[n]) for n in (long, short)] == ["law", "sport"]


@pytest.mark.parametrize(("name", "domain"), [("health", "medicine"), ("recipes", "food")])
def test_the_name_of_a_section_settles_what_its_pages_leave_open(name, domain):
    text = "As we said here before, the doctor tells patients with diabetes to cook soup and eat "
    text += "salad, in note {n}."
    _, _, subjects = subjects_of(portal({name: text, "kicks": TEXTS["kicks"]}))
    assert {found.domain for found in subjects.subsites} == {domain, "sport"}


def test_a_title_speaks_for_a_page_whose_text_does_not():
    page = "<title>{}</title><p>It is here now, and you can have it in red or blue this week.</p>"
    capture, _, subjects = subjects_of({"/": page.format("Silk blouse with lace sleeves")})
    assert top(subjects, subjects.own[capture.root]) == "fashion"


def test_a_site_with_a_leading_subject_and_channels_on_others_is_a_portal():
    texts = {
        "a": TEXTS["kicks"],
        "b": "The tennis champion won match {n} of the tournament in two sets, and her coach said "
        "that she will play for a medal at the Olympics.",
        "c": "The basketball team lost playoff game {n} of the season, though its players scored "
        "forty points in the last quarter before the fans.",
        "d": "The athletes ran race {n} of the championship in the stadium, where a sprinter won "
        "the gold medal and broke the record of her coach.",
    }
    _, _, subjects = subjects_of(portal(texts | {"e": TEXTS["pots"], "f": COURT + "{n}"}))
    assert subjects.verdict.ratio > 2
    assert subjects.verdict.kind == "mixed"
    assert {found.domain for found in subjects.subsites} == {"sport", "food", "law"}


def shop(titles):
    pages = {f"/{n}": html(title, body=f"<p>{text}</p>") for n, (title, text) in enumerate(titles)}
    return {"/": html("Shop", *pages), **pages}


HELMETS = [
    (f"Zeus {part}", f"A motorcycle helmet by Zeus with a {part} {colour} visor, for the rider.")
    for part in ("wide", "narrow", "round", "flat")
    for colour in ("red", "green", "blue")
]


def test_a_brand_does_not_give_its_dictionary_meaning():
    bare = ("Zeus", "Here is the new Zeus, and there is no other like the Zeus that we have.")
    for others, is_religion in (([], True), (HELMETS, False)):
        capture, _, subjects = subjects_of(shop([bare, *others]))
        own = subjects.own[capture.find("http://site.test/0")]
        assert (top(subjects, own) == "religion") == is_religion


def test_a_short_page_is_read_with_its_description():
    head = '<meta name="description" content="A silk blouse with lace sleeves, for the evening.">'
    capture, _, subjects = subjects_of({"/": html("Mira 38", body="<p>In stock.</p>", head=head)})
    assert top(subjects, subjects.own[capture.root]) == "fashion"


def test_a_site_without_text_is_unknown():
    _, _, subjects = subjects_of({"/": "<p>Hello</p>"})
    assert (subjects.verdict.kind, subjects.verdict.ratio) == ("unknown", None)
    assert np.isfinite(subjects.accumulated).all()


def test_sections_get_the_terms_that_their_siblings_lack():
    texts = {
        "a": "The manual explains the vacuum of tables, part {n}.",
        "b": "The manual explains 服务器, part {n}.",
    }
    capture, analysis, subjects = subjects_of(portal(texts))
    sections = zip(analysis.sections.sections, subjects.terms, strict=True)
    terms = {path_of(capture, section.page): set(found) for section, found in sections}
    assert terms["/a/"] == {"vacuum", "tables"}
    assert terms["/b/"] == {"服务器"}
    assert "manual explains" in terms["/"]


def test_a_model_learns_from_stored_sections_and_scores_the_site(cli, site_name, tmp_path):
    import sitegrove
    from sitegrove.api.connect import read_site

    sitegrove.analyze(write_site(tmp_path, portal()), site=site_name)
    report = sitegrove.train_model(site_name, site=site_name)
    try:
        assert (report["domains"], report["accuracy"]) == (["kicks", "pots"], 1.0)
        sections = ("--section", "ball=kicks/", "--section", "meal=POTS")
        cli("model", "train", site_name, "--site", site_name, *sections)
        sitegrove.reanalyze(site_name, settings={"model": site_name})
        subjects = read_site(site_name).analysis.subjects
        assert subjects.model == sitegrove.show_model(site_name)["id"]
        found = {(row["domain"], row["second"]) for row in sitegrove.subsites(site_name)}
        assert found == {("ball", "meal"), ("meal", "ball")}
        with pytest.raises(sitegrove.SitegroveError, match="no section '/gone/'"):
            sitegrove.train_model(site_name, site=site_name, sections={"x": "/gone/"})
    finally:
        Path(report["file"]).unlink()
