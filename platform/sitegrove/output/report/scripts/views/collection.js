// Collection: many sites by subject and date, and the links between them.

function collectionView(options) {
  const { sites, links } = data.collection;
  const subjectOf = (row) => row[sites.columns.indexOf("subject")];
  const tally = new Map();
  for (const row of sites.rows) tally.set(subjectOf(row), (tally.get(subjectOf(row)) ?? 0) + 1);
  const subjects = [...tally].sort((one, other) => other[1] - one[1]);
  const tile = ([subject, amount]) => [amount, subject, addressOf("collection", { subject })];
  const rows = sites.rows.filter((row) => !tally.has(options.subject) || subjectOf(row) === options.subject);
  const names = new Set(rows.map(([name]) => name));
  const between = links.rows.filter(([from, to]) => names.has(from) || names.has(to));
  const draw = {
    site: (name) => (name === data.site.name ? el("a", { href: addressOf("summary") }, name) : name),
    root: (url) => el("span.url", outsideLink(url, url)),
    subject: (name) => el("span.chip", swatch(subjectColour(data.domains.indexOf(name))), spoken(name)),
    date: (date) => el("span.chip", date),
  };
  return {
    content: [
      heading("Collection", `${counted(sites.rows.length, "site")}, each as last analysed. The other views show ${data.site.name}.`),
      figures([[sites.rows.length, "in all", addressOf("collection")], ...subjects.map(tile)]),
      card("Sites", dataTable({ ...sites, rows, draw })),
      card("Links between sites", between.length ? dataTable({ ...links, rows: between }) : empty("None links to another.")),
    ],
  };
}
