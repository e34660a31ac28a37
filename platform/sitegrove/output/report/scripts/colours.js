// What colours mean. Every one is light enough to carry dark text, in either theme.

const HUES = [
  "#6fbf9a",
  "#f0b35b",
  "#7fb0e6",
  "#ec8f7e",
  "#b79ce0",
  "#c4cf62",
  "#63c6cf",
  "#e79ac4",
  "#c9a27c",
  "#9aa6f0",
  "#8fd177",
  "#e8d27a",
];
const [GREEN, AMBER, BLUE, RED, VIOLET] = HUES;
const GREY = "#c3c7bf";
const SAND = "#eadfc3";
const SLATE = "#9fb0bd";
const NO_PAGE = ["No page of its own", "#e9ece6", 200];
const MIXED = -1; // a subject is one of these two, or numbers `data.domains`
const UNKNOWN = -2;

/** The site's commonest subjects get the hues that differ most. */
const subjectRanks = once(() => {
  const pages = data.domains.map(() => 0);
  for (const subject of data.subject) if (subject >= 0) pages[subject]++;
  return [...pages.keys()].sort((one, other) => pages[other] - pages[one]);
});

function subjectColour(subject) {
  if (subject < 0) return subject === MIXED ? SAND : GREY;
  return HUES[subjectRanks().indexOf(subject)] ?? SLATE;
}

function subjectName(subject) {
  if (subject >= 0) return spoken(data.domains[subject]);
  return subject === MIXED ? "Mixed" : "Unknown";
}

const subjectChip = (subject) =>
  el("span.chip", swatch(subjectColour(subject)), subjectName(subject));

/** Bars for subjects and their scores in thousandths, the largest first. */
function subjectBars(subjects, scores) {
  const bar = (subject, rank) =>
    scores[rank] > 0 && [
      el("span", subjectName(subject)),
      meter(scores[rank] / scores[0], subjectColour(subject)),
      el("span.number", (scores[rank] / 1000).toFixed(3)),
    ];
  return scores[0] > 0 ? el("div.bars", [...subjects].map(bar)) : empty("Too little text to tell.");
}

const ROLE_COLOURS = { center: GREEN, content: "#c9dcee", index: AMBER, reference: VIOLET };
const roleOf = (page) => data.roles[data.role[page]];
const DEPTH_COLOURS = ["#4fae93", "#7cc4a0", "#b1d9a8", "#e6e3a0", "#f3c983", "#efa674", "#e58579"];
const STATUSES = {
  fine: ["Fine", "#b7dcc4"],
  broken: ["Has a broken link", AMBER],
  unindexed: ["Not indexable", VIOLET],
  unlinked: ["No link leads here", RED],
};

/** Each gives a page's `[label, colour, place in the legend]`. */
const COLOURINGS = {
  subject(page) {
    const subject = sectionHeadedBy(page)
      ? data.sections[data.section[page]].subject
      : data.subject[page];
    const rank = subject >= 0 ? subjectRanks().indexOf(subject) : data.domains.length - subject;
    const rare = subject >= 0 && rank >= HUES.length;
    return [rare ? "Other subjects" : subjectName(subject), subjectColour(subject), rank];
  },
  role: (page) => [capitalized(roleOf(page)), ROLE_COLOURS[roleOf(page)], data.role[page]],
  depth(page) {
    const clicks = Math.min(data.clickDepth[page], 6);
    if (clicks < 0) return ["Not reached", GREY, 99];
    return [clicks === 6 ? "6 or more" : counted(clicks, "click"), DEPTH_COLOURS[clicks], clicks];
  },
  status: (page) => [...STATUSES[data.statuses[data.status[page]]], data.status[page]],
  confidence(page) {
    if (data.confidence[page] >= 90) return ["90% or more", "#b7dcc4", 0];
    return data.confidence[page] >= 50 ? ["50 to 89%", AMBER, 1] : ["Under 50%", RED, 2];
  },
};

/** The entries that some nodes need, in the legend's order. */
function legendKeys(nodes, keyOf) {
  const keys = new Map(nodes.map(keyOf).map((key) => [key[0], key]));
  return [...keys.values()].sort((one, other) => one[2] - other[2]);
}

function legend(keys) {
  const entry = ([label, colour]) => el("li.chip", swatch(colour), label);
  return el("ul.legend", { "aria-label": "Legend" }, keys.map(entry));
}
