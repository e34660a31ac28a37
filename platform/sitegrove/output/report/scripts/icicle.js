// The icicle chart, as SVG. Only cells that are large enough to see are drawn, so size costs nothing.

const LINE = 18; // pixels for one line of a label
const LETTER = 6.8; // the mean width of a letter
const MOST_LINES = 600; // a flat branch of up to this many pages gets a line for each
const INK = "#17211c";

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

function shortened(text, width) {
  let used = 0;
  const fits = (letter) => (used += letter > "\u2e7f" ? 1.8 : 1) <= width; // CJK is wider
  const kept = [...text].filter(fits).join("");
  return kept === text ? text : `${kept.trimEnd()}…`;
}

/**
 * The cells under `top`, each `offset` pages from the upper edge. Siblings of one colour with
 * under `least` pages share a cell: it has them in `members`, and their parent in `node`.
 */
function icicleCells(tree, top, levels, keyOf, least) {
  const cells = [{ node: top, level: 0, offset: 0, size: tree.size[top], key: keyOf(top) }];
  for (const { node, level, offset, members } of cells) {
    if (members || level === levels) continue;
    const groups = Map.groupBy(tree.children(node), (child) =>
      tree.size[child] < least ? keyOf(child)[0] : child,
    );
    let next = offset;
    for (const group of groups.values()) {
      const size = group.reduce((sum, child) => sum + tree.size[child], 0);
      const cell = { node: group[0], level: level + 1, offset: next, size, key: keyOf(group[0]) };
      cells.push(group.length > 1 ? { ...cell, node, members: group, least } : cell);
      next += size;
    }
  }
  // The line above the chart names the top, which would take a whole column to say little.
  return cells.length > 1 ? cells.slice(1) : cells;
}

/** A chart that folded most of a flat branch into one cell would name nothing, so it grows. */
function icicleHeight(tree, top, room) {
  const size = tree.size[top];
  const small = tree.children(top).filter((child) => (tree.size[child] * room) / size < LINE);
  const shared = small.reduce((sum, child) => sum + tree.size[child], 0);
  return size <= MOST_LINES && shared > size / 2 ? size * LINE : room;
}

function cellName(tree, { node, members, size }) {
  if (!members) return tree.label(node);
  return members.length === size
    ? counted(size, "page")
    : `${figure(members.length)} small branches`;
}

/** A cell's name, then its size or, in a shared cell, the first names. */
function cellLines(tree, cell, room) {
  const below = cell.members?.slice(0, room).map((node) => tree.label(node)) ?? [];
  if (cell.size > (cell.members?.length ?? 1)) below.unshift(counted(cell.size, "page"));
  const lines = [cellName(tree, cell), ...below];
  return lines.length > room && room > 2
    ? [...lines.slice(0, room - 1), "…"]
    : lines.slice(0, room);
}

/** `keyOf(node)` gives a legend's entry, and `choose(cell)` answers a click. */
function icicle({ tree, top, keyOf, choose }, width, room) {
  const height = icicleHeight(tree, top, room);
  const scale = height / tree.size[top];
  const cells = icicleCells(tree, top, width < 520 ? 2 : 3, keyOf, LINE / scale);
  const column = width / (cells.at(-1).level || 1);
  const drawCell = (cell) => {
    const [x, y] = [Math.max(cell.level - 1, 0) * column, cell.offset * scale];
    const lines = cellLines(tree, cell, Math.floor((cell.size * scale + 4) / LINE));
    const drawLine = (line, at) =>
      svg(
        "text",
        { x: x + 6, y: y + 13 + at * LINE, "font-weight": !at && lines.length > 1 ? 600 : 400 },
        shortened(line, (column - 12) / LETTER),
      );
    const size = { width: column - 1, height: Math.max(cell.size * scale - 1, 0.5) };
    const slice = svg(
      "g",
      { class: "slice" },
      svg("title", {}, `${cellName(tree, cell)}\n${counted(cell.size, "page")} · ${cell.key[0]}`),
      svg("rect", { x, y, ...size, fill: cell.key[1] }),
      lines.map(drawLine),
    );
    slice.addEventListener("click", () => choose(cell));
    return slice;
  };
  const font = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: INK };
  return svg("svg", { width, height, ...font }, cells.map(drawCell));
}

/** The chart for a document: with its title and its legend, which are HTML on the screen. */
function saveIcicle(chart, title, keys) {
  const [width, margin, swatchSize] = [1200, 16, 12];
  const picture = icicle(chart, width, 900);
  let [x, y] = [0, 0];
  const drawKey = ([label, colour]) => {
    const length = swatchSize + 24 + label.length * LETTER;
    if (x + length > width) [x, y] = [0, y + LINE];
    const place = { transform: `translate(${(x += length) - length} ${y})` };
    const patch = svg("rect", { width: swatchSize, height: swatchSize, fill: colour });
    return svg("g", place, patch, svg("text", { x: swatchSize + 5, y: 10 }, label));
  };
  const entries = keys.map(drawKey);
  const above = margin + 3 * LINE + y + margin;
  const height = above + Number(picture.getAttribute("height")) + margin;
  const font = { "font-family": picture.getAttribute("font-family"), "font-size": 12, fill: INK };
  const whole = svg(
    "svg",
    { width: width + 2 * margin, height, ...font },
    svg("rect", { width: "100%", height: "100%", fill: "#fff" }),
    svg("text", { x: margin, y: margin + LINE, "font-size": 18, "font-weight": 600 }, title),
    svg("g", { class: "legend", transform: `translate(${margin} ${margin + 2 * LINE})` }, entries),
    svg("g", { transform: `translate(${margin} ${above})` }, picture),
  );
  download("tree.svg", "image/svg+xml", new XMLSerializer().serializeToString(whole));
}
