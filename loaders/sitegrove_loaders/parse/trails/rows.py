"""Reading a row: a link and the steps that follow it in one manner.

A trail is a row, and so is a menu or a pager. Telling them apart is left to the model.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.pieces import BLOCKS, MAX_CLIMB, UNSEEN, Element
from sitegrove_loaders.parse.trails.steps import Step, StepReader
from sitegrove_loaders.parse.trails.words import BLANKS, LETTER, Hint, sign_kind

MAX_STEPS = 16
_MAX_LABEL = 200
_MAX_LEAD_IN = 60
_DESCENDING = ("arrow", "slash")


@dataclass(slots=True)
class Row:
    steps: list[Step]
    sign: str = ""  # the separator of its last steps
    after: Step | None = None  # what ended it
    before: str = ""  # other text on the line ahead of the first link
    follows_link: bool = False
    lead_in: bool = False
    labels: list[str] = field(default_factory=list)  # unlinked steps ahead of the first link

    @property
    def first_apart(self) -> bool:
        """Whether the first link stands outside an element that holds the next steps."""
        steps = self.steps
        return len(steps) > 2 and steps[1].gap.new_block and steps[1].branch is steps[2].branch


def read_row(link: Element, titles: tuple[str, ...]) -> Row:
    """The row that starts at a link. It ends at a label that is among `titles`, as letters."""
    steps = iter(StepReader(link))
    row = Row([next(steps)])
    for step in steps:
        if len(row.steps) == MAX_STEPS or not _continues(row, step, titles):
            row.after = step
            break
        row.steps.append(step)
        row.sign = step.gap.sign
    last, after = row.steps[-1], row.after
    if after and after.linked and not (after.gap or last.linked or row.sign) and last.gap.new_block:
        row.after = row.steps.pop()  # it only introduces the link that ended the row
    _look_back(row)
    return row


def _continues(row: Row, step: Step, titles: tuple[str, ...]) -> bool:
    last, gap, second = row.steps[-1], step.gap, len(row.steps) == 2
    if len(step.name) > _MAX_LABEL or step.climb > MAX_CLIMB:
        return False
    if gap.new_line and not (step.linked and gap.sign == "arrow" and in_named_trail(step)):
        return False
    if len(row.steps) == 1:
        return _may_be_second(last, step)
    if step.climb > last.climb and (gap.new_block or not (gap.sign or gap.icon)):
        return False
    # The gap after the home link often differs from the others.
    if row.sign:
        next_item = step.branch.tag == "li" and step.branch is not last.branch
        return gap.sign == row.sign or (second and not gap.sign and next_item and step.linked)
    if gap.sign:
        return gap.sign in _DESCENDING and second
    if not last.linked:
        if words.letters(last.name) in titles or step.branch is last.branch:
            return False
    elif step.branch is last.branch and not step.linked and not gap.new_block:
        return False
    return step.branch.tag == last.branch.tag or not gap.new_block


def _may_be_second(first: Step, step: Step) -> bool:
    """Whether a step is on the first one's line, in a like item, or opens a list of steps."""
    gap = step.gap
    if not gap.new_block:
        # Not code such as vector<int>, nor the rest of a sentence.
        return step.linked or gap.sign not in ("backward", "other")
    if step.element.tag == "h1":
        return gap.sign in _DESCENDING and step.climb <= 1 and not gap.blank_link
    item = [first.element, *islice(first.element.iterancestors(), step.climb)][-1]
    tag = step.branch.tag
    if tag in ("ol", "ul"):
        return item.tag not in BLOCKS or bool(gap.sign)
    if tag != item.tag:
        return bool(gap.sign) and step.climb <= 1
    if tag in ("li", "td", "dd") or gap.sign or gap.icon or _style(item) == _style(step.branch):
        return True
    return words.is_home(first.name) or in_named_trail(step)


def _style(element: Element) -> list[str]:
    return (element.get("class") or element.get("id", "")).split()[:1]


def in_named_trail(step: Step) -> bool:
    holder = step.branch.getparent()
    return holder is not None and bool(words.hints_of(holder) & Hint.TRAIL)


def _look_back(row: Row) -> None:
    """Read the text ahead of the first link: a lead-in, unlinked steps, or a sentence."""
    first, top = row.steps[0], row.steps[1].climb if len(row.steps) > 1 else 0
    parts, climb, after_link = _text_before(first.element, top)
    row.follows_link = after_link and climb <= top
    text = " ".join(" ".join(parts)[-_MAX_LABEL:].split())
    if text and (lead_in := words.LEAD_IN.search(text, max(0, len(text) - _MAX_LEAD_IN))):
        row.lead_in, text = True, text[lead_in.end() :]
    elif (lead_in := words.LEAD_IN.match(first.name)) and lead_in[0][-1] in ":：":
        row.lead_in, first.name = True, first.name[lead_in.end() :].strip()
    if climb > top or not LETTER.search(text):
        return
    if row.follows_link:
        row.before = text
    elif row.sign in _DESCENDING and sign_kind(text[-1]) == row.sign:
        row.labels = _labels(
            words.ARROW.split(text) if row.sign == "arrow" else text.split(text[-1])
        )
    elif not row.lead_in and row.steps[-1].branch.tag == "li" and in_named_trail(row.steps[-1]):
        row.labels = _labels(parts)
    else:
        row.before = text


def _labels(parts: list[str]) -> list[str]:
    labels = (" ".join(part.split()).strip(BLANKS)[:_MAX_LABEL] for part in parts)
    return [label for label in labels if LETTER.search(label) and label[-1] not in ":："]


def _text_before(link: Element, top: int) -> tuple[list[str], int, bool]:
    """The texts back to a link or a break, the levels climbed, and whether a link ended them."""
    parts: list[str] = []
    node = link
    for climb in range(top + 3):
        for sibling in islice(node.itersiblings(preceding=True), 4):
            parts.insert(0, sibling.tail or "")
            if not isinstance(sibling.tag, str) or sibling.tag in UNSEEN:
                continue
            if sibling.tag == "br" or len(sibling) > 3 or sum(map(len, parts)) > _MAX_LABEL:
                return parts, climb, False
            if next(sibling.iter("a"), None) is not None:
                return parts, climb, True
            parts.insert(0, "".join(map(str, islice(sibling.itertext(), 8))))
        if (parent := node.getparent()) is None:
            break
        node = parent
        parts.insert(0, parent.text or "")
        if climb >= top and any(map(LETTER.search, parts)):
            break
    return parts, climb, False
