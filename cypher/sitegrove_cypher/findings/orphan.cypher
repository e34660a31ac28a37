// Title: Orphan pages
// Severity: warning
// Says: {pages} cannot be reached by links from the home page.
// Why: Visitors cannot find them, and search engines give them no link weight.
// Fix: Link to each from its section or a related page, or retire it with a redirect.
// Needs: links, completeness
// $site: the site's name
MATCH (page:Page {site: $site, indexable: true})
USING INDEX page:Page(site)
WHERE page.click_depth IS NULL
RETURN page.url AS url,
  CASE WHEN page.unlinked THEN 'no links' ELSE 'linked only from orphans' END AS problem,
  page.title AS detail, page.in_sitemap AS in_sitemap
