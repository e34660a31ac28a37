// Tree: an outline beside an icicle chart, with search.

const searchTexts = once(() =>
  data.titles.map((title, page) =>
    folded(`${title} ${data.fullTitles[page]} ${pathOf(page)} ${data.aliases[page] ?? ""}`),
  ),
);

/** The pages that have every word. A pasted address counts by its path, and an exact one leads. */
function findPages(typed) {
  const bare = (word) => (/^https?:\/\//i.test(word) ? shortUrl(word.split("#")[0]) : word);
  const words = typed.split(/\s+/).filter(Boolean).map(bare).map(folded);
  const texts = searchTexts();
  const found = [...texts.keys()].filter((page) => words.every((w) => texts[page].includes(w)));
  const wanted = words.join(" ");
  const isExact = (page) =>
    [pathOf(page), data.titles[page], data.fullTitles[page]].some((t) => folded(t) === wanted);
  const { true: exact = [], false: others = [] } = Object.groupBy(found, isExact);
  return [...exact, ...others];
}

function nodeList(tree, note, nodes) {
  const row = (node) => [
    isPage(node) ? pageLink(node) : zoomLink(tree, node),
    el(
      "small.url",
      isPage(node) && pathOf(node),
      tree.size[node] > 1 && [" · ", zoomLink(tree, node, counted(tree.size[node], "page"))],
    ),
  ];
  return [el("p.note", { role: "status" }, note), growingList(nodes, row, 30)];
}

const NO_LIST = { among: null, like: null, below: null, show: null, page: null };

function zoomLink(tree, node, label = tree.label(node)) {
  return el("a", { href: addressWith({ ...NO_LIST, at: node }), dir: "auto" }, label);
}

/** What a shared cell of the chart holds, if the address names one. */
function sharedCell(tree, keyOf, { among, like, below }) {
  const parent = numberIn(among, tree.parent.length, -1);
  if (parent < 0) return null;
  const nodes = tree
    .children(parent)
    .filter((node) => tree.size[node] < Number(below) && keyOf(node)[0] === like);
  const back = el("a", { href: addressWith(NO_LIST) }, "Show the outline");
  const note = [`${figure(nodes.length)} under ${tree.label(parent)}: ${like}. `, back];
  return nodeList(tree, note, nodes);
}

/** A search box whose results, or else `listed`, take the place of `outline`. */
function pageSearch(tree, outline, listed) {
  const results = el("div.results");
  function search() {
    const found = input.value.trim() && findPages(input.value);
    fill(results, found ? nodeList(tree, `${counted(found.length, "page")} found`, found) : listed);
    outline.hidden = results.hasChildNodes();
    results.hidden = !outline.hidden;
  }
  const label = "Search titles and addresses";
  const attributes = { type: "search", placeholder: label, "aria-label": label, oninput: search };
  const input = el("input", attributes);
  search();
  return [input, results];
}

function treeView(options) {
  const kind = nameIn(options.by, TREES);
  const colour = nameIn(
    options.colour ?? (data.sections[0].subject === MIXED ? "subject" : "role"),
    COLOURINGS,
  );
  const tree = TREES[kind]();
  const top = numberIn(options.at, tree.parent.length, tree.root);
  const keyOf = (node) => (isPage(node) ? COLOURINGS[colour](node) : NO_PAGE);
  const keys = legendKeys(tree.subtree(top), keyOf);
  const outline = new Outline(tree, {
    name: `${capitalized(kind)} tree`,
    top,
    choose: (node) => go(isPage(node) ? { page: node } : { ...NO_LIST, at: node }),
    before: (node) => swatch(keyOf(node)[1]),
    after: sizeAfter(tree),
  });
  outline.unfold(24);
  const listed = sharedCell(tree, keyOf, options);
  const side = el("div.pane", pageSearch(tree, outline.element, listed), outline.element);
  function choose({ node, members, key, least }) {
    if (members) go({ ...NO_LIST, among: node, like: key[0], below: Math.ceil(least) });
    else if (node !== top && tree.children(node).length) go({ ...NO_LIST, at: node });
    else if (isPage(node)) go({ page: node });
  }
  const chart = { tree, top, keyOf, choose };
  const frame = el("div.chart", { role: "img", "aria-label": "Icicle chart of the outline" });
  const redraw = () => fill(frame, icicle(chart, frame.clientWidth, frame.clientHeight));
  const labels = (table) =>
    Object.fromEntries(Object.keys(table).map((name) => [name, capitalized(name)]));
  const title = `${tree.label(top)}: ${counted(tree.size[top], "page")}, by ${colour}`;
  return {
    content: [
      heading("Tree", "Click a branch of the chart to zoom in, or any page for its evidence."),
      el(
        "div.toolbar",
        switcher("Tree", "by", labels(TREES), kind, { ...NO_LIST, at: null }),
        switcher("Colour", "colour", labels(COLOURINGS), colour, { among: null }),
        el("span.gap"),
        button("Save as SVG", () => saveIcicle(chart, title, keys)),
      ),
      el(
        "div.columns.narrow-first",
        side,
        el(
          "div.pane",
          crumbs(tree.path(top), (node) => zoomLink(tree, node)),
          frame,
          legend(keys),
        ),
      ),
    ],
    redraw,
    draw() {
      redraw();
      const shown = numberIn(options.show, pageCount, -1);
      if (shown >= 0) outline.reveal(shown);
      if (shown >= 0 || listed) side.scrollIntoView({ block: "nearest" });
    },
    showPage: (page) => outline.reveal(page),
  };
}
