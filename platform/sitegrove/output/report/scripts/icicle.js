// The icicle chart. Plotly gets only the cells that are large enough to see, so size costs nothing.

const SMALLEST_CELL = 1 / 250; // of the chart's height; smaller siblings fold into one cell

/** Plotly is large, so it is unpacked only when a chart is first shown. */
const loadPlotly = once(async () => {
  document.head.append(el("script", await (await unpack("packed-plotly")).text()));
  return window.Plotly;
});

/** Plotly reads some HTML tags in labels. */
const plotlyText = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function shortened(text, width) {
  let used = 0;
  const fits = (letter) => (used += letter > "\u2e7f" ? 1.8 : 1) <= width; // CJK is wider
  const kept = [...text].filter(fits).join("");
  return kept === text ? text : `${kept.trimEnd()}…`;
}

/** The cells under `top`. One with `folded` stands for that many small children of `node`. */
function icicleCells(tree, top, levels) {
  const cells = [{ node: top, above: "", level: 1, size: tree.size[top] }];
  const smallest = tree.size[top] * SMALLEST_CELL;
  for (const [above, { node, level, folded }] of cells.entries()) {
    if (folded || level === levels) continue;
    const children = tree.children(node);
    const small = children.filter((child) => tree.size[child] < smallest);
    const listed = small.length > 1 ? children.slice(0, -small.length) : children;
    for (const child of listed) cells.push({ node: child, above, level: level + 1, size: tree.size[child] });
    if (small.length > 1) {
      const size = small.reduce((sum, child) => sum + tree.size[child], 0);
      cells.push({ node, above, level: level + 1, size, folded: small });
    }
  }
  return cells;
}

/** The colour that most of the nodes have. */
function commonColour(nodes, colourOf) {
  const votes = new Map();
  for (const colour of nodes.map(colourOf)) votes.set(colour, (votes.get(colour) ?? 0) + 1);
  return [...votes].sort((one, other) => other[1] - one[1])[0][0];
}

async function drawIcicle(element, { tree, top, colourOf, choose }) {
  const plotly = await loadPlotly();
  if (!element.isConnected) return;
  const [width, height] = [element.clientWidth, element.clientHeight];
  const cells = icicleCells(tree, top, width < 520 ? 3 : 4);
  const letters = (width / cells.at(-1).level - 18) / 6.6;
  const nameOf = (cell) => (cell.folded ? `${figure(cell.folded.length)} more` : tree.label(cell.node));
  const caption = (cell) => {
    const room = (height * cell.size) / cells[0].size;
    const name = room < 17 ? "" : plotlyText(shortened(nameOf(cell), letters));
    return room > 44 && cell.size > 1 ? `${name}<br>${counted(cell.size, "page")}` : name;
  };
  const { fontFamily, backgroundColor } = getComputedStyle(element);
  const font = { family: fontFamily, size: 12, color: "#17211c" };
  const trace = {
    type: "icicle",
    ids: cells.map((_, at) => `cell${at}`),
    parents: cells.map(({ above }) => (above === "" ? "" : `cell${above}`)),
    labels: cells.map((cell) => plotlyText(shortened(nameOf(cell), 80))),
    values: cells.map((cell) => cell.size),
    text: cells.map(caption),
    textinfo: "text",
    textfont: font,
    branchvalues: "total",
    sort: false,
    pathbar: { visible: false },
    leaf: { opacity: 1 },
    marker: {
      colors: cells.map((cell) => commonColour(cell.folded ?? [cell.node], colourOf)),
      line: { color: backgroundColor, width: 1 },
    },
    hovertemplate: "<b>%{label}</b><br>Pages: %{value:,}<extra></extra>",
    hoverlabel: { bgcolor: "#17211c", bordercolor: "#17211c", font: { ...font, color: "#fff" } },
  };
  const layout = { width, height, margin: { t: 0, r: 0, b: 0, l: 0 }, paper_bgcolor: backgroundColor };
  await plotly.newPlot(element, [trace], layout, { displayModeBar: false });
  element.on("plotly_icicleclick", ({ points }) => {
    choose(cells[points[0].pointNumber].node);
    return false; // the address does the zooming, so that Back undoes it
  });
}

async function saveIcicle(element) {
  const image = await (await loadPlotly()).toImage(element, { format: "svg", imageDataOnly: true, width: null, height: null });
  download("tree.svg", "image/svg+xml", image);
}
