// A table that sorts, filters, pages and downloads its rows.

const TABLE_PAGE = 25;
const collator = new Intl.Collator("en", { numeric: true });

function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return value?.constructor === Object ? JSON.stringify(value) : String(value ?? "");
}

/** A value as a cell shows it. An address of one of the pages opens its panel. */
function cellContent(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    return Math.abs(value) < 1 ? String(Number(value.toPrecision(3))) : figure(value);
  }
  if (Array.isArray(value)) {
    const items = value.slice(0, 5).map((item, at) => [at > 0 && ", ", cellContent(item)]);
    return [items, value.length > 5 && ` and ${figure(value.length - 5)} more`];
  }
  const text = cellText(value);
  if (!/^https?:\/\/\S+$/.test(text)) return text;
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
  const state = { rows, start: 0, column: -1, direction: 1 };
  const isNumber = (_, column) => rows.some((row) => typeof row[column] === "number");
  const classes = columns.map((...column) => (isNumber(...column) ? ".number" : ""));
  const body = el("tbody");
  const range = el("span", { role: "status" });
  const previous = button("Previous", () => show(state.start - TABLE_PAGE));
  const next = button("Next", () => show(state.start + TABLE_PAGE));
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
  const rowTexts = once(() => rows.map((row) => cellText(row).toLowerCase()));

  function sortBy(column) {
    state.direction = state.column === column ? -state.direction : 1;
    state.column = column;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    select();
  }

  function select() {
    const { column, direction } = state;
    const wanted = filter.value.trim().toLowerCase();
    state.rows = rows.filter((_, at) => !wanted || rowTexts()[at].includes(wanted));
    if (column >= 0)
      state.rows.sort((one, other) => direction * compareCells(one[column], other[column]));
    show(0);
  }

  function drawCell(value, column, row) {
    const content = (draw[columns[column]] ?? cellContent)(value, row);
    return el(`td${classes[column]}`, content);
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
    previous.disabled = start === 0;
    next.disabled = start + TABLE_PAGE >= total;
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
