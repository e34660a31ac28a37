// Which parent would the paper's rules choose: by kind of link, then nearness, then as a center?
// A listing's later pages and a frameset's frames count as their first page or frameset.
// $site: the site's name
// $url = null: only this page
// $from_ranks = {"FRAME":8, "DOWNWARD":7, "HORIZONTAL":5, "CROSSWISE":3, "UPWARD":1}: the rank of a link from a candidate
// $to_ranks = {"UPWARD":6, "HORIZONTAL":4, "CROSSWISE":2}: the rank of a link to a candidate
// $center_links_weight = null: of the links to lower pages; null takes the site's own setting
// $center_brevity_weight = null: of having little text beside those links
// $center_name_weight = null: of a name such as index.html, or a closing slash
// $center_position_weight = null: of being few clicks from the home page
MATCH (:Site {name: $site})-[:CURRENT]->(snapshot)
MATCH (page:Page {site: $site})-[stored:CHILD_OF]->(stored_parent)
USING INDEX page:Page(site)
WHERE page.url = coalesce($url, page.url) AND NOT stored.evidence[0] IN ['pagination', 'frame']
CALL (page) {
  MATCH (page)<-[tie:CHILD_OF WHERE tie.evidence[0] IN ['pagination', 'frame']]-{0,2}(part)
  MATCH (part)-[link:LINKS_TO|NAV_TO]-(neighbour:Page)
  RETURN neighbour,
    max(CASE endNode(link) WHEN part THEN $from_ranks[link.kind] ELSE $to_ranks[link.kind] END) AS rank
  UNION ALL
  RETURN null AS neighbour, 0 AS rank
}
// What depends only on the candidate is worked out once for all its neighbours.
WITH snapshot, neighbour, collect([page, rank, stored_parent]) AS children
OPTIONAL MATCH (neighbour)-[tie:CHILD_OF WHERE tie.evidence[0] IN ['pagination', 'frame']]->{0,2}(whole)
WHERE NOT EXISTS { (whole)-[up:CHILD_OF]->() WHERE up.evidence[0] IN ['pagination', 'frame'] }
MATCH (root:Page {site: $site, url: snapshot.root})
USING INDEX root:Page(url)
WITH snapshot, root, children, coalesce(whole, root) AS parent
WITH *, coalesce(parent.click_depth, snapshot.pages) AS clicks,
  size(split(split(parent.url, '?')[0], '/')) AS level,
  parent.url =~ '(?i)([^?]*/(index|default)[.](s?html?|xhtml|php|aspx?|jsp|cfm)|.*/)' AS named
CALL (snapshot, parent, clicks) {
  OPTIONAL MATCH (parent)-[link:LINKS_TO]->(target)
  RETURN count(CASE WHEN link.kind <> 'OUTWARD' THEN 1 END) AS inward,
    sum(CASE WHEN link.kind = 'OUTWARD' THEN coalesce(size(link.urls), 1) ELSE 0 END) AS outward,
    count(CASE WHEN target:Page AND (link.kind = 'DOWNWARD'
      OR coalesce(target.click_depth, snapshot.pages) > clicks) THEN 1 END) AS lower
}
WITH *, COUNT { (parent)-[:LINKS_TO|NAV_TO]->(:Page) } AS links
WITH root, children, parent, clicks, level, named, snapshot.pages AS pages,
  // Indexes are set apart: of other sites, or of most of this one.
  (outward >= 10 AND outward >= inward AND parent.words < 16 * outward)
    OR (links > 30 AND links > snapshot.pages / 2.0 AND NOT named) AS apart,
  coalesce($center_links_weight, snapshot.center_links_weight) * log(1 + lower)
  + coalesce($center_brevity_weight, snapshot.center_brevity_weight)
    * lower / (1 + lower + parent.words / 20.0)
  + coalesce($center_name_weight, snapshot.center_name_weight) * toInteger(named)
  + coalesce($center_position_weight, snapshot.center_position_weight) / (1.0 + clicks) AS center
UNWIND children AS child
WITH *, child[0] AS page, coalesce(child[1], 0) AS rank, child[2] AS stored_parent
WITH *, size(split(split(page.url, '?')[0], '/')) AS own_level
// A folder's own index stands above the folder's pages, though its links are horizontal.
WITH *, named AND level = own_level
  AND NOT page.url =~ '(?i)([^?]*/(index|default)[.](s?html?|xhtml|php|aspx?|jsp|cfm)|.*/)' AS in_index
WHERE parent <> page AND (parent = root OR rank > 0
  AND (clicks < coalesce(page.click_depth, pages) OR in_index OR rank >= $to_ranks.UPWARD))
WITH page, stored_parent, parent, center, CASE WHEN level < own_level THEN level ELSE own_level END AS near,
  CASE WHEN rank = 0 THEN 0
    ELSE CASE WHEN in_index THEN $from_ranks.DOWNWARD ELSE rank END + CASE WHEN apart THEN 0 ELSE 10 END
  END AS rank
ORDER BY rank DESC, near DESC, center DESC, parent.url
WITH page, stored_parent, collect([parent.url, center])[0] AS best
RETURN page.url AS url, page.title AS title, best[0] AS parent, best[1] AS center_score,
  stored_parent.url AS stored_parent
ORDER BY url
