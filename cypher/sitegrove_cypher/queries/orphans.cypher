// Which known pages does no route of links from the home page reach?
// After a partial crawl they are only candidates, and `certain` is false.
// $site: the site's name
// $search = {}: Search Console's figures by URL
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
CALL () {
  CALL () {
    // include findings/orphan
  }
  RETURN url, detail AS title, in_sitemap, problem
  UNION ALL
  MATCH (resource:Resource {site: $site, state: 'not_fetched', in_sitemap: true})
  USING INDEX resource:Resource(site)
  WHERE NOT EXISTS { ()-[:LINKS_TO|NAV_TO|REDIRECTS_TO]->(resource) }
  RETURN resource.url AS url, null AS title, true AS in_sitemap, 'only in the sitemap' AS problem
  UNION ALL
  UNWIND [url IN keys($search) WHERE NOT $search[url].known] AS url
  RETURN url, null AS title, false AS in_sitemap, 'only in Search Console' AS problem
}
RETURN url, title, problem, in_sitemap, $search[url].clicks AS clicks,
  snapshot.partial IS NULL AS certain
ORDER BY coalesce(clicks, 0) DESC, url
