// Findings: the answers of the named queries.

function findingDetail(finding) {
  const { name, title, question, cypher, columns, rows, total, command } = finding;
  const copy = copyButton("Copy Cypher", cypher);
  return el(
    "div.detail",
    el("h2.title", title),
    el("p.lede", question),
    total > rows.length &&
      el(
        "p.notice",
        `These are the first ${figure(rows.length)} rows. For all, run `,
        el("code", command),
      ),
    rows.length
      ? dataTable({ name, columns, rows, tools: copy })
      : [empty("Nothing found."), el("div.toolbar", copy)],
    el("details", el("summary", "The query"), el("pre", { tabindex: 0 }, cypher)),
  );
}

function findingsView(options) {
  const { findings } = data;
  const chosen =
    findings.find(({ name }) => name === options.query) ?? findings.find(({ rows }) => rows.length);
  const entry = (finding) =>
    el(
      finding.rows.length ? "a" : "a.quiet",
      {
        id: `query-${finding.name}`,
        href: addressOf("findings", { query: finding.name }),
        "aria-current": finding === chosen ? "true" : null,
      },
      el("span", finding.title),
      el("span.number", figure(finding.total)),
    );
  const group = (title, problem) => [
    el("h2", title),
    findings.filter((one) => one.problem === problem).map(entry),
  ];
  return {
    content: [
      heading(
        "Findings",
        "Each table is the answer of a named query, which you can run again in Neo4j Browser.",
      ),
      el(
        "div.columns.menu-first",
        el(
          "nav.pane.menu",
          { "aria-label": "Queries" },
          group("To check", true),
          group("To know", false),
        ),
        chosen ? findingDetail(chosen) : empty("No query has an answer."),
      ),
    ],
    draw() {
      const current = document.querySelector(".menu [aria-current]"); // on a phone, the menu scrolls
      if (current) current.parentElement.scrollTop = current.offsetTop - 80;
    },
  };
}
