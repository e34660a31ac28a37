// Changes: one tree marked with what differs from an earlier snapshot, and the redirect map.

const CHANGE_COLOURS = {
  added: GREEN,
  removed: RED,
  moved: BLUE,
  "re-parented": VIOLET,
  edited: AMBER,
  unlinked: GREY,
};

function changesView(options) {
  const { before, kinds, counts, removedTitles, tables } = data.changes;
  const only = kinds.indexOf(options.only);
  const bits = only < 0 ? 255 : 1 << only;
  const tree = treeOfPages(data.changeParent, removedTitles, (node) =>
    Number((data.changeMarks[node] & bits) > 0),
  );
  const marks = (node) =>
    kinds
      .map(
        (kind, bit) =>
          data.changeMarks[node] & (1 << bit) &&
          el("span.mark", { style: `background:${CHANGE_COLOURS[kind]}` }, kind),
      )
      .filter(Boolean);
  const outline = new Outline(tree, {
    name: "Changed pages",
    choose: (node) => isPage(node) && go({ page: node }),
    after: (node) => [
      marks(node),
      tree.children(node).length > 0 && el("span.number", figure(tree.size[node])),
    ],
  });
  outline.unfold(60, 10);
  const choices = Object.fromEntries(["all", ...kinds].map((kind) => [kind, capitalized(kind)]));
  const tableCard = (table) =>
    card(table.title, table.rows.length ? dataTable(table) : empty("None."));
  const name = before.name === data.name ? "the snapshot" : before.name;
  return {
    content: [
      heading(
        "Changes",
        `Since ${name} of ${day(before.takenAt)}, which had ${counted(before.pages, "page")}. Changes to the template alone are hidden.`,
      ),
      data.changes.notes.map((note) => el("p.notice", note)),
      figures(
        kinds.map((kind, at) => [
          counts[at],
          [swatch(CHANGE_COLOURS[kind]), " ", kind],
          addressOf("changes", { only: kind }),
        ]),
      ),
      el("div.toolbar", switcher("Show", "only", choices, kinds[only] ?? "all")),
      tree.size[tree.root]
        ? el("div.pane.short", outline.element)
        : empty("No page differs in this way."),
      tables.map(tableCard),
    ],
  };
}
