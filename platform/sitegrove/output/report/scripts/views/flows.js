// Flows: how the sections under one section link to each other.

const FLOW_SECTIONS = 14; // the rest share a row and a column
const FLOW_LINKS = 20_000; // listed for one cell; sorting many more would stall the page

/** The matrix's groups, and each page's group. */
function flowGroups(at) {
  const tree = sectionTree();
  const children = tree.children(at);
  const own = children.slice(0, FLOW_SECTIONS);
  const groups = own.map((section) => ({ title: tree.label(section), section }));
  const groupOf = new Int32Array(data.sections.length).fill(-1);
  const assign = (section, group) =>
    tree.subtree(section).forEach((inner) => (groupOf[inner] = group));
  if (children.length > own.length)
    groups.push({ title: counted(children.length - own.length, "smaller section") });
  children.forEach((section, rank) => assign(section, Math.min(rank, FLOW_SECTIONS)));
  groupOf[at] = groups.push({ title: at ? "This section's own pages" : "Top-level pages" }) - 1;
  if (at) groups.push({ title: "The rest of the site" });
  return [
    groups,
    data.section.map((section) => (groupOf[section] < 0 ? groups.length - 1 : groupOf[section])),
  ];
}

function flowMatrix(groups, counts, chosen) {
  const most = Math.log1p(Math.max(1, ...counts));
  const cell = (from, to) => {
    const number = from * groups.length + to;
    if (!counts[number]) return el("td", el("span.none", { "aria-label": "no links" }, "·"));
    const heat = Math.log1p(counts[number]) / most;
    const words = `${counted(counts[number], "link")} from ${groups[from].title} to ${groups[to].title}`;
    const attributes = {
      id: `cell-${number}`,
      href: addressWith({ cell: number, page: null }),
      style: `--heat:${percent(heat > 0.7 ? heat : heat * 0.6)}`,
      title: words,
      "aria-label": words,
      "aria-current": number === chosen ? "true" : null,
    };
    return el(
      "td",
      el(
        heat > 0.7 ? "a.hot" : "a",
        attributes,
        counts[number].toLocaleString("en", { notation: "compact" }),
      ),
    );
  };
  const rowHead = ({ title, section }) => {
    const opens = section !== undefined && sectionTree().children(section).length > 0;
    return opens
      ? el("a", { href: addressWith({ at: section, cell: null, page: null }) }, title)
      : title;
  };
  const columnHead = ({ title }) => el("th", { scope: "col", title }, el("span", title));
  const row = (group, from) =>
    el(
      "tr",
      el("th", { scope: "row", title: group.title }, rowHead(group)),
      groups.map((_, to) => cell(from, to)),
    );
  return el(
    "div.scroll",
    el(
      "table.matrix",
      el("thead", el("tr", el("td.corner", "From the row, to the column"), groups.map(columnHead))),
      el("tbody", groups.map(row)),
    ),
  );
}

function flowLinks(title, links) {
  const row = (link) => [
    data.addresses[data.linkSource[link]],
    data.addresses[data.linkTarget[link]],
    anchorOf(link),
    positionOf(link),
    isTemplate(link),
  ];
  const columns = ["from", "to", "anchor", "position", "template"];
  const rows = links.slice(0, FLOW_LINKS).map(row);
  const notice = `These are the first ${figure(rows.length)} of ${counted(links.length, "link")}.`;
  return card(
    title,
    links.length > rows.length && el("p.notice", notice),
    dataTable({ name: "flow", columns, rows }),
  );
}

function flowsView(options) {
  const at = numberIn(options.at, data.sections.length, 0);
  const choices = { content: "In content", all: "With menus and footers" };
  const links = nameIn(options.links, choices);
  const [groups, groupOf] = flowGroups(at);
  const counts = new Int32Array(groups.length ** 2);
  const chosen = numberIn(options.cell, counts.length, -1);
  const inChosen = linksWhere((source, target, link) => {
    if (target >= pageCount || (links === "content" && !inContent(link))) return false;
    const cell = groupOf[source] * groups.length + groupOf[target];
    counts[cell]++;
    return cell === chosen;
  });
  const [from, to] = [groups[Math.floor(chosen / groups.length)], groups[chosen % groups.length]];
  const listing = chosen >= 0 && flowLinks(`From ${from.title} to ${to.title}`, inChosen);
  return {
    content: [
      heading(
        "Flows",
        "Links between sections. A cell lists its links, and a linked row opens the sections inside it.",
      ),
      el(
        "div.toolbar",
        switcher("Links", "links", choices, links),
        at > 0 &&
          crumbs(sectionTree().path(at), (section) => sectionLink(section, undefined, "flows")),
      ),
      el("div.pane", flowMatrix(groups, counts, chosen)),
      listing,
    ],
    draw: () => listing && listing.firstChild.scrollIntoView({ block: "center" }),
  };
}
