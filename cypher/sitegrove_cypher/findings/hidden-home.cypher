// Title: The home page cannot be indexed
// Severity: error
// Says: The home page tells search engines not to index it.
// Why: It drops out of search results. A rule left from a test site often hides every page.
// Fix: Take the noindex rule out, unless the site is meant to be private.
// $site: the site's name
MATCH (page:Page {site: $site, click_depth: 0, noindex: true})
USING INDEX page:Page(site)
RETURN page.url AS url, 'noindex' AS problem, page.unindexable AS detail
