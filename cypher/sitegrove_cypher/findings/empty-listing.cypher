// Title: Empty listings
// Severity: error
// Says: {pages} [is a category or another listing|are categories or other listings] with no items.
// Why: Visitors come to a dead end, and search engines treat such a page as an error.
// Fix: Fill each, or take it out of the menus and the sitemap and mark it noindex until it has items.
// Needs: html, symptoms
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true, empty: true})
USING INDEX page:Page(site)
RETURN page.url AS url, 'no items' AS problem, page.title AS detail
