"""Trees drawn in text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitegrove.cli.console import say

if TYPE_CHECKING:
    from sitegrove.output.outline import TreeRow

_LABEL_WIDTH = 60
_DEEPEST_DRAWN = 20  # deeper rows keep this indent and show their level


def draw_tree(rows: Sequence[tuple[int, str, int | None, str]]) -> None:
    """Draw (depth, title, size, remark) rows that are in reading order."""
    from rich.cells import cell_len, set_cell_size

    labels = []
    continues = [False] * (_DEEPEST_DRAWN + 1)  # whether a later row hangs at each depth
    for depth, title, _, _ in reversed(rows):
        level = min(depth, _DEEPEST_DRAWN)
        stems = "".join("│  " if more else "   " for more in continues[1:level])
        branch = "" if not level else "├─ " if continues[level] else "└─ "
        continues[level:] = [True] + [False] * (_DEEPEST_DRAWN - level)
        if cell_len(title) > _LABEL_WIDTH:
            title = set_cell_size(title, _LABEL_WIDTH - 1) + "…"
        labels.append(stems + branch + (f"[{depth}] " if depth > level else "") + title)
    width = min(max(map(cell_len, labels), default=0), _LABEL_WIDTH + 10)
    for label, (_, _, size, remark) in zip(reversed(labels), rows, strict=True):
        count = "" if size is None else f"{size:,}"
        say(f"{label}{' ' * (width - cell_len(label))} {count:>7}  {remark}".rstrip())


def subject_of(row: TreeRow) -> str:
    subject = "mixed" if row["verdict"] == "mixed" else row["domain"]
    return ": ".join(filter(None, (subject, ", ".join(row["terms"][:4]))))
