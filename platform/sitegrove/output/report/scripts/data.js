// The report's data, as `packing.py` wrote it. Pages go by their numbers.

async function readData() {
  const text = atob(document.getElementById("packed-data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const start = 4 + new DataView(buffer).getUint32(0, true);
  const types = { int32: Int32Array, uint8: Uint8Array };
  const [values, arrays] = JSON.parse(new TextDecoder().decode(buffer.slice(4, start)));
  for (const [name, [type, offset, length]] of Object.entries(arrays)) {
    values[name] = new types[type](buffer, start + offset, length);
  }
  return values;
}

const data = await readData();
const pageCount = data.titles?.length ?? 0; // a collection alone has no pages
const isPage = (node) => node >= 0 && node < pageCount;

/** A function whose answer is worked out on first use. */
function once(compute) {
  let answer;
  return () => (answer ??= compute());
}

const pageNumbers = once(
  () => new Map(data.titles?.map((_, page) => [data.addresses[page], page])),
);

const SCHEME = /^https?:\/\//i;

/** An address as people read it: unescaped, and without the part that all pages share. */
function shortUrl(url) {
  const [prefix, rest] = [data.site?.prefix, url].map((whole) => whole?.replace(SCHEME, "//"));
  const path = rest.startsWith(prefix) ? `/${rest.slice(prefix.length)}` : url;
  try {
    return decodeURI(path);
  } catch {
    return path; // its escapes are not UTF-8
  }
}

const pathOf = (address) => shortUrl(data.addresses[address]);
const titleOf = (page) => data.titles[page] || pathOf(page);
const sectionHeadedBy = (page) => data.sections[data.section[page]].node === page;

const TEMPLATE = 8; // the bits of `data.linkPlace` below this one number `data.positions`
const isTemplate = (link) => data.linkPlace[link] >= TEMPLATE;
const positionOf = (link) => data.positions[data.linkPlace[link] % TEMPLATE];
const inContent = (link) => !isTemplate(link) && positionOf(link) === "content";
const anchorOf = (link) => data.anchors[data.linkAnchor[link]];

/** The numbers of the links that pass a test. A scan of millions takes some milliseconds. */
function linksWhere(test) {
  const found = [];
  for (let link = 0; link < data.linkSource.length; link++) {
    if (test(data.linkSource[link], data.linkTarget[link], link)) found.push(link);
  }
  return found;
}
