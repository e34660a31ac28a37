// How do sections link to each other? Each pair of linked pages counts once for each kind of link.
// $site: the site's name
// $template = false: count template links instead of the others
// $limit = 1000: how many pairs of sections
CALL () {
  UNWIND CASE WHEN $template THEN [] ELSE [$site] END AS site
  MATCH (from:Section {site: site})<-[:IN_SECTION]-()-[:LINKS_TO]->(page)
  USING INDEX from:Section(site)
  WITH from, page, count(*) AS links
  RETURN from, page, links
  UNION ALL
  UNWIND CASE WHEN $template THEN [$site] ELSE [] END AS site
  MATCH (from:Section {site: site})<-[:IN_SECTION]-()-[:NAV_TO]->(page)
  USING INDEX from:Section(site)
  WITH from, page, count(*) AS links
  RETURN from, page, links
}
WITH page, collect([from, links]) AS sources
MATCH (page)-[:IN_SECTION]->(to)
UNWIND sources AS source
WITH source[0] AS from, to, sum(source[1]) AS links
WHERE from <> to
RETURN from.url AS source, from.title AS source_title, to.url AS target, to.title AS target_title,
  links
ORDER BY links DESC, source, target
LIMIT $limit
