"""Settings of the logical tree and the roles."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class StructureSettings:
    tree: Literal["learned", "rules", "folders"] = "learned"
