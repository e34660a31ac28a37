// One page, with its parent, its children and its strongest content links
// $site: the site's name
// $url: the page
// $limit = 10: how many children, links out and links in
MATCH (start:Page {site: $site, url: $url})
USING INDEX start:Page(url)
OPTIONAL CALL (start) {
  MATCH (start)-[tie:CHILD_OF]->(other)
  RETURN tie, other
  UNION
  MATCH (start)<-[tie:CHILD_OF]-(other)
  RETURN tie, other ORDER BY other.subtree_pages DESC, other.url LIMIT $limit
  UNION
  MATCH (start)-[tie:LINKS_TO]->(other)
  WHERE NOT EXISTS { (other)-[:CHILD_OF]-(start) }
  RETURN tie, other ORDER BY tie.count DESC, other.url LIMIT $limit
  UNION
  MATCH (start)<-[tie:LINKS_TO]-(other)
  WHERE NOT EXISTS { (other)-[:CHILD_OF]-(start) }
  RETURN tie, other ORDER BY other.pagerank DESC, other.url LIMIT $limit
}
RETURN start, tie, other
