"""Settings of domain scores, the verdict and the split."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class SubjectSettings:
    model: str = "default"
    split_tree: Literal["logical", "page"] = "logical"
