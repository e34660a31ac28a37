"""Content that a page sends apart from its place, put where a browser shows it."""

from __future__ import annotations

from lxml import etree

Element = etree._Element

STREAM_MARK = b' id="S:'  # of content that React sends after the page around it
# The comments around the stand-in for such content
_OPENING, _CLOSING = ("$", "$?", "$!"), "/$"
_MOST_NESTED = 256
PANEL_MARK = b"aria-controls"
_CONTROLS = etree.XPath("descendant::button/@aria-controls | descendant::a/@aria-controls")
_HIDDEN_PANELS = etree.XPath("descendant::div[@id and (@hidden or @style)]")


def place_streamed(root: Element) -> None:
    """Move each hidden `S:n` to its `B:n` or `P:n`. The tree must still have its comments."""
    sent = {e.get("id", ""): e for e in root.iterfind(".//*[@id]") if e.get("id", "")[:2] == "S:"}
    for template in list(root.iter("template")):
        kind, _, number = template.get("id", "").partition(":")
        content = sent.pop(f"S:{number}", None) if kind in ("B", "P") else None
        above = [template, *template.iterancestors()]
        if content is None or content in above or len(above) + _height(content) > _MOST_NESTED:
            continue
        if kind == "B":
            _drop_stand_in(template)
        template.tag, template.text = "sent-later", content.text
        template.attrib.clear()
        template.extend(list(content))
        content.clear(keep_tail=True)
    for content in sent.values():  # with no place to go to, it is read where it stands
        content.attrib.pop("hidden", None)
    etree.strip_tags(root, "sent-later", etree.Comment)


def _height(element: Element) -> int:
    height = depth = 0
    for event, _ in etree.iterwalk(element, ("start", "end")):
        depth += 1 if event == "start" else -1
        height = max(height, depth)
    return height


def _drop_stand_in(template: Element) -> None:
    stand_in: list[Element] = []
    depth = 0
    for node in template.itersiblings():
        mark = node.text if isinstance(node, etree._Comment) else None
        if mark == _CLOSING and not depth:
            template.tail = None
            for dropped in stand_in:
                dropped.getparent().remove(dropped)  # type: ignore[union-attr]
            return
        depth += (mark in _OPENING) - (mark == _CLOSING)
        stand_in.append(node)


def open_shadow_roots(root: Element) -> None:
    """Show each declarative shadow root, with its host's children in its slots."""
    shadows = [t for t in root.iter("template") if t.get("shadowrootmode") or t.get("shadowroot")]
    for shadow in shadows:
        shadow.tag = "shadow-root"
        if (host := shadow.getparent()) is None:
            continue
        slots = {slot.get("name", ""): slot for slot in reversed(list(shadow.iter("slot")))}
        room = _MOST_NESTED - sum(1 for _ in shadow.iterancestors()) - _height(shadow)
        filled = set()
        for child in list(host):
            slot = slots.get(child.get("slot", ""))
            if child is shadow or slot is None or _height(child) > room:
                continue
            if slot not in filled:
                slot.clear(keep_tail=True)  # what it shows while it is empty
                filled.add(slot)
            slot.append(child)
        if filled and slots.get("") in filled:
            slots[""].text, shadow.tail = shadow.tail, None


def open_panels(root: Element) -> None:
    """Show the hidden elements that a button names as those that it opens."""
    controlled = {name for names in _CONTROLS(root) for name in names.split()}
    for panel in _HIDDEN_PANELS(root) if controlled else ():
        if panel.get("id") in controlled:
            panel.set("aria-labelledby", "")
