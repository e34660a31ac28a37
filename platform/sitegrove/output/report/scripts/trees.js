// Trees over an array of parents. Nothing recurses, since a site can be 10,000 pages deep.

class Tree {
  /** `weight` is what a node adds to sizes. Nodes whose subtree weighs nothing are left out. */
  constructor(parent, root, label, weight) {
    Object.assign(this, { parent, root, label });
    this.below = new Map();
    parent.forEach((above, node) => {
      if (above < 0) return;
      if (!this.below.has(above)) this.below.set(above, []);
      this.below.get(above).push(node);
    });
    this.size = new Int32Array(parent.length);
    for (const node of this.subtree(root).reverse()) {
      this.size[node] += weight(node);
      if (parent[node] >= 0) this.size[parent[node]] += this.size[node];
    }
    for (const [node, children] of this.below) {
      const kept = children.filter((child) => this.size[child]);
      this.below.set(
        node,
        kept.sort((one, other) => this.size[other] - this.size[one]),
      );
    }
  }

  /** The largest first. */
  children(node) {
    return this.below.get(node) ?? [];
  }

  /** A node and all under it, each after its parent. */
  subtree(top) {
    const nodes = [top];
    for (const node of nodes) for (const child of this.children(node)) nodes.push(child);
    return nodes;
  }

  /** From the root down to a node. */
  path(node) {
    const nodes = [];
    for (; node >= 0; node = this.parent[node]) nodes.push(node);
    return nodes.reverse();
  }
}

/** A tree of the pages. Nodes past them, such as folders without a page, have `labels`. */
function treeOfPages(parent, labels = [], weight = (node) => Number(isPage(node))) {
  const label = (node) => (isPage(node) ? titleOf(node) : labels[node - pageCount]);
  return new Tree(parent, data.site.root, label, weight);
}

const TREES = {
  logical: once(() => treeOfPages(data.logicalParent, data.logicalLabels)),
  breadcrumb: once(() => treeOfPages(data.trailParent, data.trailLabels)),
  folder: once(() => treeOfPages(data.folderParent, data.folderLabels)),
};

const sectionTree = once(() => {
  const members = new Int32Array(data.sections.length);
  for (const section of data.section) members[section]++;
  const parent = data.sections.map((section) => section.parent);
  return new Tree(
    parent,
    0,
    (node) => data.sections[node].title,
    (node) => members[node],
  );
});
