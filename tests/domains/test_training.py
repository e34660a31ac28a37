"""Users' own domains."""

import gzip
import json

import pytest

from sitegrove.api.models import list_models, show_model, train_model
from sitegrove.models import load_model
from sitegrove.models.examples import read_texts
from sitegrove_loaders.errors import SitegroveError

WORDS = {
    "fruit": ["apple", "pear", "plum", "cherry", "grape", "melon"],
    "tools": ["hammer", "chisel", "wrench", "pliers", "drill", "file"],
}
ROWS = [
    (domain, f"We sell the {words[n]}, the {words[n - 1]} and the {words[n - 2]} today")
    for domain, words in WORDS.items()
    for n in range(6)
]


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SITEGROVE_HOME", str(tmp_path / "home"))


def domain_of(name, text):
    model = load_model(name)
    (scores,) = model.score([text], ["en"])
    return model.card.domains[scores.argmax()] if scores.any() else None


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table(folder, rows=ROWS):
    return write(folder / "t.csv", "domain,text\n" + "".join(f'{d},"{t}"\n' for d, t in rows))


def spreadsheet(folder):
    lines = "".join(f"{t};{d.upper() if n == 3 else d}\r\n\r\n" for n, (d, t) in enumerate(ROWS))
    return write(folder / "t.csv", f"\ufeffMy texts\r\nText;Category\r\n{lines}")


def json_lines(folder):
    lines = "\n".join(json.dumps({"text": t, "domains": [d]}) for d, t in ROWS)
    return write(folder / "t.jsonl", lines)


def packed_json_lines(folder):
    return write(folder / "t.jsonl.gz", gzip.compress(json_lines(folder).read_bytes()))


def folders(folder):
    for n, (domain, text) in enumerate(ROWS):
        page = f"<nav>menu</nav><p>{text}</p><p>Copyright notice</p>"
        write(folder / "in" / domain / f"{n}.{'html' if n % 2 else 'txt'}", page if n % 2 else text)
    write(folder / "in" / ".git" / "note.txt", "hidden")
    return folder / "in"


@pytest.mark.parametrize("source", [spreadsheet, json_lines, packed_json_lines, folders])
def test_every_kind_of_source_gives_the_same_model(tmp_path, source):
    expected = train_model("shop", table(tmp_path / "plain"))
    assert train_model("shop", source(tmp_path)) == expected


@pytest.mark.parametrize("method", ["linear", "centroid"])
def test_a_model_knows_its_domains_and_no_others(tmp_path, method):
    report = train_model("shop", table(tmp_path), method=method)
    assert (report["accuracy"], report["held_out"], report["confusions"]) == (1.0, 12, [])
    assert domain_of("shop", "Here is a ripe plum and a sweet cherry") == "fruit"
    assert domain_of("shop", "The parliament voted against the budget today") is None
    assert set(show_model("shop")["keywords"]["tools"][:6]) == set(WORDS["tools"])
    assert [model["name"] for model in list_models()][-1] == "shop"


def test_accuracy_is_measured_on_texts_that_were_held_out(tmp_path):
    report = train_model("shop", table(tmp_path, [*ROWS, ("fruit", "hammer chisel drill unique")]))
    assert report["accuracy"] == pytest.approx(12 / 13)
    assert report["confusions"] == [{"domain": "fruit", "taken_for": "tools", "texts": 1}]


@pytest.mark.parametrize(
    "files",
    [
        {"fruit.txt": "# mine\napple, pear\n", "tools.txt": "hammer\nchisel\n"},
        {"k.csv": "Keyword,Domain\napple,fruit\npear,fruit\nhammer,tools\nchisel,tools\n"},
        {"k.toml": 'fruit = ["apple", "pear"]\n[tools]\nen = "hammer chisel"\n'},
    ],
)
def test_keyword_lists_are_enough(tmp_path, files):
    for name, content in files.items():
        write(tmp_path / "lists" / name, content)
    assert train_model("shop", keywords=str(tmp_path / "lists"))["accuracy"] is None
    assert domain_of("shop", "Yesterday my neighbour borrowed our old chisel again") == "tools"
    assert domain_of("shop", "Yesterday my neighbour borrowed our old ladder again") is None


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "text,colour\nhello,red\n", 'no column "domain"'),
        ("t.csv", "text,domain\n", "has no texts"),
        ("t.csv", "text,domain\napple,fruit\nhammer,\n", "line 3: a domain's name"),
        ("t.csv", "text,domain\napple,fruit\npear,Fruit\n", "the examples have 1"),
        ("t.csv", "text,domain\n1,a\n2,b\n", "too few words"),
        ("t.csv", "text,domain\napple,a\napple,b\n", "no words of their own"),
        ("t.jsonl", '{"text": "a", "domain": "b"}\n[1]\n', "line 2 is not a JSON object"),
        ("t.jsonl", '{"text": "a"}\n', 'line 1 needs a "text" and a "domain"'),
        ("t.jsonl.gz", "plain", "Cannot read"),
    ],
)
def test_bad_examples_are_refused_and_the_old_model_stays(tmp_path, name, content, message):
    before = train_model("shop", table(tmp_path / "good"))["id"]
    with pytest.raises(SitegroveError, match=message):
        train_model("shop", write(tmp_path / name, content))
    assert show_model("shop")["id"] == before


def test_an_unknown_method_is_refused_and_the_old_model_stays(tmp_path):
    before = train_model("shop", table(tmp_path))["id"]
    with pytest.raises(SitegroveError, match="linear or centroid"):
        train_model("shop", table(tmp_path), method="svm")
    assert show_model("shop")["id"] == before


def test_a_markdown_heading_is_text_and_no_comment(tmp_path):
    write(tmp_path / "fruit" / "a.md", "# Apples\n\nThey ripen.")
    assert list(read_texts(tmp_path)) == [("fruit", "# Apples\nThey ripen.")]


@pytest.mark.parametrize("name", ["default", "Centroid", "../up", ""])
def test_a_name_cannot_hide_a_shipped_model_or_leave_the_folder(tmp_path, name):
    with pytest.raises(SitegroveError, match="name"):
        train_model(name, table(tmp_path))


def test_the_commands_train_list_and_show(cli, tmp_path):
    assert "accuracy: 100.0% of 12" in cli("model", "train", "shop", table(tmp_path)).stdout
    assert cli("model", "list").stdout.splitlines()[-1].split()[:3] == ["shop", "linear", "2"]
    assert json.loads(cli("model", "show", "shop", "--json").stdout)["domains"] == list(WORDS)
