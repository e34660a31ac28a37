// Findings: what the audit found, and tables that describe the site.

const SEVERITIES = { error: RED, warning: AMBER, notice: BLUE };
const PRINTED_ROWS = 10;

const severityMark = (severity) =>
  el("span.mark", { style: `background:${SEVERITIES[severity]}` }, severity);

function explanation({ statement, why, advice }) {
  return [
    el("p.statement", statement),
    facts([
      ["Why", why],
      ["What to do", advice],
    ]),
  ];
}

function tableDetail(table) {
  const { name, title, question, cypher, columns, rows, total, command, severity } = table;
  const copy = cypher && copyButton("Copy Cypher", cypher);
  return el(
    "div.detail",
    el("h2.title", title, " ", severity && severityMark(severity)),
    severity ? explanation(table) : el("p.lede", question),
    total > rows.length &&
      el(
        "p.notice",
        `These are the first ${figure(rows.length)} rows. For all, run `,
        el("code", command),
      ),
    rows.length
      ? dataTable({ name, columns, rows, tools: copy })
      : [empty("Nothing found."), el("div.toolbar", copy)],
    cypher && el("details", el("summary", "The query"), el("pre", { tabindex: 0 }, cypher)),
  );
}

const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? el("code", part) : part));

/** The kinds of finding that this snapshot cannot settle. Silence would read as "none". */
function unjudgedPart() {
  const line = ([title, reason]) => el("li", el("b", `${title}: `), withCode(reason));
  return data.unjudged.length > 0 && card("Not checked", el("ul.rows", data.unjudged.map(line)));
}

/** Every finding with its first rows, for paper. */
function printedFindings() {
  const part = (finding) =>
    el(
      "section.printed-finding",
      el("h2.title", finding.title, " ", severityMark(finding.severity)),
      explanation(finding),
      dataTable({ ...finding, rows: finding.rows.slice(0, PRINTED_ROWS) }),
      finding.total > PRINTED_ROWS &&
        el("p.note", `The first ${PRINTED_ROWS} of ${counted(finding.total, "row")}.`),
    );
  return el("div.printed", data.findings.map(part));
}

function findingsView(options) {
  const tables = [...data.findings, ...data.overviews];
  const chosen =
    tables.find(({ name }) => name === options.query) ?? tables.find(({ rows }) => rows.length);
  const entry = (table) =>
    el(
      table.rows.length ? "a" : "a.quiet",
      {
        id: `query-${table.name}`,
        href: addressOf("findings", { query: table.name }),
        "aria-current": table === chosen ? "true" : null,
      },
      el("span", table.title),
      el("span.number", figure(table.pages ?? table.total)),
    );
  const group = (title, members) => members.length > 0 && [el("h2", title), members.map(entry)];
  const ofSeverity = (severity) =>
    group(
      `${capitalized(severity)}s, in pages`,
      data.findings.filter((finding) => finding.severity === severity),
    );
  const menu = el(
    "nav.pane.menu",
    { "aria-label": "Findings" },
    Object.keys(SEVERITIES).map(ofSeverity),
    group("To know", data.overviews),
  );
  return {
    content: [
      heading("Findings", "The gravest come first. Each row is one thing to mend."),
      el("div.columns.menu-first", menu, chosen ? tableDetail(chosen) : empty("Nothing found.")),
      unjudgedPart(),
    ],
    draw() {
      const current = menu.querySelector("[aria-current]"); // on a phone, the menu scrolls
      if (current) menu.scrollTop = current.offsetTop - 80;
    },
  };
}
