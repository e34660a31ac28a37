// Tree: an outline beside an icicle chart, with search.

const searchTexts = once(() =>
  data.titles.map((title, page) => `${title} ${pathOf(page)}`.toLowerCase()),
);

/** A search box whose results take the place of `outline` while it holds text. */
function pageSearch(outline) {
  const results = el("div.results", { hidden: "" });
  const result = (page) => [pageLink(page), el("small.url", pathOf(page))];
  function search() {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    results.hidden = !words.length;
    outline.hidden = !results.hidden;
    if (results.hidden) return;
    const texts = searchTexts();
    const found = [...texts.keys()].filter((page) =>
      words.every((word) => texts[page].includes(word)),
    );
    fill(
      results,
      el("p.note", { role: "status" }, `${counted(found.length, "page")} found`),
      growingList(found, result, 30),
    );
  }
  function clear() {
    input.value = "";
    search();
  }
  const label = "Search titles and addresses";
  const input = el("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: search,
  });
  return { input, results, clear };
}

function treeView(options) {
  const kind = nameIn(options.by, TREES);
  const colour = nameIn(
    options.colour ?? (data.sections[0].subject === MIXED ? "subject" : "role"),
    COLOURINGS,
  );
  const tree = TREES[kind]();
  const top = numberIn(options.at, tree.parent.length, tree.root);
  const colourOf = (node) => (isPage(node) ? COLOURINGS[colour](node)[1] : GREY);
  const outline = new Outline(tree, {
    name: `${capitalized(kind)} tree`,
    top,
    choose: (node) => go(isPage(node) ? { page: node } : { at: node }),
    before: (node) => swatch(colourOf(node)),
    after: sizeAfter(tree),
  });
  outline.unfold(24);
  const search = pageSearch(outline.element);
  const chart = el("div.chart", {
    role: "img",
    "aria-label": "Icicle chart of the tree in the outline",
  });
  const zoom = (node) =>
    go(
      node !== top && tree.children(node).length
        ? { at: node }
        : isPage(node)
          ? { page: node }
          : {},
    );
  const draw = () => drawIcicle(chart, { tree, top, colourOf, choose: zoom });
  const labels = (table) =>
    Object.fromEntries(Object.keys(table).map((name) => [name, capitalized(name)]));
  const zoomLink = (node) =>
    el("a", { href: addressWith({ at: node, page: null }), dir: "auto" }, tree.label(node));
  return {
    content: [
      heading("Tree", "Click a branch of the chart to zoom in, or any page for its evidence."),
      el(
        "div.toolbar",
        switcher("Tree", "by", labels(TREES), kind, { at: null }),
        switcher("Colour", "colour", labels(COLOURINGS), colour),
        el("span.gap"),
        button("Save as SVG", () => saveIcicle(chart)),
      ),
      el(
        "div.columns.narrow-first",
        { style: `--pages:${tree.size[top] > 50 ? 0 : tree.size[top]}` }, // room to name a few
        el("div.pane", search.input, search.results, outline.element),
        el("div.pane", crumbs(tree.path(top), zoomLink), chart, legend(COLOURINGS[colour])),
      ),
    ],
    draw,
    showPage(page) {
      search.clear();
      outline.reveal(page);
    },
  };
}
