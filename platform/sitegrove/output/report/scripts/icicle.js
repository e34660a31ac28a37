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

/**
 * The cells under `top`, which the line above the chart names. Small siblings of one colour
 * share a cell: it has their number in `folded`, and their parent in `node`.
 */
function icicleCells(tree, top, levels, colourOf) {
  const cellOf = (node, above, level) => ({
    node,
    above,
    level,
    size: tree.size[node],
    colour: colourOf(node),
  });
  const cells = [cellOf(top, null, 0)];
  const isSmall = (node) => tree.size[node] < tree.size[top] * SMALLEST_CELL;
  for (const [above, { node, level, folded }] of cells.entries()) {
    if (folded || level === levels) continue;
    const groups = Map.groupBy(tree.children(node), (child) =>
      isSmall(child) ? colourOf(child) : child,
    );
    for (const members of groups.values()) {
      const size = members.reduce((sum, child) => sum + tree.size[child], 0);
      const cell = cellOf(members[0], above, level + 1);
      cells.push(members.length > 1 ? { ...cell, node, size, folded: members.length } : cell);
    }
  }
  return cells;
}

async function drawIcicle(element, { tree, top, colourOf, choose }) {
  const plotly = await loadPlotly();
  if (!element.isConnected) return;
  const [width, height] = [element.clientWidth, element.clientHeight];
  const cells = icicleCells(tree, top, width < 520 ? 2 : 3, colourOf);
  const columns = cells.at(-1).level;
  const letters = (width / (columns || 1) - 14) / 6.8;
  const nameOf = ({ node, folded, size }) => {
    if (!folded) return tree.label(node);
    return folded === size ? counted(size, "page") : `${figure(folded)} small branches`;
  };
  const caption = (cell) => {
    const room = (height * cell.size) / cells[0].size;
    const name = room < 16 ? "" : plotlyText(shortened(nameOf(cell), letters));
    const sized = room > 44 && cell.size > (cell.folded ?? 1);
    return sized ? `<b>${name}</b><br>${counted(cell.size, "page")}` : name;
  };
  const { fontFamily, backgroundColor } = getComputedStyle(element);
  const font = { family: fontFamily, size: 12, color: "#17211c" };
  const trace = {
    type: "icicle",
    ids: cells.map((_, at) => `cell${at}`),
    parents: cells.map(({ above }) => (above === null ? "" : `cell${above}`)),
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
      colors: cells.map((cell) => cell.colour),
      line: { color: backgroundColor, width: 1 },
    },
    hovertemplate: "<b>%{label}</b><br>Pages: %{value:,}<extra></extra>",
    hoverlabel: { bgcolor: "#17211c", bordercolor: "#17211c", font: { ...font, color: "#fff" } },
  };
  // The top cell would take a whole column to say little. Only the saved picture shows it.
  const cropped = columns && Math.round(width / columns);
  element.style.setProperty("--cropped", `${cropped}px`);
  const layout = {
    width: width + cropped,
    height,
    margin: { t: 0, r: 0, b: 0, l: 0 },
    paper_bgcolor: backgroundColor,
  };
  await plotly.newPlot(element, [trace], layout, { displayModeBar: false });
  element.on("plotly_icicleclick", ({ points }) => {
    choose(cells[points[0].pointNumber].node);
    return false; // the address does the zooming, so that Back undoes it
  });
}

async function saveIcicle(element) {
  const image = await (
    await loadPlotly()
  ).toImage(element, { format: "svg", imageDataOnly: true, width: null, height: null });
  download("tree.svg", "image/svg+xml", image);
}
