// Title: Broken links to other sites
// Severity: warning
// Says: {urls} on other sites [is|are] gone, and {pages} [links|link] there.
// Why: Visitors land on an error, and the page looks neglected.
// Fix: Link to the page's new address or to an archived copy, or take the link out.
// Needs: outside
// $site: the site's name
MATCH (host:Host {site: $site})
USING INDEX host:Host(site)
WHERE size(host.broken_urls) > 0
MATCH (host)<-[link:LINKS_TO|NAV_TO]-(source:Page)
UNWIND [n IN range(0, size(host.broken_urls) - 1) WHERE host.broken_urls[n] IN link.urls] AS n
WITH host.broken_urls[n] AS url, host.broken_reasons[n] AS problem,
  'Checked on ' + left(host.checked_at, 10) AS detail, collect(DISTINCT source.url) AS sources
RETURN url, problem, detail, sources[..10000] AS linked_from, size(sources) AS pages
