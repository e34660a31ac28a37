// A table that sorts, filters, pages and downloads its rows.

const TABLE_PAGE = 25;
const collator = new Intl.Collator("en", { numeric: true });

function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return value?.constructor === Object ? JSON.stringify(value) : String(value ?? "");
}

const LISTED_ITEMS = 5;
const isAddress = (text) => /^https?:\/\/\S+$/.test(text);

/** A value as a cell spells it, which is what a filter looks in. */
function shownText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    return Math.abs(value) < 1 ? String(Number(value.toPrecision(3))) : figure(value);
  }
  if (Array.isArray(value)) return value.map(shownText).join(", ");
  const text = cellText(value);
  return isAddress(text) ? shortUrl(text) : text;
}

/** A value in a cell. An address of one of the pages opens its panel. */
function cellContent(value) {
  if (Array.isArray(value)) {
    const inLines = isAddress(value[0]);
    const draw = (item, at) =>
      inLines ? el("div", cellContent(item)) : [at > 0 && ", ", cellContent(item)];
    const left = value.length - LISTED_ITEMS;
    return [value.slice(0, LISTED_ITEMS).map(draw), left > 0 && ` and ${figure(left)} more`];
  }
  const text = cellText(value);
  if (!isAddress(text)) return shownText(value);
  const page = pageNumbers().get(text);
  const label = shortUrl(text)
    .split(/(?<=.[/_])/)
    .map((part) => [part, el("wbr")]);
  return el("span.url", page === undefined ? label : pageLink(page, label));
}

function csvOf(columns, rows) {
  const field = (value) => {
    const text = cellText(value);
    // A spreadsheet would run crawled text that starts like a formula.
    const inert =
      typeof value !== "number" && /^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text;
    return `"${inert.replaceAll('"', '""')}"`;
  };
  // Excel reads UTF-8 only after a byte order mark.
  return `\ufeff${[columns, ...rows].map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
}

function compareCells(one, other) {
  if (typeof one === "number" && typeof other === "number") return one - other;
  return collator.compare(cellText(one), cellText(other));
}

/** `name` names the CSV file. `draw` maps columns to functions of `(value, row)`. */
function dataTable({ name, columns, rows, draw = {}, tools = [] }) {
  const state = { rows, wanted: "", start: 0, column: -1, direction: 1 };
  const has = (type, column) => rows.some((row) => typeof row[column] === type);
  const isNumber = (_, column) => has("number", column) && !has("string", column);
  const classes = columns.map((...column) => (isNumber(...column) ? ".number" : ""));
  const body = el("tbody");
  const range = el("span", { role: "status" });
  const turn = (by) => (event) => event.target.ariaDisabled || show(state.start + by);
  const previous = button("Previous", turn(-TABLE_PAGE));
  const next = button("Next", turn(TABLE_PAGE));
  const filter = el("input", {
    type: "search",
    placeholder: "Filter rows",
    "aria-label": "Filter rows",
    oninput: select,
  });
  const heads = columns.map((title, column) =>
    el(
      `th${classes[column]}`,
      { scope: "col" },
      button(spoken(title), () => sortBy(column)),
    ),
  );
  const textOf = (value, column, row) =>
    draw[columns[column]] ? drawCell(value, column, row).textContent : shownText(value);
  const rowTexts = once(() => rows.map((row) => folded(row.map(textOf).join("\n"))));

  function sortBy(column) {
    state.direction = state.column === column ? -state.direction : 1;
    state.column = column;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    select();
  }

  function select() {
    const { column, direction } = state;
    const wanted = (state.wanted = folded(shownText(filter.value.trim())));
    state.rows = rows.filter((_, at) => !wanted || rowTexts()[at].includes(wanted));
    if (column >= 0)
      state.rows.sort((one, other) => direction * compareCells(one[column], other[column]));
    show(0);
  }

  function drawCell(value, column, row) {
    if (Array.isArray(value) && state.wanted) {
      // A long list is cut, so the items that the filter found come first.
      const found = (item) => folded(shownText(item)).includes(state.wanted);
      value = [...value.filter(found), ...value.filter((item) => !found(item))];
    }
    const content = (draw[columns[column]] ?? cellContent)(value, row);
    return el(`td${classes[column]}`, { "data-column": spoken(columns[column]) }, content);
  }

  function show(start) {
    const total = state.rows.length;
    const shown = state.rows.slice(start, start + TABLE_PAGE);
    state.start = start;
    fill(
      body,
      shown.map((row) => el("tr", row.map(drawCell))),
    );
    range.textContent = counted(total, "row");
    if (total > TABLE_PAGE)
      range.prepend(`${figure(start + 1)} to ${figure(start + shown.length)} of `);
    // A button that is really disabled would drop the focus.
    previous.ariaDisabled = start === 0 ? "true" : null;
    next.ariaDisabled = start + TABLE_PAGE >= total ? "true" : null;
    previous.hidden = next.hidden = total <= TABLE_PAGE;
  }

  show(0);
  const save = () => download(`${name}.csv`, "text/csv", csvOf(columns, state.rows));
  return el(
    "div.data",
    el("div.toolbar", filter, el("span.gap"), button("Download CSV", save), tools),
    el("div.scroll", el("table", el("thead", el("tr", heads)), body)),
    el("div.toolbar.pager", range, el("span.gap"), previous, next),
  );
}
