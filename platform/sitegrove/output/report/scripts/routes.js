// Addresses such as `#/tree?colour=role&page=12`. They hold all that a view shows.

function currentRoute() {
  const [view, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { view: view || "summary", options: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf(view, options = {}) {
  const given = Object.entries(options).filter(([, value]) => (value ?? null) !== null);
  return `#/${view}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/** The current address with some options changed; null removes one. */
function addressWith(changes) {
  const { view, options } = currentRoute();
  return addressOf(view, { ...options, ...changes });
}

function go(changes) {
  location.hash = addressWith(changes);
}

/** An option that numbers one of `size` things. People edit addresses, so it may not. */
function numberIn(text, size, otherwise) {
  return /^\d+$/.test(text) && Number(text) < size ? Number(text) : otherwise;
}

const nameIn = (text, table) => (Object.hasOwn(table, text) ? text : Object.keys(table)[0]);

function pageLink(page, label = titleOf(page)) {
  return el("a", { href: addressWith({ page }), title: pathOf(page), dir: "auto" }, label);
}

function sectionLink(section, label = data.sections[section].title, view = "sections") {
  return el("a", { href: addressOf(view, { at: section }), dir: "auto" }, label);
}

function outsideLink(url, label = shortUrl(url)) {
  if (!/^https?:\/\//.test(url)) return el("span", label);
  return el("a.outside", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** Links from the top down. A long path keeps its ends. */
function crumbs(nodes, draw) {
  const steps = nodes.length > 8 ? [nodes[0], null, ...nodes.slice(-6)] : nodes;
  const step = (node) => (node === null ? `${figure(nodes.length - 7)} more` : draw(node));
  return el(
    "ol.crumbs",
    steps.map((node) => el("li", step(node))),
  );
}

/** Radio buttons that set an option of the address. `choices` maps values to labels. */
function switcher(label, option, choices, chosen, reset = {}) {
  const choice = ([value, text]) => {
    const input = el("input", {
      type: "radio",
      name: option,
      id: `${option}-${value}`,
      checked: value === chosen ? "" : null,
      onchange: () => go({ ...reset, [option]: value }),
    });
    return el("label", input, el("span", text));
  };
  const group = el("div", Object.entries(choices).map(choice));
  return el("div.switcher", { role: "radiogroup", "aria-label": label }, el("span", label), group);
}
