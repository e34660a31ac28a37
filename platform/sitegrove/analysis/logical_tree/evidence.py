"""The codes that say why a page has its parent."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.context import Context
from sitegrove.analysis.logical_tree.declared import Declared, Way
from sitegrove.analysis.sparse import Array

EVIDENCE: dict[str, str] = {
    "frame": "the parent shows it in a frame",
    "pagination": "it is a later page of the parent's listing",
    "trail": "its breadcrumb trail ends at the parent",
    "up": "its up link leads to the parent",
    "menu": "its menu shows it in a group under the parent",
    "numbering": "its section number continues the parent's",
    "nesting": "lists and menus nest it under the parent",
    "folder": "the parent stands for the folder that it lies in",
    "listed": "the parent lists it",
    "name": "its name contains the parent's",
    "namesakes": "pages with like names hang from the parent",
    "backlink": "it links to the parent",
    "sequence": "it follows the parent, or a page under it, in the reading order",
    "neighbours": "the pages beside it hang from the same parent",
    "linked": "the parent links to it",
    "default": "nothing points to a better place",
}
_MOST_CODES = 4
_NAMESAKES = 0.2  # the share of a name's evidence from which it is given as a reason


def explain_pairs(
    context: Context, declared: Declared, child: Array, parent: Array
) -> list[tuple[str, ...]]:
    """The evidence that holds for each page and its parent, in the order of `EVIDENCE`."""
    columns = context.describe(child, parent)
    stated = declared.parent[child] == parent
    listed = columns["down.item"] > 0.7
    neighbours = [
        columns[f"neighbours.{kind}"] for kind in ("beside", "around", "previous", "next", "kind")
    ]
    holds = {
        "trail": stated & (declared.way[child] == Way.TRAIL),
        "up": stated & (declared.way[child] == Way.UP),
        "menu": stated & (declared.way[child] == Way.MENU),
        "numbering": columns["numbering"] > 0,
        "nesting": (columns["nesting.share"] >= 0.5) | (columns["nesting.heading"] >= 0.5),
        "folder": sum(columns[f"folder.{sign}"] for sign in ("trusted", "tidy", "parted")) > 0.3,
        "listed": listed,
        "name": columns["name.contained"] > 0,
        "namesakes": columns["neighbours.name_alone"] >= _NAMESAKES,
        "backlink": (columns["up.strength"] > 0)
        & (columns["up.step"] == 0)
        & (parent != context.site.top[child]),
        "sequence": (columns["sequence.fits"] > 0.5) & (parent != context.site.top[child]),
        "neighbours": np.max(neighbours, axis=0) >= 0.5,
        "linked": (columns["down.strength"] > 0) & ~listed,
    }
    patterns = sum(flags.astype(np.int32) << bit for bit, flags in enumerate(holds.values()))
    codes = {
        pattern: tuple(code for bit, code in enumerate(holds) if pattern >> bit & 1)[:_MOST_CODES]
        for pattern in np.unique(patterns).tolist()
    }
    return [codes[pattern] or ("default",) for pattern in np.asarray(patterns).tolist()]
