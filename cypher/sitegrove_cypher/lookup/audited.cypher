// What a snapshot holds that findings rest on, and each page's weight and section.
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
CALL (snapshot) {
  MATCH (resource:Resource {site: $site, unjudged: true})
  USING INDEX resource:Resource(site)
  // What robots.txt bars or only members may see, search engines do not read either.
  WHERE NOT (resource.state = 'blocked' AND resource.cause IS NULL)
    AND NOT coalesce(resource.cause, '') IN ['action', 'sign_in']
    AND NOT (coalesce(resource.status, 0) IN [401, 403] AND resource.cause IS NULL
      AND coalesce(snapshot.blocked, '') = '')
    AND EXISTS { ()-[:LINKS_TO|NAV_TO]->(resource) }
  RETURN count(resource) AS unread
}
CALL () {
  MATCH (host:Host {site: $site})
  USING INDEX host:Host(site)
  RETURN count(host) > 0 AND count(host.checked_at) = 0 AS unchecked
}
MATCH (page:Page {site: $site})-[:IN_SECTION]->(section)
USING INDEX page:Page(site)
RETURN snapshot.source AS source, snapshot.partial IS NOT NULL AS partial, unread, unchecked,
  max(page.click_depth) > 0 AS links, count(page.h1) > 0 AS headings,
  count(page.description) > 0 AS descriptions, count(page.listing) > 0 AS symptoms,
  sum(toInteger(page.indexable)) AS indexable,
  collect([page.url, page.pagerank, section.path]) AS pages
