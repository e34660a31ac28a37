// Which children does their center not link to, and which do not link back?
// A link from a later page of the center's listing counts.
// $site: the site's name
MATCH (page:Page {site: $site})-[:CHILD_OF]->(center WHERE center.role = 'center')
WITH page, center,
  CASE
    WHEN EXISTS { (center)-[:LINKS_TO|NAV_TO]->(page) } THEN true
    ELSE EXISTS { (later)-[:LINKS_TO|NAV_TO]->(page) WHERE later.first_page = center.url }
  END AS linked_from_center,
  EXISTS { (page)-[:LINKS_TO|NAV_TO]->(center) } AS links_back
WHERE NOT (linked_from_center AND links_back)
RETURN page.url AS url, center.url AS center, linked_from_center, links_back
ORDER BY linked_from_center, center, url
