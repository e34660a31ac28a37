// Changes: one tree marked with what differs from an earlier snapshot, and what each change is.

const CHANGE_COLOURS = {
  added: GREEN,
  removed: RED,
  "not reached": SAND,
  moved: BLUE,
  "re-parented": VIOLET,
  edited: AMBER,
  changed: HUES[6],
  unlinked: GREY,
};
const HARMS = {
  indexable: (n) => `${counted(n, "page")} can no longer be indexed`,
  canonical: (n) => `${counted(n, "page now names", "pages now name")} another as canonical`,
  language: (n) => `${counted(n, "page is", "pages are")} now in another language`,
  copy_of: (n) => `${counted(n, "address now shows", "addresses now show")} another page`,
  click_depth: (n) => `${counted(n, "page")} can no longer be reached from the home page`,
  newly_broken: (n) => `${counted(n, "linked address has", "linked addresses have")} broken`,
};
const CHANGE_TABLES = {
  broken: "Newly broken links",
  fields: "Before and after",
  findings: "Findings that came and went",
  sections: "Sections that changed",
  topics: "Topics that came, went or moved",
  redirects: "Redirect map",
};

function changeMarks(node) {
  const mark = (kind, bit) =>
    data.changeMarks[node] & (1 << bit) &&
    el("span.mark", { style: `background:${CHANGE_COLOURS[kind]}` }, kind);
  return data.changes.kinds.map(mark).filter(Boolean);
}

/** A line, with the part marked in which it differs from the closest of `others`. */
function changedLine(tag, line, others) {
  const words = (text) => text.match(/[\p{sc=Han}\p{sc=Thai}]|[\p{L}\p{N}]+|./gsu) ?? [];
  const own = words(line);
  const shared = (one, other) => {
    const at = one.findIndex((word, n) => word !== other[n]);
    return at < 0 ? one.length : at;
  };
  let [start, end] = [0, 0];
  for (const other of others.map(words)) {
    const first = shared(own, other);
    const last = shared(own.slice(first).reverse(), other.slice(first).reverse());
    if (first + last > Math.max(start + end, own.length / 4)) [start, end] = [first, last];
  }
  const part = (from, to) => own.slice(from, to).join("");
  const middle = part(start, own.length - end);
  const marked = start + end > 0 && middle ? el("mark", middle) : middle;
  return el(tag, { dir: "auto" }, part(0, start), marked, part(own.length - end));
}

function editedLines(page) {
  if (!data.changes.lines[page]) return empty("There is no room here for this page's lines.");
  const [removed, added, more] = data.changes.lines[page];
  return el(
    "div.lines",
    removed.map((line) => changedLine("del", line, added)),
    added.map((line) => changedLine("ins", line, removed)),
    more > 0 && el("p.note", `And ${counted(more, "more line")}.`),
  );
}

const fieldValue = (value) => (value === null ? el("span.none", "none") : cellContent(value));

function lostPage({ url, abstract, reason, heir, isSection }) {
  return [
    el("p.url", outsideLink(url, url)),
    facts([
      ["Now", reason && capitalized(reason)],
      [isSection ? "Nearest section" : "Successor", heir === null ? "None" : pageLink(heir)],
      ["It said", abstract],
    ]),
  ];
}

function changedPage(page) {
  const { movedFrom, tables, kinds } = data.changes;
  const url = data.addresses[page];
  const step = (before, after) => [fieldValue(before), " → ", fieldValue(after)];
  const fields = tables.fields.rows.filter((row) => row[0] === url);
  return [
    el("p.url", outsideLink(url, url)),
    facts([
      ["Moved from", movedFrom[page] && el("span.url", shortUrl(movedFrom[page]))],
      ...fields.map(([, field, before, after]) => [spoken(field), step(before, after)]),
      ["Page", pageLink(page, "Show its links and its place")],
    ]),
    tables.fields.total > tables.fields.rows.length &&
      el("p.notice", "Some changes have no room here. ", el("code", "sitegrove diff"), " has all."),
    (data.changeMarks[page] & (1 << kinds.indexOf("edited"))) > 0 && editedLines(page),
  ];
}

function changeTable([name, title]) {
  const { columns, rows, total } = data.changes.tables[name];
  const draw = { field: spoken, old: fieldValue, new: fieldValue };
  if (name === "redirects") draw.candidates = (value) => shownCandidates(value ?? "");
  const cut = `These are the first ${figure(rows.length)} of ${figure(total)} rows. `;
  return (
    total > 0 &&
    card(
      title,
      total > rows.length && el("p.notice", cut, el("code", "sitegrove diff --json"), " has all."),
      dataTable({ name: name === "redirects" ? "redirect-map" : name, columns, rows, draw }),
    )
  );
}

function shownCandidates(text) {
  const candidate = ([, url, chance]) => el("div", cellContent(url), ` ${chance}`);
  return [...text.matchAll(/(\S+) (\(\S+\))/g)].map(candidate);
}

/** A row for each section, with a bar for each snapshot. Each row has its own scale. */
function growthPart() {
  const { dates, partial, lines, more } = data.growth;
  const row = ([title, sizes]) => {
    const most = Math.max(...sizes);
    const bar = (size, at) =>
      el(partial[at] ? "span.partial" : "span", {
        style: `height:${(100 * size) / most}%`,
        title: `${day(dates[at])}: ${counted(size, "page")}${partial[at] ? ", partial" : ""}`,
      });
    return el(
      "tr",
      el("th", { scope: "row", dir: "auto" }, title),
      el("td.number", figure(sizes[0])),
      el("td", el("div.steps", { role: "img", "aria-label": sizes.join(", ") }, sizes.map(bar))),
      el("td.number", figure(sizes.at(-1))),
    );
  };
  const head = ["Section", day(dates[0]), counted(dates.length, "snapshot"), day(dates.at(-1))];
  return card(
    "How the sections grew",
    el(
      "table.growth",
      el(
        "thead",
        el(
          "tr",
          head.map((words) => el("th", { scope: "col" }, words)),
        ),
      ),
      el("tbody", lines.map(row)),
    ),
    partial.includes(true) && el("p.note", "A pale bar stands for a partial snapshot."),
    more > 0 &&
      el("p.note", `${counted(more, "smaller section is", "smaller sections are")} left out.`),
  );
}

/** The marked tree, beside what changed on the page that is chosen in it. */
function changedTree(bits) {
  const { lost } = data.changes;
  const isMarked = (node) => Number((data.changeMarks[node] & bits) > 0);
  const tree = treeOfPages(
    data.changeParent,
    lost.map(({ title }) => title),
    isMarked,
  );
  if (!tree.size[tree.root]) return empty("No page differs in this way.");
  const detail = el("div.pane.change", { "aria-live": "polite" });
  const show = (node) =>
    fill(
      detail,
      el("h2", { dir: "auto" }, tree.label(node), " ", changeMarks(node)),
      isPage(node) ? changedPage(node) : lostPage(lost[node - pageCount]),
    );
  const outline = new Outline(tree, {
    name: "Changed pages",
    choose(node) {
      outline.reveal(node);
      show(node);
    },
    after: (node) => [
      changeMarks(node),
      tree.children(node).length > 0 && el("span.number", figure(tree.size[node])),
    ],
  });
  outline.unfold(60, 10);
  const first = tree.subtree(tree.root).find(isMarked);
  outline.reveal(first);
  show(first);
  return el("div.changed-tree", el("div.pane.short", outline.element), detail);
}

function changesView(options) {
  const { before, notes, kinds, counts, harms } = data.changes;
  const only = kinds.indexOf(options.only);
  const present = kinds.filter((_, at) => counts[at] || at === only);
  const choices = Object.fromEntries(["all", ...present].map((kind) => [kind, capitalized(kind)]));
  const tile = (kind) => [
    counts[kinds.indexOf(kind)],
    [swatch(CHANGE_COLOURS[kind]), " ", kind],
    addressOf("changes", { only: kind }),
  ];
  const harm = Object.keys(HARMS).filter((kind) => harms[kind]);
  const name = before.site === data.name ? "the snapshot" : before.site;
  return {
    content: [
      heading(
        "Changes",
        `Since ${name} of ${day(before.taken_at)}, which had ${counted(before.pages, "page")}. `,
        "Changes to the template, to counters and to teasers are hidden.",
      ),
      notes.map((note) => el("p.notice", note)),
      harm.length > 0 &&
        el(
          "ul.notice.harms",
          harm.map((kind) => el("li", `${HARMS[kind](harms[kind])}.`)),
        ),
      present.length
        ? [
            figures(present.map(tile)),
            el("div.toolbar", switcher("Show", "only", choices, kinds[only] ?? "all")),
            changedTree(only < 0 ? 255 : 1 << only),
          ]
        : empty("No page was added, removed, moved or edited."),
      data.growth && growthPart(),
      Object.entries(CHANGE_TABLES).map(changeTable),
    ],
  };
}
