// Which pages are linked only from menus or index pages?
// $site: the site's name
// $search = {}: Search Console's figures by URL
MATCH (page:Page {site: $site})
USING INDEX page:Page(site)
WHERE page.tree_depth > 0 AND NOT page.unlinked
  AND NOT EXISTS { (source WHERE source.role <> 'index')-[:LINKS_TO]->(page) }
RETURN page.url AS url, page.title AS title,
  COUNT { (source:Page)-[:NAV_TO]->(page) } AS template_links,
  COUNT { (source:Page)-[:LINKS_TO]->(page) } AS index_links,
  $search[page.url].clicks AS clicks
ORDER BY coalesce(clicks, 0) DESC, url
