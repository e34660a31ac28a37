"""Training, listing and describing domain models."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Literal, TypedDict

import msgspec

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.models.catalog import model_names, model_path, open_model, own_model_path
from sitegrove.models.examples import Example, read_keywords, read_sections, read_texts
from sitegrove.models.files import write_model
from sitegrove.models.model import Model
from sitegrove.models.training import train
from sitegrove_loaders.errors import SitegroveError

CONFUSIONS = 10
KEYWORDS = 12


class ModelRow(TypedDict):
    name: str
    id: str
    description: str
    method: str
    domains: list[str]
    languages: list[str]
    encoder: str | None
    terms: int
    texts: int
    file: str


class ShownModel(ModelRow):
    keywords: dict[str, list[str]]  # the strongest terms of each domain


class Confusion(TypedDict):
    domain: str
    taken_for: str
    texts: int


class TrainedModel(ModelRow):
    held_out: int
    accuracy: float | None
    confusions: list[Confusion]


def train_model(
    name: str,
    *sources: str | Path,
    keywords: str | Path | Sequence[str | Path] = (),
    site: str | None = None,
    sections: Mapping[str, str | Sequence[str]] | None = None,
    method: Literal["linear", "centroid"] = "linear",
    encoder: str = "",
) -> TrainedModel:
    """Learn a model and keep it under `name`. Returns its held-out accuracy and worst confusions.

    `sources` are folders of domain folders, tables or JSON Lines files. `sections` maps domains
    to sections of the stored `site`, by URL, path or title; by default each top section is one.
    """
    path = own_model_path(name)
    if sections and not site:
        raise SitegroveError("Sections need the --site that they belong to.")
    if not (sources or keywords or site):
        raise SitegroveError("Give texts to learn from, --keywords or --site.")
    if encoder and (folder := typed_path(encoder)).is_dir():
        encoder = str(folder.resolve())
    texts: list[Iterable[Example]] = [read_texts(typed_path(source)) for source in sources]
    if site:
        from sitegrove.api.connect import open_store  # the other sources need no database
        from sitegrove.output.exports.choice import find_section

        with open_store() as store:
            snapshot = store.read(site)
        chosen = {
            find_section(snapshot, typed): domain
            for domain, own in (sections or {}).items()
            for typed in one_or_many(own)
        }
        texts.append(read_sections(snapshot, chosen))
    listed = chain.from_iterable(
        read_keywords(typed_path(source)) for source in one_or_many(keywords)
    )
    trained = train(name, chain.from_iterable(texts), listed, method=method, encoder=encoder)
    write_model(trained.model, path)
    return TrainedModel(
        **_summary(name, open_model(name)),
        held_out=trained.held_out,
        accuracy=trained.accuracy,
        confusions=msgspec.to_builtins(list(trained.confusions[:CONFUSIONS])),
    )


def list_models() -> list[ModelRow]:
    """The shipped models, then the user's own."""
    return [_summary(name, open_model(name)) for name in model_names()]


def show_model(name: str) -> ShownModel:
    """What a model knows, with the strongest terms of each domain."""
    model = open_model(name)
    return ShownModel(**_summary(name, model), keywords=model.keywords(KEYWORDS))


def _summary(name: str, model: Model) -> ModelRow:
    card = model.card
    return {
        "name": name,
        "id": model.label,
        "description": card.description,
        "method": card.method,
        "domains": list(card.domains),
        "languages": model.languages,
        "encoder": card.encoder or None,
        "terms": len(model.table.terms),
        "texts": card.texts,
        "file": str(model_path(name)),
    }
