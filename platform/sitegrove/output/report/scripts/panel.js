// The page panel, which opens over any view.

function parentPart(page) {
  const parent = data.parent[page];
  if (parent < 0) return card("Parent", el("p", "None: this page is the root of the tree."));
  const runnerUp = data.runnerUp[page];
  const [, colour] = COLOURINGS.confidence(page);
  const confidence = data.confidence[page] / 100;
  const reasons = data.reasons[data.evidence[page]];
  return card(
    "Parent",
    facts([
      ["Chosen", pageLink(parent)],
      ["Confidence", el("span.gauge", meter(confidence, colour), percent(confidence))],
      [
        "Evidence",
        reasons.length &&
          el(
            "ul.reasons",
            reasons.map((words) => el("li", capitalized(words))),
          ),
      ],
      ["Runner-up", runnerUp >= 0 ? pageLink(runnerUp) : "None"],
    ]),
  );
}

function routePart(page) {
  if (data.clickDepth[page] < 0)
    return card("Shortest route", empty("No links lead here from the root."));
  const links = [];
  for (let at = page; data.arrival[at] >= 0; at = data.linkSource[data.arrival[at]]) {
    links.push(data.arrival[at]);
  }
  const step = (link) => [pageLink(data.linkTarget[link]), el("small", linkWords(link))];
  const steps = links
    .reverse()
    .slice(-30)
    .map((link) => el("li", step(link)));
  const skipped = links.length - steps.length;
  return card(
    `Shortest route: ${counted(data.clickDepth[page], "click")}`,
    el(
      "ol.route",
      el("li", pageLink(data.site.root)),
      skipped > 0 && el("li", `${figure(skipped)} more`),
      steps,
    ),
  );
}

function linkWords(link) {
  const anchor = anchorOf(link) ? `“${anchorOf(link)}”` : "no anchor text";
  return `${anchor} · ${positionOf(link)}${isTemplate(link) ? ", template" : ""}`;
}

/** A page's links in one direction, by position. `ends` gives each link's other end. */
function linksPart(title, links, ends) {
  const drawLink = (link) => {
    const end = ends[link];
    const resource = data.resources[end - pageCount];
    const trouble = resource?.state === "failed" && resource.reason;
    return [
      isPage(end) ? pageLink(end) : outsideLink(data.addresses[end]),
      el("small", trouble && [el("b.trouble", trouble), " · "], linkWords(link)),
    ];
  };
  const group = (position) => {
    const members = links.filter((link) => positionOf(link) === position);
    const summary = el("summary", capitalized(position), el("span.number", figure(members.length)));
    return members.length > 0 && el("details", summary, growingList(members, drawLink));
  };
  return card(`${title}: ${figure(links.length)}`, data.positions.map(group));
}

function correctionPart(page) {
  const url = data.addresses[page];
  const parent = data.runnerUp[page] >= 0 ? data.runnerUp[page] : data.parent[page];
  const lines = [
    parent >= 0 && `parent ${url} ${data.addresses[parent]}`,
    parent >= 0 && `role ${url} ${roleOf(page) === "center" ? "content" : "center"}`,
    sectionHeadedBy(page) && `name ${url} ${data.sections[data.section[page]].title}`,
  ];
  return card(
    "Correct it",
    el("p.note", "Put a line in your corrections file, and change its last part as needed."),
    lines.map((line) => line && el("div.snippet", el("code", line), copyButton("Copy", line))),
  );
}

/** A misfit is known by its own text, so that comes first. Its neighbours may outweigh it. */
function subjectPart(page) {
  const width = data.topDomains.length / pageCount;
  const bars = (...columns) =>
    subjectBars(...columns.map((column) => column.subarray(width * page, width * (page + 1))));
  const merged = bars(data.topDomains, data.topScores);
  if (!data.misfit[page]) return card("Subject", merged);
  return card(
    "Subject",
    el("p.notice", `It does not fit its section. ${misfitWords(page)}.`),
    el("p.note", "By its own text"),
    bars(data.ownDomains, data.ownScores),
    el("p.note", "With the pages that it is linked with"),
    merged,
  );
}

function misfitWords(page) {
  const [own, around] = [ownSubject(page), data.sections[data.section[page]].subject];
  return `${subjectName(own)}, among pages on ${subjectName(around).toLowerCase()}`;
}

const ownSubject = (page) => data.ownDomains[(data.ownDomains.length / pageCount) * page];

function pagePanel(page) {
  const chip = ([label, colour]) => el("span.chip", swatch(colour), label);
  const tree = TREES.logical();
  const close = {
    type: "button",
    "aria-label": "Close the page panel",
    onclick: () => go({ page: null }),
  };
  const subsite = data.subsites[data.subsite[page]];
  return [
    el("button.icon.close", close, "×"),
    crumbs(tree.path(page).slice(0, -1), (node) =>
      isPage(node) ? pageLink(node) : tree.label(node),
    ),
    el("h1", { dir: "auto" }, titleOf(page)),
    el("p.url", outsideLink(data.addresses[page], data.addresses[page])),
    el(
      "p.chips",
      chip(COLOURINGS.role(page)),
      data.status[page] > 0 && chip(COLOURINGS.status(page)),
    ),
    facts([
      ["Section", sectionLink(data.section[page])],
      ["Sub-site", subsite && pageLink(subsite.root)],
      ["Tags", data.tags[page]?.join(", ")],
      ["Main text", counted(data.words[page], "word")],
      ["Tree", el("a", { href: addressOf("tree", { show: page }) }, "Show this page there")],
    ]),
    data.misfit[page]
      ? [subjectPart(page), parentPart(page)]
      : [parentPart(page), subjectPart(page)],
    routePart(page),
    linksPart(
      "Links in",
      linksWhere((_, target) => target === page),
      data.linkSource,
    ),
    linksPart(
      "Links out",
      linksWhere((source) => source === page),
      data.linkTarget,
    ),
    correctionPart(page),
  ];
}
