// Summary: what to mend first, the main figures, the sections and the source.

const SOURCE_NAMES = {
  crawl: "Crawl",
  mirror: "Mirror",
  warc: "WARC archive",
  wacz: "WACZ archive",
  "screaming-frog": "Screaming Frog export",
  advertools: "advertools crawl",
};

function verdictSentence() {
  const { subject } = data.sections[0];
  if (subject >= 0) return `A site about ${subjectName(subject).toLowerCase()}.`;
  if (subject === UNKNOWN) return "Its subject could not be told from its text.";
  const subjects = [...new Set(data.subsites.map((subsite) => subsite.subject))];
  const names = subjects.map((one) => subjectName(one).toLowerCase());
  if (!names.length) return "A site on which no one subject leads.";
  return `A site of mixed subjects, with sub-sites on ${new Intl.ListFormat("en-GB").format(names)}.`;
}

/** The largest sections directly under one, and rows for the rest, so that they add up to it. */
function sectionRows(above, most) {
  const tree = sectionTree();
  const { node, pages: whole } = data.sections[above];
  const sum = (sections) => sections.reduce((total, number) => total + tree.size[number], 0);
  // A site whose one section only wraps the others is told by those.
  const [sole, second] = tree.children(above);
  const isWrapped = !above && sole && !second && tree.children(sole).length > 1;
  const children = tree.children(isWrapped ? sole : above);
  const ownRoles = rolesOf(isWrapped ? [above, sole] : [above]);
  const ownName = above ? "Its own pages" : isWrapped ? "Other pages" : "In no section";
  const shown = children.slice(0, children.length > most + 1 ? most : most + 1);
  const [smaller, own] = [children.slice(shown.length), whole - sum(children)];
  const row = (name, note, pages, at, subject) =>
    el(
      "li.section-row",
      el("div", name, el("small", { dir: "auto" }, note)),
      subject === undefined ? el("span") : subjectChip(subject),
      meter(pages / whole, subject === undefined ? GREY : subjectColour(subject)),
      el("a.number", { href: addressOf("tree", { at }), title: "Show in the tree" }, figure(pages)),
    );
  const sectionRow = (number) => {
    const { node: at, pages, terms, subject } = data.sections[number];
    return row(sectionLink(number), terms.slice(0, 5).join(" · "), pages, at, subject);
  };
  const names = smaller.slice(0, 5).map(tree.label).join(" · ");
  const rest = sectionLink(above, counted(smaller.length, "smaller section"));
  return el(
    "ul.rows",
    shown.map(sectionRow),
    smaller.length > 0 && row(rest, names, sum(smaller), node),
    own > 0 && row(ownName, ownRoles, own, node),
  );
}

/** Such as "1 center · 40 index", for the pages that lie in some sections themselves. */
function rolesOf(sections) {
  const amounts = data.roles.map(() => 0);
  data.section.forEach((inner, page) => sections.includes(inner) && amounts[data.role[page]]++);
  const parts = amounts.map((amount, role) => amount && `${figure(amount)} ${data.roles[role]}`);
  return parts.filter(Boolean).join(" · ");
}

const TOP_FINDINGS = 5;

function topFindings() {
  const line = ({ name, severity, statement, advice }) =>
    el(
      "a.finding",
      { href: addressOf("findings", { query: name }) },
      severityMark(severity),
      el("span", el("b", statement), el("small", advice)),
    );
  const left = data.findings.length - TOP_FINDINGS;
  if (!data.findings.length) return empty("The audit found nothing to mend.");
  return [
    data.findings.slice(0, TOP_FINDINGS).map(line),
    left > 0 &&
      el("p.note", el("a", { href: addressOf("findings") }, counted(left, "more finding"))),
  ];
}

const STATE_NAMES = {
  failed: "failed",
  not_fetched: "not fetched",
  blocked: "blocked",
  redirected: "redirected",
  not_html: "not HTML",
  copy: "copies",
};

const resourcesIn = (state) => data.resources.filter((resource) => resource.state === state);

/** Links to the lists of the addresses that gave no page. */
function resourceCounts() {
  return Object.entries(STATE_NAMES).map(([state, words]) => {
    const amount = resourcesIn(state).length;
    const attributes = { id: `state-${state}`, href: addressOf("summary", { state }) };
    return amount > 0 && el("div", el("a", attributes, `${figure(amount)} ${words}`));
  });
}

function resourceTable(state) {
  const rows = resourcesIn(state).map(({ address, reason }) => [data.addresses[address], reason]);
  const table = dataTable({ name: state, columns: ["url", "reason"], rows });
  return card(`Addresses: ${STATE_NAMES[state]}`, table);
}

function summaryView({ state }) {
  const listing = Object.hasOwn(STATE_NAMES, state) && resourceTable(state);
  const failures = resourcesIn("failed").length;
  const { site } = data;
  const sections = data.sections.length;
  const source = SOURCE_NAMES[site.source] ?? site.source;
  const count = (amount, noun, ...route) => [amount, plural(amount, noun), addressOf(...route)];
  return {
    content: [
      el("p.eyebrow", `Site audit · ${day(site.takenAt)}`),
      heading(el("span", { dir: "auto" }, site.title), verdictSentence()),
      site.partial &&
        el(
          "p.notice",
          el("b", "Incomplete: "),
          `${site.partial}. Counts are lower bounds, and orphans are only candidates.`,
        ),
      figures(
        [
          count(pageCount, "page", "tree"),
          count(sections, "section", "sections"),
          count(data.subsites.length, "sub-site", "sections"),
          count(site.links, "link", "flows", { links: "all" }),
          [site.contentLinks, "outside the template", addressOf("flows")],
          site.checksLinks && [
            failures,
            `failed ${plural(failures, "address", "addresses")}`,
            addressOf("summary", { state: "failed" }),
          ],
        ].filter(Boolean),
      ),
      card("What to do first", topFindings()),
      el(
        "div.columns.wide-first",
        card("Sections", sectionRows(0, 12)),
        el(
          "div",
          card(
            "Source",
            facts([
              ["Root", outsideLink(data.addresses[site.root], data.addresses[site.root])],
              [source, site.location],
              ["Coverage", site.partial ? "Incomplete" : "Complete"],
              ["Not pages", data.resources.length > 0 && resourceCounts()],
              ["robots.txt", site.robotsIgnored && "Ignored"],
              ["Snapshot", site.snapshot],
            ]),
            site.notes.map((note) => el("p.note", note)),
          ),
          unjudgedPart(),
        ),
      ),
      listing,
      printedFindings(),
    ],
    draw: () => listing && listing.scrollIntoView(),
  };
}
