"""The shipped models, the model file and the sentence encoder."""

import io
import json
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove.models import load_model
from sitegrove.models.catalog import SHIPPED_FOLDER
from sitegrove.models.encoder import Encoder
from sitegrove.models.files import write_model
from sitegrove.models.table import Table
from sitegrove.models.terms import WORD, count_terms
from sitegrove_loaders.errors import SitegroveError

HERE = Path(__file__).parent
FROZEN = HERE / "model-format-1.npz"
GERMAN = "Der Arzt hat die Patientin mit einem Antibiotikum behandelt, und das Fieber ist gesunken."


def domain_of(model, text, language=""):
    (scores,) = model.score([text], [language])
    return model.card.domains[scores.argmax()] if scores.any() else None


@pytest.fixture(scope="module")
def default():
    return load_model("default")


@pytest.fixture(scope="module")
def multilingual():
    return load_model("multilingual")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("A B-tree, 2nd_edition", ["tree", "nd", "edition"]),
        ("Cafe\u0301 ÜBER ＮＢＡ", ["café", "über", "nba"]),
        ("Linux服务器。好", ["linux", "务器", "服务"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_terms_are_words_and_character_pairs(text, terms):
    assert count_terms([text]).terms == terms


def test_each_text_has_its_own_counts_and_its_opening_counts_double():
    read = count_terms(["北京 京都", "", "go " * 41 + "北京", "北"])
    assert read.terms == ["go", "京都", "北京"]
    assert read.counts.toarray().tolist() == [[0, 2, 2], [0, 0, 0], [81, 0, 1], [0, 0, 0]]
    assert read.lengths.tolist() == [2, 0, 42, 0]


def test_the_default_model_names_the_subject_in_each_of_its_languages(default):
    lines = (HERE / "sentences.tsv").read_text("utf-8").splitlines()[1:]
    languages, domains, texts = zip(*(line.split("\t") for line in lines), strict=True)
    scores = default.score(texts, languages)
    found = [default.card.domains[row.argmax()] if row.any() else None for row in scores]
    assert dict(zip(texts, found, strict=True)) == dict(zip(texts, domains, strict=True))
    assert set(default.languages) - set(languages) == {"nn"}
    assert len(set(languages)) >= 40


def test_a_short_text_is_less_sure_than_a_long_one(default):
    opening = "The chef will bake it for us later."
    longer = f"{opening} Whisk the eggs, flour and sugar, and pour the batter into a pan."
    short, long = default.score([opening, longer], ["en", "en"]).max(axis=1)
    assert 0 < short < long


def test_a_sites_other_pages_settle_a_doubtful_text_but_give_none_a_subject(default):
    clear = "The Qorvex Zulmat: a silk dress and a lace blouse, with skirt and sleeves."
    other = "The judge and the jury heard the lawyer at the trial in court."
    texts = ["The Qorvex Zulmat is a digital watch for you.", "It is the Qorvex Zulmat, as it was."]
    texts += [clear, other, other] * 5
    alone, in_site = (default.score(texts, ["en"] * 17, one_site) for one_site in (False, True))
    fashion = default.card.domains.index("fashion")
    assert alone[0].argmax() != fashion == in_site[0].argmax()
    assert not in_site[1].any()


def test_a_few_loan_words_give_no_subject_though_the_page_is_called_english(default):
    text = "Jaket touring tahan angin, pelindung siku, pelindung bahu, berat dua. Armor level 2."
    assert not default.score([text], ["en"], one_site=True).any()


def test_a_lexicon_finds_other_forms_and_the_parts_of_compounds():
    table = Table(["apfel", "kuch"], np.ones(2), np.eye(2))
    words = ["kuchen", "äpfel", "apfelsaft", "winterapfel", "küchenuhr"]
    assert table.find_roots(words, "de").tolist() == [1, 0, 0, 0, -1]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("", "en"),
        ("Football league results", "en"),
        ("Sorry, we could not find what you were looking for. Please try again later.", "en"),
        ("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.", ""),
        ("Leider konnten wir nicht finden, was Sie suchen. Bitte versuchen Sie es später.", "de"),
        ("Daktari alimtibu mgonjwa hospitalini kwa antibiotic na vaccine ya malaria.", "sw"),
    ],
)
def test_short_foreign_and_subjectless_texts_are_unknown(default, text, language):
    assert domain_of(default, text, language) is None


def test_the_shipped_models_stay_small():
    assert sum(file.stat().st_size for file in SHIPPED_FOLDER.iterdir()) < 15e6


def test_the_first_format_is_still_read_and_written_back_alike(tmp_path):
    model = load_model(str(FROZEN))
    text = "We saw an apple and a pear by the hammer."
    (scores,) = model.score([text], ["en"])
    assert model.card.domains == ("fruit", "tools")
    assert scores == pytest.approx([0.760, 0.240], abs=1e-3)  # the softmax of ±1 over root 3
    write_model(model, tmp_path / "copy.npz")
    copy = load_model(str(tmp_path / "copy.npz"))
    assert copy.table.weights == pytest.approx(model.table.weights)


def test_the_second_format_keeps_lexicons(tmp_path):
    model = load_model(str(HERE / "model-format-2.npz"))
    write_model(model, tmp_path / "copy.npz")
    for each in (model, load_model(str(tmp_path / "copy.npz"))):
        assert each.languages == ["de", "en"]
        assert domain_of(each, "Wir haben heute drei Äpfel gesehen.", "de") == "fruit"
        assert domain_of(each, "Wir haben heute drei Zangen gesehen.", "de") == "tools"


def changed(tmp_path, name, array):
    packed = io.BytesIO()
    np.save(packed, array)
    with zipfile.ZipFile(FROZEN) as old, zipfile.ZipFile(tmp_path / "m.npz", "w") as new:
        for entry in old.namelist():
            new.writestr(entry, packed.getvalue() if entry == f"{name}.npy" else old.read(entry))
    return str(tmp_path / "m.npz")


def test_a_newer_format_is_refused(tmp_path):
    header = np.frombuffer(json.dumps({"format": 3}).encode(), np.uint8)
    with pytest.raises(SitegroveError, match=r"format 3.*Upgrade"):
        load_model(changed(tmp_path, "header", header))


@pytest.mark.parametrize(
    ("name", "array"),
    [
        ("terms", np.array([{"a": "pickle"}])),
        ("weights", np.zeros((1, 1), np.int8)),
        ("idf", np.full(4, np.nan)),
        ("header", np.zeros(3, np.uint8)),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, array):
    with pytest.raises(SitegroveError, match="damaged"):
        load_model(changed(tmp_path, name, array))


def test_an_unknown_name_lists_the_models():
    with pytest.raises(SitegroveError, match="default, centroid, multilingual"):
        load_model("defualt")


@pytest.mark.parametrize(
    ("text", "language", "domain"),
    [
        (GERMAN, "de", "medicine"),
        ("Meeskond võitis eile õhtul jalgpalli meistrivõistluste finaalmängu.", "et", "sport"),
        ("Presidenti shpërndau parlamentin para zgjedhjeve të reja.", "sq", "politics"),
        ("Fußball heute", "de", None),
    ],
)
def test_the_encoder_reads_other_languages(multilingual, text, language, domain):
    assert domain_of(multilingual, text, language) == domain


def test_the_forward_pass_gives_the_reference_vectors(multilingual):
    reference = json.loads((HERE / "encoder-vectors.json").read_bytes())["vectors"]
    found = multilingual.encoder.encode(list(reference))[:, :32]
    assert found == pytest.approx(np.array(list(reference.values())), abs=1e-3)


def test_the_encoder_puts_translations_together_whatever_their_batch(multilingual):
    texts = ["The cat sleeps.", "Die Katze schläft.", "Taxes rose again.", "word " * 500]
    vectors = multilingual.encoder.encode(texts)
    assert vectors[0] @ vectors[1] > 0.9
    assert vectors[0] @ vectors[2] < 0.2
    assert multilingual.encoder.encode(texts[:1])[0] == pytest.approx(vectors[0], abs=1e-4)


def test_an_encoder_loads_from_a_folder_and_carries_a_users_model_abroad(multilingual):
    from huggingface_hub import try_to_load_from_cache

    from sitegrove.models.examples import Example
    from sitegrove.models.training import train

    folder = Path(try_to_load_from_cache(multilingual.card.encoder, "config.json")).parent
    texts = [
        Example("health", "The doctor gave the patient medicine against the infection."),
        Example("health", "Nurses measure the temperature of sick children."),
        Example("money", "The bank raised the interest on loans."),
        Example("money", "Shares fell on the stock market."),
    ]
    assert domain_of(train("mine", texts, encoder=str(folder)).model, GERMAN, "de") == "health"


def test_a_folder_that_holds_no_encoder_is_refused(tmp_path):
    with pytest.raises(SitegroveError, match=r"lacks config\.json"):
        load_model("multilingual", str(tmp_path))
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text('{"model_type": "bert", "hidden_act": "gelu"}')
    with pytest.raises(SitegroveError, match="cannot be read"):
        Encoder(str(tmp_path))


@given(st.lists(st.text("ab é-1_.\n", max_size=35) | st.just("a" * 65), min_size=1, max_size=5))
def test_terms_are_counted_as_a_plain_search_would(texts):
    read = count_terms(texts)
    for text, row in zip(texts, read.counts.toarray(), strict=True):
        found = {term: count for term, count in zip(read.terms, row, strict=True) if count}
        assert found == Counter(WORD.findall(text) * 2)  # so short a text is all opening
