// Summary: the source, the main figures, five findings and the top sections.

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

/** The sections directly under one, with size, terms and subject. */
function sectionRows(above, step) {
  const sections = sectionTree().children(above);
  const row = (number) => {
    const { page, pages, terms, subject } = data.sections[number];
    const size = el(
      "a.number",
      { href: addressOf("tree", { at: page }), title: "Show in the tree" },
      figure(pages),
    );
    return el(
      "div.section-row",
      el("div", sectionLink(number), el("small", { dir: "auto" }, terms.slice(0, 5).join(" · "))),
      subjectChip(subject),
      meter(pages / data.sections[sections[0]].pages, subjectColour(subject)),
      size,
    );
  };
  return sections.length
    ? growingList(sections, row, step)
    : empty("No sections lie under this one.");
}

function topFindings() {
  const found = data.findings.filter((finding) => finding.problem && finding.rows.length);
  const line = (finding) =>
    el(
      "a.finding",
      { href: addressOf("findings", { query: finding.name }) },
      el("strong", figure(finding.total)),
      el("span", el("b", finding.title), el("small", finding.question)),
    );
  return found.length ? found.slice(0, 5).map(line) : empty("The queries found nothing to mend.");
}

const STATE_NAMES = {
  failed: "failed",
  not_fetched: "not fetched",
  blocked: "blocked",
  redirected: "redirected",
  not_html: "not HTML",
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
      el("p.eyebrow", `Site structure · ${day(site.takenAt)}`),
      heading(el("span", { dir: "auto" }, site.title), verdictSentence()),
      site.partial &&
        el(
          "p.notice",
          el("b", "Incomplete: "),
          `${site.partial}. Counts are lower bounds, and orphans are only candidates.`,
        ),
      figures([
        count(pageCount, "page", "tree"),
        count(sections, "section", "sections"),
        count(data.subsites.length, "sub-site", "sections"),
        [site.contentLinks, `${plural(site.contentLinks, "link")} in content`, addressOf("flows")],
        count(site.templateLinks, "template link", "flows", { links: "all" }),
        [
          failures,
          `failed ${plural(failures, "address", "addresses")}`,
          addressOf("summary", { state: "failed" }),
        ],
      ]),
      el(
        "div.columns.wide-first",
        card("Sections", sectionRows(0, 12)),
        el(
          "div",
          card("Look at these first", topFindings()),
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
        ),
      ),
      listing,
    ],
    draw: () => listing && listing.scrollIntoView(),
  };
}
