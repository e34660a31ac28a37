"""Models by name: the shipped ones, the user's own, and any model file."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from sitegrove.home import home
from sitegrove.models.encoder import Encoder
from sitegrove.models.files import read_model
from sitegrove.models.model import Model
from sitegrove_loaders.errors import SitegroveError

SHIPPED_FOLDER = Path(__file__).parent / "shipped"
SHIPPED = ("default", "centroid", "multilingual")
SUFFIX = ".npz"
_OF_THE_HEAD = ("name", "description", "texts", "encoder", "encoder_floor")
NAME = re.compile(r"\w[\w-]{0,63}")


def model_names() -> list[str]:
    own = sorted(path.stem for path in (home() / "models").glob(f"*{SUFFIX}"))
    return [*SHIPPED, *(name for name in own if name not in SHIPPED)]


def own_model_path(name: str) -> Path:
    """Where a model that the user trains is kept."""
    if name.lower() in SHIPPED:
        raise SitegroveError(f"{name!r} is a shipped model. Choose another name.")
    if not NAME.fullmatch(name):
        raise SitegroveError(f"A model's name has up to 64 letters, digits, - and _, not {name!r}.")
    return home() / "models" / f"{name}{SUFFIX}"


def model_path(name: str) -> Path:
    if name in SHIPPED:
        return SHIPPED_FOLDER / f"{name}{SUFFIX}"
    if name in (names := model_names()):
        return home() / "models" / f"{name}{SUFFIX}"
    if name.lower().endswith(SUFFIX):
        return Path(os.path.expanduser(name))
    raise SitegroveError(
        f"There is no model {name!r}. Give a {SUFFIX} file or one of: {', '.join(names)}."
    )


@cache
def _read_shipped(name: str) -> Model:
    """Reading one takes longer than analysing a small site, and its file never changes."""
    return read_model(model_path(name))


def open_model(name: str) -> Model:
    """A model without its encoder: enough to describe it."""
    model = _read_shipped(name) if name in SHIPPED else read_model(model_path(name))
    if name != "multilingual":
        return model
    # Its file holds only the encoder's head. The terms are the default model's.
    base = open_model("default")
    own = {field: getattr(model.card, field) for field in _OF_THE_HEAD}
    card = msgspec.structs.replace(base.card, **own)
    digest = base.digest[:6] + model.digest[:6]
    return replace(base, card=card, head=model.head, digest=digest)


def load_model(name: str, encoder: str = "") -> Model:
    """A model, ready to score. `encoder` says where its sentence encoder is, if elsewhere."""
    model = open_model(name)
    if model.head is None:
        return model
    loaded = Encoder(encoder or model.card.encoder)
    if loaded.width + 1 != len(model.head):
        raise SitegroveError(f"The model {name} needs the encoder {model.card.encoder}.")
    return replace(model, encoder=loaded)
