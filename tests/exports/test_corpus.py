"""Markdown, chunks and provenance. The Markdown is read back by markdown-it."""

import gzip
import json
import re
from html import escape, unescape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sitegrove
from exports.planted import planted
from sitegrove.destination import Destination
from sitegrove.output.chunks import LEAST_SIZE, cut
from sitegrove.output.exports import json_lines
from sitegrove.output.exports.choice import choose_part
from sitegrove.output.exports.part import Export
from sitegrove.output.markdown import markdown, read_blocks
from sitegrove_loaders import shapes
from sitegrove_loaders.errors import SitegroveError
from sketch import BASE, html, page_of
from sources.making import http, packed, record, write

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
SOAK = "Soak the grains overnight in cold water, and drain them well before you begin to knead."
BAKE = "Bake the loaf for an hour at a low heat, and let it rest for a day before you cut it."
RECIPE = f"""<h2>Dough</h2><p>{SOAK}</p>
<ol><li>Weigh the rye.<ul><li>Sift it twice.</li></ul></li><li>Add the water.</li></ol>
<table><tr><th>Flour<th>Grams<tr><td>Rye | dark<td>500</table>
<h3>Timer</h3><pre><code class=language-python>if risen:\n\n    bake("```")</code></pre>
<h2>Oven</h2><blockquote><p>{BAKE}</p></blockquote>"""
RECIPE_MARKDOWN = f"""# Rye bread

## Dough

{SOAK}

1. Weigh the rye.
   - Sift it twice.
2. Add the water.

| Flour | Grams |
| --- | --- |
| Rye \\| dark | 500 |

### Timer

````python
if risen:

    bake("```")
````

## Oven

> {BAKE}"""


def blocks_of(markup):
    blocks = page_of(f"<div id=all>{markup}</div>", text_selector="#all").blocks
    return read_blocks("\n".join(blocks.texts), shapes.SEPARATOR.join(blocks.shapes))


def rows_of(pages, folder, chunk_size=None):
    export = Export([choose_part(planted(pages))], chunk_size=chunk_size)
    with Destination(folder / "rows.jsonl") as destination:
        json_lines.write(export, destination)
    return [json.loads(line) for line in (folder / "rows.jsonl").read_bytes().splitlines()]


def test_markdown_has_headings_lists_tables_and_code():
    assert markdown(blocks_of(f"<h1>Rye bread</h1>{RECIPE}")) == RECIPE_MARKDOWN


def test_a_text_without_shapes_is_paragraphs():
    assert markdown(read_blocks("Rye\n# 1", "")) == "Rye\n\n\\# 1"


SCRAPS = [
    *"#*_`[]()<>|\\!&~=+-: a1.",
    *("<b>", "&amp;", "---", "```", "1. ", "~~", "](x)", "<http://a.test>", "<!--"),
]
TEMPLATES = [
    *("<p>{}<br>{}", "<h2>{}</h2><p>{}", "<ul><li>{}<li>{}</ul>", "<dl><dt>{}<dd>{}</dl>"),
    *(
        "<table><tr><th>a<th>b<tr><td>{}<td>{}</table>",
        "<blockquote><pre>{}\n{}</pre></blockquote>",
    ),
]
written = st.lists(st.sampled_from(SCRAPS), min_size=1, max_size=5).map("".join).filter(str.strip)


@pytest.mark.parametrize("template", TEMPLATES)
@given(written, written)
def test_what_a_page_wrote_stays_text(template, first, second):
    blocks = blocks_of(template.format(escape(first), escape(second)))
    shown = unescape(re.sub("<[^>]*>", " ", render(markdown(blocks))))
    assert shown.split() == " ".join(line for block in blocks for line in block.lines).split()


def test_chunks_are_cut_at_headings():
    chunks = list(cut(blocks_of(f"<h1>Rye bread</h1>{RECIPE}"), 2000))
    assert [chunk.headings for chunk in chunks] == [
        ("Rye bread", "Dough"),
        ("Rye bread", "Dough", "Timer"),
        ("Rye bread", "Oven"),
    ]
    assert "\n\n".join(markdown(chunk.blocks) for chunk in chunks) == RECIPE_MARKDOWN


def test_a_long_table_repeats_its_header_and_a_paragraph_is_cut_between_sentences():
    rows = "".join(f"<tr><td>Sack number {n}<td>{n}00" for n in range(12))
    chunks = cut(blocks_of(f"<table><tr><th>Flour<th>Grams{rows}</table>"), 150)
    assert {markdown(chunk.blocks).partition("\n")[0] for chunk in chunks} == {"| Flour | Grams |"}
    chunks = cut(blocks_of(f"<p>{SOAK} {BAKE}"), 150)
    assert [markdown(chunk.blocks) for chunk in chunks] == [SOAK, BAKE]


def test_a_row_too_long_for_a_chunk_leaves_the_others_a_table():
    rows = f"<tr><td>Rye<td>{SOAK} {BAKE}<tr><td>Spelt<td>200<tr><td>Oats<td>300"
    chunks = cut(blocks_of(f"<table><tr><th>Flour<th>Grams{rows}</table>"), 150)
    first, *_, last = (markdown(chunk.blocks) for chunk in chunks)
    assert "Rye" in first and "|" not in first
    assert last.endswith("| Flour | Grams |\n| --- | --- |\n| Spelt | 200 |\n| Oats | 300 |")


def test_a_long_table_is_not_written_out_again_for_each_chunk(monkeypatch):
    written = []

    def counting(blocks):
        written.append(len(text := markdown(blocks)))
        return text

    monkeypatch.setattr("sitegrove.output.chunks.markdown", counting)
    rows = [f"Sack number {n}\t{n}00" for n in range(500)]
    blocks = read_blocks("\n".join(rows), " ".join([shapes.FIRST_ROW, *[shapes.ROW] * 499]))
    assert [row for chunk in cut(blocks, 150) for row in chunk.blocks[0].lines] == rows
    assert max(written) < 300


PARTS = [
    *("<h1>{}</h1>", "<h3>{}</h3>", "<p>{}<br>b</p>", "<pre>{}\n\n  b</pre>", "<dl><dt>{}</dl>"),
    *("<ol><li>a<ul><li>{}</ul></ol>", "<table><tr><td>a<td>{}<tr><td>b<td>c</table>"),
]
texts = st.builds(str.__mul__, st.sampled_from(["rye ", "黑麦。", "x", "*"]), st.integers(1, 300))


@given(st.lists(st.tuples(st.sampled_from(PARTS), texts), max_size=5), st.integers(LEAST_SIZE, 400))
def test_chunks_fit_their_size_and_lose_nothing(parts, size):
    def letters(blocks):
        return "".join("".join(line for block in blocks for line in block.lines).split())

    blocks = blocks_of("".join(part.format(text) for part, text in parts))
    chunks = list(cut(blocks, size))
    assert all(len(markdown(chunk.blocks)) <= size for chunk in chunks)
    assert "".join(letters(chunk.blocks) for chunk in chunks) == letters(blocks)
    assert len({(chunk.headings, chunk.number) for chunk in chunks}) == len(chunks)


def test_an_edit_leaves_the_ids_of_other_chunks(tmp_path):
    def chunks(body):
        pages = {"/": html("Mill", "/bread/"), "/bread/": html("Bread", "/bread/rye")}
        rows = rows_of(pages | {"/bread/rye": html("Rye bread", body=body)}, tmp_path, 500)
        return {row["heading_path"][-1]: row for row in rows if row["url"].endswith("rye")}

    before = chunks(RECIPE)
    after = chunks(f"<h2>Flour</h2><p>{BAKE}" + RECIPE.replace("500", "600"))
    assert before["Oven"]["section_path"] == ["Bread"]
    assert all(after[name]["id"] == row["id"] for name, row in before.items())
    changed = [
        name for name in before if after[name]["content_hash"] != before[name]["content_hash"]
    ]
    assert changed == ["Dough"]


def test_two_pages_at_twin_addresses_have_two_ids(tmp_path):
    pages = {
        "/": html("Mill", "/a", "/a/"),
        "/a": html("A", body=SOAK),
        "/a/": html("B", body=BAKE),
    }
    assert len({row["id"] for row in rows_of(pages, tmp_path)}) == 3


def test_a_stored_archive_becomes_a_corpus_that_points_into_it(cli, site_name, tmp_path):
    dated = '<meta property=article:published_time content="2021-03-04">'
    pages = {"/": html("Mill", "/rye"), "/rye": html("Rye bread", body=RECIPE, head=dated)}
    archive = packed(*(record("response", BASE + p, http(m.encode())) for p, m in pages.items()))
    sitegrove.analyze(write(tmp_path, {"mill.warc.gz": archive}) / "mill.warc.gz", site=site_name)

    [file] = sitegrove.export(site_name, tmp_path / "pages.parquet")
    row = pd.read_parquet(file).iloc[-1]
    assert (row.markdown, row.headline, row.published) == (
        RECIPE_MARKDOWN,
        "Rye bread",
        "2021-03-04",
    )
    assert (row.source, row.source_file) == ("warc", "mill.warc.gz")
    assert f"WARC-Target-URI: {BASE}/rye\r\n".encode() in gzip.decompress(
        archive[row.source_offset :]
    )

    printed = cli("export", site_name, "--chunks", "120").stdout
    chunks = [json.loads(line) for line in printed.splitlines()]
    assert max(len(chunk["markdown"]) for chunk in chunks) <= 120
    assert (chunks[-1]["page_id"], chunks[-1]["source_offset"]) == (row.id, row.source_offset)
    [file] = sitegrove.export(site_name, tmp_path / "chunks.parquet", chunks=120)
    assert json.loads(pd.read_parquet(file).to_json(orient="records")) == chunks


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "csv", "chunks": 500}, "needs jsonl or parquet"),
        ({"format": "jsonl", "chunks": 500, "documents": True}, "have no text"),
        ({"format": "jsonl", "chunks": 0}, "at least 100"),
    ],
)
def test_chunks_are_refused_where_they_make_no_sense(options, message):
    with pytest.raises(SitegroveError, match=message):
        sitegrove.export("any", **options)
