// Sections: what each is about, which pages show that and which do not, and the sub-sites.

const pageRow = (page, ...notes) => [pageLink(page), el("small", notes)];

/** Of some pages, those whose own text is most clearly on a subject. */
function typicalPages(pages, subject) {
  const fitting = pages.filter(
    (page) => data.subject[page] === subject && !data.misfit[page] && roleOf(page) === "content",
  );
  fitting.sort((one, other) => data.ownStrength[other] - data.ownStrength[one]);
  if (!fitting.length) return empty("No page stands out.");
  return growingList(fitting.slice(0, 5), (page) => pageRow(page, pathOf(page)));
}

function misfits(pages) {
  const strays = pages.filter((page) => data.misfit[page]);
  strays.sort((one, other) => data.ownStrength[other] - data.ownStrength[one]);
  if (!strays.length) return empty("No page is clearly on another subject than its section.");
  return growingList(strays, (page) => pageRow(page, misfitWords(page)), 5);
}

function subsitesPart(pages) {
  const touched = new Set(pages.map((page) => data.subsite[page]));
  const subsites = data.subsites.filter((_, number) => touched.has(number));
  const row = ({ root, subject, pages: size, reason }) => [
    el(
      "div.spread",
      pageLink(root),
      subjectChip(subject),
      el("a.number", { href: addressOf("tree", { at: root }) }, counted(size, "page")),
    ),
    el("small", reason),
  ];
  return subsites.length > 0 && card("Sub-site borders", growingList(subsites, row));
}

function documentsPart(at) {
  const inside = new Set(sectionTree().subtree(at));
  const documents = data.documents.filter(({ section }) => inside.has(section));
  const row = ({ url, title, section }) => [
    outsideLink(url, title),
    el("small", `${shortUrl(url)} · in `, sectionLink(section)),
  ];
  return (
    documents.length > 0 &&
    card(`Linked documents: ${figure(documents.length)}`, growingList(documents, row))
  );
}

function sectionDetail(at) {
  const { node, title, pages: size, terms, subject, topDomains, topScores } = data.sections[at];
  const pages = TREES.logical().subtree(node).filter(isPage);
  const hasSections = sectionTree().children(at).length > 0;
  return el(
    "div.detail",
    crumbs(sectionTree().path(at).slice(0, -1), (section) => sectionLink(section)),
    el("h2.title", { dir: "auto" }, title),
    el(
      "p.chips",
      subjectChip(subject),
      el("a", { href: addressOf("tree", { at: node }) }, counted(size, "page")),
      isPage(node) && pageLink(node, "Center page"),
      hasSections && sectionLink(at, "Flows", "flows"),
    ),
    el(
      "div.columns",
      card("Subjects", subjectBars(topDomains, topScores)),
      card(
        "Distinctive terms",
        terms.length
          ? el(
              "ul.terms",
              terms.map((term) => el("li", term)),
            )
          : empty("None."),
      ),
      card("Typical pages", typicalPages(pages, topDomains[0])),
      card("Misfits", misfits(pages)),
    ),
    subsitesPart(pages),
    hasSections && card("Sections inside", sectionRows(at, 10)),
    documentsPart(at),
  );
}

function sectionsView(options) {
  const at = numberIn(options.at, data.sections.length, 0);
  const outline = new Outline(sectionTree(), {
    name: "Sections",
    choose: (section) => go({ at: section, page: null }),
    before: (section) => swatch(subjectColour(data.sections[section].subject)),
    after: sizeAfter(sectionTree()),
  });
  outline.open.add(at);
  outline.unfold(24);
  return {
    content: [
      heading(
        "Sections",
        "A section is a center page, or a group in a menu, with all that lies under it.",
      ),
      el("div.columns.narrow-first", el("div.pane.sticky", outline.element), sectionDetail(at)),
    ],
    draw: () => outline.reveal(at),
  };
}
