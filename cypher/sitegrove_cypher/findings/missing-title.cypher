// Title: Missing titles
// Severity: error
// Says: {pages} [has|have] no title.
// Why: Search results, tabs and bookmarks show an address or a guess in its place.
// Fix: Give each page a title element that says what it offers.
// Needs: html
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE page.title = '' OR NOT page.titled
RETURN page.url AS url, 'no title' AS problem, page.title AS detail
