"""The common words of each language, and what sentence encoders make of each on its own."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from sitegrove_loaders.language.words import cut_words, normal, roots

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-mpnet-base-v2"  # knows far better what belongs together
BATCH_TOKENS = 1536
# How many roots each language gets: the more of the web it has, the more. The encoder was taught
# no other language that wordfreq has a list for.
SIZES = dict.fromkeys("de es fr ja pt ru tr id ar it".split(), 18_000)  # noqa: SIM905
SIZES |= dict.fromkeys("nl pl ko he th".split(), 12_000)  # noqa: SIM905
SIZES |= dict.fromkeys("cs uk sv fa vi hi hr ro el hu da no fi".split(), 8000)  # noqa: SIM905
SIZES |= dict.fromkeys("bg sk ca ms sl lt lv mk ur".split(), 6000)  # noqa: SIM905
WORDFREQ_CODES = {"no": "nb", "hr": "sh"}


@cache
def frequencies(language: str) -> dict[str, float]:
    """Each word's share of running text, the commonest first."""
    if language == "th":
        return _thai_frequencies()
    import wordfreq

    found = wordfreq.get_frequency_dict(WORDFREQ_CODES.get(language, language))
    return {
        re.sub("σ$", "ς", normal(word)): share  # wordfreq folds the case
        for word, share in list(found.items())[:120_000]
        if all(unicodedata.category(letter)[0] in "LM" for letter in word)
    }


def _thai_frequencies() -> dict[str, float]:
    """wordfreq lacks Thai, but the encoder's tokens are mostly whole words."""
    import json

    from huggingface_hub import hf_hub_download

    tokenizer = json.loads(Path(hf_hub_download(MULTILINGUAL, "tokenizer.json")).read_bytes())
    shares: dict[str, float] = defaultdict(float)
    for token, log_share in tokenizer["model"]["vocab"]:
        if re.fullmatch("▁?[\u0e01-\u0e4e]{2,}", token):
            for word in cut_words(token.lstrip("▁")):
                shares[word] += np.exp(log_share)
    total = sum(shares.values())
    return {word: shares[word] / total for word in sorted(shares, key=lambda w: (-shares[w], w))}


@cache
def common_roots(language: str) -> dict[str, tuple[str, float]]:
    """The commonest roots, each with its commonest form and the share of all its forms."""
    shares = frequencies(language)
    forms: dict[str, str] = {}
    sums: dict[str, float] = defaultdict(float)
    for word, root in zip(shares, roots(list(shares), language), strict=True):
        forms.setdefault(root, word)
        sums[root] += shares[word]
    ranked = sorted((root for root in sums if len(forms[root]) > 1), key=lambda root: -sums[root])
    return {root: (forms[root], sums[root]) for root in ranked[: SIZES[language]]}


def as_printed(word: str, language: str) -> str:
    return word.capitalize() if language == "de" else word  # the nouns matter


def encode(words: list[str], encoder: str, file: Path) -> np.ndarray:
    """A unit vector for each word. `file` keeps them for the next run."""
    known = {}
    if file.exists():
        with np.load(file) as kept:
            known = dict(zip(kept["words"].tolist(), kept["vectors"], strict=True))
    if missing := sorted(set(words) - set(known)):
        known.update(zip(missing, _forward(missing, encoder), strict=True))
        np.savez(file, words=np.array(list(known)), vectors=np.array(list(known.values())))
    vectors = np.array([known[word] for word in words], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _forward(words: list[str], encoder: str) -> list[np.ndarray]:
    """PyTorch in half precision is three times as fast as sitegrove's own encoder."""
    import torch

    tokenizer, model = _load(encoder)
    ids = tokenizer(words)["input_ids"]
    by_length = defaultdict(list)
    for number, row in enumerate(ids):
        by_length[len(row)].append(number)
    vectors = {}
    with torch.inference_mode():
        for length, numbers in by_length.items():
            for start in range(0, len(numbers), step := BATCH_TOKENS // length):
                batch = numbers[start : start + step]
                state = model(torch.tensor([ids[n] for n in batch])).last_hidden_state
                vectors.update(zip(batch, state.float().mean(1).half().numpy(), strict=True))
    return [vectors[number] for number in range(len(words))]


@cache
def _load(encoder: str):
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(encoder, dtype="bfloat16", attn_implementation="eager")
    return AutoTokenizer.from_pretrained(encoder), model.eval()
