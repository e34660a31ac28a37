"""Settings of the logical tree and the roles."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta


@dataclass(frozen=True, kw_only=True)
class TreeSettings:
    tree: Literal["learned", "rules", "folders"] = "learned"
    center_children: Annotated[int, Meta(ge=1, le=1_000_000)] = 2
    index_words_per_link: Annotated[float, Meta(ge=0)] = 6.0
    reference_share: Annotated[float, Meta(ge=0, le=1)] = 0.2

    # What makes a page like a center, for `tree=rules` and the `center-scores` query.
    center_links_weight: Annotated[float, Meta(ge=0, le=1000)] = 1.0
    center_brevity_weight: Annotated[float, Meta(ge=0, le=1000)] = 1.0
    center_name_weight: Annotated[float, Meta(ge=0, le=1000)] = 2.0
    center_position_weight: Annotated[float, Meta(ge=0, le=1000)] = 1.0
