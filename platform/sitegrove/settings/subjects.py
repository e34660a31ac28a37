"""Settings of domain scores, the verdict and the split."""

from dataclasses import asdict, dataclass, replace
from typing import Annotated, Literal, Self

from msgspec import Meta

Share = Annotated[float, Meta(ge=0, le=1)]
Weight = Annotated[float, Meta(ge=0, le=1000)]
Ratio = Annotated[float, Meta(ge=1, le=1000)]


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """The settings that depend on a model's scale. These values suit probabilities."""

    verdict_ratio: Ratio = 2.0  # the least top / second of a single subject
    verdict_share: Share = 0.5  # and its least top / the sum of all scores
    page_share: Share = 0.3  # a page whose top has a smaller share is unknown
    clear_share: Share = 0.8  # a page's own subject is clear from this share on


@dataclass(frozen=True, kw_only=True)
class SubjectSettings:
    model: str = "default"  # a model's name or file
    encoder: str = ""  # a folder or hub name to load the model's sentence encoder from

    # Diffusion: what a link of each kind carries, both ways. A template link's is multiplied.
    downward_weight: Weight = 1.0
    upward_weight: Weight = 1.0
    horizontal_weight: Weight = 1.0
    crosswise_weight: Weight = 1.0
    frame_weight: Weight = 2.0
    template_weight: Share = 0.0
    section_weight: Weight = 2.0  # what a page's section counts for among its neighbours
    name_weight: Ratio = 10.0  # multiplies the score for the domain that a section's name states
    clear_words: Annotated[int, Meta(ge=0, le=1_000_000_000)] = 150  # then a clear page is held
    diffusion_rounds: Annotated[int, Meta(ge=0, le=20)] = 1
    merge_share: Share = 0.75  # of what a page received, against its own vector

    # Accumulation: a page counts for its words, up to this many.
    max_page_words: Annotated[int, Meta(ge=1, le=1_000_000)] = 100

    verdict_floor: Share = 0.02  # the least top score of a verdict
    verdict_coverage: Share = 0.3  # the least share of the weight that the model could read

    # See `Thresholds`. None takes the model's value.
    verdict_ratio: Ratio | None = None
    verdict_share: Share | None = None
    page_share: Share | None = None
    clear_share: Share | None = None

    split_tree: Literal["logical", "folders"] = "logical"
    split_depth: Annotated[int, Meta(ge=1, le=100)] = 3
    subsite_pages: Annotated[int, Meta(ge=1, le=1_000_000)] = 5  # the least pages of a sub-site
    subsite_words: Annotated[int, Meta(ge=0, le=1_000_000_000)] = 200  # and its least weight

    def suited_to(self, model: Thresholds) -> Self:
        """These settings, with a model's value for each threshold that is not set."""
        return replace(self, **{k: v for k, v in asdict(model).items() if getattr(self, k) is None})
