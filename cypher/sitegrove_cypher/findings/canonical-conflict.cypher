// Title: Canonical conflicts
// Severity: error
// Says: {pages} [names|name] a canonical address that cannot stand in for [it|them].
// Why: Search engines either drop the page for one that does not replace it, or ignore the hint.
// Fix: Name the page's own address as its canonical, or an indexable page with the same content.
// $site: the site's name
MATCH (page:Page {site: $site, noindex: false})
USING INDEX page:Page(site)
WHERE page.canonical <> page.url
CALL (page) {
  MATCH (target:Page {url: page.canonical, site: $site})
  USING INDEX target:Page(url)
  RETURN CASE
    WHEN target.noindex THEN 'is noindex'
    WHEN NOT target.indexable THEN 'has another'
    WHEN page.canonical_overlap = 1 THEN null
    WHEN page.first_page = target.url THEN 'is the first page of its series'
    // A listing that is sorted or filtered by a query rightly names the plain one.
    WHEN page.title = target.title AND split(page.url, '?')[0] = split(target.url, '?')[0] THEN null
    WHEN page.listing AND page.url STARTS WITH target.url + '?' THEN null
    WHEN page.canonical_overlap < 0.4 THEN 'has other content'
  END AS fault
  UNION ALL
  MATCH (target:Resource {url: page.canonical, site: $site})
  USING INDEX target:Resource(url)
  RETURN CASE
    WHEN target.broken THEN 'fails'
    WHEN target.state = 'redirected' THEN 'is redirected'
    WHEN target.state = 'blocked' AND target.cause IS NULL THEN 'is blocked'
  END AS fault
}
WITH page, fault
WHERE fault IS NOT NULL
RETURN page.url AS url, 'its canonical ' + fault AS problem, page.canonical AS detail,
  page.canonical AS cause
