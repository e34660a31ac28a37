// Whether the page is parsed, whether it shows no text yet, and its HTML with open shadow roots and
// with hash routes as addresses.
(routeParameter) => {
  const shadowRoots = [];
  const changed = [];
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) {
        shadowRoots.push(element.shadowRoot);
        visit(element.shadowRoot);
      }
      const isRoute = element instanceof HTMLAnchorElement && /^#(\/|!.)/.test(element.hash);
      if (isRoute && element.origin === location.origin) {
        const route = encodeURIComponent(element.hash.slice(1)).replaceAll("%2F", "/");
        const query = `${element.search ? "&" : "?"}${routeParameter}${route}`;
        const address = element.href.split("#")[0] + (/^!?\/$/.test(route) ? "" : query);
        changed.push([element, element.getAttribute("href")]);
        element.setAttribute("href", address);
      }
    }
  };
  visit(document);
  const root = document.documentElement;
  const start = root?.cloneNode().outerHTML.replace(/<\/[^<]*$/, "") ?? "";
  const content = root?.getHTML?.({ shadowRoots }) ?? root?.innerHTML ?? "";
  for (const [anchor, href] of changed) anchor.setAttribute("href", href);
  const isBlank = !shadowRoots.length && !document.body?.innerText.trim();
  return [document.readyState !== "loading", isBlank, `<!DOCTYPE html>${start}${content}`];
}
