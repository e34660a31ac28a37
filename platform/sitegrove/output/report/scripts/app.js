// Shows the view and the page that the address names.
// A view gives its `content`. It may also `draw` once that is in place, and follow with `showPage`.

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

function showView(name, options) {
  const focused = document.activeElement;
  const inOutline = focused.matches(".twig");
  const scrolled = scrollY;
  for (const chart of main.querySelectorAll(".js-plotly-plot")) window.Plotly.purge(chart);
  shown.view = VIEWS[name](options);
  fill(main, shown.view.content);
  main.dataset.view = name;
  document.title = `${capitalized(name)} · ${data.name} · sitegrove report`;
  for (const tab of tabs.children) tab.ariaCurrent = tab.hash === addressOf(name) ? "page" : null;
  scrollTo(0, name === shown.name ? scrolled : 0);
  shown.view.draw?.();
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
  if (address !== shown.address) showView(name, route.options);
  if (page >= 0) shown.view.showPage?.(page);
  showPanel(page);
  Object.assign(shown, { name, address, page });
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : darkSystem.matches;
  style.colorScheme = dark ? "light" : "dark";
  redrawChart();
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const redrawChart = () => shown.name === "tree" && shown.view.draw();
let resizing;

fill(
  tabs,
  Object.keys(VIEWS).map((name) => el("a", { href: addressOf(name) }, capitalized(name))),
);
document.getElementById("theme").addEventListener("click", switchTheme);
document.getElementById("skip").addEventListener("click", () => main.focus());
darkSystem.addEventListener("change", redrawChart);
addEventListener("hashchange", follow);
addEventListener("keydown", ({ key }) => key === "Escape" && !panel.hidden && go({ page: null }));
new ResizeObserver(([{ contentRect }]) => {
  const before = shown.width;
  shown.width = contentRect.width;
  if (!before || before === shown.width) return;
  clearTimeout(resizing);
  resizing = setTimeout(redrawChart, 100);
}).observe(main);
follow();
