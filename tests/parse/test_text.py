"""A page that is read alone: its main text, its headline and its dates."""

import pytest

from sitegrove.api.inspect import inspect_each
from sitegrove_loaders.parse.page import parse_page, parse_pages
from sitegrove_loaders.records import ParseOptions, Response
from sketch import BASE, page_of

STORIES = {
    "en": (
        "The wall is rebuilt",
        "The harbour wall was rebuilt after the storm, and the boats came back in spring. "
        "The work took two winters, and the town paid for half of it.",
        "Fishermen say that the new wall is higher, but that the old one was kinder to hulls. "
        "The council will look at the fenders again next year.",
    ),
    "ru": (
        "Стену восстановили",
        "Стену гавани восстановили после шторма, и весной лодки вернулись на свои места. "
        "Работы шли две зимы, и половину расходов оплатил город.",
        "Рыбаки говорят, что новая стена выше, но старая лучше берегла борта их лодок. "
        "Совет вернётся к этому вопросу в следующем году.",
    ),
    "zh": (
        "港口防波堤修复完工",
        "暴风雨过后，港口的防波堤得到了重建，渔船在春天陆续返回。工程持续了两个冬天，镇上承担了一半的费用。",
        "渔民们说，新的防波堤更高，但旧的对船体更友好。镇议会将在明年重新研究护舷的问题，并听取各方的意见。",
    ),
}
HEADLINE, FIRST, SECOND = STORIES["en"]


def links(name, count):
    return "".join(f'<li><a href="/{name}/{n}">{name} {n}</a></li>' for n in range(count))


def unnamed_page(headline, first, second):
    """No tag or class says which part is which."""
    return (
        f"<title>{headline} - Gazette</title><div><div><a href=/>Gazette</a></div>"
        f"<div><ul>{links('Desk', 8)}</ul></div></div>"
        f"<div><div><h2>{headline}</h2><div><p>{first}</p><p>{second}</p></div></div>"
        f"<div><ul>{links('Story', 6)}</ul></div></div>"
        "<div><p>© 2024 Gazette | <a href=/terms>Terms</a> | <a href=/contact>Contact</a></p></div>"
    )


def article(inner, head=""):
    return (
        f"<title>{HEADLINE}</title>{head}<nav><ul>{links('Desk', 5)}</ul></nav>"
        f"<main><h1>{HEADLINE}</h1>{inner}</main>"
    )


def between(markup):
    """What the text has of this markup, when it stands amid an article."""
    text = page_of(article(f"<p>{FIRST}</p>{markup}<p>{SECOND}</p>")).blocks.text_alone()
    assert text.startswith(f"{HEADLINE}\n{FIRST}\n") and text.endswith(f"\n{SECOND}")
    return text[len(f"{HEADLINE}\n{FIRST}\n") : -len(SECOND)].removesuffix("\n")


@pytest.mark.parametrize("language", STORIES)
def test_the_layout_alone_tells_an_article_in_any_language(language):
    page = page_of(unnamed_page(*STORIES[language]))
    assert page.blocks.text_alone().split("\n") == list(STORIES[language])


def test_a_thread_keeps_every_post():
    said = [f"{FIRST} Post {n}." if n % 2 else f"Thank you, that helped. ({n})" for n in range(12)]
    posts = "".join(
        f"<div class=post><div class=author><a href=/u/{n}>user{n}</a></div>"
        f"<div class=content>{text}</div><a href=/reply/{n}>Reply</a></div>"
        for n, text in enumerate(said)
    )
    lines = page_of(article(posts)).blocks.text_alone().split("\n")
    assert [line for line in lines if line in said] == said
    assert "Reply" not in lines


def test_a_long_post_is_kept_with_the_short_ones_of_its_table():
    long = [
        f"その{n}番目の設定を変えてみましたが、まだ同じエラーが出てしまいます。" for n in range(20)
    ]
    said = [f"{FIRST} ({n})" for n in range(4)] + ["<br>".join(long)]
    rows = "".join(f"<tr><td>user{n}<td>{text}" for n, text in enumerate(said))
    text = page_of(article(f"<table><tr><th>Who<th>Post{rows}</table>")).blocks.text_alone()
    assert text.split("\n")[-20:] == long


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>[1] [<a href=?2>2</a>] [<a href=?3>3</a>] <a href=?2>Next</a></p>", ""),
        ("<p>Page 2 of 17</p>", ""),
        ("<p>共 17页167条</p>", ""),
        ("<p>Pages 12-15</p>", "Pages 12-15"),
        ("<p>1 2 3 4</p>", "1 2 3 4"),
    ],
)
def test_a_pager_is_left_out(markup, text):
    assert between(markup) == text


def test_a_listing_keeps_its_items():
    items = "".join(
        f"<article><h2><a href=/{n}>What the harbour needs, part {n}</a></h2><p>{n}. {FIRST}</p>"
        "</article>"
        for n in range(8)
    )
    text = page_of(article(items)).blocks.text_alone()
    assert all(f"part {n}\n{n}. {FIRST}" in text for n in range(8)) and "Desk" not in text


def test_a_box_of_related_links_is_left_out():
    box = f"<section><h2>Related articles</h2><ul>{links('Story', 3)}</ul></section>"
    text = page_of(article(f"<p>{FIRST}<p>{SECOND}</p>{box}")).blocks.text_alone()
    assert text == f"{HEADLINE}\n{FIRST}\n{SECOND}"


@pytest.mark.parametrize(
    "markup",
    [
        "<p hidden>Your message was sent.</p>",
        '<p style="color: red; display: none">Your message was sent.</p>',
        "<p class=sr-only>Skip to the comments</p>",
        "<noscript><p>Please switch scripts on.</p></noscript>",
        "<template><p>Nothing was found.</p></template>",
        "<dialog><p>Join our newsletter.</p></dialog>",
        "<div id=cookie-banner><p>We use cookies on this site.</p></div>",
    ],
)
def test_hidden_text_is_left_out(markup):
    assert between(markup) == ""


@pytest.mark.parametrize(
    "markup",
    [
        "<details><summary></summary><p>{}</p></details>",
        "<div role=tabpanel hidden><p>{}</p></div>",
        '<div class=accordion-body style="display:none"><p>{}</p></div>',
        "<button aria-controls=more></button><div id=more hidden><p>{}</p></div>",
    ],
)
def test_what_one_click_opens_is_kept(markup):
    answer = "Mooring is free for the first night, and costs ten pounds for each further one."
    assert between(markup.format(answer)) == answer


def test_streamed_content_takes_the_place_of_its_stand_in():
    waiting = '<!--$?--><template id="B:0"></template><p>Loading</p><!--/$-->'
    markup = article(f"{waiting}<p>{SECOND}</p>") + f'<div hidden id="S:0"><p>{FIRST}</p></div>'
    assert page_of(markup).blocks.text_alone() == f"{HEADLINE}\n{FIRST}\n{SECOND}"


def test_a_shadow_root_shows_its_text_and_its_slots():
    shadow = f"<template shadowrootmode=open><p>{FIRST}</p><slot>Empty</slot></template>"
    page = page_of(article(f"<x-story>{shadow}<p>{SECOND}</p></x-story>"))
    assert page.blocks.text_alone() == f"{HEADLINE}\n{FIRST}\n{SECOND}"


@pytest.mark.parametrize(
    "code",
    [
        "if tide:\n    sail()",
        "<code><span>if</span> tide:<br>    <span>sail</span>()</code>",
        "<div>if tide:</div><div>    sail()</div><button>Copy</button>",
        "<span class=linenos>1</span>if tide:\n<span class=linenos>2</span>    sail()",
    ],
)
def test_code_keeps_its_lines(code):
    assert between(f"<pre>{code}</pre>") == "if tide:\n    sail()"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp>京<rt>きょう</rt></ruby>", "東京"),
        ("<b>har</b>bour<!-- x -->side", "harbourside"),
        (
            "<span class=katex><span class=katex-mathml><math><semantics><msup><mi>x</mi><mn>2</mn>"
            "</msup><annotation>x^2</annotation></semantics></math></span>"
            "<span class=katex-html aria-hidden=true>x2</span></span>",
            "x^2",
        ),
    ],
)
def test_a_word_or_formula_stands_whole_and_once(markup, shown):
    sentence = "The sign on the new wall reads {} and can be seen from far out at sea."
    assert between(f"<p>{sentence.format(markup)}</p>") == sentence.format(shown)


def test_a_paragraph_loses_none_of_its_lines():
    lines = [FIRST, *(f"| {n} | A | 33{n} |" for n in range(9)), SECOND]
    assert between(f"<div>{'<br>'.join(lines)}</div>").split("\n") == lines


def test_each_value_of_a_table_stays_in_its_column():
    rows = "<tr><th>Boat<th>Day<th>Fee<tr><td rowspan=2>Ketch<td>Monday<td>10<tr><td>Friday<td>12"
    assert between(f"<table>{rows}</table>") == "Boat\tDay\tFee\nKetch\tMonday\t10\n\tFriday\t12"


def test_the_headline_is_not_the_name_of_the_site():
    page = page_of(
        f"<title>{HEADLINE} | Gazette</title><header><h1 class=logo><a href=/>Gazette</a></h1>"
        f"</header><div><div class=title>{HEADLINE}</div><p>{FIRST}</div>"
    )
    assert page.blocks.headline() == HEADLINE


@pytest.mark.parametrize(
    ("head", "byline", "dates"),
    [
        (
            '<meta property=article:published_time content="2021-03-04T23:00:00-08:00">',
            "Published 5 May 2020",
            ("2021-03-04", ""),
        ),
        (
            '<script type=application/ld+json>{"datePublished": "2021-03-04",'
            ' "dateModified": "2022-01-02"}</script>',
            "",
            ("2021-03-04", "2022-01-02"),
        ),
        ("", "Posted on March 4th, 2021. Updated 2 Jan 2022", ("2021-03-04", "2022-01-02")),
        ("", "发布时间：2021年3月4日 浏览：12", ("2021-03-04", "")),
        ("", "Опубликовано 4 марта 2021", ("2021-03-04", "")),
        ("", "Publié le 24/03/2021", ("2021-03-24", "")),
        ("", "Published 03/04/2021", ("", "")),  # March or April
        ("", "Published 31 February 2021", ("", "")),
        ("", "The storm came on 4 March 2021.", ("", "")),
    ],
)
def test_a_page_has_only_the_dates_that_it_states(head, byline, dates):
    page = page_of(article(f"<p>{byline}</p><p>{FIRST}</p>", head))
    assert (page.published, page.modified) == dates


def test_a_page_reads_the_same_alone_and_in_a_batch():
    markups = [*(unnamed_page(*story) for story in STORIES.values()), "", article(FIRST)]
    responses = [Response(f"{BASE}/", markup.encode()) for markup in markups]
    together = parse_pages(responses, ParseOptions())
    assert together == [parse_page(response, ParseOptions()) for response in responses]


def test_many_files_are_inspected_in_order_and_a_missing_one_stops_none(tmp_path):
    files = [tmp_path / f"{n}.html" for n in range(40)]
    for n, file in enumerate(files[1:], 1):
        canonical = f'<link rel=canonical href="{BASE}/{n}">'
        file.write_text(article(f"<p>{FIRST} ({n})</p><!--{' ' * 12_000}-->", canonical))
    missing, *found = inspect_each(files, None, ParseOptions(), workers=1)
    assert "Cannot read" in str(missing)
    assert [(page["url"], page["text"]) for page in found] == [
        (f"{BASE}/{n}", f"{HEADLINE}\n{FIRST} ({n})") for n in range(1, 40)
    ]
