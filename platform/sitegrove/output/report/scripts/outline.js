// A collapsible outline with the keys of the WAI-ARIA tree pattern. It draws only open branches.

const OUTLINE_BATCH = 50;
const OUTLINE_DEPTH = 12; // a chosen node that lies deeper is shown from this far above it

class Outline {
  /** `choose(node)` answers a click or Enter. `before` and `after` decorate a node's label. */
  constructor(tree, { name, top = tree.root, choose, before, after }) {
    Object.assign(this, { tree, top, choose, before, after });
    this.open = new Set([top]);
    this.shown = new Map(); // how many children a node lists, once that is more than a batch
    this.pinned = new Map(); // a node's child that is listed wherever it comes
    this.element = el("div.outline", {
      role: "tree",
      "aria-label": name,
      onclick: (event) => this.click(event),
      onkeydown: (event) => this.press(event),
    });
    this.draw();
  }

  /** Open the top levels while they fit in `rows` lines, except branches wider than `widest`. */
  unfold(rows, widest = OUTLINE_BATCH) {
    const queue = [this.top];
    for (const node of queue) {
      const children = this.tree.children(node).slice(0, OUTLINE_BATCH);
      if (children.length > widest && node !== this.top) continue;
      if (queue.length + children.length > rows) break;
      this.open.add(node);
      queue.push(...children);
    }
    this.draw();
  }

  /** Mark a node and open the way to it. */
  reveal(node) {
    this.chosen = node;
    const path = this.tree.path(node);
    if (path.length) {
      const start = path.indexOf(this.top);
      if (start < 0 || path.length - start > OUTLINE_DEPTH) {
        this.top = path[Math.max(0, path.length - OUTLINE_DEPTH)];
      }
      path.slice(1).forEach((child, step) => {
        this.open.add(path[step]);
        this.pinned.set(path[step], child);
      });
    }
    this.draw();
    const line = this.element.querySelector("[aria-selected=true]");
    const box = this.element;
    const hidden = line && Math.abs(line.offsetTop - box.scrollTop - box.clientHeight / 2);
    if (hidden > box.clientHeight / 2 - 20) box.scrollTop = line.offsetTop - box.clientHeight / 2;
  }

  /** The lines in order. One with `left` stands for the children of `node` not yet listed. */
  listRows() {
    const rows = [];
    const stack = [{ node: this.top, level: 1 }];
    while (stack.length) {
      const row = stack.pop();
      rows.push(row);
      if (row.left || !this.open.has(row.node)) continue;
      const children = this.tree.children(row.node);
      const listed = children.slice(0, this.shown.get(row.node) ?? OUTLINE_BATCH);
      const pinned = this.pinned.get(row.node);
      if (children.indexOf(pinned) >= listed.length) listed.push(pinned);
      const [level, left] = [row.level + 1, children.length - listed.length];
      if (left) stack.push({ node: row.node, level, left });
      for (const node of listed.reverse()) stack.push({ node, level });
    }
    return rows;
  }

  drawRow({ node, level, left }) {
    const shared = {
      role: "treeitem",
      tabindex: -1,
      "aria-level": level,
      style: `--level:${level}`,
    };
    if (left)
      return el("div.twig.rest", shared, el("span.twist"), `Show more (${figure(left)} left)`);
    const branch = this.tree.children(node).length > 0;
    return el(
      "div.twig",
      {
        ...shared,
        "aria-expanded": branch ? this.open.has(node) : null,
        "aria-selected": node === this.chosen,
      },
      el("span.twist"),
      this.before?.(node),
      el("span.label", { dir: "auto", title: this.tree.label(node) }, this.tree.label(node)),
      this.after?.(node),
    );
  }

  draw(focusAt) {
    const focused = this.element.contains(document.activeElement);
    this.rows = this.listRows();
    fill(
      this.element,
      this.rows.map((row) => this.drawRow(row)),
    );
    const chosen = this.rows.findIndex((row) => row.node === this.chosen);
    this.focus(focusAt ?? Math.max(chosen, 0), focused);
  }

  focus(index, now = true) {
    const line = this.element.children[index];
    if (!line) return;
    this.element.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    line.tabIndex = 0;
    if (now) line.focus();
  }

  indexOf(event) {
    return [...this.element.children].indexOf(event.target.closest(".twig"));
  }

  toggle(index) {
    const { node } = this.rows[index];
    if (!this.open.delete(node)) this.open.add(node);
    this.draw(index);
  }

  activate(index) {
    const { node, left } = this.rows[index];
    if (left) this.shown.set(node, (this.shown.get(node) ?? OUTLINE_BATCH) + 4 * OUTLINE_BATCH);
    else this.open.add(node);
    this.draw(index);
    if (!left) this.choose(node);
  }

  click(event) {
    const index = this.indexOf(event);
    if (index < 0) return;
    if (event.target.matches("[aria-expanded] > .twist")) this.toggle(index);
    else this.activate(index);
  }

  press(event) {
    const index = this.indexOf(event);
    if (index < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    const expanded = event.target.getAttribute("aria-expanded");
    const above = (row, at) => at < index && row.level < this.rows[index].level;
    const action = {
      ArrowDown: () => this.focus(index + 1),
      ArrowUp: () => this.focus(index - 1),
      ArrowRight: () =>
        expanded === "false" ? this.toggle(index) : expanded && this.focus(index + 1),
      ArrowLeft: () =>
        expanded === "true" ? this.toggle(index) : this.focus(this.rows.findLastIndex(above)),
      Home: () => this.focus(0),
      End: () => this.focus(this.rows.length - 1),
      Enter: () => this.activate(index),
      " ": () => this.activate(index),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

const sizeAfter = (tree) => (node) =>
  tree.size[node] > 1 && el("span.number", figure(tree.size[node]));
