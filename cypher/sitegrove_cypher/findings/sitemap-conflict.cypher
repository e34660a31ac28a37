// Title: Sitemap conflicts
// Severity: warning
// Says: {urls} in the sitemap cannot be indexed.
// Why: A sitemap asks search engines to index its addresses, and they trust a wrong one less.
// Fix: Let the sitemap list only indexable pages, each under its canonical address.
// $site: the site's name
CALL () {
  MATCH (page:Page {site: $site, in_sitemap: true, indexable: false})
  USING INDEX page:Page(site)
  RETURN page.url AS url, CASE WHEN page.noindex THEN 'noindex' ELSE 'not canonical' END AS fault,
    page.unindexable AS detail, CASE WHEN page.canonical <> page.url THEN page.canonical END AS canonical
  UNION ALL
  MATCH (resource:Resource {site: $site, in_sitemap: true})
  USING INDEX resource:Resource(site)
  RETURN resource.url AS url,
    CASE
      WHEN resource.broken THEN 'failed'
      WHEN resource.state = 'redirected' THEN 'redirected'
      WHEN resource.state = 'blocked' AND resource.cause IS NULL THEN 'blocked'
      WHEN resource.state = 'copy' AND NOT resource.indexable THEN 'not canonical'
    END AS fault,
    resource.reason AS detail, resource.canonical AS canonical
}
WITH url, fault, detail, canonical
WHERE fault IS NOT NULL
// A program writes the sitemap, so each kind of fault is mended once.
RETURN url, fault + ', but in the sitemap' AS problem, detail, fault AS cause, canonical
