// What lies under a page in the logical tree?
// $site: the site's name
// $url = null: the page; by default, the home page
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (start:Page {site: $site, url: coalesce($url, snapshot.root)})
USING INDEX start:Page(url)
MATCH (start)<-[:CHILD_OF*0..]-(page)
WITH DISTINCT page
OPTIONAL MATCH (page)-[:CHILD_OF]->(parent)
RETURN page.tree_depth AS depth, page.url AS url, page.title AS title, page.role AS role,
  parent.url AS parent, page.subtree_pages AS pages
ORDER BY depth, url
