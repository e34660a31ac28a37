// What is a shortest route of clicks from the home page to a page?
// $site: the site's name
// $url: the page
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (home:Page {url: snapshot.root})
USING INDEX home:Page(url)
WHERE home.site = $site
MATCH (start:Page {site: $site, url: $url})
USING INDEX start:Page(url)
WHERE start.click_depth > 0
MATCH route = shortestPath((home)-[:LINKS_TO|NAV_TO*0..]->(start))
WHERE all(step IN nodes(route) WHERE step:Page)
WITH relationships(route) AS links
UNWIND range(1, size(links)) AS click
WITH click, links[click - 1] AS link
RETURN click, startNode(link).url AS source, link.anchor AS anchor, endNode(link).url AS target,
  link.position AS position, type(link) = 'NAV_TO' AS template,
  coalesce(link.nofollow, false) AS nofollow
ORDER BY click
