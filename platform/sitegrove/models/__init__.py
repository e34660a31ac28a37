"""Domain models: their files, their scoring and their training."""

from sitegrove.models.catalog import load_model
from sitegrove.models.model import Model

__all__ = ["Model", "load_model"]
