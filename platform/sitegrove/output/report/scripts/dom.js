// Building blocks of the page. All scripts are joined into one module, so they share their names.
// Crawled text enters the document only as text nodes and attribute values, never as markup.

/** `el("a.chip", { href }, "text")`. The attributes are optional; empty children are dropped. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const numberFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const figure = (value) => numberFormat.format(value);
const plural = (amount, one, many = `${one}s`) => (amount === 1 ? one : many);
const counted = (amount, one, many) => `${figure(amount)} ${plural(amount, one, many)}`;
const percent = (share) => `${Math.round(share * 100)}%`;
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const spoken = (name) => capitalized(name.replaceAll("_", " ").replace(/\burl/, "URL"));

/** Text as a search compares it: without letter case, accents, or the two kinds of apostrophe. */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u00ad]/g, "")
    .replace(/[‘’]/g, "'")
    .toLowerCase();

function day(timestamp) {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return "an unknown date";
  return date.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
}

const button = (label, onclick) => el("button", { type: "button", onclick }, label);
const swatch = (colour) => el("span.swatch", { style: `background:${colour}` });
const empty = (...words) => el("p.empty", words);
const card = (title, ...content) => el("section.card", el("h2", title), content);
const heading = (title, ...lede) => el("header.heading", el("h1", title), el("p.lede", lede));

function meter(share, colour = "var(--accent)") {
  return el("span.meter", el("span", { style: `width:${share * 100}%;background:${colour}` }));
}

/** Names beside values. Pairs without a value are left out. */
function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return el(
    "dl.facts",
    known.map(([name, value]) => [el("dt", name), el("dd", value)]),
  );
}

/** Large figures, each `[amount, label, address]`. */
function figures(items) {
  const tile = ([amount, label, href]) =>
    el("a.tile", { href }, el("strong", figure(amount)), " ", el("span", label));
  return el("div.tiles", items.map(tile));
}

/** A list that draws `step` more items at a time. */
function growingList(items, draw, step = 10) {
  const list = el("ul.rows");
  const more = el("button.more", { type: "button", onclick: grow });
  function grow() {
    const start = list.children.length;
    list.append(...items.slice(start, start + step).map((item) => el("li", draw(item))));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${figure(left)} left)`;
    more.hidden = !left;
    if (start) list.children[start].querySelector("a")?.focus();
  }
  grow();
  return [list, more];
}

function copyButton(label, text) {
  const control = button(label, async () => {
    try {
      await navigator.clipboard.writeText(text);
      control.textContent = "Copied";
      setTimeout(() => (control.textContent = label), 1500);
    } catch {
      // Pages served without TLS, and previews inside mail programs, get no clipboard.
      control.textContent = "No clipboard here: select the text";
    }
  });
  control.setAttribute("aria-live", "polite");
  return control;
}

function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  el("a", { href, download: `${data.name}-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
