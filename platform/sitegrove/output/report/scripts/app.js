// Shows the view and the page that the address names.
// A view gives its `content`. It may also `draw` once that is in place, `redraw` at another width,
// and follow with `showPage`.

const VIEWS = {
  ...(data.site && {
    summary: summaryView,
    tree: treeView,
    sections: sectionsView,
    flows: flowsView,
    findings: findingsView,
  }),
  ...(data.changes && { changes: changesView }),
  ...(data.collection && { collection: collectionView }),
};

const [main, panel, tabs] = ["view", "panel", "tabs"].map((id) => document.getElementById(id));
const shown = { name: null, address: null, view: null, page: -1, opener: null, width: 0 };

// Back returns to a view as it was left: with its search, its filters and its scrolled parts.
const MOST_VISITS = 40;
const SCROLLERS = ".outline, .results, .scroll, .chart";
const visits = new Map(); // by the key in each entry of the history

function leaveVisit() {
  const inner = [...main.querySelectorAll(SCROLLERS)].map((part) => [part, part.scrollTop]);
  if (shown.visit) visits.set(shown.visit, { view: shown.view, scrolled: scrollY, inner });
  if (visits.size > MOST_VISITS) visits.delete(visits.keys().next().value);
}

function enterVisit() {
  if (!history.state) history.replaceState(String(Math.random()), "");
  shown.visit = history.state;
  return visits.get(shown.visit);
}

function showView(name, options, earlier) {
  const focused = document.activeElement;
  const inOutline = focused.matches(".twig");
  const scrolled = scrollY;
  shown.view = earlier ?? VIEWS[name](options);
  fill(main, shown.view.content);
  main.dataset.view = name;
  document.title = `${capitalized(name)} · ${data.name} · sitegrove report`;
  for (const tab of tabs.children) tab.ariaCurrent = tab.hash === addressOf(name) ? "page" : null;
  scrollTo(0, name === shown.name ? scrolled : 0);
  (earlier ? earlier.redraw : shown.view.draw)?.();
  if (focused.isConnected) return;
  // The control that was just used has been drawn anew, and keeps the focus.
  const twin = inOutline ? outlineFocus() : focused.id && document.getElementById(focused.id);
  (twin || main).focus({ preventScroll: true });
}

const outlineFocus = () => main.querySelector(".twig[tabindex='0']");

function showPanel(page) {
  if (page >= 0 && panel.hidden) shown.opener = document.activeElement;
  panel.hidden = page < 0;
  fill(panel, page >= 0 && pagePanel(page));
  panel.scrollTop = 0;
  if (page === shown.page) return;
  const opener =
    shown.opener?.isConnected && shown.opener.checkVisibility() ? shown.opener : outlineFocus();
  (page >= 0 ? panel : (opener ?? main)).focus({ preventScroll: true });
}

function follow() {
  const route = currentRoute();
  const name = nameIn(route.view, VIEWS);
  const page = numberIn(route.options.page, pageCount, -1);
  const address = addressWith({ page: null });
  leaveVisit();
  const earlier = enterVisit();
  if (address !== shown.address) showView(name, route.options, earlier?.view);
  if (page >= 0) shown.view.showPage?.(page);
  showPanel(page);
  if (earlier) {
    for (const [part, scrolled] of earlier.inner) part.scrollTop = scrolled;
    scrollTo(0, earlier.scrolled);
  }
  Object.assign(shown, { name, address, page });
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : darkSystem.matches;
  style.colorScheme = dark ? "light" : "dark";
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
let resizing;

fill(
  tabs,
  Object.keys(VIEWS).map((name) => el("a", { href: addressOf(name) }, capitalized(name))),
);
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("skip").addEventListener("click", () => main.focus());
history.scrollRestoration = "manual";
addEventListener("hashchange", follow);
addEventListener("keydown", ({ key }) => key === "Escape" && !panel.hidden && go({ page: null }));
new ResizeObserver(([{ contentRect }]) => {
  const before = shown.width;
  shown.width = contentRect.width;
  if (!before || before === shown.width) return;
  clearTimeout(resizing);
  resizing = setTimeout(() => shown.view.redraw?.(), 100);
}).observe(main);
follow();
