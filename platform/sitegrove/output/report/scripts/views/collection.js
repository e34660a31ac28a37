// Collection: many sites side by side, and the links between them.

function collectionView(options) {
  const { sites, structure, findings, links } = data.collection;
  const subjectOf = (row) => row[sites.columns.indexOf("subject")];
  const tally = new Map();
  for (const row of sites.rows) tally.set(subjectOf(row), (tally.get(subjectOf(row)) ?? 0) + 1);
  const subjects = [...tally].sort((one, other) => other[1] - one[1]);
  const named = subjects
    .map(([name]) => name)
    .filter((name) => !["mixed", "unknown"].includes(name));
  const colourOf = (name) =>
    ({ mixed: SAND, unknown: GREY })[name] ?? HUES[named.indexOf(name)] ?? SLATE;
  const tile = ([subject, amount]) => [
    amount,
    [swatch(colourOf(subject)), " ", spoken(subject)],
    addressOf("collection", { subject }),
  ];
  const rows = sites.rows.filter(
    (row) => !tally.has(options.subject) || subjectOf(row) === options.subject,
  );
  const names = new Set(rows.map(([name]) => name));
  const isShown = ([name]) => names.has(name);
  const between = links.rows.filter(([from, to]) => names.has(from) || names.has(to));
  const draw = {
    site: (name) =>
      data.site && name === data.name ? el("a", { href: addressOf("summary") }, name) : name,
    root: (url) => el("span.url", outsideLink(url, url)),
    subject: (name) => el("span.chip", swatch(colourOf(name)), spoken(name)),
    date: (date) => el("span.chip", date),
  };
  return {
    content: [
      heading(
        "Collection",
        `${counted(sites.rows.length, "site")}, each as last analysed.`,
        data.site && ` The other views show ${data.name}.`,
      ),
      figures([[sites.rows.length, "All sites", addressOf("collection")], ...subjects.map(tile)]),
      card("Sites", dataTable({ ...sites, rows, draw })),
      card("Structure", dataTable({ ...structure, rows: structure.rows.filter(isShown), draw })),
      card(
        "Findings, in pages",
        dataTable({ ...findings, rows: findings.rows.filter(isShown), draw }),
      ),
      card(
        "Links between sites",
        between.length ? dataTable({ ...links, rows: between }) : empty("None links to another."),
      ),
    ],
  };
}
